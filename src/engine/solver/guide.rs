//! A small net that guesses how large a proof will be. It steers the search and decides nothing.
//!
//! Each stage of the game has weights of its own for a mover who must gain and one who need not.
//! The rows of the inputs are summed, the two halves of the sum are clipped and multiplied pair by
//! pair, and each output weighs the products. It is all in integers, so every processor agrees.

use std::hint::select_unpredictable;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::goal::Goal;
use super::numbers::ProofNumbers;
use crate::engine::eval::with_widest;
use crate::game::{FLAGS, Leftovers, ONES, PASS};

/// The net's file holds this line, then the fields of each `Part` in order, little-endian.
pub(crate) const HEADER: &[u8] = b"gobeta guide 2\n";

/// The live beans at which each stage but the last gives way to the next, from the end of the game.
const STAGES: [i32; 4] = [12, 20, 30, 42];
pub(crate) const PARTS: usize = 2 * (STAGES.len() + 1);

pub(crate) const PAIRS: usize = 64;
pub(crate) const HOLE_STATES: usize = 16;
const GAPS: usize = 56;
pub(crate) const LIVE_ROWS: Range<usize> =
    18 * HOLE_STATES + 2 * GAPS..18 * HOLE_STATES + 2 * GAPS + 64;
pub(crate) const INPUTS: usize = LIVE_ROWS.end + 2 * 5 * 5;

/// What 1.0 is in a row, and one bit in an output's weights.
pub(crate) const ROW_ONE: i16 = 512;
pub(crate) const OUTPUT_ONE: i16 = 128;
const PRODUCT_ONE: i32 = 256;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Guide {
    pub(crate) parts: [Part; PARTS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Part {
    pub(crate) rows: [[i16; 2 * PAIRS]; INPUTS],
    /// For the base 2 logarithms of [`ProofNumbers`]'s `proof` and `disproof`.
    pub(crate) outputs: [[i16; PAIRS]; 2],
}

/// Which of the parts judges a goal.
#[inline(always)]
pub(crate) fn part_for(goal: &Goal) -> usize {
    let stage: usize = STAGES.iter().map(|&beans| usize::from(goal.node.live() >= beans)).sum();
    2 * stage + usize::from(goal.threshold > 0)
}

/// Visits the rows that describe a goal which takes a search: one for each hole that is not empty,
/// and one each for the gap to either bound, the live beans and the claims.
#[inline(always)]
pub(crate) fn inputs(goal: &Goal, mut visit: impl FnMut(usize)) {
    let [mine, theirs] = goal.node.board.words();
    let gap = |beans: i32| (beans as usize).min(GAPS - 1);
    let claims = |side: u64| ((side & FLAGS).count_ones() as usize).min(4);
    let owner = usize::from(goal.rules.passing || goal.rules.leftovers == Leftovers::Owner);
    let first = 18 * HOLE_STATES;
    visit(first + gap(goal.bounds.upper - goal.threshold));
    visit(first + GAPS + gap(goal.threshold - goal.bounds.lower - 1));
    visit(LIVE_ROWS.start + goal.node.live() as usize % 64);
    visit(LIVE_ROWS.end + 25 * owner + 5 * claims(mine) + claims(theirs));

    // Both sides share one loop, whose end is then the only branch that is hard to foresee.
    let in_use = |side: u64| (((side & !FLAGS) + (FLAGS - ONES)) | side) & FLAGS;
    let mut holes = in_use(mine) >> 6 | in_use(theirs) >> 5;
    while holes != 0 {
        let (first, shift, far) = PLACES[holes.trailing_zeros() as usize % 64];
        let field = select_unpredictable(far, theirs, mine) >> shift & 127;
        visit(usize::from(first) + usize::from(STATES[field as usize]) % HOLE_STATES);
        holes &= holes - 1;
    }
}

/// By a hole's bit in `inputs`: its first row, its field's shift, and whether it is the opponent's.
static PLACES: [(u16, u8, bool); 64] = {
    let mut places = [(0, 0, false); 64];
    let mut hole = 0;
    while hole < 18 {
        let shift = 7 * (hole % 9);
        let side = hole / 9;
        places[shift + side] = ((hole * HOLE_STATES) as u16, shift as u8, side == 1);
        hole += 1;
    }
    places
};

/// The state of a hole, by its field: its beans up to 14, or 15 for a claim.
static STATES: [u8; 128] = {
    let mut states = [15; 128];
    let mut beans = 0;
    while beans < 64 {
        states[beans] = if beans < 14 { beans as u8 } else { 14 };
        beans += 1;
    }
    states
};

impl Guide {
    #[inline(always)]
    pub(crate) fn built_in() -> &'static Guide {
        static GUIDE: Guide =
            Guide::read(include_bytes!("guide.net")).expect("guide.net should be a guide");
        &GUIDE
    }

    const fn read(file: &[u8]) -> Option<Guide> {
        match file.split_last_chunk::<{ size_of::<Guide>() }>() {
            Some((HEADER, weights)) => Some(bytemuck::must_cast(*weights)),
            _ => None,
        }
    }

    /// The sizes of any goal's proofs, from guesses made `depth` moves ahead.
    pub(crate) fn numbers(&self, goal: &Goal, depth: u32) -> ProofNumbers {
        match goal.trivial() {
            Some(reached) => ProofNumbers::settled(reached),
            None if depth == 0 => with_widest(
                #[inline(always)]
                || ProofNumbers::from_bits(self.bits(goal)),
            ),
            None => ProofNumbers::of(goal.children().map(|child| self.numbers(&child, depth - 1))),
        }
    }

    /// The proof numbers with which the search starts on a goal that is not trivial.
    #[inline(always)]
    pub(super) fn guess(&self, goal: &Goal) -> ProofNumbers {
        ProofNumbers::damped(self.bits(goal), goal.is_ending())
    }

    #[inline(always)]
    fn bits(&self, goal: &Goal) -> [f32; 2] {
        // It has never seen a player who must pass, so it is asked about his opponent.
        let [proof, disproof] = if goal.rules.passing && goal.node.board.moves().is_empty() {
            self.run_after_pass(goal)
        } else {
            self.run(goal)
        };
        let bits = |total: i32| total as f32 / (PRODUCT_ONE * i32::from(OUTPUT_ONE)) as f32;
        [bits(proof), bits(disproof)]
    }

    #[cold]
    fn run_after_pass(&self, goal: &Goal) -> [i32; 2] {
        let [proof, disproof] = with_widest(
            #[inline(always)]
            || self.run(&goal.after(PASS).0),
        );
        [disproof, proof]
    }

    /// Written for the compiler to turn into vector instructions.
    #[inline(always)]
    pub(super) fn run(&self, goal: &Goal) -> [i32; 2] {
        let part = &self.parts[part_for(goal)];
        let mut sums = [0i16; 2 * PAIRS];
        inputs(
            goal,
            #[inline(always)]
            |input| {
                for (sum, weight) in sums.iter_mut().zip(&part.rows[input]) {
                    *sum = sum.wrapping_add(*weight);
                }
            },
        );
        let clip = |sum: i16| sum.clamp(0, ROW_ONE - 1);
        let mut totals = [0i32; 2];
        for pair in 0..PAIRS {
            let a = clip(sums[pair]) << 6;
            let b = clip(sums[PAIRS + pair]);
            let product = ((i32::from(a) * i32::from(b)) >> 16) as i16;
            for (total, weights) in totals.iter_mut().zip(&part.outputs) {
                *total = total.wrapping_add(i32::from(product) * i32::from(weights[pair]));
            }
        }
        totals
    }
}
