//! A mistake in the set-up exits with 2, and plays no game.

use super::*;

#[track_caller]
fn refused(words: &str, causes: &[&str]) {
    let place = Place::new();
    place.play(&format!("{words} --games 4")).assert(2, causes);
    assert!(!place.path("out/match.json").exists());
}

/// gobeta, which does not list these options.
fn hiding(names: &str) -> String {
    quoted(&format!("sh -c 'gobeta | grep --line-buffered -Ev \"name ({names})\"'"))
}

#[cfg(unix)]
#[test]
fn an_option_that_an_engine_does_not_take_is_refused_in_a_field_of_any_size() {
    let ugi = mock(&[">setoption name Skill*", "say info string setoption error no such skill"]);
    let bare = |text| mock(&[">setoption name Skill*", &format!("say {text}")]) + " option.Skill=3";
    let lazy = mock(&[">uginewgame", "say info string error cannot load; pass"]);
    for (engine, cause) in [
        ("gobeta option.Skil=0", "does not list the option Skil"),
        ("gobeta option.Skill=99", "a whole number from 0 to 20"),
        ("gobeta option.OwnBook=perhaps", "true or false"),
        ("gobeta option.EvalFile=typo.net", "answered its options with 'error"),
        (&format!("{ugi} option.Skill=3"), "setoption error no such skill"),
        (&bare("error: too weak"), "error: too weak"),
        (&bare("No such option: Skill"), "No such option"),
        (&lazy, "cannot load"),
    ] {
        refused(&format!("{PAIR} --engine {engine} name=wrong"), &["wrong: ", cause]);
    }
}

#[cfg(unix)]
#[test]
fn a_shared_option_goes_to_those_that_list_it_and_is_refused_if_none_does() {
    let place = Place::new();
    let deaf = mock(&["<option name Hash*", "", ">setoption name Hash*", "exit 3"]);
    let words =
        format!("--engine {deaf} --engine {} --depth 1 --hash 2 --games 2", place.spy("told"));
    place.play(&words).assert(0, &["normal 2"]);
    assert!(place.read("told").contains("setoption name Hash value 2\n"));
    refused(&format!("{PAIR} --option Skil=3"), &["no engine lists the option Skil"]);
    refused(&format!("--engine {deaf} hash=2 --engine gobeta --depth 1"), &["unlisted-options"]);
}

#[cfg(unix)]
#[test]
fn an_engine_must_list_the_rules_unless_it_is_simple_or_takes_them_unlisted() {
    let old = hiding("Leftovers|Passing|FirstTurnClaims");
    for rule in ["--leftovers owner", "--passing", "--no-first-turn-claims"] {
        refused(&format!("{PAIR} --engine {old} {rule}"), &["the match's rules need it"]);
    }
    for more in ["", "simple --leftovers owner", "unlisted-options --passing"] {
        Place::new()
            .play(&format!("{PAIR} --engine {old} {more} --games 1"))
            .assert(0, &["normal 3"]);
    }
}

#[test]
fn timed_games_need_a_core_for_each_thread() {
    let cores = std::thread::available_parallelism().unwrap().get();
    let pair = "--engine gobeta --engine gobeta";
    let place = Place::new();
    place
        .play(&format!("{pair} --movetime 1 --concurrency {} --games 9999", cores + 1))
        .assert(2, &["cores"]);
    refused(&format!("{pair} threads={} --clock 1", cores + 1), &["lower --concurrency"]);
    place.play(&format!("{pair} --depth 1 --concurrency {} --games 9", cores + 1)).assert(0, &[]);
}

#[test]
fn an_opening_that_fixes_one_pick_is_refused_unless_all_are_shown_it() {
    let place = Place::new();
    let words = format!("{PAIR} --openings {}", place.write("book", "4 18\n7\n"));
    refused(&words, &["book:2: this opening fixes p1's pick"]);
    place.play(&format!("{words} --show-pick --games 2")).assert(0, &["normal 2"]);
}

#[cfg(unix)]
#[test]
fn isready_follows_the_options_and_each_new_game() {
    let place = Place::new();
    place.play(&format!("--engine {} --engine gobeta --depth 1 --games 1", place.spy("told")));
    let told = place.read("told");
    let mut verbs = Vec::from_iter(told.lines().filter_map(|line| line.split(' ').next()));
    verbs.dedup();
    assert_eq!(verbs[..5], ["ugi", "setoption", "isready", "uginewgame", "isready"]);
}

#[cfg(unix)]
#[test]
fn the_threads_that_count_are_those_that_an_engine_will_use() {
    let many = "echo option name Threads type spin default 1000 min 1 max 1000";
    let greedy = mock(&["<option name Threads*", many]);
    refused(&format!("--engine {greedy} --engine gobeta --movetime 1"), &["--threads (1000)"]);
    let [deaf, able] = [mock(&["<option name Threads*", ""]), "gobeta threads=1".to_owned()];
    let words = format!("--engine {deaf} --engine {able} --threads 200 --movetime 1 --games 1");
    Place::new().play(&format!("{words} --margin 60000")).assert(0, &["normal 1"]);
}

#[test]
fn a_log_or_a_plot_of_the_users_is_not_replaced() {
    let place = Place::new();
    fs::create_dir_all(place.path("out/logs")).unwrap();
    let files = ["out/logs/1.log", "out/tune.svg"];
    files.iter().for_each(|name| _ = place.write(name, "mine"));
    place.play(&format!("{PAIR} --games 2 --log")).assert(2, &["would replace", "1.log"]);
    let tune = "tune --engine gobeta --depth 1 --hash 1 --param Skill=4,0,15 --games 2 --out";
    run(&format!("{tune} {}", place.word("out"))).assert(2, &["would replace", "tune.svg"]);
    assert_eq!(files.map(|name| place.read(name)), ["mine"; 2]);
}
