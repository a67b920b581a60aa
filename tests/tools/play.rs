//! `gobeta play`, through pipes.

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;

use crate::common::samples::{SAVED, run, word};
use crate::common::{Ran, gobeta};

/// Hole 8 relays from 9, and claims 12.
const CLAIM_IN_TWO_LAPS: &str = "0,0,0,0,0,0,0,1,2/0,0,3,0,0,0,0,0,0 p1";

fn play_in(folder: &Path, flags: &[&str], typed: impl AsRef<[u8]>) -> Ran {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(typed.as_ref()).and_then(|()| input.rewind()).unwrap();
    Ran::of(gobeta().current_dir(folder).args(["play", "--seed", "1"]).args(flags).stdin(input))
}

fn play(flags: &[&str], typed: impl AsRef<[u8]>) -> Ran {
    play_in(Path::new(env!("CARGO_MANIFEST_DIR")), flags, typed)
}

#[test]
fn a_whole_game_is_played_from_either_start_and_either_side() {
    let every_hole: String = (1..=18).map(|hole| format!("{hole}\n")).collect();
    for (start, side, level) in [
        ("simultaneous", "p1", "1"),
        ("simultaneous", "p2", "easy"),
        ("alternating", "p1", "Medium"),
        ("alternating", "p2", "4"),
    ] {
        let ran =
            play(&["--start", start, "--side", side, "--level", level], every_hole.repeat(150));
        ran.assert(0, &["Game over", "Lap 2", "The engine plays"]);
        assert_eq!(ran.stdout.contains("The race: p1 picked"), start == "simultaneous");
        assert!(!ran.stdout.contains('\x1b') && ran.stderr.is_empty());
    }
}

#[test]
fn a_relay_is_shown_lap_by_lap() {
    let laps = "\
You play 8.
  Lap 1: p1 sows 1 from hole 8 to hole 9, and goes on from there.
    (  .  ) (  .  ) (  .  )   (  3  ) (  .  ) (  .  )
    (  .  ) (  .  ) (  .  ) | >  3  < (  .  ) (  .  )
    (  .  ) (  .  ) (  .  )   (  .  ) (  .  ) (  .  )
  Lap 2: p1 sows 3 from hole 9 to hole 12, makes four there, and claims it.
    (  .  ) (  .  ) (  .  )   >p1  4< (  1  ) (  1  )
";
    play(&["--position", CLAIM_IN_TWO_LAPS], "8\n").assert(0, &[laps, "[p1  "]);
    let endless = play(&["--position", "3,5,4,3,2,3,2,1,6/1,0,7,1,3,2,4,5,2 p1"], "9\n");
    endless.assert(0, &["Lap 40:", "Lap 1000:", "limit on laps"]);
    assert!(!endless.stdout.contains("Lap 41:"));
}

#[test]
fn a_typo_gets_a_helpful_line_and_the_game_goes_on() {
    let typed = b"\xEF\xBB\xBFhnit\r\n19\n12\n1\n8 9\n\n\xff\x1b[2J\nundo\nRULES\nhelp\n 8 \n";
    let ran = play(&["--position", CLAIM_IN_TWO_LAPS], typed);
    ran.assert(0, &["Did you mean 'hint'?", "no hole 19", "not on p1's side", "is empty"]);
    ran.assert(0, &["by itself", "or 'help'", "no move to take back", "exactly four"]);
    ran.assert(0, &["save [FILE]", "You play 8."]);
    assert!(!ran.stdout.contains('\x1b'));
    play(&[], "").assert(0, &["Your pick (1 2 3 4 5 6 7 8 9)> "]);
}

#[test]
fn a_hint_names_the_only_claim_and_undo_goes_back_even_from_the_end() {
    let fen = "1,0,0,0,0,0,0,0,1/3,0,0,0,0,0,0,0,0 p1 199";
    let ran = play(&["--position", fen], "hint\n9\nhint\nundo\nquit\n1\n");
    ran.assert(0, &["Try 9, which claims hole 10.", "You win, 4 to 0!", "The game is over."]);
    assert!(ran.stdout.ends_with("Your move (1 9)> quit\n"), "{}", ran.stdout);
}

#[test]
fn a_saved_game_goes_on_and_no_other_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    fs::write(folder.path().join("gobeta-1.json"), "mine").unwrap();
    let typed = "save 'at first'\n12\nsave gobeta-1.json\nsave no/where\nsave later\n";
    let first = play_in(folder.path(), &["--side", "p2"], typed);
    first.assert(0, &["--resume 'at first'", "exists already", "cannot write no/where"]);
    assert!(read("at first").contains("\"moves\":[]"), "the engine's pick is a secret");
    assert!(read("later").starts_with("{\"version\":2,"));
    let resumed = play_in(folder.path(), &["--resume", "later"], "save\n");
    assert_eq!(resumed.stdout.lines().last(), first.stdout.lines().last());
    play_in(folder.path(), &[], "save\n").assert(0, &["--resume gobeta-2.json"]);
    assert_eq!(read("gobeta-1.json"), "mine");
}

#[test]
fn the_first_format_opens_and_a_newer_or_damaged_one_is_refused() {
    play(&["--resume", SAVED], "undo\n").assert(0, &["level easy", "You are p2", "take back 14"]);
    let folder = tempfile::tempdir().unwrap();
    let (file, sample) = (folder.path().join("game"), include_str!("../../fixtures/saved/v1.json"));
    for (from, to, cause) in [(":1,", ":3,", "update gobeta"), ("14,8", "14,14", "move 5, hole 14")]
    {
        fs::write(&file, sample.replace(from, to)).unwrap();
        run(&["play", "--resume", word(&file)]).assert(2, &[cause]);
    }
}

#[cfg(unix)]
#[test]
fn a_signal_during_the_laps_leaves_the_command_to_go_on() {
    use std::io::{BufRead, BufReader, read_to_string};
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};
    let mut command = gobeta();
    command.args(["play", "--pace", "10000", "--position", CLAIM_IN_TWO_LAPS]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.as_ref().unwrap().write_all(b"8\n").unwrap();
    let mut shown = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(shown.any(|line| line.unwrap().contains("Lap 1")));
    // Ctrl-C does the same, but a test that runs in the background ignores it.
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(crate::common::exit_code(&mut child), Some(130));
    let said = read_to_string(child.stderr.unwrap()).unwrap();
    assert!(said.contains("--position '0,0,0,0,0,0,0,0,0/1,1,4*,0,0,0,0,0,0 p2 1'"), "{said}");
}
