//! What a sequential test counts, and when it has no verdict.

use serde_json::json;

use super::*;

/// Its one move ends the game, and p2 wins.
const LAST_MOVE: &str = "0,0,0,0,0,0,0,0,1/20*,0,0,0,0,0,0,0,0 p1 40";

/// Reports on pairs between `a` and `b`. Each game is a number that sets its start apart, and a letter:
/// `a` wins (w), loses (l), forfeits (f) or wins by a forfeit (g).
fn test_of(pairs: &[[(u32, char); 2]]) -> (Ran, Value) {
    let place = Place::new();
    let book = place.write("book", LAST_MOVE);
    place.play(&format!("{PAIR} --openings {book} --games 2")).assert(0, &[]);
    let (played, mut lines) = (place.games(), String::new());
    for (number, &(start, letter)) in pairs.iter().flatten().enumerate() {
        let mut game = played[number % 2].clone();
        (game["game"], game["planned"]) = (json!(number + 1), json!(2 * pairs.len()));
        game["slot"]["round"] = json!(number / 2 + 1);
        game["fen"] = json!(LAST_MOVE.replace(" 40", &format!(" {}", 40 + 2 * start)));
        game["result"] =
            json!(if "wg".contains(letter) == (number % 2 == 0) { "p1win" } else { "p2win" });
        if "fg".contains(letter) {
            game["termination"] = json!("crash");
        }
        lines += &format!("{game}\n");
    }
    let words = format!("report {} --sprt 0,100 --verdict", place.write("games", lines));
    let test = json(&run(&format!("{words} --json")))["sprt"].clone();
    (run(&words), json!([test["pentanomial"], test["repeated_pairs"]]))
}

#[test]
fn a_pair_counts_only_if_one_of_its_games_is_new() {
    let pairs = Vec::from_iter((0..36).map(|pair| [(pair / 6, 'w'), (pair % 6, 'w')]));
    let (ran, counts) = test_of(&pairs);
    assert_eq!(counts, json!([[0, 0, 0, 0, 11], 25]));
    assert!(ran.stdout.contains("25 repeated pairs"), "{ran:?}");
    test_of(&[[(0, 'w'); 2]; 30]).0.assert(3, &["undecided", "29 repeated", "more --openings"]);
}

#[test]
fn forfeits_decide_no_test() {
    let pairs = |runs: &[(usize, [char; 2])]| {
        let letters = runs.iter().flat_map(|&(count, letters)| vec![letters; count]);
        Vec::from_iter((0..).zip(letters).map(|(start, pair)| pair.map(|it| (start, it))))
    };
    for runs in [
        [(10, ['w', 'l']), (40, ['g', 'g'])],
        [(20, ['w', 'w']), (60, ['f', 'f'])],
        [(10, ['w', 'l']), (40, ['w', 'g'])],
    ] {
        test_of(&pairs(&runs)).0.assert(3, &["undecided", "Forfeits would decide"]);
    }
    test_of(&pairs(&[(30, ['w', 'w']), (2, ['g', 'w'])])).0.assert(0, &["H1 accepted"]);
}

#[cfg(unix)]
#[test]
fn a_test_in_which_an_engine_moves_and_then_forfeits_ends_undecided() {
    let place = Place::new();
    let frail = mock(&[">go*", "[ -z $moved ] || exit 3; moved=1; pass"]);
    let ran =
        place.play(&format!("--engine gobeta --engine {frail} --depth 1 --hash 1 --sprt 0,50"));
    ran.assert(3, &["Games: 40 of", "Forfeits would decide"]);
}

