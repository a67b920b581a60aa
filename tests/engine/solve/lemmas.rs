//! Files of lemmas: making them, going on from them, checking them again, and the race's own.

use std::fs::{self, File};

use serde_json::Value;

use super::{Folder, MEDIUM, SMALL, answer, answers, solve};
use crate::common::{Ran, gobeta};

const RACE: &str = "fixtures/solve/race.lemmas";
/// The proof of `MEDIUM`'s margin.
const STORED: &str = include_str!("../../../fixtures/solve/lemmas-1.txt");

fn lines(checks: &[Value]) -> Vec<u64> {
    checks.iter().map(|check| check["line"].as_u64().unwrap()).collect()
}

#[test]
fn a_checked_proof_leaves_lemmas_that_spare_the_search_and_check_again() {
    let folder = Folder::new();
    let path = &folder.path("made");
    let run = |more: &[&str]| {
        answer(0, &[&[MEDIUM, "--verify", "--lemmas", path, "--lemma-cost", "2000"], more].concat())
    };
    run(&["--at-least", "-2"]);
    let weaker = fs::read_to_string(path).unwrap();
    let first = run(&[]);
    let text = fs::read_to_string(path).unwrap();
    assert!(text.starts_with(&weaker) && text.matches(" top\n").count() > 3, "{text}");
    let again = run(&["--nodes", "0"]);
    assert!(
        again["margin"] == 1
            && again["nodes"].as_u64() < Some(1000)
            && again["lemmas"].as_u64() > Some(0)
    );
    assert!(again["checked"].as_u64() < Some(100) && first["checked"].as_u64() > Some(2000));
    assert_eq!(fs::read_to_string(path).unwrap(), text);
    let checks = answers(0, &["--verify", "--lemmas", path]);
    assert_eq!(lines(&checks), Vec::from_iter(2..=text.lines().count() as u64));
}

#[test]
fn the_top_one_lemma_a_sample_or_a_shard_can_be_checked() {
    let folder = Folder::new();
    let path = &folder.write("stored", STORED);
    let check = |more: &[&str]| answers(0, &[&["--verify", "--lemmas", path], more].concat());
    let top = check(&["--lemma-cost", "0"]);
    assert!(top.len() == STORED.matches(" top").count() && top.iter().all(|it| it["nodes"] == 0));
    assert_eq!(lines(&check(&["--lemma", "3"])), [3]);
    let sample = |seed| lines(&check(&["--sample", "4", "--seed", seed]));
    assert!(sample("1").len() == top.len() + 4 && sample("1") == sample("1"));
    assert_ne!(sample("1"), sample("2"));
    let mut shards = ["1/2", "2/2"].map(|shard| lines(&check(&["--shard", shard]))).concat();
    shards.sort_unstable();
    assert_eq!(shards, Vec::from_iter(2..=STORED.lines().count() as u64));
    solve(&["--verify", "--lemmas", path, "--nodes", "0"]).assert(3, &["line 2: UNSOLVED"]);
    solve(&["--verify", "--lemmas", path, "--lemma", "1"]).assert(2, &["holds no lemma"]);
    solve(&["--verify", "--lemmas", path, "--lemma", "2", "--lemma-cost", "0"])
        .assert(2, &["no lemma to check"]);
    solve(&["--verify", "--lemmas", path, "--lemma-cost", "0"]).assert(0, &["given the later"]);
    solve(&["--lemmas", path]).assert(2, &["--verify"]);
}

#[test]
fn a_false_lemma_or_a_wrong_move_is_rejected() {
    let folder = Folder::new();
    let check = |lemmas: &[&str]| {
        let path = folder.write("forged", format!("gobeta lemmas 1\n{}", lemmas.join("\n")));
        solve(&["--verify", "--lemmas", &path])
    };
    // Playing 9 wins 4 to 0, and playing 1 draws.
    let ending = |claim: &str| format!("1,0,0,0,0,0,0,0,1/3,0,0,0,0,0,0,0,0 p1 199 {claim} 1");
    check(&[&ending("p1 +4 9"), &ending("p2 -4 -")]).assert(0, &["line 3: confirmed"]);
    for forged in ["p1 +5 9", "p1 +4 1", "p2 -3 -"].map(ending) {
        // No lemma vouches for its own copy.
        check(&[&forged, &forged]).assert(2, &["line 2", "rejects"]);
    }
    check(&[&format!("{MEDIUM} p1 +2 7 top")]).assert(2, &["rejects"]);
}

