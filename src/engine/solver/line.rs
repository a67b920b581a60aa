//! Turns a proof into a line of play.

use super::bounds::Bounds;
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
    proof: Proof,
) -> Vec<usize> {
    let mut bounds = proof.bounds;
    let mut best = proof.best;
    let mut line = Vec::new();
    while let Some(mut offset) = best {
        let whatever_is_played = Bounds::of(node, rules);
        let any_move_will_do = bounds.exact().is_none() && whatever_is_played.lower >= bounds.lower;
        if any_move_will_do {
            let is_all_shown = whatever_is_played.upper <= bounds.upper;
            if is_all_shown && !line.is_empty() {
                break;
            }
            let out_of_reach = Goal::new(node, rules, bounds.upper + 1);
            offset = most_stubborn(&out_of_reach).unwrap_or(offset);
        }
        line.push(offset);

        let (next, gain) = node.play(rules, offset);
        node = next;
        bounds = bounds.taken_from(gain);
        let reply = prover.prove(Goal::new(node, rules, bounds.lower));
        best = if reply.bounds.lower >= bounds.lower { reply.best } else { None };
    }
    line
}

/// Of moves that all miss a goal, the one that looks hardest to answer.
fn most_stubborn(goal: &Goal) -> Option<usize> {
    goal.node.moves().max_by_key(|&offset| {
        let (opponents_goal, _gain) = goal.after(offset);
        let size_of_answer = Guide::built_in().numbers(&opponents_goal, 1).proof;
        // Floats are not `Ord`, but positive ones are in the order of their bits.
        size_of_answer.to_bits()
    })
}
