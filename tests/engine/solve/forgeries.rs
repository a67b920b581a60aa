//! Checkpoints with a right checksum and wrong contents.

use std::fs;

use serde_json::{Value, json};

use super::checkpoints::STORED;
use super::{Folder, MEDIUM, answer, solve};
use crate::common::{Ran, gobeta};

/// Playing 9 wins 4 to 0. Playing 1 is the 200th turn with no claim, and so draws.
const ENDING: &str = "1,0,0,0,0,0,0,0,1/3,0,0,0,0,0,0,0,0 p1 199";

/// A checkpoint, taken apart.
pub struct Parts {
    header: Value,
    pub entries: Vec<[u64; 3]>,
}

impl Parts {
    pub fn of(bytes: &[u8]) -> Parts {
        let parts: Vec<&[u8]> = bytes.splitn(3, |&byte| byte == b'\n').collect();
        let words: Vec<u64> =
            parts[2].as_chunks().0.iter().map(|&it| u64::from_le_bytes(it)).collect();
        let entries = words.as_chunks().0.split_last().unwrap().1.to_vec();
        Parts { header: serde_json::from_slice(parts[1]).unwrap(), entries }
    }

    /// The checkpoint of `ENDING`, with this finding and no facts.
    fn of_ending(folder: &Folder, [lower, upper]: [i32; 2], line: &[u8]) -> Parts {
        answer(0, &[ENDING, "--checkpoint", &folder.path("true")]);
        let Parts { mut header, .. } = Parts::of(&fs::read(folder.path("true")).unwrap());
        header["findings"] = json!([{
            "position": ENDING, "lower": lower, "upper": upper, "line": line, "followed": true, "nodes": 0,
        }]);
        Parts { header, entries: Vec::new() }
    }

    fn write(&self, folder: &Folder, name: &str) -> String {
        let mut bytes = format!("gobeta checkpoint 1\n{}\n", self.header).into_bytes();
        let words = self.entries.iter().chain([&[u64::MAX; 3]]).flatten();
        bytes.extend(words.flat_map(|word| word.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        folder.write(name, bytes)
    }
}

/// The last word of a fact.
fn fact(lower: i64, upper: i64, lane: i64) -> u64 {
    ((lower + 64) | (upper + 64) << 7 | lane << 14 | 3 << 18) as u64
}

/// The first two words of a fact about `MEDIUM`.
fn medium() -> [u64; 2] {
    [[6, 3, 64, 2, 0, 0, 1, 0, 64], [0, 1, 0, 2, 64, 0, 3, 64, 0]]
        .map(|side| side.iter().rev().fold(0, |word, lane| word << 7 | lane))
}

#[test]
fn the_checker_checks_the_best_move_and_nothing_unchecked_is_printed() {
    let folder = Folder::new();
    let wrong_move = Parts::of_ending(&folder, [4, 4], &[0]).write(&folder, "move");
    solve(&[ENDING, "--verify", "--merge", &wrong_move]).assert(2, &["rejects"]);
    solve(&[ENDING, "--verify", "--wdl", "--merge", &wrong_move]).assert(2, &["rejects"]);
    let wrong_margin = Parts::of_ending(&folder, [2, 2], &[8]).write(&folder, "margin");
    solve(&[ENDING, "--verify", "--merge", &wrong_margin]).assert(2, &["rejects"]);
    let said = ["margin    +1..+5 ", "best      9", "not the rest of the line"];
    solve(&[ENDING, "--verify", "--wdl", "--merge", &wrong_margin]).assert(0, &said);
    solve(&[MEDIUM, "--verify", "--nodes", "0"]).assert(3, &["none of this is confirmed"]);
    solve(&[MEDIUM, "--verify", "--at-least", "5"]).assert(0, &["confirmed the margin\n"]);
}

#[test]
fn what_cannot_be_true_is_refused() {
    let folder = Folder::new();
    let too_much = Parts::of_ending(&folder, [42, 54], &[8]).write(&folder, "much");
    solve(&[ENDING, "--checkpoint", &too_much]).assert(2, &["damaged"]);
    let [a, b] =
        [2, 4].map(|it| Parts::of_ending(&folder, [it; 2], &[8]).write(&folder, &it.to_string()));
    solve(&[ENDING, "--merge", &a, &b]).assert(2, &["contradicts"]);

    let (mut parts, [mine, theirs]) = (Parts::of(STORED), medium());
    for facts in [
        &[fact(3, 2, 0)][..],
        &[fact(-9, 9, 2)],
        &[fact(-9, 9, 12)],
        &[fact(42, 54, 0)],
        &[fact(1, 9, 0), fact(-9, 0, 0)],
    ] {
        parts.entries = facts.iter().map(|&fact| [mine, theirs, fact]).collect();
        solve(&[MEDIUM, "--merge", &parts.write(&folder, "facts")]).assert(2, &["cannot be true"]);
    }
    // This one is possible, but goes against the finding.
    parts.entries = vec![[mine, theirs, fact(2, 2, 0)]];
    let path = parts.write(&folder, "facts");
    let before = fs::read(&path).unwrap();
    solve(&[MEDIUM, "--checkpoint", &path]).assert(2, &["contradiction"]);
    assert_eq!(fs::read(path).unwrap(), before);
}

#[test]
fn a_hash_too_small_for_the_checkpoint_is_refused() {
    let (folder, mut parts, [mine, theirs]) = (Folder::new(), Parts::of(STORED), medium());
    parts.entries = vec![[mine, theirs, fact(-54, 54, 0)]; 40_000];
    let resume = |path: &str, hash| {
        Ran::of(gobeta().args(["solve", MEDIUM, "--hash", hash, "--checkpoint", path]))
    };
    let path = parts.write(&folder, "work");
    let before = fs::read(&path).unwrap();
    resume(&path, "2").assert(2, &["give --hash 3 or more"]);
    assert_eq!(fs::read(path).unwrap(), before);
    // The size that it was saved with is always enough.
    parts.header["hash"] = json!(2);
    resume(&parts.write(&folder, "work"), "2").assert(0, &["Resuming"]);
}
