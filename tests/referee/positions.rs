//! `report --positions`.

use super::*;

/// The lines of the CSV of a match with these flags, without the header.
fn rows(flags: &str) -> Vec<String> {
    let place = Place::new();
    place.play(&format!("{PAIR} {flags}")).assert(0, &[]);
    place.report(&format!("--positions {}", place.word("p.csv"))).assert(0, &[]);
    place.read("p.csv").lines().skip(1).map(str::to_owned).collect()
}

#[test]
fn the_second_pick_has_the_position_that_p2_was_sent() {
    let sealed = rows("--games 2");
    assert!(sealed[1].contains("race:?"), "{}", sealed[1]);
    let shown = rows("--games 2 --show-pick");
    assert!(shown[1].contains("race:") && !shown[1].contains('?'), "{}", shown[1]);
}

#[test]
fn a_game_that_is_played_again_is_given_once() {
    let rows = rows("--games 6 --openings builtin");
    let first_moves = rows.iter().filter(|row| row.split(',').nth(1) == Some("1"));
    let games = Vec::from_iter(first_moves.filter_map(|row| row.split(',').next()));
    assert_eq!(games, ["1", "3", "5"]);
}
