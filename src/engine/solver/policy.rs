//! How the guide ranks a goal's moves, without being asked about the goal after each.
//!
//! A move's score is an output for its hole, plus a few *traits* of the move, each times an output
//! of its own. So the net decides how much each trait counts in this position. One more point of
//! score stands for a proof that is half as large.

use super::goal::Goal;
use crate::engine::eval::net::weights::OUTPUTS;
use crate::game::SIDE;

/// The first output for a hole, and the first for a trait. The two before them are the guess's own.
const FIRST_HOLE: usize = 2;
const FIRST_TRAIT: usize = FIRST_HOLE + SIDE;
const TRAITS: usize = OUTPUTS - FIRST_TRAIT;

/// The score that an output of 1 stands for.
const OUTPUT_SCORE: f32 = 4.0;
/// A trait is a count, which is cut down to this and then scaled to be about 1.
const MOST_COUNT: i32 = 10;
const TRAIT_SCALE: f32 = 0.25;
/// The usual number of replies, which counts as none.
const USUAL_REPLIES: i32 = 4;

/// What a move's score is made from.
#[derive(Clone, Copy)]
pub(crate) struct MoveTraits {
    offset: usize,
    traits: [f32; TRAITS],
}

impl MoveTraits {
    /// The traits of the move from `offset`, which leads from `goal` to the opponent's goal `after`.
    #[inline(always)]
    pub(crate) fn new(goal: &Goal, offset: usize, after: &Goal) -> MoveTraits {
        let worth = after.bounds.taken_from(goal.gain_to(after));
        let board = goal.node.board;
        let next_board = after.node.board.flipped();

        let secured = worth.lower - goal.bounds.lower;
        let conceded = goal.bounds.upper - worth.upper;
        let replies = after.node.board.moves().len() as i32 - USUAL_REPLIES;
        let new_moves = next_board.moves().len() as i32 - board.moves().len() as i32;
        let beans_sent = board.live_beans()[0] - next_board.live_beans()[0];
        let counts = [secured, conceded, 2 * replies, 2 * new_moves, beans_sent];

        let mut traits = [0.0; TRAITS];
        for (value, count) in traits.iter_mut().zip(counts) {
            *value = count.min(MOST_COUNT) as f32 * TRAIT_SCALE;
        }
        MoveTraits { offset, traits }
    }

    /// The move's score, from the net's outputs for the goal that it is played in.
    #[inline(always)]
    pub(crate) fn score(&self, outputs: &[f32; OUTPUTS]) -> f32 {
        let mut sum = outputs[FIRST_HOLE + self.offset];
        for (value, slope) in self.traits.iter().zip(&outputs[FIRST_TRAIT..]) {
            sum += value * slope;
        }
        sum * OUTPUT_SCORE
    }

    /// Adds to each output's gradient its part of the `gradient` at the move's score.
    #[cfg(feature = "train")]
    #[inline(always)]
    pub(crate) fn add_gradient(&self, gradient: f32, gradients: &mut [f32; OUTPUTS]) {
        gradients[FIRST_HOLE + self.offset] += gradient;
        for (value, at_slope) in self.traits.iter().zip(&mut gradients[FIRST_TRAIT..]) {
            *at_slope += value * gradient;
        }
    }
}
