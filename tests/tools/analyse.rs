//! `gobeta analyse`. Scores are checked only where they are proved, against plain minimax.

use gobeta::{Leftovers, Player, Position};
use serde_json::{Value, json};

use crate::common::samples::{SAMPLE, SAVED, positions, run, sample_games, word};

/// Playing 9 wins 4 to 0. Playing 1 is the 200th turn with no claim, and so draws.
const ENDING: &str = "1,0,0,0,0,0,0,0,1/3,0,0,0,0,0,0,0,0 p1 199";

fn analyse(args: &[&str]) -> Value {
    let ran = run(&[&["analyse", "--json", "--hash", "1"], args].concat());
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
}

/// p1's final margin under best play.
fn minimax(position: Position) -> i64 {
    let margins = position.moves().map(|hole| minimax(position.play(hole.into()).unwrap()));
    let best = if position.mover() == Player::P1 { margins.max() } else { margins.min() };
    let [p1, p2] = position.score(Leftovers::Uncounted).map(i64::from);
    best.unwrap_or(p1 - p2)
}

#[test]
fn every_move_of_a_position_gets_a_score() {
    for (words, count) in [(&[][..], 9), (&["?"], 9), (&["1", "12"], 8)] {
        for limit in [["--depth", "2"], ["--nodes", "1"], ["--movetime", "1"]] {
            let survey = analyse(&[words, &limit].concat());
            let scores =
                survey["moves"].as_array().unwrap().iter().map(|it| it["score"].as_i64().unwrap());
            assert!(scores.len() == count && scores.rev().is_sorted(), "{survey}");
        }
    }
    let moves = &analyse(&[ENDING])["moves"];
    let row =
        |place: usize| json!([moves[place]["move"], moves[place]["score"], moves[place]["exact"]]);
    assert_eq!([row(0), row(1)], [json!([9, 400, true]), json!([1, 0, true])]);
    run(&["analyse", ENDING, "moves", "9"]).assert(0, &["over: p1win, 4 to 0"]);
    run(&["analyze", ENDING]).assert(0, &["p1 to move", "   9      +4  exact  9"]);
}

#[test]
fn the_end_of_a_recorded_game_is_judged_exactly() {
    let review = analyse(&[SAMPLE, "--game", "1", "--nodes", "3000"]);
    let (judged, positions) = (review["moves"].as_array().unwrap(), positions(&sample_games()[0]));
    assert_eq!(judged.len() + 1, positions.len());
    assert!(judged.iter().all(|it| it["cost"].as_i64().unwrap() >= 0));
    for place in judged.len() - 4..judged.len() {
        let sign = if positions[place].mover() == Player::P1 { 100 } else { -100 };
        let [best, played] = [place, place + 1].map(|at| sign * minimax(positions[at]));
        let it = &judged[place];
        assert_eq!(
            json!([it["score"], it["cost"], it["exact"]]),
            json!([played, best - played, true])
        );
    }
}

#[test]
fn the_turning_point_is_the_move_that_threw_the_result_away() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (hole, said) in [(1, "at move 1, you turned a win into a draw (proved)"), (9, "won for p1")]
    {
        let game = json!({
            "version": 1, "side": "p1", "level": " EASY", "leftovers": "uncounted", "fen": ENDING, "moves": [hole],
        });
        std::fs::write(&file, game.to_string()).unwrap();
        run(&["analyse", word(file.path())]).assert(0, &[said]);
    }
    let review = analyse(&[SAVED, "--depth", "2"]);
    assert_eq!(json!([review["leftovers"], review["moves"][4]["move"]]), json!(["owner", 8]));
}

#[test]
fn a_review_says_how_the_game_ended() {
    let crashed = sample_games().into_iter().find(|game| game["termination"] == "crash").unwrap();
    let args = [SAMPLE, "--game", &crashed["game"].to_string(), "--nodes", "1"];
    let ending = &analyse(&args)["ending"];
    assert_eq!([&ending["result"], &ending["termination"]], [&crashed["result"], &json!("crash")]);
    let detail = crashed["fault"]["detail"].as_str().unwrap();
    run(&[&["analyse", "--hash", "1"], &args[..]].concat())
        .assert(0, &["forfeited (crash)", detail]);
    run(&["analyse", SAVED, "--nodes", "1", "--hash", "1"]).assert(0, &["The game is not over."]);
}

