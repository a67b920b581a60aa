//! `gobeta openings`, and files of openings in a match.

use std::collections::HashSet;

use super::*;
use crate::common::pipe;

const QUICK: &str = "openings 12 --depth 3 --within 5";

#[test]
fn the_positions_are_distinct_level_and_the_same_for_any_number_of_threads() {
    let ran = run(QUICK);
    ran.assert(0, &[]);
    assert_eq!(ran.stdout.lines().collect::<HashSet<_>>().len(), 12);
    assert_eq!(run(&format!("{QUICK} --threads 3")).stdout, ran.stdout);
    assert_ne!(run(&format!("{QUICK} --seed 2")).stdout, ran.stdout);
    for fen in ran.stdout.lines() {
        let said = pipe(format!("position fen {fen}\ngo depth 3\n"));
        let score = said.iter().rev().find_map(|line| line.split_once("score cp ")).unwrap().1;
        let score: i32 = score.split(' ').next().unwrap().parse().unwrap();
        // The generator's table is warm from shallower searches, which can move a score a little.
        assert!(score.abs() <= 800, "{fen}: {score}");
    }
}

#[test]
fn a_match_plays_the_file_that_was_written() {
    let place = Place::new();
    run(&format!("{QUICK} --start alternating --out {}", place.word("book"))).assert(0, &[]);
    let book = format!("--openings {} --in-order --games 2", place.word("book"));
    place.play(&format!("{PAIR} {book}")).assert(0, &[]);
    assert_eq!(place.games()[1]["fen"], place.read("book").lines().next().unwrap());
}

#[test]
fn asking_for_more_than_exist_is_an_error_and_not_a_hang() {
    run("openings 46 --turns 0 --depth 1 --within 54").assert(2, &["found only 45", "--turns"]);
}

#[test]
fn a_bad_file_is_refused_with_its_line_before_any_game() {
    let place = Place::new();
    for (text, cause) in
        [("4 18\r\n\r\n4 5\r\n", "book:3: expected a legal move"), ("# none\n", "found none")]
    {
        fs::write(place.path("book"), text).unwrap();
        place.play(&format!("{PAIR} --openings {}", place.word("book"))).assert(2, &[cause]);
        assert!(!place.path("out").exists());
    }
}
