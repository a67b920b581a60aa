//! Which proofs can still move the bounds on a race's value.
//!
//! Each player needs only enough of the table to make sure of the value that the guesses give. That
//! part is found by assuming every guess proved, and then giving up each in turn, the costliest
//! first, unless the value falls without it.

use crate::engine::search::{Payoff, RaceGame};
use crate::engine::solver::Bounds;
use crate::game::{Player, RaceTable};

/// Anything smaller is rounding error.
const EPSILON: f64 = 1e-8;

/// The goals to settle, each as an outcome and a threshold. There are some until the race is solved.
///
/// `known` has the bounds and the guess for each outcome. `cost` guesses the nodes that it takes to
/// prove a goal reached, and to prove it missed.
pub(super) fn goals(
    table: &RaceTable,
    known: &[(Bounds, i32)],
    payoff: Payoff,
    cost: &dyn Fn(usize, i32) -> [f32; 2],
) -> Vec<(usize, i32)> {
    // The least payoff that an outcome's mover gets, and the least that his opponent does.
    let pair = |lower: i32, upper: i32| [payoff.of(lower), payoff.of(-upper)];
    let proved: Vec<_> = known.iter().map(|(it, _)| pair(it.lower, it.upper)).collect();
    let guesses = known.iter().map(|&(bounds, guess)| guess.max(bounds.lower).min(bounds.upper));
    let guessed: Vec<_> = guesses.map(|guess| pair(guess, guess)).collect();
    let sure_of = |player: Player, least: &[[i32; 2]]| {
        let bounds = least.iter().map(|&[own, other]| Bounds { lower: own, upper: -other });
        let game = RaceGame::proved(table, &Vec::from_iter(bounds));
        if player == Player::P1 { game.lower(payoff).0 } else { -game.upper(payoff).0 }
    };

    let threshold = |side: usize, least: i32| if side == 0 { least } else { 1 - least };
    let mut open: Vec<_> = (0..known.len()).flat_map(|at| [(at, 0), (at, 1)]).collect();
    open.retain(|&(outcome, side)| proved[outcome][side] < guessed[outcome][side]);
    // Positive floats are in the order of their bits.
    open.sort_by_cached_key(|&(outcome, side)| {
        !cost(outcome, threshold(side, guessed[outcome][side]))[side].to_bits()
    });
    let mut goals = Vec::new();
    for player in [Player::P1, Player::P2] {
        let mut assumed = guessed.clone();
        let aim = sure_of(player, &guessed);
        for &(outcome, side) in &open {
            let proved = proved[outcome][side];
            let guessed = guessed[outcome][side];
            // Where a win is expected, a draw may do, and is far cheaper.
            let least = [proved, guessed - 1, guessed].into_iter().find(|&least| {
                assumed[outcome][side] = least;
                least == guessed || sure_of(player, &assumed) > aim - EPSILON
            });
            goals.extend(least.filter(|&it| it > proved).map(|it| (outcome, threshold(side, it))));
        }
    }
    goals
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::game::{Position, Rules, Start};

    #[test]
    fn the_bounds_meet_at_the_value_with_part_of_the_table_however_wrong_the_guesses() {
        let table = &RaceTable::new(Rules::default(), &Position::start(Start::Simultaneous));
        let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
        for (payoff, error) in
            [Payoff::Result, Payoff::Margin].into_iter().flat_map(|it| [(it, 0), (it, 3)])
        {
            let truth: Vec<i32> = table.outcomes.iter().map(|_| rng.random_range(-5..=5)).collect();
            let guess = |margin: &i32| (Bounds::WIDEST, margin + rng.random_range(-error..=error));
            let mut known: Vec<_> = truth.iter().map(guess).collect();
            while let Some(&(outcome, threshold)) =
                goals(table, &known, payoff, &|outcome, _| [outcome as f32; 2]).last()
            {
                let bounds = &mut known[outcome].0;
                assert_eq!(bounds.reaches(threshold), None);
                if truth[outcome] >= threshold {
                    bounds.lower = threshold
                } else {
                    bounds.upper = threshold - 1
                }
            }
            let found = RaceGame::proved(table, &Vec::from_iter(known.iter().map(|it| it.0)));
            let whole =
                RaceGame::proved(table, &Vec::from_iter(truth.into_iter().map(Bounds::exactly)));
            assert!(found.is_solved(payoff));
            assert!((found.lower(payoff).0 - whole.lower(payoff).0).abs() < 1e-7);
            assert!(error > 0 || known.iter().any(|(bounds, _)| *bounds == Bounds::WIDEST));
        }
    }
}
