//! A small net that guesses how large a proof will be. It steers the search and decides nothing.
//!
//! The rows of the inputs are summed, the two halves of the sum are clipped and multiplied pair by
//! pair, and each output weighs the products. It is all in integers, so every processor agrees.

#[cfg(target_arch = "x86_64")]
mod avx2;

use bytemuck::{Pod, Zeroable};

use super::bounds::Bounds;
use super::effort::Effort;
use super::goal::Goal;
use crate::rules::{FLAGS, Leftovers, lane_sum};
use crate::search::node::Node;

/// The net's file holds this line, then the fields of `Guide` in order, little-endian.
pub(crate) const HEADER: &[u8] = b"gobeta guide 1\n";

pub(crate) const PAIRS: usize = 64;
/// The inputs that are on: the holes, the gap to each bound, the live beans, and the claims.
const ACTIVE: usize = 18 + 4;
const HOLE_STATES: usize = 16;
const GAPS: usize = 56;
pub(crate) const INPUTS: usize = 18 * HOLE_STATES + 2 * GAPS + 64 + 2 * 5 * 5;

/// What 1.0 is in a row, and one bit in an output's weights.
pub(crate) const ROW_ONE: i16 = 512;
pub(crate) const OUTPUT_ONE: i16 = 128;
const PRODUCT_ONE: i32 = 256;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Guide {
    pub(crate) rows: [[i16; 2 * PAIRS]; INPUTS],
    /// For the base 2 logarithms of [`Effort`]'s `reach` and `miss`.
    pub(crate) outputs: [[i16; PAIRS]; 2],
}

/// The rows that describe a goal which takes a search.
#[inline(always)]
pub(crate) fn inputs(goal: &Goal) -> [usize; ACTIVE] {
    let mut rows = [0; ACTIVE];
    for (hole, row) in rows[..18].iter_mut().enumerate() {
        let state = STATES[usize::from(goal.node.board.lane(hole))];
        *row = hole * HOLE_STATES + usize::from(state) % HOLE_STATES;
    }
    let gap = |beans: i32| (beans as usize).min(GAPS - 1);
    let claims = |side: u64| (lane_sum((side & FLAGS) >> 6) as usize).min(4);
    let [mine, theirs] = goal.node.board.words();
    let owner = usize::from(goal.leftovers == Leftovers::Owner);
    let first = 18 * HOLE_STATES;
    rows[18] = first + gap(goal.bounds.upper - goal.threshold);
    rows[19] = first + GAPS + gap(goal.threshold - goal.bounds.lower - 1);
    rows[20] = first + 2 * GAPS + goal.node.live() as usize % 64;
    rows[21] = first + 2 * GAPS + 64 + 25 * owner + 5 * claims(mine) + claims(theirs);
    rows
}

/// The state of a hole, by its lane: its beans up to 14, or 15 for a claim.
static STATES: [u8; 128] = {
    let (mut states, mut beans) = ([15; 128], 0);
    while beans < 64 {
        states[beans] = if beans < 14 { beans as u8 } else { 14 };
        beans += 1;
    }
    states
};

impl Guide {
    #[inline(always)]
    pub(crate) fn built_in() -> &'static Guide {
        const FILE: &[u8; HEADER.len() + size_of::<Guide>()] = include_bytes!("guide.net");
        static GUIDE: Guide = match FILE.last_chunk::<{ size_of::<Guide>() }>() {
            Some(weights) => bytemuck::must_cast(*weights),
            None => unreachable!(),
        };
        &GUIDE
    }

    /// The effort of any goal, from guesses made `depth` moves ahead.
    pub(crate) fn effort(&self, goal: &Goal, depth: u32) -> Effort {
        match goal.plain() {
            Some(reached) => Effort::settled(reached),
            None if depth == 0 => self.guess(goal),
            None => Effort::of(goal.children().map(|child| self.effort(&child, depth - 1))),
        }
    }

    /// The highest threshold that looks easier to reach than to miss: a guess at the margin.
    pub(crate) fn margin(&self, node: Node, leftovers: Leftovers) -> i32 {
        let depth = (node.live() as u32 / 4).min(5);
        let Bounds { mut lower, mut upper } = Bounds::of(node, leftovers);
        while lower < upper {
            let threshold = (lower + upper + 1).div_euclid(2);
            let Effort { reach, miss } = self.effort(&Goal::new(node, leftovers, threshold), depth);
            (lower, upper) = if reach < miss { (threshold, upper) } else { (lower, threshold - 1) };
        }
        lower
    }

    /// The effort of a goal that is not plain.
    #[inline(always)]
    pub(super) fn guess(&self, goal: &Goal) -> Effort {
        let [reach, miss] = self.run(goal);
        let bits = |total: i32| total as f32 / (PRODUCT_ONE * i32::from(OUTPUT_ONE)) as f32;
        Effort::from_bits([bits(reach), bits(miss)])
    }

    #[inline(always)]
    pub(super) fn run(&self, goal: &Goal) -> [i32; 2] {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has just been found to have AVX2.
            return unsafe { avx2::run(self, goal) };
        }
        self.run_portable(goal)
    }

    /// The definition, written for the compiler to turn into vector instructions.
    pub(super) fn run_portable(&self, goal: &Goal) -> [i32; 2] {
        let mut sums = [0i16; 2 * PAIRS];
        for input in inputs(goal) {
            for (sum, weight) in sums.iter_mut().zip(&self.rows[input]) {
                *sum = sum.wrapping_add(*weight);
            }
        }
        let clip = |sum: i16| sum.clamp(0, ROW_ONE - 1);
        let mut totals = [0i32; 2];
        for pair in 0..PAIRS {
            let (a, b) = (clip(sums[pair]) << 6, clip(sums[PAIRS + pair]));
            let product = ((i32::from(a) * i32::from(b)) >> 16) as i16;
            for (total, weights) in totals.iter_mut().zip(&self.outputs) {
                *total = total.wrapping_add(i32::from(product) * i32::from(weights[pair]));
            }
        }
        totals
    }
}
