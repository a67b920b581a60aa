//! Matches between sound engines: what they are told, and what is recorded.

use gobeta::{Hole, Leftovers, Position};
use serde_json::json;

use super::*;

fn positions_told(place: &Place, file: &str) -> Vec<String> {
    let told = place.read(file);
    told.lines().filter_map(|line| line.strip_prefix("position fen ")).map(Into::into).collect()
}

#[test]
fn each_record_replays_to_its_result_and_score() {
    for (flags, leftovers, turn) in [
        ("--movetime 1", Leftovers::Uncounted, "race 0"),
        ("--clock 0.05+0.001 --start alternating --leftovers owner", Leftovers::Owner, "p1 0"),
    ] {
        let place = Place::new();
        let words = format!("--engine gobeta --engine gobeta --games 3 --margin 60000 {flags}");
        place.play(&words).assert(0, &["Games: 3 of 3", "3/3 games", "Elo"]);
        assert_eq!(place.column("p1"), json!(["gobeta-1", "gobeta-2", "gobeta-1"]));
        for game in place.games() {
            let (fen, moves) = (game["fen"].as_str().unwrap(), game["moves"].as_array().unwrap());
            assert!(fen.ends_with(turn));
            let end = moves.iter().fold(fen.parse::<Position>().unwrap(), |position, hole| {
                position.play(Hole::new(hole.as_u64().unwrap() as u8).unwrap().into()).unwrap()
            });
            assert_eq!(game["result"], end.outcome(leftovers).unwrap().to_string());
            assert_eq!(game["score"], json!(end.score(leftovers)));
            assert_eq!(game["leftovers"], leftovers.to_string());
            assert_eq!(game["termination"], "normal");
            for list in ["times", "depths", "evals", "nodes"] {
                let entries = game[list].as_array().unwrap();
                assert!(entries.len() == moves.len() && entries.iter().any(Value::is_number));
            }
        }
        assert_eq!(place.read("out/games.pgn").matches("[Result ").count(), 3);
    }
}

#[test]
fn five_steps_of_skill_win_most_games() {
    let openings = Place::new();
    let book = openings.word("book");
    run(&format!("openings 30 --depth 4 --out {book}")).assert(0, &[]);
    for skill in [5, 10, 15, 20] {
        let place = Place::new();
        let words = format!(
            "--engine gobeta name=a option.Skill={skill} --engine gobeta name=b option.Skill={} \
             --nodes 1000 --hash 1 --option Seed=1 --games 60 --openings {book} --json",
            skill - 5
        );
        let leader = &json(&place.play(&words))["standings"][0];
        assert!(leader["name"] == "a" && leader["wins"].as_u64() > Some(36), "{skill}: {leader}");
    }
}

#[cfg(unix)]
#[test]
fn a_simple_engine_is_told_each_position_and_its_legal_moves() {
    let place = Place::new();
    let words = format!("--engine gobeta --engine {} simple --depth 1 --games 1", place.spy("p2"));
    place.play(&words).assert(0, &["normal 1"]);
    let (positions, told) = (positions_told(&place, "p2"), place.read("p2"));
    let searches: Vec<&str> = told.lines().filter(|line| line.starts_with("go ")).collect();
    assert!(positions[0].ends_with(" race:? 0") && positions.len() == searches.len(), "{told}");
    for (fen, go) in positions.iter().zip(searches) {
        let legal = fen.parse::<Position>().unwrap().moves().map(|hole| format!(" {hole}"));
        assert_eq!(go, format!("go depth 1 searchmoves{}", legal.collect::<String>()));
    }
    assert_eq!(place.column("pick_shown"), json!([false]));
}

#[cfg(unix)]
#[test]
fn p2_learns_the_first_pick_only_after_its_own_unless_it_is_shown() {
    let start = "3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3";
    for (opening, switch, told) in [
        ("startpos", "", "race 0 moves ?"),
        ("startpos", "show-pick", "race 0 moves 7"),
        ("7", "--show-pick", "race:7 0"),
    ] {
        let place = Place::new();
        fs::write(place.path("book"), opening).unwrap();
        let (p1, p2) = (
            mock(&[">go*", "echo $line $only; only=", ">ugi", "only='searchmoves 7'; pass"]),
            place.spy("p2"),
        );
        // When the opening holds the pick, p1's first search is not for it.
        let p1 = if opening == "7" { "gobeta" } else { &p1 };
        let book = place.word("book");
        let words =
            format!("--engine {p1} --engine {p2} {switch} --depth 1 --games 1 --openings {book}");
        place.play(&words).assert(0, &["normal 1"]);
        let positions = positions_told(&place, "p2");
        assert_eq!(positions[0], format!("{start} {told}"));
        assert!(positions[1].contains(if opening == "7" { "race:7 0 moves" } else { "moves 7 " }));
        assert_eq!(place.column("pick_shown"), json!([!switch.is_empty()]));
    }
}

