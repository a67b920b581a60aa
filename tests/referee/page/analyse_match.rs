//! `gobeta analyse` on a whole match.

use std::fs;
use std::path::Path;

use gobeta::{Hole, Leftovers, Player, Position, Start};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::common::GOBETA;
use crate::common::samples::{SAMPLE, positions, run, sample_games, word};

pub fn analyse(games: &Path, flags: &[&str]) -> Value {
    let ran = run(&[&["analyse", word(games), "--json", "--hash", "1"], flags].concat());
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
}

pub fn write(file: &Path, games: &[Value]) {
    fs::write(file, games.iter().map(|game| format!("{game}\n")).collect::<String>()).unwrap();
}

/// Both move at random, but `shy` claims only when it must, and `keen` whenever it can.
pub fn shy_against_keen(number: u64) -> Value {
    let mut random = rand_pcg::Pcg64::seed_from_u64(number);
    let (start, mut moves) = (Position::start(Start::Simultaneous), Vec::new());
    let (mut position, names) =
        (start, if number % 2 == 1 { ["shy", "keen"] } else { ["keen", "shy"] });
    let claims = |it: &Position| it.to_string().matches('*').count();
    while !position.is_over() {
        let is_keen = names[usize::from(position.mover() == Player::P2)] == "keen";
        let suits = |hole: &Hole| {
            (claims(&position.play((*hole).into()).unwrap()) > claims(&position)) == is_keen
        };
        let (liked, all) =
            (Vec::from_iter(position.moves().filter(suits)), Vec::from_iter(position.moves()));
        let hole = *liked.choose(&mut random).or(all.choose(&mut random)).unwrap();
        moves.push(hole.number());
        position = position.play(hole.into()).unwrap();
    }
    let (mut game, none) = (sample_games().swap_remove(0), json!(vec![Value::Null; moves.len()]));
    let own = json!({
        "game": number, "p1": names[0], "p2": names[1], "fen": start.to_string(), "moves": moves,
        "result": position.outcome(Leftovers::Uncounted).unwrap().to_string(),
        "score": position.score(Leftovers::Uncounted),
        "times": vec![1; moves.len()], "depths": none, "evals": none, "nodes": none,
    });
    game.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
    game
}

#[test]
fn a_planted_fault_comes_first_on_any_number_of_threads() {
    let (folder, games) =
        (tempfile::tempdir().unwrap(), Vec::from_iter((1..=8).map(shy_against_keen)));
    let file = &folder.path().join("played.jsonl");
    write(file, &games);
    let [one, three] = ["1", "3"]
        .map(|threads| analyse(file, &["--engine", "shy", "--nodes", "300", "--threads", threads]));
    assert_eq!(one, three);
    let [shy] = &one["engines"].as_array().unwrap()[..] else { panic!("{one}") };
    assert_eq!(shy["kinds"][0]["name"], "missed_claim", "{shy}");
    assert_eq!(shy["kinds"][0]["opponents"]["mistakes"], 0);
    let points = |rows: &Value| {
        rows.as_array().unwrap().iter().map(|it| it["points"].as_f64().unwrap()).sum::<f64>()
    };
    assert!((points(&shy["kinds"]) - points(&shy["phases"])).abs() < 1e-9);
    let costliest = shy["costliest"].as_array().unwrap();
    assert_eq!(costliest.len(), 10);
    for mistake in costliest {
        let (game, index) = (
            &games[mistake["game"].as_u64().unwrap() as usize - 1],
            mistake["number"].as_u64().unwrap() as usize - 1,
        );
        assert_eq!(game[mistake["player"].as_str().unwrap()], "shy");
        assert_eq!(
            json!([mistake["fen"], mistake["move"]]),
            json!([positions(game)[index].to_string(), game["moves"][index]])
        );
    }
    let both = ["analyse", word(file), "--games", "1-2", "--nodes", "50", "--hash", "1"];
    let overview = run(&both).stdout;
    assert!(overview.lines().take(2).all(|line| line.contains(": won ")), "{overview}");
    assert!(
        overview.lines().count() <= 20 && overview.contains("shy: Missed a claim"),
        "{overview}"
    );
    run(&[&both[..], &["--top", "3"]].concat()).assert(
        0,
        &[
            "2/2 games",
            "shy: won",
            "keen: won",
            "The ending",
            "estimate",
            "Only the match's folder",
        ],
    );
}

