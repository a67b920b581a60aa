//! `gobeta tune`, on the option `Skill`, of which more is better.

use std::fs;

use serde_json::Value;

use crate::common::Ran;
use crate::{Place, run};

const GAMES: &str = "--depth 1 --hash 1 --option Seed=1 --openings fixtures/matches/openings.txt";

fn tune(place: &Place, words: &str) -> Ran {
    run(&format!("tune {GAMES} --out {} {words}", place.word("out")))
}

#[test]
fn an_option_moves_the_way_that_wins_and_a_resumed_run_ends_alike() {
    let (place, words) = (Place::new(), "--engine gobeta --param Skill=4,0,15,4,0.02 --games 80");
    let state = || serde_json::from_str::<Value>(&place.read("out/tune.json")).unwrap();
    tune(&place, words).assert(0, &["40/40 pairs", "Skill="]);
    let whole = state();
    assert!(whole["values"][0].as_f64() > Some(6.0), "{whole}");
    assert!(place.read("out/tune.svg").contains("Skill: 4 to "));

    let mut part = state();
    part["history"].as_array_mut().unwrap().truncate(31);
    (part["done"], part["values"]) = (30.into(), whole["history"][30][1].clone());
    fs::write(place.path("out/tune.json"), format!("\u{feff}{part}\r\n")).unwrap();
    let resumed = tune(&place, words);
    assert!(
        resumed.stderr.contains("\n30/40 pairs") && !resumed.stderr.contains("29/40"),
        "{resumed:?}"
    );
    let [first, second] = [whole, state()].map(|state| state["values"][0].as_f64().unwrap());
    assert!((first - second).abs() < 1e-9);
    tune(&place, &words.replace("=4,", "=5,")).assert(2, &["use another --out"]);
}

#[test]
fn what_cannot_be_tuned_is_named() {
    let place = Place::new();
    tune(&place, "--engine gobeta --param Skill=30,0,20").assert(2, &["START between them"]);
    tune(&place, "--engine gobeta --param a=1,0,2 --param A=1,0,2").assert(2, &["another option"]);
    tune(&place, "--engine false --param a=1,0,2").assert(2, &["forfeited (crash)"]);
    tune(&place, "--engine gobeta --param Skil=1,0,2").assert(2, &["answered its options", "Skil"]);
    tune(&place, "--engine gobeta --param Skill=1,0,21").assert(2, &["from 0 to 20"]);
    let deaf = r#"--engine "sh -c 'grep --line-buffered -v ^setoption | $0' GOBETA""#;
    let deaf = deaf.replace("GOBETA", env!("CARGO_BIN_EXE_gobeta"));
    tune(&place, &format!("{deaf} --param '<b>=1,0,2' --games 2"))
        .assert(0, &["does not list the option <b>"]);
    assert!(place.read("out/tune.svg").contains("&lt;b&gt;"));
}

#[test]
fn an_engine_may_write_its_log_but_not_change_between_runs() {
    let place = Place::new();
    let script = format!("echo started >> \"$1\"\nexec '{}'\n", env!("CARGO_BIN_EXE_gobeta"));
    fs::write(place.path("bot.sh"), &script).unwrap();
    fs::write(place.path("bot.log"), "older\n").unwrap();
    let (bot, log) = (place.word("bot.sh"), place.word("bot.log"));
    let words = format!("--engine \"sh {bot} {log}\" --param Skill=4,0,15 --games 2");
    tune(&place, &words).assert(0, &["bot.log changed during the run"]);
    tune(&place, &words).assert(0, &["Skill="]);
    fs::write(place.path("bot.sh"), script + "# better\n").unwrap();
    tune(&place, &words).assert(2, &["bot.sh has changed since"]);
}

#[test]
fn the_sample_of_version_1_is_read() {
    let place = Place::new();
    fs::create_dir(place.path("out")).unwrap();
    fs::copy("fixtures/tune/tune.json", place.path("out/tune.json")).unwrap();
    tune(&place, "--engine gobeta --param Skill=4,0,15").assert(2, &["is of another engine"]);
}
