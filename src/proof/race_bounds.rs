//! Which proofs can still move the bounds on a race's value.
//!
//! Each player needs only enough of the table to make sure of the value that the guesses give. That
//! part is found by assuming every guess proved, and then giving up each in turn, the costliest
//! first, unless the value falls without it.

use crate::rules::{Player, RaceTable};
use crate::search::Equilibrium;
use crate::solver::Bounds;

/// Anything smaller is rounding error.
const EPSILON: f64 = 1e-7;

/// A payoff for each outcome: to its mover, and to his opponent.
type Payoffs = Vec<[i32; 2]>;

pub(super) struct RaceBounds<'a> {
    table: &'a RaceTable,
    /// The least that each is proved to get.
    proved: Payoffs,
    guessed: Payoffs,
}

impl RaceBounds<'_> {
    /// From the bounds and the guess for each outcome. With `wdl` a payoff is the margin's sign.
    pub(super) fn new<'a>(
        table: &'a RaceTable,
        known: &[(Bounds, i32)],
        wdl: bool,
    ) -> RaceBounds<'a> {
        let pair = |own: i32, other: i32| {
            [own, -other].map(|margin| if wdl { margin.signum() } else { margin })
        };
        let proved = known.iter().map(|(bounds, _)| pair(bounds.lower, bounds.upper)).collect();
        let guess = |&(bounds, guess): &(Bounds, i32)| guess.max(bounds.lower).min(bounds.upper);
        RaceBounds {
            table,
            proved,
            guessed: known.iter().map(guess).map(|it| pair(it, it)).collect(),
        }
    }

    /// The bounds on p1's expected payoff.
    pub(super) fn value(&self) -> [f64; 2] {
        [self.sure_of(Player::P1, &self.proved), -self.sure_of(Player::P2, &self.proved)]
    }

    pub(super) fn have_met(&self) -> bool {
        let [lower, upper] = self.value();
        upper - lower < EPSILON
    }

    /// The goals to settle, each as an outcome and a threshold. There are some until the bounds meet.
    ///
    /// `cost` guesses the nodes that it takes to prove such a goal reached, and to prove it missed.
    pub(super) fn goals(&self, cost: &dyn Fn(usize, i32) -> [f32; 2]) -> Vec<(usize, i32)> {
        let threshold = |side: usize, payoff: i32| if side == 0 { payoff } else { 1 - payoff };
        let mut open: Vec<_> =
            (0..self.proved.len()).flat_map(|outcome| [(outcome, 0), (outcome, 1)]).collect();
        open.retain(|&(outcome, side)| self.proved[outcome][side] < self.guessed[outcome][side]);
        // Positive floats are in the order of their bits.
        open.sort_by_cached_key(|&(outcome, side)| {
            !cost(outcome, threshold(side, self.guessed[outcome][side]))[side].to_bits()
        });
        let mut goals = Vec::new();
        for player in [Player::P1, Player::P2] {
            let (mut assumed, aim) = (self.guessed.clone(), self.sure_of(player, &self.guessed));
            for &(outcome, side) in &open {
                let (proved, guessed) = (self.proved[outcome][side], self.guessed[outcome][side]);
                // Where a win is expected, a draw may do, and is far cheaper.
                let least = [proved, guessed - 1, guessed].into_iter().find(|&payoff| {
                    assumed[outcome][side] = payoff;
                    payoff == guessed || self.sure_of(player, &assumed) > aim - EPSILON / 4.0
                });
                goals.extend(
                    least.filter(|&it| it > proved).map(|it| (outcome, threshold(side, it))),
                );
            }
        }
        goals
    }

    /// The expected payoff that `player` can make sure of, if he gets these.
    fn sure_of(&self, player: Player, payoffs: &Payoffs) -> f64 {
        let sign = if player == Player::P1 { 1 } else { -1 };
        let game = self
            .table
            .map(|cell| f64::from(sign * payoffs[cell.outcome][usize::from(cell.sign != sign)]));
        f64::from(sign) * Equilibrium::of(&game).value(&game)
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::rules::{Position, Rules, Start};

    #[test]
    fn the_bounds_meet_at_the_value_with_part_of_the_table_however_wrong_the_guesses() {
        let table = &RaceTable::new(Rules::default(), &Position::start(Start::Simultaneous));
        let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
        for (wdl, error) in [(true, 0), (true, 3), (false, 0), (false, 3)] {
            let truth: Vec<i32> = table.outcomes.iter().map(|_| rng.random_range(-5..=5)).collect();
            let guess = |margin: &i32| (Bounds::WIDEST, margin + rng.random_range(-error..=error));
            let mut known: Vec<_> = truth.iter().map(guess).collect();
            while let Some(&(outcome, threshold)) =
                RaceBounds::new(table, &known, wdl).goals(&|outcome, _| [outcome as f32; 2]).last()
            {
                let bounds = &mut known[outcome].0;
                assert_eq!(bounds.reaches(threshold), None);
                if truth[outcome] >= threshold {
                    bounds.lower = threshold
                } else {
                    bounds.upper = threshold - 1
                }
            }
            let whole: Vec<_> = truth.iter().map(|&margin| (Bounds::exactly(margin), 0)).collect();
            let [found, whole] = [&known, &whole].map(|known| RaceBounds::new(table, known, wdl));
            assert!(found.have_met() && (found.value()[0] - whole.value()[0]).abs() < EPSILON);
            assert!(error > 0 || known.iter().any(|(bounds, _)| *bounds == Bounds::WIDEST));
        }
    }
}
