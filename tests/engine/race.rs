use std::collections::BTreeSet;

use crate::common::pipe;
use crate::{field, last_info};

fn picks(script: String) -> Vec<u8> {
    let lines = pipe(script);
    lines.iter().filter_map(|line| line.strip_prefix("bestmove ")?.parse::<u8>().ok()).collect()
}

#[test]
fn the_book_answers_without_a_search_and_only_for_the_standard_race() {
    let nodes =
        |setup: &str| field::<u64>(last_info(&pipe(format!("{setup}\ngo depth 2\n"))), "nodes");
    assert_eq!(nodes("position startpos"), 0);
    assert_eq!(nodes("setoption name Leftovers value owner\nposition startpos moves ?"), 0);
    assert_eq!(nodes("setoption name Passing value true"), 0);
    assert!(nodes("setoption name OwnBook value false") > 0);
    assert!(nodes("setoption name EvalFile value fixtures/nets/v1.net") > 0);
    assert!(nodes("position fen 3,3,3,3,3,3,3,3,2/3,3,3,3,3,3,3,3,3 race") > 0);
}

#[test]
fn book_picks_are_mixed_and_keep_to_searchmoves() {
    let seeds =
        |go: &str| (1..=60).map(|n| format!("setoption name Seed value {n}\n{go}\n")).collect();
    assert!(BTreeSet::from_iter(picks(seeds("go depth 1"))).len() > 1);
    let restricted = picks(seeds("go depth 1 searchmoves 2 5"));
    assert!(restricted.len() == 60 && restricted.iter().all(|pick| [2, 5].contains(pick)));
}

#[test]
fn the_second_pick_is_the_same_whatever_the_first() {
    for book in [true, false] {
        let setup = format!("setoption name Seed value 7\nsetoption name OwnBook value {book}\n");
        let firsts = ["?", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
        let asks = firsts.map(|first| format!("position startpos moves {first}\ngo nodes 3000\n"));
        let seconds = picks(setup + &asks.concat());
        assert_eq!(seconds, [seconds[0]; 10]);
    }
}

#[test]
fn a_race_on_a_small_board_is_solved() {
    let lines =
        pipe("position fen 1,1,0,0,0,0,0,0,0/1,0,1,0,0,0,0,0,0 race\ngo movetime 3600000\n");
    assert!(lines.iter().any(|line| line.starts_with("info string exact multipv 1")), "{lines:?}");
}

#[test]
fn a_pick_that_is_never_better_and_sometimes_worse_is_never_played() {
    let setup = "setoption name Leftovers value owner\nposition fen 0,1,0,0,0,0,0,0,1/0,0,0,0,0,1,1,0,0 race:? 0\n";
    let seeds: String =
        (1..=20).map(|n| format!("setoption name Seed value {n}\ngo nodes 1000000\n")).collect();
    assert_eq!(picks(format!("{setup}{seeds}")), [16; 20]);
}
