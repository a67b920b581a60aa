//! `gobeta play --engine`.

use std::fs;

use crate::common::samples::word;
use crate::common::{Ran, gobeta, mock};

fn play(input: &str, flags: &[&str]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input");
    fs::write(&path, input).unwrap();
    let mut command = gobeta();
    command.current_dir(folder.path()).stdin(fs::File::open(path).unwrap());
    Ran::of(command.arg("play").args(flags))
}

#[cfg(unix)]
#[test]
fn another_program_plays_and_never_sees_the_pick_of_a_person() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let engine = mock(&[
        ">position*\\?",
        &format!("pass >> {}; pass; only='searchmoves 12'", word(log.path())),
        ">go*",
        "echo go depth 1 $only; only=",
    ]);
    let ran = play("4\nundo\n9\nsave\n", &["--engine", &engine, "name=bot", "depth=1"]);
    ran.assert(0, &["against the engine bot", "p1 picked 9, and p2 picked 12", "name=bot"]);
    assert!(!ran.stdout.contains("--level"), "{ran:?}");
    let told = fs::read_to_string(log.path()).unwrap();
    assert_eq!(told.matches("race 0 moves ?\n").count(), 2, "{told}");
}

#[cfg(unix)]
#[test]
fn a_fault_of_the_program_is_explained_and_the_game_can_go_on() {
    let engine = mock(&["<bestmove*", "echo bestmove 12"]);
    let ran = play("9\n", &["--start", "alternating", "--engine", &engine, "depth=1"]);
    let position = "--position '3,3,3,3,3,3,3,3,0/4,4,4*,3,3,3,3,3,3 p2 1'";
    ran.assert(2, &["forfeits: played 12, but the hole is claimed", "< bestmove 12", position]);
    play("", &["--engine", "true"]).assert(2, &["true forfeits"]);
    play("", &["--engine", "true", "--level", "hard"]).assert(2, &["cannot be used with"]);
}
