//! Saving, resuming, signals, shards and merging.

use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use super::{Folder, HUGE, MEDIUM, SMALL, answer, answers, known, solve};
use crate::common::{PATIENCE, gobeta};

pub const STORED: &[u8] = include_bytes!("../../../fixtures/solve/checkpoint-1.ckpt");

/// Has the command heed or ignore SIGHUP and SIGINT, whatever the tests themselves inherited.
#[cfg(unix)]
fn set_signals(command: &mut std::process::Command, ignored: bool) {
    let handler = if ignored { libc::SIG_IGN } else { libc::SIG_DFL };
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, move || {
            libc::signal(libc::SIGHUP, handler);
            libc::signal(libc::SIGINT, handler);
            Ok(())
        });
    }
}

/// Starts a search that will not end, and waits until it has saved some work.
#[cfg_attr(not(unix), expect(unused_variables))]
fn start_and_wait_for_work(path: &str, under_nohup: bool) -> Child {
    let args = ["solve", HUGE, "--hash", "8", "--checkpoint", path, "--checkpoint-every", "5"];
    let mut command = gobeta();
    #[cfg(unix)]
    set_signals(&mut command, under_nohup);
    let mut child = command.args(args).stdout(Stdio::piped()).spawn().unwrap();
    let deadline = Instant::now() + PATIENCE;
    while fs::metadata(path).map_or(true, |file| file.len() < 5000) {
        if Instant::now() > deadline {
            child.kill().unwrap();
            break;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    child
}

#[test]
fn short_runs_add_up_to_an_answer_that_one_of_them_cannot_reach() {
    let path = Folder::new();
    let (path, whole) = (&path.path("work.ckpt"), answer(0, &[MEDIUM]));
    let part = (whole["nodes"].as_u64().unwrap() / 4).to_string();
    let run = || solve(&[MEDIUM, "--nodes", &part, "--checkpoint", path]).code;
    let runs = (1..60).find(|_| run() == Some(0));
    assert!(runs > Some(2), "{runs:?}");
    assert_eq!(answer(0, &[MEDIUM, "--checkpoint", path, "--verify"])["margin"], 1);
    let again = answer(0, &[MEDIUM, "--checkpoint", path]);
    assert!(again["nodes"] == 0 && again["line"].as_array().unwrap().len() > 9, "{again}");
}

#[test]
fn a_run_that_is_killed_leaves_a_checkpoint_that_resumes() {
    let folder = Folder::new();
    let path = &folder.path("work.ckpt");
    let mut child = start_and_wait_for_work(path, false);
    child.kill().unwrap();
    child.wait().unwrap();
    solve(&[HUGE, "--checkpoint", path, "--nodes", "0"]).assert(3, &["Resuming", "UNSOLVED"]);
    assert!(fs::metadata(path).unwrap().len() > 4000);
}

#[test]
fn a_second_run_on_one_checkpoint_is_refused_until_the_first_has_ended() {
    let folder = Folder::new();
    let path = &folder.path("work.ckpt");
    let mut child = start_and_wait_for_work(path, false);
    let second = [&[][..], &["--shard", "1/2"]]
        .map(|more| solve(&[&[HUGE, "--nodes", "0", "--checkpoint", path], more].concat()));
    let reader = solve(&[HUGE, "--nodes", "0", "--merge", path]);
    child.kill().unwrap();
    child.wait().unwrap();
    second.iter().for_each(|ran| ran.assert(2, &["work.ckpt is in use by another run"]));
    reader.assert(3, &["UNSOLVED"]);
    solve(&[HUGE, "--checkpoint", path, "--nodes", "0"]).assert(3, &["Resuming"]);
}

#[cfg(unix)]
#[test]
fn a_signal_prints_the_bounds_and_saves_though_it_is_repeated_or_others_are_ignored() {
    use rustix::process::{Pid, Signal, kill_process};
    let (int, term) = (Signal::INT, Signal::TERM);
    for (under_nohup, signals) in [(false, &[int][..]), (true, &[int, term, int, term, term])] {
        let folder = Folder::new();
        let path = &folder.path("work.ckpt");
        let mut child = start_and_wait_for_work(path, under_nohup);
        signals.iter().for_each(|&signal| kill_process(Pid::from_child(&child), signal).unwrap());
        assert_eq!(crate::common::exit_code(&mut child), Some(3));
        let printed = std::io::read_to_string(child.stdout.unwrap()).unwrap();
        assert!(printed.contains("UNSOLVED") && printed.contains("\nmargin "), "{printed}");
        solve(&[HUGE, "--checkpoint", path, "--nodes", "0"]).assert(3, &["Resuming"]);
    }
}

#[test]
fn the_work_on_an_unsolved_position_is_saved_though_another_follows_it() {
    let folder = Folder::new();
    let over = "0,0,0,0,0,0,0,0,4*/3,0,0,0,0,0,0,0,7* p1";
    let (file, path) = (folder.write("two.txt", format!("{HUGE}\n{over}")), folder.path("work"));
    answers(3, &["--file", &file, "--nodes", "20000", "--checkpoint", &path]);
    assert!(!super::forgeries::Parts::of(&fs::read(path).unwrap()).entries.is_empty());
}

#[test]
fn a_checkpoint_of_version_1_still_gives_its_answer_and_its_facts() {
    let folder = Folder::new();
    let answer = answer(0, &[MEDIUM, "--merge", &folder.write("old.ckpt", STORED), "--verify"]);
    assert!(answer["margin"] == 1 && answer["nodes"] == 0, "{answer}");
}

#[test]
fn a_checkpoint_that_is_damaged_or_for_something_else_is_refused_and_kept() {
    let folder = Folder::new();
    let refused = |bytes: &[u8], args: &[&str], cause: &str| {
        let path = folder.write("work.ckpt", bytes);
        let ran = solve(&[args, &["--checkpoint", &path]].concat());
        ran.assert(2, &["work.ckpt", cause]);
        assert!(!ran.stderr.contains("Resuming"));
        assert_eq!((fs::read(path).unwrap(), ran.stdout), (bytes.to_vec(), String::new()));
    };
    for at in (0..STORED.len()).step_by(STORED.len() / 20).chain([STORED.len() - 1]) {
        let mut flipped = STORED.to_vec();
        flipped[at] ^= 4;
        refused(&flipped, &[MEDIUM], "damaged");
        refused(&STORED[..at], &[MEDIUM], "damaged");
    }
    refused(&[STORED, b"\n"].concat(), &[MEDIUM], "damaged");
    refused(b"gobeta checkpoint 3\n", &[MEDIUM], "newer gobeta");
    refused(STORED, &[SMALL], "another position");
    refused(STORED, &[MEDIUM, "--leftovers", "owner"], "--leftovers uncounted");
    refused(STORED, &[MEDIUM, "--shard", "1/2"], "shard 1/1");
    solve(&[SMALL, "--checkpoint", &folder.path("none/work.ckpt")]).assert(2, &["cannot write"]);
}

/// Runs three shards, and returns their files.
fn shards(folder: &Folder, args: &[&str]) -> [String; 3] {
    ["1", "2", "3"].map(|number| {
        let (shard, path) = (format!("{number}/3"), folder.path(number));
        let done = answer(0, &[args, &["--shard", &shard, "--checkpoint", &path]].concat());
        assert!(done["jobs"].as_u64() > Some(0) && done["settled"] == done["jobs"], "{done}");
        path
    })
}

#[test]
fn the_shards_of_one_proof_merge_and_leave_less_to_do() {
    let (folder, position) = (Folder::new(), "2,2,0,16*,5*,0,1,2,0/6,1,13*,0,2,0,2,2,0 p2 15");
    let [a, b, c] = &shards(&folder, &[position]);
    let merged = answer(0, &[position, "--merge", a, b, c]);
    assert_eq!(merged["margin"], -20);
    assert!(merged["nodes"].as_u64() < answer(0, &[position])["nodes"].as_u64(), "{merged}");
    solve(&[position, "--nodes", "0", "--merge", a, c]).assert(3, &["shard 2/3 is missing"]);
    solve(&[SMALL, "--merge", a]).assert(2, &["another position"]);
    solve(&["--merge", a, position]).assert(2, &["give the position before it"]);
}

#[test]
fn the_shards_of_a_file_merge_with_no_search_at_all() {
    let (folder, (positions, margins)) = (Folder::new(), known(12));
    let file = folder.write("known.txt", positions.join("\n"));
    let [a, b, c] = &shards(&folder, &["--file", &file]);
    let merged = answers(0, &["--file", &file, "--nodes", "0", "--merge", c, a, b, a]);
    assert_eq!(
        merged.iter().map(|one| one["margin"].as_i64().unwrap()).collect::<Vec<_>>(),
        margins
    );
}
