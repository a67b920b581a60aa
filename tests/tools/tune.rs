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
fn a_value_that_is_still_rising_is_named_and_none_is_tested_against_itself() {
    let rising = tune(&Place::new(), "--engine gobeta --param Skill=6,0,20,6,0.0005 --games 300");
    rising.assert(0, &["have not settled", "(rising)", "--sprt"]);
    let fixed = tune(&Place::new(), "--engine gobeta --param Skill=6,0,20,6,0 --games 20");
    fixed.assert(0, &["Skill=6\n", "No value changed"]);
    assert!(!fixed.stderr.contains("--sprt") && !fixed.stderr.contains("settled"), "{fixed:?}");
}

#[cfg(unix)]
#[test]
fn what_cannot_be_tuned_is_named() {
    let place = Place::new();
    tune(&place, "--engine gobeta --param Skill=30,0,20").assert(2, &["START between them"]);
    tune(&place, "--engine gobeta --param a=1,0,2 --param A=1,0,2").assert(2, &["another option"]);
    tune(&place, "--engine false --param a=1,0,2").assert(2, &["did not get ready"]);
    tune(&place, "--engine gobeta --param Skil=1,0,2").assert(2, &["did you mean Skill?"]);
    tune(&place, "--engine gobeta --param Skill=1,0,21").assert(2, &["from 0 to 20"]);
    let deaf = r#"--engine "sh -c 'grep --line-buffered -v ^setoption | $0' GOBETA""#;
    let deaf = deaf.replace("GOBETA", env!("CARGO_BIN_EXE_gobeta"));
    tune(&place, "--engine gobeta --param Skill=1,0,20,0.05").assert(2, &["C_END of 0.5 or more"]);
    let words = "--param '<b>=1,0,2' --games 2";
    tune(&place, &format!("{deaf} {words}")).assert(2, &["does not list the option <b>"]);
    tune(&place, &format!("{deaf} unlisted-options {words}")).assert(0, &[]);
    assert!(place.read("out/tune.svg").contains("&lt;b&gt;"));
}

#[cfg(unix)]
#[test]
fn an_engine_may_write_its_log_but_not_change_between_runs() {
    let place = Place::new();
    let script = format!("echo started >> \"$1\"\nexec '{}'\n", env!("CARGO_BIN_EXE_gobeta"));
    fs::write(place.path("bot.sh"), &script).unwrap();
    fs::write(place.path("bot.log"), "older\n").unwrap();
    let (bot, log) = (place.word("bot.sh"), place.word("bot.log"));
    let words = format!("--engine \"sh {bot} {log}\" --param Skill=4,0,15 --games 2");
    tune(&place, &words).assert(2, &["bot.log changed during", "writes="]);
    let words = format!("{words} --writes '*.log'");
    tune(&place, &words).assert(0, &["Skill="]);
    tune(&place, &words).assert(0, &["Skill="]);
    fs::write(place.path("bot.sh"), script + "# better\n").unwrap();
    tune(&place, &words).assert(2, &["bot.sh has changed since"]);
}

#[test]
fn the_sample_of_each_version_resumes_under_its_own_settings_only() {
    for sample in ["tune.json", "v2.json"] {
        let place = Place::new();
        fs::create_dir(place.path("out")).unwrap();
        let mut state: Value =
            serde_json::from_slice(&fs::read(format!("fixtures/tune/{sample}")).unwrap()).unwrap();
        // This build is not the one that made it.
        state.as_object_mut().unwrap().remove("files");
        // The old sample does not say what its settings were. This is version 1's hash of ours.
        state.get_mut("id").into_iter().for_each(|id| *id = "456c89cd9fb8f086".into());
        place.write("out/tune.json", state.to_string());
        let words = "--engine gobeta --param Skill=4,0,15,4,0.02 --games 12";
        tune(&place, &format!("{words} --nodes 5")).assert(2, &["is of another engine"]);
        let value = state["values"][0].as_f64().unwrap().round();
        tune(&place, words).assert(0, &["6/6 pairs", &format!("Skill={value}\n")]);
    }
}

/// A bot that knows no rules and lists `A`. `on_go` sees its value as `$a`.
fn bot(place: &Place, on_go: &str) -> String {
    let code = format!(
        "while read -r line; do case $line in isready) echo readyok;; \
         ugi) echo option name A type spin default 20 min 0 max 100; echo ugiok;; \
         setoption*) a=${{line##* }};; go*) {on_go}; set -- ${{line#*searchmoves}}; echo bestmove $1;; \
         esac; done"
    );
    format!("tune --engine {} simple --out {}", place.script("bot", &code), place.word("out"))
}

#[cfg(unix)]
#[test]
fn a_crash_names_its_values_and_the_run_goes_on_when_resumed() {
    let place = Place::new();
    let words = bot(&place, "[ $a != 13 ] || exit 3") + " --depth 1 --games 20 --param A=19,0,100";
    run(&words).assert(2, &["forfeited (crash) with A=13"]);
    assert!((0..5).any(|_| run(&words).code == Some(0)));
}

#[cfg(unix)]
#[test]
fn games_that_are_lost_on_time_tune_nothing() {
    let place = Place::new();
    let words = bot(&place, "[ $((n += 1)) = 1 ] || continue") + " --restart --param A=19,0,100";
    let words = words + " --movetime 5 --margin 500 --games 4";
    for _ in 0..2 {
        run(&words).assert(2, &["4 games in 2 pairs were lost on time"]);
    }
}

#[cfg(unix)]
#[test]
fn an_engine_that_never_moves_tunes_nothing_however_often_it_is_resumed() {
    let place = Place::new();
    let words = bot(&place, "continue") + " --movetime 5 --margin 20 --games 2 --param A=19,0,100";
    run(&words).assert(2, &["forfeited (time)"]);
    run(&words).assert(2, &["nothing is tuned"]);
}
