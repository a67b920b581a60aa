//! `gobeta analyse --file`, which labels many positions at once.

use std::fs::{self, File};

use gobeta::Position;
use serde_json::{Value, json};

use crate::common::samples::{SAMPLE, run, word};
use crate::common::{Ran, gobeta};

/// Playing 9 wins 4 to 0. Playing 1 is the 200th turn with no claim, and so draws.
const ENDING: &str = "1,0,0,0,0,0,0,0,1/3,0,0,0,0,0,0,0,0 p1 199";
const RACED: &str = "1,4,4,0,4,4,4,0,4/4,4,1,4,4,0,4,4,4 p2 0";

/// Gives `input` on standard input.
fn analyse(input: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    let mut command = gobeta();
    command.args(["analyse", "--file", "-", "--nodes", "1000"]).args(flags);
    Ran::of(command.stdin(File::open(&file).unwrap()))
}

fn labels(ran: &Ran) -> Vec<Value> {
    ran.assert(0, &[]);
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_line_gets_a_label_in_order() {
    let input = format!("{ENDING}\n\n# a comment\n1 12\n{ENDING} moves 9\n");
    let labels = labels(&analyse(&input, &["--json"]));
    assert_eq!(labels.len(), 3);
    let win = &labels[0]["moves"][0];
    assert_eq!(json!([win["move"], win["score"], win["exact"]]), json!([9, 400, true]));
    assert_eq!(labels[1]["fen"], RACED);
    assert_eq!(labels[2]["moves"], json!([]));
    analyse(&input, &[]).assert(0, &["199; 9 +4 exact; 1 0 exact\n", "the game is over\n"]);
}

#[test]
fn the_csv_of_a_report_gets_the_same_labels_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let csv = folder.path().join("positions.csv");
    run(&["report", SAMPLE, "--positions", word(&csv)]).assert(0, &[]);
    let label = |threads| {
        run(&["analyse", "--file", word(&csv), "--nodes", "1000", "--json", "--threads", threads])
    };
    let alone = labels(&label("1"));
    assert_eq!(alone, labels(&label("3")));
    assert_eq!(alone.len(), fs::read_to_string(&csv).unwrap().lines().count() - 1);
    for label in alone {
        let position: Position = label["fen"].as_str().unwrap().parse().unwrap();
        let moves = label["moves"].as_array().unwrap();
        let mut holes = Vec::from_iter(moves.iter().map(|it| it["move"].as_u64().unwrap() as u8));
        holes.sort();
        assert_eq!(holes, Vec::from_iter(position.moves().map(|hole| hole.number())));
        assert!(moves.iter().rev().map(|it| it["score"].as_i64()).is_sorted(), "{label}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = analyse(format!("{ENDING}\n{RACED}\n"), &[]).stdout;
    assert_eq!(clean.lines().count(), 2);
    for input in [
        format!("\u{feff}{ENDING}\r\n\r\n\"{RACED}\""),
        format!("\u{feff}game,position\r\n1,\"{ENDING}\"\r\n,\r\n2,\"{RACED}\"\r\n"),
        format!("Cup\n\nGame; Position \n1;{ENDING}\nGame;Position\n2;{RACED}\n"),
        format!("FEN\tnote\n{ENDING}\ta\n{RACED}\tb\n"),
        format!("position\n{ENDING}\n{RACED}\n"),
    ] {
        assert_eq!(analyse(&input, &[]).stdout, clean, "{input}");
    }
}

#[test]
fn a_fault_is_named_before_anything_is_searched() {
    for (input, cause) in [
        (format!("{ENDING}\n1 2\n"), "standard input:2: expected a legal move"),
        (format!("n,position\n1,\"{ENDING}\"\n\n2,\n"), "standard input:4: column 2: expected a"),
        (format!("rules passing\n{ENDING}\n"), "the file is for other rules"),
        ("game,position\n".to_owned(), "found none"),
        ("PK\0\0".to_owned(), "NUL bytes"),
    ] {
        let ran = analyse(input, &[]);
        ran.assert(2, &[cause]);
        assert_eq!(ran.stdout, "");
    }
    run(&["analyse", "--file", "missing.txt"]).assert(2, &["cannot read missing.txt"]);
    run(&["analyse", "--file", "-", "1"]).assert(2, &["cannot be used with"]);
}
