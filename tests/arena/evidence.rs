//! What a sequential test counts, and when it has no verdict.

use serde_json::json;

use super::*;

/// Its one move ends the game, and p2 wins.
const LAST_MOVE: &str = "0,0,0,0,0,0,0,0,1/20*,0,0,0,0,0,0,0,0 p1 40";

/// Reports on pairs between `a` and `b`. Each game is a number that sets its start apart, and a letter:
/// `a` wins (w), loses (l) or forfeits (f).
fn test_of(pairs: &[[(u32, char); 2]]) -> (Ran, Value) {
    let place = Place::new();
    let book = place.write("book", LAST_MOVE);
    place.play(&format!("{PAIR} --openings {book} --games 2")).assert(0, &[]);
    let (played, mut lines) = (place.games(), String::new());
    for (number, &(start, letter)) in pairs.iter().flatten().enumerate() {
        let mut game = played[number % 2].clone();
        game["game"] = json!(number + 1);
        game["fen"] = json!(LAST_MOVE.replace(" 40", &format!(" {}", 40 + 2 * start)));
        game["result"] =
            json!(if (letter == 'w') == (number % 2 == 0) { "p1win" } else { "p2win" });
        if letter == 'f' {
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
fn a_forfeit_is_never_a_repeat() {
    let mut pairs = Vec::from_iter((0..20).map(|start| [(start, 'w'); 2]));
    pairs.extend([[(0, 'f'); 2]; 60]);
    let (ran, counts) = test_of(&pairs);
    assert_eq!(counts, json!([[60, 0, 0, 0, 20], 0]));
    ran.assert(1, &["H0 accepted"]);
}

#[test]
fn a_verdict_that_all_the_pairs_contradict_is_withheld() {
    let mut pairs = Vec::from_iter((1..25).map(|start| [(start, 'w'); 2]));
    test_of(&pairs).0.assert(0, &["H1 accepted"]);
    pairs.extend([[(0, 'l'); 2]; 60]);
    test_of(&pairs).0.assert(3, &["undecided", "point the other way"]);
}

#[test]
fn an_engine_that_gets_ready_and_never_moves_gives_no_verdict() {
    let place = Place::new();
    // Its last words push every command out of the record's traffic.
    let code = "while read verb rest; do case $verb in ugi) echo ugiok;; isready) echo readyok;; \
                go) yes info depth 1 | head -n 30; exit 1;; esac; done";
    let words = format!("--engine gobeta --engine {} --depth 1", place.script("bot", code));
    let ran = place.play(&format!("{words} --hash 1 --sprt 0,300"));
    ran.assert(3, &["Games: 20 of", "has not made a move"]);
    assert!(place.games().iter().all(|game| game["fault"]["ready"] == true));
}

#[test]
fn more_games_than_were_planned_give_no_verdict() {
    let place = Place::new();
    place.play(&format!("{PAIR} --games 4")).assert(0, &[]);
    let manifest = place.read("out/match.json");
    place.write("out/match.json", manifest.replace("\"games\": 4", "\"games\": 2"));
    place.report("--verdict").assert(3, &["4 of 2", "more games than were planned"]);
}
