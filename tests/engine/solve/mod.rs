//! `gobeta solve`, through the real binary.

mod answers;
mod checkpoints;
mod forgeries;
mod lemmas;
mod progress;

use crate::common::{Ran, gobeta};
use serde_json::Value;

/// Best play ends 9 beans up for p2.
const SMALL: &str = "0,1,17*,9*,0,1,0,0,1/20*,1,0,1,0,0,1,0,2 p2 31";
/// Best play ends 1 bean up for p1, which takes some 100,000 nodes to prove.
const MEDIUM: &str = "6,3,6*,2,0,0,1,0,11*/0,1,0,2,14*,0,3,5*,0 p1 19";
/// Its margin is far out of reach.
const HUGE: &str = "3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p1 0";

fn solve(args: &[&str]) -> Ran {
    Ran::of(gobeta().args(["solve", "--hash", "16"]).args(args))
}

/// The answers of a run that must exit with `code`.
#[track_caller]
fn answers(code: i32, args: &[&str]) -> Vec<Value> {
    let ran = solve(&[&["--json"], args].concat());
    ran.assert(code, &[]);
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn answer(code: i32, args: &[&str]) -> Value {
    let [answer] = answers(code, args).try_into().unwrap();
    answer
}

/// A folder for one test's files.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }
}

/// The known positions of up to `most` live beans, and their margins.
fn known(most: u32) -> (Vec<&'static str>, Vec<i64>) {
    let rows = include_str!("../../../fixtures/rules/solved.tsv").lines().skip(1);
    let rows = rows.map(|row| row.split('\t').collect::<Vec<_>>());
    let rows = rows.filter(|row| row[1].parse::<u32>().unwrap() <= most);
    rows.map(|row| (row[0], row[2].parse::<i64>().unwrap())).unzip()
}
