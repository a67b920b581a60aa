//! A folder for one test, and commands given as one line of words.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{PATIENCE, Ran, gobeta};

/// A folder for one test. The match goes in `out` under it.
pub struct Place(pub tempfile::TempDir);

impl Place {
    pub fn new() -> Place {
        Place(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The path, quoted for a command line.
    pub fn word(&self, name: &str) -> String {
        quoted(self.path(name).to_str().unwrap())
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Writes a file, and returns its path for a command line.
    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), text).unwrap();
        self.word(name)
    }

    pub fn script(&self, name: &str, code: &str) -> String {
        // A file that this process has open for writing cannot be run, and other tests fork.
        let write = "printf '#!/bin/sh\\n%s\\n' \"$1\" > \"$0\"; chmod +x \"$0\"";
        Ran::of(Command::new("sh").args(["-c", write]).arg(self.path(name)).arg(code))
            .assert(0, &[]);
        self.word(name)
    }

    /// An engine that copies each command to a file.
    pub fn spy(&self, file: &str) -> String {
        let file = self.word(file);
        let spy = mock(&[">*", &format!("pass >> {file}; pass; [ \"$line\" != quit ] || exit")]);
        format!("{spy} writes={file}")
    }

    /// Puts the release's sample match in `out`.
    pub fn copy_sample(&self) {
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join(SAMPLE);
        fs::create_dir(self.path("out")).unwrap();
        for name in ["match.json", "games.jsonl"] {
            fs::copy(sample.join(name), self.path("out").join(name)).unwrap();
        }
    }

    pub fn report(&self, flags: &str) -> Ran {
        run(&format!("report {} {flags}", self.word("out")))
    }

    pub fn command(&self, words: &str) -> Command {
        command(&format!("match {words} --out {}", self.word("out")))
    }

    pub fn play(&self, words: &str) -> Ran {
        Ran::of(&mut self.command(words))
    }

    /// The records, in the order of the schedule.
    pub fn games(&self) -> Vec<Value> {
        let parse = |line| serde_json::from_str::<Value>(line).unwrap();
        let mut games: Vec<Value> = self.read("out/games.jsonl").lines().map(parse).collect();
        games.sort_by_key(|game| game["game"].as_u64());
        games
    }

    /// One field of each record.
    pub fn column(&self, field: &str) -> Value {
        self.games().iter().map(|game| game[field].clone()).collect()
    }
}

/// Two sound engines, `a` and `b`, that play fast and always alike.
pub const PAIR: &str =
    "--engine gobeta name=a --engine gobeta name=b --depth 1 --hash 1 --option Seed=1";
/// For engines that leave marks in the test's folder.
pub const MARKS: &str = "--writes '*'";
/// A third engine, so that a match has a result whatever one of the others does.
pub const THIRD: &str = "--engine gobeta name=third";
pub const BOOK: &str = "--openings fixtures/matches/openings.txt";
pub const SAMPLE: &str = "fixtures/matches/v1";

/// The program with these arguments, and with itself on the PATH.
pub fn command(words: &str) -> Command {
    let mut command = gobeta();
    command.args(shell_words::split(words).unwrap());
    command.env("PATH", super::path_with_gobeta());
    command
}

pub fn run(words: &str) -> Ran {
    Ran::of(&mut command(words))
}

pub fn json(ran: &Ran) -> Value {
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
}

pub fn quoted(text: &str) -> String {
    shell_words::quote(text).into_owned()
}

/// A tampered engine, as one word of a command line.
pub fn mock(tampering: &[&str]) -> String {
    quoted(&super::mock(tampering))
}

pub fn shell(script: &str) -> Ran {
    Ran::of(Command::new("sh").args(["-c", script]))
}

/// A zombie has ended, though in a container nobody may come to reap it.
pub fn is_running(id: &str) -> bool {
    let stat = fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
    shell(&format!("kill -0 {id}")).code == Some(0) && !stat.contains(") Z ")
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}
