//! Which files make up an engine, however its command names them.

use super::*;

fn play_in(place: &Place, words: &str) -> Ran {
    let words = format!("{words} --engine gobeta --depth 1 --hash 1 --games 1");
    Ran::of(place.command(&words).current_dir(place.path("")).env("HOME", place.path("")))
}

#[test]
fn the_files_in_a_script_are_watched_but_for_those_that_it_writes_to() {
    for script in [
        "./bot|cat",
        "./bot;",
        "./bot>&1",
        "(~/bot)",
        "exec $PWD/bot 2>/dev/null",
        "\"$HOME\"/$FILE 2>> log",
    ] {
        let place = Place::new();
        place.script("bot", "exec gobeta");
        place.write("log", "first");
        let words = format!("--engine {} env.FILE=bot", quoted(&format!("sh -c '{script}'")));
        play_in(&place, &words).assert(0, &["normal 1"]);
        assert!(!place.read("out/match.json").contains("\"log\""));
        place.script("bot", "exec gobeta # mended");
        play_in(&place, &words).assert(2, &["/bot is different"]);
    }
}

#[test]
fn a_file_in_an_engines_folder_is_not_mistaken_for_ours() {
    let place = Place::new();
    fs::create_dir(place.path("d")).unwrap();
    place.script("bot", "exec gobeta");
    place.write("d/bot", "exec gobeta");
    play_in(&place, "--engine ./bot dir=d").assert(2, &["chmod +x"]);
    play_in(&place, "--engine 'sh ./bot' dir=d").assert(0, &["normal 1"]);
    place.script("bot", "exec gobeta # ours");
    play_in(&place, "--engine 'sh ./bot' dir=d").assert(0, &["Resuming"]);
    place.write("d/bot", "exec gobeta # theirs");
    play_in(&place, "--engine 'sh ./bot' dir=d").assert(2, &["./bot is different"]);
}

#[test]
fn a_log_that_was_not_empty_at_the_start_is_no_new_version() {
    let place = Place::new();
    place.script("bot", "echo run >> $1; exec gobeta");
    place.write("my.log", "rehearsal");
    let words = "--engine ./bot args=my.log";
    play_in(&place, words).assert(0, &["my.log, a file of bot", "no longer watched"]);
    play_in(&place, words).assert(0, &["Resuming after 1 of 1"]);
    place.script("bot", "echo ran >> $1; exec gobeta");
    let ran = play_in(&place, &format!("{words} --extend"));
    ran.assert(0, &["bot is a new version", "./bot is different"]);
    play_in(&place, words).assert(0, &["Resuming after 1 of 1"]);
}

#[test]
fn a_folder_whose_command_was_not_expanded_resumes_as_it_began() {
    let place = Place::new();
    place.script("bot", "echo \"$@\" > told; exec gobeta");
    play_in(&place, &format!("--engine {}", quoted("./bot '~/x' '$x' '$y'"))).assert(0, &[]);
    let ran = play_in(&place, "--engine './bot ~/x $x' args=$y --engine gobeta name=late --extend");
    ran.assert(0, &["unexpanded", "Resuming after 1 of 3"]);
    assert_eq!(place.read("told"), "~/x $x $y\n");
}
