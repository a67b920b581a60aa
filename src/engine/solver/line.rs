//! Turns a proof into a line of play.

use super::goal::Goal;
use super::guide::Guide;
use super::proof::Proof;
use super::prover::Prover;
use crate::game::{Node, Rules};

/// Follows moves that keep within the proof's bounds: to the end of the game if they are exact,
/// and otherwise until they hold whatever is played. A stop cuts the line short.
pub(super) fn follow(
    prover: &mut Prover,
    mut node: Node,
    rules: Rules,
    Proof { mut bounds, mut best }: Proof,
) -> Vec<usize> {
    let mut line = Vec::new();
    while let Some(mut offset) = best {
        let goal = Goal::new(node, rules, bounds.upper + 1);
        if bounds.exact().is_none() && goal.bounds.lower >= bounds.lower {
            if goal.bounds.upper <= bounds.upper && !line.is_empty() {
                break;
            }
            offset = most_stubborn(&goal).unwrap_or(offset);
        }
        line.push(offset);
        let (next, gain) = node.play(rules, offset);
        node = next;
        bounds = bounds.taken_from(gain);
        let proof = prover.prove(Goal::new(node, rules, bounds.lower));
        best = proof.best.filter(|_| proof.bounds.lower >= bounds.lower);
    }
    line
}

/// Of moves that all miss a goal, the one that looks hardest to answer.
fn most_stubborn(goal: &Goal) -> Option<usize> {
    let size =
        |offset: &usize| Guide::built_in().numbers(&goal.after(*offset).0, 1).proof.to_bits();
    goal.node.moves().max_by_key(size)
}
