//! The known answers in `fixtures/rules`, and Courlander's own examples.

use gobeta::{Hole, IllegalMove, Leftovers, Player, Position, Start};

use crate::reference::Game;

pub fn rows<const COLUMNS: usize>(table: &str) -> Vec<[&str; COLUMNS]> {
    let rows = table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>().try_into());
    let rows: Vec<_> = rows.map(Result::unwrap).collect();
    assert!(rows.len() > 10);
    rows
}

fn play(position: &str, moves: &[&str]) -> Result<Position, IllegalMove> {
    let start: Position = position.parse().unwrap();
    moves.iter().try_fold(start, |position, step| position.play(step.parse().unwrap()))
}

/// Who has claimed which holes after a move on a board like the one that Courlander describes.
fn courlander(mover: &str, hole: &str) -> Vec<(u8, Player)> {
    let after = play(&format!("3,0,0,0,0,9,0,0,3/0,0,3,0,0,3,0,0,1 {mover}"), &[hole]).unwrap();
    (1..=18).filter_map(|hole| Some((hole, after.claimant(Hole::new(hole)?)?))).collect()
}

#[test]
fn courlanders_first_example_p1_claims_12_by_playing_9() {
    assert_eq!(courlander("p1", "9"), [(12, Player::P1)]);
}

#[test]
fn courlanders_second_example_p1_claims_15_by_playing_6() {
    assert_eq!(courlander("p1", "6"), [(15, Player::P1)]);
}

#[test]
fn courlanders_third_example_p2_claims_1_by_playing_18() {
    assert_eq!(courlander("p2", "18"), [(1, Player::P2)]);
}

#[test]
fn turns() {
    for [before, step, after] in rows(include_str!("../../fixtures/rules/turns.tsv")) {
        assert_eq!(play(before, &[step]).unwrap().to_string(), after, "{before}: {step}");
    }
}

#[test]
fn races() {
    let start = Position::start(Start::Simultaneous).to_string();
    for [first, second, p1_tick, p2_tick, after] in
        rows(include_str!("../../fixtures/rules/race.tsv"))
    {
        assert_eq!(play(&start, &[first, second]).unwrap().to_string(), after);
        let mut game = Game { beans: [3; 18], claimed: [false; 18], mover: 0, played: 0 };
        let ticks = game.race([first, second].map(|pick| pick.parse::<usize>().unwrap() - 1));
        assert_eq!(ticks.map(|tick| tick.to_string()), [p1_tick, p2_tick]);
        assert_eq!(game.text(), after);
    }
}

#[test]
fn endings() {
    for [text, known @ ..] in rows::<5>(include_str!("../../fixtures/rules/endings.tsv")) {
        let position: Position = text.parse().unwrap();
        let found = [Leftovers::Uncounted, Leftovers::Owner].map(|leftovers| {
            let [p1, p2] = position.score(leftovers);
            [format!("{p1} {p2}"), position.outcome(leftovers).unwrap().to_string()]
        });
        assert_eq!(found.concat(), known, "{text}");
    }
}

#[test]
fn each_illegal_move_gives_its_reason() {
    let race = "3,3,3,3,3,3,3,3,0/0,3,3,3,3,3,3,3,3 race";
    let claimed = "4*,0,1,0,0,0,0,0,0/0,0,0,0,0,0,0,0,0";
    for (position, moves, reason) in [
        (race, &["10"][..], IllegalMove::WrongSide(Player::P1)),
        (race, &["9"], IllegalMove::Empty),
        (race, &["1", "10"], IllegalMove::Empty),
        (race, &["1", "2"], IllegalMove::WrongSide(Player::P2)),
        (race, &["1", "?"], IllegalMove::NotFirstPick),
        (race, &["?", "11"], IllegalMove::AfterSealedPick),
        (&format!("{claimed} p1"), &["1"], IllegalMove::Claimed),
        (&format!("{claimed} p1"), &["?"], IllegalMove::NotFirstPick),
        (&format!("{claimed} p2"), &["10"], IllegalMove::GameOver),
    ] {
        assert_eq!(play(position, moves), Err(reason), "{position}: {moves:?}");
    }
}

#[test]
fn each_refused_position_names_its_fault() {
    for (text, fault) in [
        ("", "found nothing"),
        ("3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p1", "nine counts"),
        ("3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3,0 p1", "nine counts"),
        ("3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3p1", "nine counts"),
        ("3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,4 p1", "at most 54 beans, found 55"),
        ("0,0,0,0,0,0,0,0,0/0,0,0,0,0,0,0,0,256 p1", "found '256'"),
        ("3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p3", "found 'p3'"),
        ("3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p1 4294967296", "found '4294967296'"),
        ("3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p1 0 0", "the end of the position"),
        ("3*,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 race", "no claimed hole"),
        ("0,0,0,0,0,0,0,0,0/3,3,3,3,3,3,3,3,3 race", "an empty side"),
        ("3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 race 1", "0 turns"),
        ("3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 race:10", "found 'race:10'"),
        ("0,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 race:1", "the hole is empty"),
    ] {
        let error = text.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(fault), "{text}: {error}");
    }
}

#[test]
fn the_limit_on_turns_holds_only_without_a_claim() {
    for (board, over) in [
        ("1,1,0,0,0,0,0,0,0/1,1,0,0,0,0,0,0,0", true),
        ("1,1,0,0,0,0,0,0,0/1*,1,0,0,0,0,0,0,0", false),
        ("1*,1,0,0,0,0,0,0,0/1*,1,0,0,0,0,0,0,0", false),
    ] {
        let position: Position = format!("{board} p1 200").parse().unwrap();
        assert_eq!((position.played(), position.is_over()), (200, over), "{board}");
    }
}

#[test]
fn an_error_quotes_only_a_short_and_harmless_start_of_a_word() {
    let error = format!("\x1b{}", "x".repeat(99)).parse::<Hole>().unwrap_err().to_string();
    assert_eq!(
        error,
        format!("expected a hole from 1 to 18, found '\u{fffd}{}...'", "x".repeat(63))
    );
}

#[test]
fn the_limit_on_laps_ends_an_endless_race() {
    let after = play("3,3,2,1,2,1,3,2,1/2,1,0,1,2,3,2,1,2 race", &["1", "18"]).unwrap();
    assert_eq!(after.to_string(), "3,0,1,2,1,4,0,3,2/1,0,1,0,4,7,0,1,2 p1 0");
}