#[test]
fn a_file_is_read_as_people_save_it_and_a_bad_one_is_refused_and_kept() {
    let folder = Folder::new();
    let typed = STORED.to_uppercase().replace(' ', " \t").replace('\n', " # why\r\n\r\n");
    let path = folder.write("typed", format!("\u{feff}\r\n{typed}"));
    assert_eq!(answer(0, &[MEDIUM, "--nodes", "0", "--lemmas", &path])["margin"], 1);
    solve(&[MEDIUM, "--lemmas", &path, "--passing"]).assert(2, &["other rules"]);
    solve(&[MEDIUM, "--lemmas", &folder.path("none")]).assert(2, &["cannot read"]);
    let lemma = |rest: &str| format!("gobeta lemmas 1\n{MEDIUM} {rest}");
    for (text, cause) in [
        (SMALL.to_owned(), "does not start with"),
        ("gobeta lemmas 2".to_owned(), "newer gobeta"),
        ("gobeta lemmas 1\nrules passing".to_owned(), "--passing"),
        (lemma("p1 +1 7 9\nrules"), "one line of rules"),
        (lemma(""), "bad:2"),
        (lemma("p3 +1 7 9"), "p1 or p2"),
        (lemma("p1 +99 7 9"), "a margin from"),
        (lemma("p1 +1 3 9"), "a legal move"),
        (lemma("p2 +1 7 9"), "opponent's turn"),
        (lemma("p1 +1 7 -9"), "a count or"),
    ] {
        let path = folder.write("bad", &text);
        solve(&[SMALL, "--verify", "--lemmas", &path]).assert(2, &[cause]);
        assert_eq!(fs::read_to_string(path).unwrap(), text);
    }
}

#[test]
fn lemmas_under_other_rules_name_them_and_check_again() {
    let folder = Folder::new();
    let args = ["--verify", "--passing", "--leftovers", "owner", "--lemmas", &folder.path("made")];
    answer(0, &[&args[..], &[SMALL, "--lemma-cost", "20"]].concat());
    assert!(answers(0, &args).len() > 2);
    solve(&[&args[..1], &args[4..]].concat()).assert(2, &["--leftovers owner --passing"]);
}

#[test]
fn a_file_that_another_run_adds_to_can_be_read_but_not_added_to() {
    let folder = Folder::new();
    let path = &folder.write("stored", STORED);
    let lock = File::create(folder.path(".stored.lock")).unwrap();
    lock.lock().unwrap();
    solve(&[SMALL, "--verify", "--lemmas", path]).assert(2, &["in use by another run"]);
    answer(0, &[SMALL, "--lemmas", path]);
}

#[test]
fn the_top_of_the_races_proofs_and_a_sample_of_their_cheap_lemmas_hold() {
    let args = ["--verify", "--lemmas", RACE, "--lemma-cost", "100000", "--sample", "8"];
    let top = fs::read_to_string(RACE).unwrap().matches(" top\n").count();
    assert_eq!(answers(0, &args).len(), top + 8);
}

#[test]
fn the_book_has_what_the_races_lemmas_prove() {
    let ran = Ran::of(gobeta().args(["book", "--lemmas", RACE]));
    assert_eq!(ran.stdout, include_str!("../../../src/engine/search/race.proved"));
    let race = &answer(3, &["startpos", "--wdl", "--nodes", "0", "--lemmas", RACE])["race"];
    // A result is 1, 0 or -1 where a score is 1, 1/2 or 0.
    let score = |end: &str| (race[end].as_f64().unwrap() + 1.0) / 2.0;
    assert!(score("lower") > 1.0 / 2.0 - 1e-3, "{race}");
    assert!(score("upper") < 2.0 / 3.0 + 1e-3, "{race}");
}
