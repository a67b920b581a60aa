//! Turns a proof into a line of play.

use super::bounds::Bounds;
use super::goal::Goal;
use super::guide::Guide;
use super::proof::Proof;
use super::prover::Prover;
use crate::game::{Node, Rules};

/// A line of play from `node`, as offsets, in which both players keep within the proof's bounds.
///
/// If the bounds are exact, it runs to the end of the game. Otherwise it ends once they hold
/// whatever is played. A stop cuts it short.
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
            // No move can do better than the upper bound, so the mover makes the proof of that as
            // hard as he can.
            let out_of_reach = Goal::new(node, rules, bounds.upper + 1);
            offset = most_stubborn(&out_of_reach).unwrap_or(offset);
        }
        line.push(offset);

        let (next, gain) = node.play(rules, offset);
        node = next;
        // From here on the bounds are the opponent's, and he needs a move that keeps the lower.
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
