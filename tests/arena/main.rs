//! `gobeta match`, `report` and `openings`, through the real binary. The faulty engines need a shell.

#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

#[path = "../common/mod.rs"]
mod common;

mod ci;
#[cfg(target_os = "linux")]
mod contest;
mod contest_results;
mod disputes;
mod entries;
mod evidence;
mod fairness;
mod faults;
mod formats;
mod forms;
mod games;
mod library;
#[cfg(target_os = "linux")]
mod limits;
mod margins;
mod nearby;
mod openings;
mod positions;
mod publishing;
mod ratings;
mod report;
mod resume;
mod roster;
#[cfg(target_os = "linux")]
mod sandbox;
mod settings;
mod setup;
mod suite;
mod tune;
mod tune_lists;
mod variants;
mod verdicts;
mod versions;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use common::{GOBETA, PATIENCE, Ran, gobeta};

/// A folder for one test. The match goes in `out` under it.
struct Place(tempfile::TempDir);

impl Place {
    fn new() -> Place {
        Place(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The path, quoted for a command line.
    fn word(&self, name: &str) -> String {
        quoted(self.path(name).to_str().unwrap())
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Writes a file, and returns its path for a command line.
    fn write(&self, name: &str, text: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), text).unwrap();
        self.word(name)
    }

    fn script(&self, name: &str, code: &str) -> String {
        // A file that this process has open for writing cannot be run, and other tests fork.
        let write = "printf '#!/bin/sh\\n%s\\n' \"$1\" > \"$0\"; chmod +x \"$0\"";
        Ran::of(Command::new("sh").args(["-c", write]).arg(self.path(name)).arg(code))
            .assert(0, &[]);
        self.word(name)
    }

    /// An engine that copies each command to a file.
    fn spy(&self, file: &str) -> String {
        let file = self.word(file);
        let spy = mock(&[">*", &format!("pass >> {file}; pass; [ \"$line\" != quit ] || exit")]);
        format!("{spy} writes={file}")
    }

    /// Puts the release's sample match in `out`.
    fn copy_sample(&self) {
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join(SAMPLE);
        fs::create_dir(self.path("out")).unwrap();
        for name in ["match.json", "games.jsonl"] {
            fs::copy(sample.join(name), self.path("out").join(name)).unwrap();
        }
    }

    fn report(&self, flags: &str) -> Ran {
        run(&format!("report {} {flags}", self.word("out")))
    }

    fn command(&self, words: &str) -> Command {
        command(&format!("match {words} --out {}", self.word("out")))
    }

    fn play(&self, words: &str) -> Ran {
        Ran::of(&mut self.command(words))
    }

    /// The records, in the order of the schedule.
    fn games(&self) -> Vec<Value> {
        let parse = |line| serde_json::from_str::<Value>(line).unwrap();
        let mut games: Vec<Value> = self.read("out/games.jsonl").lines().map(parse).collect();
        games.sort_by_key(|game| game["game"].as_u64());
        games
    }

    /// One field of each record.
    fn column(&self, field: &str) -> Value {
        self.games().iter().map(|game| game[field].clone()).collect()
    }
}

/// Two sound engines, `a` and `b`, that play fast and always alike.
const PAIR: &str =
    "--engine gobeta name=a --engine gobeta name=b --depth 1 --hash 1 --option Seed=1";
/// For engines that leave marks in the test's folder.
const MARKS: &str = "--writes '*'";
/// A third engine, so that a match has a result whatever one of the others does.
const THIRD: &str = "--engine gobeta name=third";
const BOOK: &str = "--openings fixtures/matches/openings.txt";
const SAMPLE: &str = "fixtures/matches/v1";

/// The program with these arguments, and with itself on the PATH.
fn command(words: &str) -> Command {
    let mut command = gobeta();
    command.args(shell_words::split(words).unwrap());
    command.env("PATH", common::path_with_gobeta());
    command
}

fn run(words: &str) -> Ran {
    Ran::of(&mut command(words))
}

fn json(ran: &Ran) -> Value {
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
}

fn quoted(text: &str) -> String {
    shell_words::quote(text).into_owned()
}

/// A tampered engine, as one word of a command line.
fn mock(tampering: &[&str]) -> String {
    quoted(&common::mock(tampering))
}

fn shell(script: &str) -> Ran {
    Ran::of(Command::new("sh").args(["-c", script]))
}

/// A zombie has ended, though in a container nobody may come to reap it.
fn is_running(id: &str) -> bool {
    let stat = fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
    shell(&format!("kill -0 {id}")).code == Some(0) && !stat.contains(") Z ")
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}