#[test]
fn a_wrong_call_says_what_to_do() {
    for (args, advice) in [
        (&[SAMPLE, "--engine", "nobody"][..], "they are: deep, shallow"),
        (&[SAMPLE, "--games", "13-20"], "found none"),
        (&["--html", "page.html"], "folder of a match"),
        (&[SAMPLE, "--game", "13"], "the last one is 12"),
        (&["nowhere.json"], "neither a file nor a position"),
        (&["1", "2"], "not on p2's side"),
        (&["Cargo.toml"], "saved by 'gobeta play'"),
    ] {
        run(&[&["analyse"], args].concat()).assert(2, &[advice]);
    }
}

#[test]
fn a_race_shows_its_table_and_both_mixes_to_either_player() {
    let race = |words: &[&str]| {
        let ran = run(&[&["analyse", "--json"], words].concat());
        serde_json::from_str::<Value>(&ran.stdout).unwrap()["race"].clone()
    };
    let (first, second) = (race(&[]), race(&["4"]));
    assert_eq!(first["cells"], second["cells"]);
    // 2 against 18 is proved, and 9 against 11 is its mirror.
    let cell = |row: usize, column: usize| &first["cells"][row - 1][column - 10];
    assert!(cell(2, 18)["score"].as_i64() < Some(0) && cell(9, 11)["score"].as_i64() > Some(0));
    assert_eq!(
        [(2, 18), (9, 11), (3, 18)].map(|(p1, p2)| cell(p1, p2)["proved"] == true),
        [true, true, false]
    );
    for player in ["p1", "p2"] {
        let mix = |race: &Value| serde_json::from_value::<Vec<f64>>(race[player].clone()).unwrap();
        assert!((mix(&first).iter().sum::<f64>() - 1.0).abs() < 1e-9);
        assert!(mix(&first).iter().zip(mix(&second)).all(|(a, b)| (a - b).abs() < 1e-6));
    }
    let proved = format!("{:.1}*", cell(2, 18)["score"].as_f64().unwrap() / 100.0);
    run(&["analyse"]).assert(0, &["p1 \\ p2    10", &proved, "\nmix ", "% to win"]);
}

#[test]
fn no_pick_of_the_equilibrium_is_a_mistake_whatever_the_other_pick_was() {
    let survey: Value = serde_json::from_str(&run(&["analyse", "--json"]).stdout).unwrap();
    let mix = |player: &str, first: usize| {
        let chances = survey["race"][player].as_array().unwrap().iter();
        (first..)
            .zip(chances)
            .filter(|(_, chance)| chance.as_f64() > Some(0.0))
            .map(|(pick, _)| pick)
            .collect::<Vec<_>>()
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    let costs = |p1: usize, p2: usize| {
        let mut saved: Value =
            serde_json::from_str(&std::fs::read_to_string(SAVED).unwrap()).unwrap();
        (saved["leftovers"], saved["moves"]) = ("uncounted".into(), vec![p1, p2].into());
        std::fs::write(&file, saved.to_string()).unwrap();
        let review: Value = serde_json::from_str(
            &run(&["analyse", word(file.path()), "--json", "--depth", "1"]).stdout,
        )
        .unwrap();
        [0, 1].map(|pick| review["moves"][pick]["cost"].as_i64().unwrap())
    };
    for (p1, p2) in mix("p1", 1).into_iter().zip(mix("p2", 10).into_iter().cycle()) {
        assert_eq!(costs(p1, p2), [0, 0], "{p1} {p2}");
    }
    assert!(costs(1, 10).iter().all(|&cost| cost > 100));
}

#[test]
fn a_games_result_comes_first_and_the_whole_fits_a_screen() {
    let text = run(&["analyse", SAMPLE, "--game", "1", "--nodes", "300", "--hash", "1"]).stdout;
    let lines = Vec::from_iter(text.lines());
    assert!(lines[1].starts_with("Result: ") && lines[2].contains("urning point"), "{text}");
    assert!(lines.len() <= 40, "{text}");
}
