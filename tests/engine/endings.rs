use gobeta::{Leftovers, Player, Position};

use crate::common::pipe;
use crate::{field, last_info, pv};

/// The final margin for the mover under best play, by trying everything.
fn minimax(position: &Position, leftovers: Leftovers) -> i32 {
    let after = position.moves().map(|hole| position.play(hole.into()).unwrap());
    after.map(|next| -minimax(&next, leftovers)).max().unwrap_or_else(|| {
        let [p1, p2] = position.score(leftovers).map(|score| score as i32);
        if position.mover() == Player::P1 { p1 - p2 } else { p2 - p1 }
    })
}

#[test]
fn solved_positions_get_their_exact_margin_and_a_line_that_reaches_it() {
    for row in include_str!("../../fixtures/rules/solved.tsv").lines().skip(1) {
        let [fen, live, margin] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        if live.parse::<u32>().unwrap() > 16 {
            continue;
        }
        let (start, margin): (Position, i32) = (fen.parse().unwrap(), margin.parse().unwrap());
        let score = if start.mover() == Player::P1 { 100 * margin } else { -100 * margin };
        let lines = pipe(format!("position fen {fen}\ngo nodes 50000000\n"));
        assert!(lines.contains(&format!("info string exact multipv 1 score cp {score}")), "{row}");
        let end = pv(last_info(&lines)).into_iter().fold(start, |at, step| at.play(step).unwrap());
        let [p1, p2] = end.score(Leftovers::Uncounted);
        assert_eq!((end.is_over(), p1 as i32 - p2 as i32), (true, margin), "{row}");
    }
}

#[test]
fn every_exact_line_agrees_with_minimax_under_both_leftovers() {
    let fen = "1,0,15*,1,0,8*,1,0,2/0,10*,0,1,12*,0,0,1,0 p1 39";
    let position: Position = fen.parse().unwrap();
    for leftovers in [Leftovers::Uncounted, Leftovers::Owner] {
        let lines = pipe(format!(
            "setoption name Leftovers value {leftovers}\nsetoption name MultiPV value 9\n\
             position fen {fen}\ngo nodes 10000000\n"
        ));
        let exact = lines.windows(2).filter(|pair| pair[0].starts_with("info string exact"));
        let exact: Vec<&String> = exact.map(|pair| &pair[1]).take(4).collect();
        assert_eq!(exact.len(), position.moves().count());
        for line in &exact {
            let after = position.play(pv(line)[0]).unwrap();
            assert_eq!(field::<i32>(line, "cp"), -100 * minimax(&after, leftovers), "{line}");
        }
        assert!(exact.is_sorted_by_key(|line| -field::<i32>(line, "cp")), "{exact:?}");
    }
}

#[test]
fn a_guess_is_never_called_exact() {
    let lines = pipe("start alternating\ngo nodes 50000\n");
    assert!(!lines.iter().any(|line| line.contains("exact")), "{lines:?}");
    assert!(lines.last().unwrap().starts_with("bestmove"));
}
