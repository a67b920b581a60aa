//! A net that guesses how large a proof will be. It steers the search and decides nothing.
//!
//! It has the shape of the net that plays, with weights of its own. It is also told the goal. Its
//! first two outputs are the base 2 logarithms of the `ProofNumbers`, and the others rank the moves.

use std::borrow::Cow;
use std::ops::Range;

use super::goal::Goal;
use super::numbers::ProofNumbers;
use crate::engine::eval::net::inputs::{GOAL_INPUTS, Inputs};
use crate::engine::eval::net::weights::{Body, OUTPUT_ONE, OUTPUTS, bucket};
use crate::engine::eval::net::{decode_body, decode_heads};
use crate::engine::eval::{Net, Simd};
use crate::game::Child;

/// The guide's file holds this line, and then its weights as a net's file does.
pub(crate) const HEADER: &[u8] = b"gobeta guide 4\n";

/// The bits that an output of 1 stands for.
pub(crate) const OUTPUT_BITS: f32 = 8.0;
/// What an output of 1 is in a `Guess`, which keeps each in 16 bits.
const GUESS_ONE: i32 = 1024;

/// The inputs for how far the threshold lies from each bound. The last stands for any more too.
const GAPS: usize = 56;
/// The places of the inputs for the threshold itself. Those at the ends stand for any beyond too.
pub(crate) const THRESHOLDS: Range<usize> = 2 * GAPS..2 * GAPS + 66;
const LEAST_THRESHOLD: i32 = -32;
const _: () = assert!(GOAL_INPUTS.start + THRESHOLDS.end <= GOAL_INPUTS.end);

pub(crate) struct Guide {
    pub(crate) net: Net,
}

/// The net's outputs for one goal.
#[derive(Clone, Copy)]
pub(crate) struct Guess {
    outputs: [i16; OUTPUTS],
}

impl Guess {
    /// The base 2 logarithms of the nodes in a proof, and in a disproof.
    #[inline(always)]
    pub(crate) fn bits(&self) -> [f32; 2] {
        let scale = OUTPUT_BITS / GUESS_ONE as f32;
        [f32::from(self.outputs[0]) * scale, f32::from(self.outputs[1]) * scale]
    }

    /// All the outputs, as `MoveTraits::score` takes them.
    #[inline(always)]
    pub(super) fn outputs(&self) -> [f32; OUTPUTS] {
        let mut outputs = [0.0; OUTPUTS];
        for (output, kept) in outputs.iter_mut().zip(self.outputs) {
            *output = f32::from(kept) / GUESS_ONE as f32;
        }
        outputs
    }
}

/// The net's inputs for a goal that takes a search, given all its `children`: the board, the moves,
/// the threshold, and how far that lies from each of the goal's bounds.
#[inline(always)]
pub(crate) fn inputs(goal: &Goal, children: &[Child]) -> Inputs {
    // A pass has no input.
    let moves = if goal.node.board.moves().is_empty() { &[] } else { children };
    let below_upper = ((goal.bounds.upper - goal.threshold) as usize).min(GAPS - 1);
    // An open threshold is at least 1 above the lower bound, so this too counts from 0.
    let above_lower = ((goal.threshold - goal.bounds.lower - 1) as usize).min(GAPS - 1);
    let threshold = ((goal.threshold - LEAST_THRESHOLD).max(0) as usize).min(THRESHOLDS.len() - 1);
    let places = [below_upper, GAPS + above_lower, THRESHOLDS.start + threshold];
    Inputs::with_goal(goal.node, moves, places)
}

impl Guide {
    /// The guide whose weights are compiled into the program.
    #[inline(always)]
    pub(crate) fn built_in() -> &'static Guide {
        const FILE: &[u8] = include_bytes!("guide.net");
        static GUIDE: Guide = Guide {
            net: Net {
                body: Body::Bytes(Cow::Borrowed(&decode_body(FILE, HEADER))),
                heads: Cow::Borrowed(&decode_heads(FILE)),
            },
        };
        &GUIDE
    }

    /// Guesses the nodes that it takes to prove a goal, and to disprove it. The net is asked about
    /// the goals `depth` moves ahead, and their numbers are combined.
    pub(crate) fn numbers(&self, goal: &Goal, depth: u32) -> ProofNumbers {
        match goal.trivial() {
            Some(reached) => ProofNumbers::settled(reached),
            None if depth == 0 => ProofNumbers::from_bits(self.bits(goal)),
            None => ProofNumbers::of(goal.children().map(|child| self.numbers(&child, depth - 1))),
        }
    }

    /// The proof numbers with which the search starts on a goal that is not trivial.
    #[inline(always)]
    pub(super) fn first_numbers(&self, goal: &Goal) -> ProofNumbers {
        ProofNumbers::damped(self.bits(goal), goal.is_ending())
    }

    /// The `Guess::bits` of a goal whose moves have not been played.
    #[inline(always)]
    fn bits(&self, goal: &Goal) -> [f32; 2] {
        self.guess(goal, &goal.play_all()).bits()
    }

    /// Runs the net on a goal that is not trivial, given all its `children`.
    #[inline(always)]
    pub(crate) fn guess(&self, goal: &Goal, children: &[Child]) -> Guess {
        let inputs = inputs(goal, children);
        let wide = self.net.run(Simd::chosen(), goal.rules, bucket(goal.node.live()), &inputs);
        let mut outputs = [0; OUTPUTS];
        for (output, wide) in outputs.iter_mut().zip(wide) {
            let scaled = wide / (OUTPUT_ONE / GUESS_ONE);
            *output = scaled.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        }
        Guess { outputs }
    }
}
