//! A net that guesses how large a proof will be. It steers the search and decides nothing.
//!
//! It has the shape of the net that plays, with weights of its own. It is also told the goal, and
//! its two outputs are the base 2 logarithms of the `ProofNumbers`.

use std::borrow::Cow;
use std::ops::Range;

use super::goal::Goal;
use super::numbers::ProofNumbers;
use crate::engine::eval::net::inputs::{GOAL_INPUTS, Inputs};
use crate::engine::eval::net::weights::{Body, OUTPUT_ONE, bucket};
use crate::engine::eval::net::{decode_body, decode_heads};
use crate::engine::eval::{Net, Simd, expand};
use crate::game::Children;

/// The guide's file holds this line, and then its weights as a net's file does.
pub(crate) const HEADER: &[u8] = b"gobeta guide 3\n";

/// The bits that an output of 1 stands for.
pub(crate) const OUTPUT_BITS: f32 = 8.0;

/// The inputs for how far the threshold lies from each bound. The last stands for any more too.
const GAPS: usize = 56;
/// The places of the inputs for the threshold itself. Those at the ends stand for any beyond too.
pub(crate) const THRESHOLDS: Range<usize> = 2 * GAPS..2 * GAPS + 66;
const LEAST_THRESHOLD: i32 = -32;
const _: () = assert!(GOAL_INPUTS.start + THRESHOLDS.end <= GOAL_INPUTS.end);

pub(crate) struct Guide {
    pub(crate) net: Net,
}

/// The net's inputs for a goal that takes a search: the board, the moves, the threshold, and how
/// far that lies from each of the goal's bounds.
#[inline(always)]
pub(crate) fn inputs(goal: &Goal) -> Inputs {
    let mut children = Children::new();
    expand(goal.node, &mut children);
    let below_upper = ((goal.bounds.upper - goal.threshold) as usize).min(GAPS - 1);
    // An open threshold is at least 1 above the lower bound, so this too counts from 0.
    let above_lower = ((goal.threshold - goal.bounds.lower - 1) as usize).min(GAPS - 1);
    let threshold = ((goal.threshold - LEAST_THRESHOLD).max(0) as usize).min(THRESHOLDS.len() - 1);
    let places = [below_upper, GAPS + above_lower, THRESHOLDS.start + threshold];
    Inputs::with_goal(goal.node, &children, places)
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
    pub(super) fn guess(&self, goal: &Goal) -> ProofNumbers {
        ProofNumbers::damped(self.bits(goal), goal.is_ending())
    }

    /// The net's guess at the base 2 logarithms of the nodes in a proof, and in a disproof.
    #[inline(always)]
    fn bits(&self, goal: &Goal) -> [f32; 2] {
        let bucket = bucket(goal.node.live());
        let [proof, disproof, ..] = self.net.run(Simd::chosen(), goal.rules, bucket, &inputs(goal));
        let scale = OUTPUT_BITS / OUTPUT_ONE as f32;
        [proof as f32 * scale, disproof as f32 * scale]
    }
}
