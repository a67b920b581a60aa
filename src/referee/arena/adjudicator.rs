//! Ends a game early, when the solver can prove its result under best play.

use std::io;

use crate::engine::solver::Solver;
use crate::game::{Node, Outcome, Position, Rules};

const TABLE_BYTES: u64 = 16 << 20;
/// The nodes for each position. A count, unlike a time, gives the same ruling on any machine.
const NODES: u64 = 1_000_000;

pub(super) struct Adjudicator {
    solver: Solver,
    rules: Rules,
    /// It tries no position with more live beans.
    most_beans: i32,
}

/// The result of a game under best play.
pub(super) struct Adjudication {
    pub(super) outcome: Outcome,
    /// The lower and upper bounds on p1's final margin that prove it.
    pub(super) bounds: [i32; 2],
}

impl Adjudicator {
    pub(super) fn new(most_beans: u8, rules: Rules) -> io::Result<Adjudicator> {
        let solver = Solver::with_bytes(TABLE_BYTES).map_err(io::Error::other)?;
        Ok(Adjudicator { solver, rules, most_beans: most_beans.into() })
    }

    /// The position's result under best play. `None` in a race, with too many live beans, or if the
    /// nodes run out.
    pub(super) fn prove(&self, position: &Position) -> Option<Adjudication> {
        let (node, _) = Node::new(position);
        if position.is_race() || node.live() > self.most_beans {
            return None;
        }
        self.solver.clear();
        let mut spent = 0;
        let mut has_nodes_left = |nodes| {
            spent += nodes;
            spent < NODES
        };
        let bounds = self.solver.prove_result(position, self.rules, &mut has_nodes_left)?;
        Some(Adjudication { outcome: bounds.outcome()?, bounds: [bounds.lower, bounds.upper] })
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IteratorRandom;

    use super::*;
    use crate::game::Player;
    use crate::game::Start;

    /// p1's final margin under best play.
    fn minimax(position: Position, rules: Rules) -> i32 {
        let after = position.moves().map(|hole| rules.play(&position, hole.into()).unwrap());
        let margins = after.map(|next| minimax(next, rules));
        let best = if position.mover() == Player::P1 { margins.max() } else { margins.min() };
        let [p1, p2] = rules.score(&position).map(u32::cast_signed);
        best.unwrap_or(p1 - p2)
    }

    #[test]
    fn every_ruling_agrees_with_plain_minimax() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut outcomes = std::collections::HashSet::new();
        for rules in [Rules::STANDARD, Rules::OWNER, Rules::STANDARD.with_passing(true)] {
            let adjudicator = Adjudicator::new(if rules.passing { 2 } else { 4 }, rules).unwrap();
            // Minimax has far longer games to go through with passing.
            for _ in 0..if rules.passing { 30 } else { 300 } {
                let mut position = Position::start(Start::Simultaneous);
                while let Some(hole) = position.moves().choose(&mut random) {
                    if let Some(Adjudication { outcome, bounds }) = adjudicator.prove(&position) {
                        let [lower, upper] = bounds;
                        let margin = minimax(position, rules);
                        assert!((lower..=upper).contains(&margin), "{position}");
                        assert_eq!(outcome, Outcome::from_margin(margin), "{position}");
                        outcomes.insert(outcome);
                        break;
                    }
                    position = rules.play(&position, hole.into()).unwrap();
                }
            }
        }
        assert_eq!(outcomes.len(), 3);
    }
}
