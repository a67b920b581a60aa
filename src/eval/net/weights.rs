//! The net's shape, and the scale of its numbers.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};

use super::inputs::INPUTS;

/// Scores are in hundredths of a bean.
pub(crate) const BEAN: i32 = 100;

pub(crate) const WIDTH: usize = 256;
pub(crate) const PAIRS: usize = WIDTH / 2;
pub(crate) const HIDDEN: usize = 32;
/// A score for each of the nine offsets, then `VALUE` and `UNCERTAINTY`, padded to whole vectors.
pub(crate) const OUTPUTS: usize = 16;
pub(crate) const VALUE: usize = 9;
pub(crate) const UNCERTAINTY: usize = 10;
/// `VALUE` and `UNCERTAINTY` are this when they stand for all the live beans.
pub(crate) const ALL_LIVE: i32 = 4;

/// What 1.0 is in each place.
pub(crate) const ROW_ONE: i16 = 512;
pub(crate) const PAIR_ONE: i32 = 128;
pub(crate) const HIDDEN_WEIGHT_ONE: i32 = 64;
pub(crate) const HIDDEN_ONE: i32 = PAIR_ONE * HIDDEN_WEIGHT_ONE;
pub(crate) const OUTPUT_WEIGHT_ONE: i32 = 256;
pub(crate) const OUTPUT_ONE: i32 = HIDDEN_ONE * OUTPUT_WEIGHT_ONE;
/// A move that is `e` times as likely as another to be best scores this much more.
pub(crate) const POLICY_ONE: i32 = 256;

/// The most live beans of each phase of the game but the last.
const PHASE_LIMITS: [i32; 2] = [16, 28];
pub(crate) const PHASES: usize = PHASE_LIMITS.len() + 1;

/// A set of weights for each phase of the game, the ending first, or one set for all of it.
///
/// A search stays within a phase or two, so the others take no room in the processor's cache.
#[derive(Clone)]
pub(crate) struct Net {
    pub(crate) phases: Cow<'static, [Weights]>,
}

impl Net {
    /// The place in `phases` of the weights for this many live beans.
    #[inline(always)]
    pub(crate) fn phase(&self, live: i32) -> usize {
        PHASE_LIMITS.iter().filter(|&&most| live > most).count().min(self.phases.len() - 1)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.phases)
    }
}

/// One phase's weights, in the order in which vector instructions read them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Weights {
    pub(crate) rows: [[i16; WIDTH]; INPUTS],
    /// By group of four pairs, by unit, by pair in the group.
    pub(crate) hidden_weights: [[[i8; 4]; HIDDEN]; PAIRS / 4],
    pub(crate) hidden_biases: [i32; HIDDEN],
    /// By group of two units, by output, by unit in the group.
    pub(crate) output_weights: [[[i16; 2]; OUTPUTS]; HIDDEN / 2],
    pub(crate) output_biases: [i32; OUTPUTS],
}

pub(crate) const MAX_UNCERTAINTY: i32 = 40 * BEAN;