#[cfg(unix)]
#[test]
fn each_engine_gets_its_own_options_and_limit() {
    let place = Place::new();
    let (a, b) = (place.spy("a"), place.spy("b"));
    let ran = place.play(&format!(
        "--engine {a} clock=100+2 depth=1 option.hash=2 --engine {b} option.Skill=7 \
         --nodes 5 --hash 1 --leftovers owner --games 1"
    ));
    ran.assert(0, &[]);
    let (a, b) = (place.read("a"), place.read("b"));
    assert!(a.contains("name Hash value 2\n") && !a.contains("name Hash value 1"), "{a}");
    assert!(a.contains("\ngo p1time 100000 p2time 100000 p1inc 2000 p2inc 2000 depth 1\n"), "{a}");
    assert!(b.contains("name Hash value 1\n") && b.contains("\ngo nodes 5\n"), "{b}");
    assert!(
        [a, b]
            .iter()
            .all(|told| told.contains("Leftovers value owner") && told.ends_with("quit\n"))
    );
}

#[test]
fn a_round_robin_and_a_gauntlet_play_their_pairs_from_one_opening_a_round() {
    let book = "--engine gobeta name=c --openings fixtures/matches/openings.txt --in-order";
    let (all, gauntlet) = (Place::new(), Place::new());
    all.play(&format!("{PAIR} {book} --games 3 --concurrency 3")).assert(0, &["9 of 9"]);
    assert_eq!(all.column("p1"), json!(["a", "b", "a", "c", "b", "c", "a", "a", "b"]));
    assert_eq!(all.column("p2"), json!(["b", "a", "c", "a", "c", "b", "b", "c", "c"]));
    assert_eq!(all.column("opening"), json!([2, 2, 2, 2, 2, 2, 3, 3, 3]));
    gauntlet.play(&format!("{PAIR} {book} --games 2 --gauntlet")).assert(0, &["4 of 4"]);
    assert_eq!(gauntlet.column("p1"), json!(["a", "b", "a", "c"]));
}

/// A match must resume under any later version, so these orders are fixed for good.
#[test]
fn the_seed_decides_the_order_of_the_openings() {
    for (seed, order) in [(1, [3, 2, 5, 4, 3]), (2, [2, 4, 5, 3, 2])] {
        let place = Place::new();
        let book = "--openings fixtures/matches/openings.txt";
        place.play(&format!("{PAIR} {book} --games 10 --seed {seed}")).assert(0, &["run out"]);
        assert_eq!(place.column("opening"), json!(order.map(|line| [line; 2]).concat()));
    }
}

#[test]
fn an_sprt_ends_the_match_and_gives_the_exit_code() {
    let loser = "gobeta name=weak option.Skill=0";
    let test = "--depth 2 --hash 1 --sprt -100,200 --concurrency 2 --json";
    for (engines, code, verdict) in [
        (format!("--engine gobeta --engine {loser}"), 0, json!("H1")),
        (format!("--engine {loser} --engine gobeta"), 1, json!("H0")),
        (format!("--engine gobeta --engine {loser} --games 2"), 3, Value::Null),
    ] {
        let place = Place::new();
        let first = place.play(&format!("{engines} {test}"));
        first.assert(code, &[]);
        assert_eq!(json(&first)["sprt"]["verdict"], verdict);
        assert!(place.games().len() < 200);
        // A decided match stays decided, and plays nothing more.
        assert_eq!(place.play(&format!("{engines} {test}")).stdout, first.stdout);
        run(&format!("report {} --verdict", place.word("out"))).assert(code, &["SPRT"]);
        run(&format!("report {}", place.word("out"))).assert(0, &["SPRT"]);
    }
}

#[test]
fn a_proved_result_ends_the_game_and_is_marked() {
    // p1's claim holds more beans than are left.
    let place = Place::new();
    fs::write(place.path("book"), "1,1,0,0,0,0,0,0,2/40*,1,1,0,0,0,0,1,0 p2 30").unwrap();
    let book = format!("--openings {} --games 1", place.word("book"));
    place
        .play(&format!("{PAIR} {book} --adjudicate 7"))
        .assert(2, &["adjudicated 1", "never made a move"]);
    let game = &place.games()[0];
    assert_eq!((&game["result"], &game["moves"]), (&json!("p1win"), &json!([])));
    assert!(game["proof"][0].as_i64().unwrap() > 0);
    fs::remove_dir_all(place.path("out")).unwrap();
    place.play(&format!("{PAIR} {book}")).assert(0, &["normal 1"]);
}

#[cfg(unix)]
#[test]
fn one_game_is_printed_as_psyleague_reads_it() {
    let crasher = mock(&[">go*", "exit 3"]);
    let ran = run(&format!("match --psyleague --engine gobeta --engine {crasher} --depth 1"));
    ran.assert(0, &[]);
    let expected = json!({
        "ranks": [0, 1],
        "errors": [0, 1],
        "test_data": { "moves": 1, "termination": "crash" },
        "player_data": [{ "beans": 0 }, { "beans": 0 }],
    });
    assert_eq!(json(&ran), expected);
}
