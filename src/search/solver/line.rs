//! Turns a proof into a line of play.

use super::Proof;
use super::goal::Goal;
use super::guide::Guide;
use super::prover::Prover;
use crate::rules::Leftovers;
use crate::search::node::Node;

/// Follows moves that keep within the proof's bounds: to the end of the game if they are exact,
/// and otherwise until they hold whatever is played. A stop cuts the line short.
pub(super) fn follow(
    prover: &mut Prover,
    mut node: Node,
    leftovers: Leftovers,
    Proof { mut bounds, mut best }: Proof,
) -> Vec<usize> {
    let mut line = Vec::new();
    while let Some(mut lane) = best {
        let goal = Goal::new(node, leftovers, bounds.upper + 1);
        if bounds.exact().is_none() && goal.bounds.lower >= bounds.lower {
            if goal.bounds.upper <= bounds.upper && !line.is_empty() {
                break;
            }
            lane = most_stubborn(&goal).unwrap_or(lane);
        }
        line.push(lane);
        let (next, gain) = node.play(lane);
        (node, bounds) = (next, bounds.taken_from(gain));
        let proof = prover.prove(Goal::new(node, leftovers, bounds.lower));
        best = proof.best.filter(|_| proof.bounds.lower >= bounds.lower);
    }
    line
}

/// Of moves that all miss a goal, the one that looks hardest to answer.
fn most_stubborn(goal: &Goal) -> Option<usize> {
    let size = |lane: &usize| Guide::built_in().effort(&goal.after(*lane).0, 1).reach.to_bits();
    goal.node.board.moves().max_by_key(size)
}