#[test]
fn no_part_of_a_match_has_a_verdict() {
    let place = Place::new();
    let book = place.write("book", run("openings 60 --depth 2").stdout);
    let engines = "--engine gobeta name=a depth=3 --engine gobeta name=b depth=1 option.Skill=0";
    let words = format!("{engines} --hash 1 --openings {book} --games 120 --sprt 0,150");
    place.play(&words).assert(0, &["H1 accepted"]);
    place.report("--verdict").assert(0, &["H1 accepted"]);
    let has_none = |paths: String| {
        let flags = format!("--sprt 0,300 --alpha 0.3 --verdict --html {}", place.word("page"));
        run(&format!("report {paths} {flags}")).assert(3, &["undecided", "no verdict while"]);
        assert!(json(&run(&format!("report {paths} {flags} --json")))["sprt"]["verdict"].is_null());
        assert!(place.read("page").contains("\"noVerdict\":\"There is no verdict"));
    };
    let whole = place.read("out/games.jsonl");
    let lines = Vec::from_iter(whole.split_inclusive('\n'));
    for gone in [0, lines.len() / 2, lines.len() - 1] {
        let part = [&lines[..gone], &lines[gone + 1..]].concat().concat();
        place.write("out/games.jsonl", &part);
        has_none(place.word("out"));
        has_none(place.write("loose", &part));
    }
    let shard = Place::new();
    shard.play(&format!("{words} --shard 1/2")).assert(0, &["missing: shard 2/2"]);
    has_none(shard.word("out"));
}

#[test]
fn a_loose_file_is_whole_only_if_its_games_say_so() {
    let place = Place::new();
    place.play(&format!("{PAIR} --games 4")).assert(0, &[]);
    let whole = place.read("out/games.jsonl");
    let verdict = |text: &str| run(&format!("report {} --verdict", place.write("loose", text)));
    verdict(&whole).assert(0, &["4 of 4"]);
    verdict(&String::from_iter(whole.split_inclusive('\n').take(2))).assert(3, &["2 of 4"]);
    verdict(&whole.replace(",\"planned\":4", "")).assert(3, &["the match's folder"]);
}

#[test]
fn a_verdict_that_all_the_pairs_contradict_is_withheld() {
    let mut pairs = Vec::from_iter((1..25).map(|start| [(start, 'w'); 2]));
    test_of(&pairs).0.assert(0, &["H1 accepted"]);
    pairs.extend([[(0, 'l'); 2]; 60]);
    test_of(&pairs).0.assert(3, &["undecided", "point the other way"]);
}

#[cfg(unix)]
#[test]
fn an_engine_that_never_moves_leaves_no_result_unless_the_others_can_do_without_it() {
    let bad = |name| format!("--engine {} name={name}", mock(&[">go*", "exit 3"]));
    let (one, other, good) = (bad("bad"), bad("worse"), "--engine gobeta");
    for (words, games) in [
        (format!("{one} {good} --games 1"), 1),
        (format!("{good} {one} --games 100"), 10),
        (format!("{good} {one} --sprt 0,300"), 10),
        (format!("{one} {good} {good} --gauntlet --games 2"), 4),
        (format!("{good} {one} {other} --games 2"), 6),
    ] {
        let place = Place::new();
        let files = format!("--csv {} --html {}", place.word("csv"), place.word("page"));
        let said = ["bad never made a move", "its last forfeit was game", "(crash)"];
        let ran = place.play(&format!("{words} --depth 1 --hash 1 {files}"));
        ran.assert(2, &said);
        assert!(!ran.stdout.contains("+/-") && place.games().len() == games, "{ran:?}");
        place.report("--verdict").assert(2, &said);
        let summary = json(&place.report("--json"));
        for row in summary["standings"].as_array().unwrap() {
            assert_eq!(
                json!([row["rating"], row["fitted"]["elo"], row["rank"]]),
                json!([null, null, null])
            );
        }
        assert!(
            place
                .read("csv")
                .lines()
                .skip(1)
                .all(|row| row.starts_with(',') && row.contains(",,,,no_result,"))
        );
        assert!(place.read("page").contains("\"noVerdict\":\"bad never made a move"));
    }
    Place::new().play(&format!("{PAIR} {one} --games 6")).assert(0, &["18 of 18"]);
}

#[test]
fn more_games_than_were_planned_give_no_verdict() {
    let place = Place::new();
    place.play(&format!("{PAIR} --games 4")).assert(0, &[]);
    let manifest = place.read("out/match.json");
    place.write("out/match.json", manifest.replace("\"games\": 4", "\"games\": 2"));
    place.report("--verdict").assert(3, &["4 of 2", "more games than were planned"]);
}