#[test]
fn what_is_marked_as_proved_is_what_a_larger_search_proves() {
    let review = analyse(
        Path::new(SAMPLE),
        &["--engine", "deep", "--games", "7-8", "--nodes", "1000", "--top", "99"],
    );
    let all = review["engines"][0]["costliest"].as_array().unwrap();
    let proved = Vec::from_iter(all.iter().filter(|it| it["exact"] == true));
    assert!(!proved.is_empty() && proved.len() < all.len(), "{review}");
    for mistake in proved {
        let survey = analyse(Path::new(mistake["fen"].as_str().unwrap()), &[]);
        let played =
            survey["moves"].as_array().unwrap().iter().find(|it| it["move"] == mistake["move"]);
        assert_eq!(
            [&survey["moves"][0]["score"], &played.unwrap()["score"]],
            [&mistake["best_score"], &mistake["score"]]
        );
    }
}

#[test]
fn the_clock_is_blamed_only_for_what_time_trouble_or_a_late_move_cost() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, engine) = (folder.path(), shell_words::quote(GOBETA));
    let engines = ["--engine", &engine, "name=shy", "--engine", &engine, "name=keen"];
    let limits =
        ["--clock", "1000", "--depth", "1", "--hash", "1", "--games", "4", "--out", word(folder)];
    run(&[&["match"][..], &engines, &limits].concat()).assert(0, &[]);
    let file = &folder.join("games.jsonl");
    let lines = fs::read_to_string(file).unwrap();
    let mut games =
        Vec::from_iter(lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let clock = |games: &[Value]| {
        write(file, games);
        analyse(folder, &["--engine", "shy", "--nodes", "100", "--top", "0"])["engines"][0].take()
    };
    let calm = &clock(&games)["clock"];
    assert_eq!(
        json!([calm["had_clock"], calm["moves_in_trouble"], calm["to_blame"]]),
        json!([true, 0, false])
    );

    for game in &mut games {
        let moves = shy_against_keen(game["game"].as_u64().unwrap());
        ["moves", "times", "depths", "evals", "nodes"]
            .into_iter()
            .for_each(|key| game[key] = moves[key].clone());
        game.as_object_mut().unwrap().retain(|key, _| key != "wdl" && key != "mates");
        (game["times"][0], game["times"][1]) = (950_000.into(), 950_000.into());
    }
    let hurried = &clock(&games)["clock"];
    assert!(
        hurried["moves_in_trouble"].as_u64() > Some(20) && hurried["to_blame"] == true,
        "{hurried}"
    );

    for game in &mut games {
        ["moves", "times", "depths", "evals", "nodes"]
            .into_iter()
            .for_each(|key| game[key] = json!([]));
        let [player, result] = if game["p1"] == "shy" { ["p1", "p2win"] } else { ["p2", "p1win"] };
        let cause =
            json!({"kind": "timeout", "awaited": "bestmove", "deadline": "clock", "millis": 1});
        game["fault"] = json!({"player": player, "detail": "", "cause": cause, "traffic": [], "stderr": [], "ready": true});
        (game["termination"], game["result"]) = ("time".into(), result.into());
    }
    let late = clock(&games);
    assert_eq!(
        json!([late["kinds"][0]["name"], late["clock"]["lost_on_time"], late["clock"]["to_blame"]]),
        json!(["time", 4, true])
    );
}

#[test]
fn an_engines_games_are_found_behind_ten_thousand_others() {
    let folder = tempfile::tempdir().unwrap();
    let file = &folder.path().join("played.jsonl");
    let mut filler = shy_against_keen(1);
    filler["p1"] = "one".into();
    filler["p2"] = "other".into();
    let mut games = Vec::new();
    for number in 1..=10_002 {
        filler["game"] = number.into();
        games.push(filler.clone());
    }
    games.extend([10_003, 10_004].map(shy_against_keen));
    write(file, &games);
    let page = folder.path().join("why.html");
    let flags = ["--engine", "shy", "--nodes", "300", "--html", word(&page)];
    let shy = &analyse(file, &flags)["engines"][0];
    let played: u64 =
        ["wins", "draws", "losses"].iter().map(|key| shy[key].as_u64().unwrap()).sum();
    assert_eq!(played, 2);
    assert!(shy["costliest"][0]["game"].as_u64().unwrap() > 10_002);
    assert!(page.exists());
}
