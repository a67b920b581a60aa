//! Matches under passing and with no claim on the first turn, and the files that they leave.

use std::fs;

use gobeta::{Game, Rules};
use serde_json::json;

use crate::{PAIR, Place, json, run};

const BOTH: &str = "--passing --no-first-turn-claims";

#[test]
fn a_match_under_both_rules_replays_and_every_file_names_them() {
    let place = Place::new();
    let (openings, out) = (place.word("level.txt"), place.word("out"));
    run(&format!(
        "openings 6 --depth 2 --turns 1 --within 54 --start alternating {BOTH} --out {openings}"
    ))
    .assert(0, &[]);
    assert!(place.read("level.txt").starts_with("rules passing no-first-turn-claims\n"));
    fs::write(
        place.path("level.txt"),
        place.read("level.txt").to_uppercase() + "\r\nstartpos moves 1\n",
    )
    .unwrap();
    let settings = format!("{PAIR} --games 14 --start alternating --openings {openings}");
    place.play(&format!("{settings} --passing")).assert(2, &["level.txt:1", BOTH]);
    place.play(&format!("{settings} {BOTH}")).assert(0, &["normal 14"]);

    let (rules, mut passes) =
        (Rules::default().with_passing(true).with_first_turn_claims(false), 0);
    for record in place.games() {
        assert_eq!(
            json!([record["version"], record["passing"], record["first_turn_claims"]]),
            json!([3, true, false])
        );
        let mut game = Game::new(rules, record["fen"].as_str().unwrap().parse().unwrap());
        assert!(!game.position().to_string().contains('*') || game.position().played() > 1);
        for hole in record["moves"].as_array().unwrap() {
            let mover = game.position().mover();
            game.play(hole.to_string().parse().unwrap()).unwrap();
            passes += usize::from(game.position().mover() == mover);
        }
        assert_eq!((json!(game.score()), game.score().iter().sum()), (record["score"].clone(), 54));
    }
    assert!(passes > 14);
    for tag in ["[Passing \"true\"]", "[FirstTurnClaims \"false\"]"] {
        assert_eq!(place.read("out/games.pgn").matches(tag).count(), 14);
    }
    run(&format!("report {out} --html {}", place.word("page.html"))).assert(0, &["Games: 14"]);
    run(&format!("report {out} {}", crate::SAMPLE)).assert(2, &["different match"]);

    // Once the game is proved, no move can do better than the best one.
    let review = json(&run(&format!("analyse {out} --game 1 --nodes 20000 --json")));
    let proved: Vec<_> =
        review["moves"].as_array().unwrap().iter().filter(|it| it["exact"] == true).collect();
    let for_p1 = |turn: &serde_json::Value, key: &str| {
        turn[key].as_i64().unwrap() * if turn["player"] == "p1" { 1 } else { -1 }
    };
    let next = proved
        .windows(2)
        .filter(|two| two[0]["number"].as_u64().map(|n| n + 1) == two[1]["number"].as_u64());
    assert!(
        next.inspect(|two| assert_eq!(for_p1(two[0], "score"), for_p1(two[1], "best_score")))
            .count()
            > 3
    );
}

#[test]
fn a_folder_keeps_to_one_set_of_rules_whether_from_flags_or_a_file() {
    let place = Place::new();
    fs::write(place.path("match.toml"), "passing = true\nno-first-turn-claims = true\n").unwrap();
    place.play(&format!("{PAIR} --games 2 --config {}", place.word("match.toml"))).assert(0, &[]);
    place.play(&format!("{PAIR} --games 2 {BOTH}")).assert(0, &["Resuming after 2"]);
    place
        .play(&format!("{PAIR} --games 2 --passing"))
        .assert(2, &["first_turn_claims is false there"]);
    place
        .play(&format!("{PAIR} --games 2 --option Passing=true"))
        .assert(2, &["set it with --passing"]);
}

#[test]
fn openings_that_name_no_rules_get_a_warning_in_a_variant() {
    let words = format!("{PAIR} --games 2 --passing --openings fixtures/matches/openings.txt");
    Place::new().play(&words).assert(0, &["add the line 'rules passing'"]);
}

#[test]
fn the_samples_of_version_2_open() {
    run("report fixtures/matches/v2").assert(0, &["Games: 4 of 4"]);
    let saved = json(&run("analyse fixtures/saved/v2.json --depth 1 --json"));
    assert_eq!(json!([saved["passing"], saved["first_turn_claims"]]), json!([true, false]));
    let (place, position) = (Place::new(), "'6,3,6*,2,0,0,1,0,11*/0,1,0,2,14*,0,3,5*,0 p1 19'");
    fs::copy("fixtures/solve/checkpoint-2.ckpt", place.path("work")).unwrap();
    let solve =
        format!("solve {position} --wdl --verify --hash 16 --checkpoint {}", place.word("work"));
    run(&solve).assert(2, &["another position or rule", "--passing"]);
    run(&format!("{solve} --passing")).assert(0, &["Resuming", "rules     passing", "confirmed"]);
}
