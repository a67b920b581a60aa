//! Which proofs can still move the bounds on a race's value.
//!
//! Each player needs only enough of the table to make sure of the value that the guesses give. That
//! part is found by assuming every guess proved, and then giving up each in turn, the costliest
//! first, unless the value falls without it.

use std::cmp::Reverse;

use crate::engine::search::{Payoff, RaceGame};
use crate::engine::solver::{Bounds, ProofNumbers};
use crate::game::{Player, RaceTable};

/// Anything smaller is rounding error.
const EPSILON: f64 = 1e-8;

/// What is proved of the margin to come in one outcome, and a guess at it.
#[derive(Clone, Copy)]
pub(super) struct OutcomeKnowledge {
    pub(super) bounds: Bounds,
    pub(super) guess: i32,
}

/// Whether the mover in an outcome reaches a threshold.
#[derive(Clone, Copy)]
pub(super) struct RaceGoal {
    pub(super) outcome: usize,
    pub(super) threshold: i32,
}

/// For each outcome, the least payoff that its `MOVER` gets, and the least that his `OPPONENT` does.
type Floors = Vec<[i32; 2]>;
const MOVER: usize = 0;
const OPPONENT: usize = 1;

/// A floor that is guessed to be higher than is proved.
struct OpenFloor {
    outcome: usize,
    /// `MOVER` or `OPPONENT`.
    side: usize,
    proved: i32,
    guessed: i32,
}

impl OpenFloor {
    /// The threshold that the mover must reach for his own floor to be `height`, or miss for his
    /// opponent's to be.
    fn threshold(&self, height: i32) -> i32 {
        // The opponent gets `height` if the mover gets at most `-height`, and so misses one more.
        if self.side == MOVER { height } else { 1 - height }
    }
}

/// The goals to settle. There are some until the race is solved.
///
/// `known` has an item for each outcome. `cost` guesses the nodes that it takes to prove that an
/// outcome reaches a threshold, and that it misses it.
pub(super) fn goals(
    table: &RaceTable,
    known: &[OutcomeKnowledge],
    payoff: Payoff,
    cost: &dyn Fn(usize, i32) -> ProofNumbers,
) -> Vec<RaceGoal> {
    let mut guessed = Floors::new();
    let mut open = Vec::new();
    for (outcome, &OutcomeKnowledge { bounds, guess }) in known.iter().enumerate() {
        let proved = floors_of(bounds, payoff);
        let guess = guess.max(bounds.lower).min(bounds.upper);
        let hoped = floors_of(Bounds::exactly(guess), payoff);
        guessed.push(hoped);
        for side in [MOVER, OPPONENT] {
            if proved[side] < hoped[side] {
                open.push(OpenFloor { outcome, side, proved: proved[side], guessed: hoped[side] });
            }
        }
    }
    open.sort_by_cached_key(|floor| {
        let numbers = cost(floor.outcome, floor.threshold(floor.guessed));
        let nodes = if floor.side == MOVER { numbers.proof } else { numbers.disproof };
        // Positive floats are in the order of their bits.
        Reverse(nodes.to_bits())
    });
    let mut goals = Vec::new();
    for player in Player::BOTH {
        let value_to_player = |floors: &Floors| sure_value(table, payoff, player, floors);
        goals.extend(needed_goals(&open, guessed.clone(), value_to_player));
    }
    goals
}

/// The least payoffs of the mover and of his opponent, given the bounds on the mover's margin.
fn floors_of(margin: Bounds, payoff: Payoff) -> [i32; 2] {
    [payoff.of(margin.lower), payoff.of(-margin.upper)]
}

/// The expected payoff that a player can make sure of in the race, given these floors.
fn sure_value(table: &RaceTable, payoff: Payoff, player: Player, floors: &Floors) -> f64 {
    let bounds = floors.iter().map(|&[mover, opponent]| Bounds { lower: mover, upper: -opponent });
    let game = RaceGame::proved(table, &Vec::from_iter(bounds));
    match player {
        Player::P1 => game.lower(payoff).value,
        Player::P2 => -game.upper(payoff).value,
    }
}

/// The goals that must be proved for a player to get the `value` that the `assumed` floors give.
///
/// Each open floor in turn is lowered, as far as that leaves the value as it is. One that is then
/// still above what is proved becomes a goal.
fn needed_goals(
    open: &[OpenFloor],
    mut assumed: Floors,
    value: impl Fn(&Floors) -> f64,
) -> Vec<RaceGoal> {
    let aim = value(&assumed);
    let mut goals = Vec::new();
    for floor in open {
        let mut needed = floor.guessed;
        // Where a win is expected, a draw may do, and is far cheaper.
        for lower in [floor.proved, floor.guessed - 1] {
            assumed[floor.outcome][floor.side] = lower;
            if value(&assumed) > aim - EPSILON {
                needed = lower;
                break;
            }
        }
        assumed[floor.outcome][floor.side] = needed;
        if needed > floor.proved {
            goals.push(RaceGoal { outcome: floor.outcome, threshold: floor.threshold(needed) });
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
            let guess = |margin: &i32| OutcomeKnowledge {
                bounds: Bounds::WIDEST,
                guess: margin + rng.random_range(-error..=error),
            };
            let mut known: Vec<_> = truth.iter().map(guess).collect();
            let cost =
                |outcome, _| ProofNumbers { proof: outcome as f32, disproof: outcome as f32 };
            while let Some(&RaceGoal { outcome, threshold }) =
                goals(table, &known, payoff, &cost).last()
            {
                let bounds = &mut known[outcome].bounds;
                assert_eq!(bounds.reaches(threshold), None);
                if truth[outcome] >= threshold {
                    bounds.lower = threshold
                } else {
                    bounds.upper = threshold - 1
                }
            }
            let found = RaceGame::proved(table, &Vec::from_iter(known.iter().map(|it| it.bounds)));
            let whole =
                RaceGame::proved(table, &Vec::from_iter(truth.into_iter().map(Bounds::exactly)));
            assert!(found.is_solved(payoff));
            assert!((found.lower(payoff).value - whole.lower(payoff).value).abs() < 1e-7);
            assert!(error > 0 || known.iter().any(|it| it.bounds == Bounds::WIDEST));
        }
    }
}
