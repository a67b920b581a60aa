//! The net's shape, and the scale of its numbers.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};

use super::inputs::INPUTS;
use crate::game::{Leftovers, Rules};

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
/// A bucket is four counts of live beans, and lies within one phase.
pub(crate) const BUCKETS: usize = 14;
/// Uncounted leftovers, leftovers to the owner, and passing.
pub(crate) const RULE_SETS: [Rules; 3] =
    [Rules::STANDARD, Rules::OWNER, Rules::STANDARD.with_passing(true)];

/// The bucket of a count of live beans: 0 for up to 4, 1 for 5 to 8, and so on.
#[inline(always)]
pub(crate) fn bucket(live: i32) -> usize {
    ((live.max(1) - 1) as usize / 4).min(BUCKETS - 1)
}

/// The phase that a bucket lies in, which is the number of limits that it is past.
#[inline(always)]
pub(crate) fn phase(bucket: usize) -> usize {
    let beans_below = 4 * bucket as i32;
    PHASE_LIMITS.iter().filter(|&&limit| beans_below >= limit).count()
}

/// The place in `RULE_SETS` of the rules whose weights serve for these. Under passing, leftovers
/// are too rare to have weights of their own.
#[inline(always)]
pub(crate) fn rule_set(rules: Rules) -> usize {
    match rules.leftovers {
        _ if rules.passing => 2,
        Leftovers::Uncounted => 0,
        Leftovers::Owner => 1,
    }
}

/// The first layer's rows for each phase, which all rules share, and a small head for each bucket
/// and set of rules.
///
/// A search stays within a phase or two, so the others take no room in the processor's cache.
#[derive(Clone)]
pub(crate) struct Net {
    pub(crate) body: Body,
    pub(crate) heads: Cow<'static, [[Head; RULE_SETS.len()]]>,
}

#[derive(Clone)]
pub(crate) enum Body {
    Bytes(Cow<'static, [Rows<i8>]>),
    /// Of a file in formats 1 to 3, whose weights would not fit in bytes.
    Words(Vec<Rows<i16>>),
}

/// A weight of the first layer.
pub(crate) trait Weight: Pod + Into<i16> {
    /// The bits by which it is coarser than `ROW_ONE`.
    const SHIFT: u32;
}

impl Weight for i8 {
    const SHIFT: u32 = 2;
}

impl Weight for i16 {
    const SHIFT: u32 = 0;
}

/// The weights in 16 bits. It is a loop, because `array::map` may not be inlined, which makes
/// a kernel ten times as slow.
#[inline(always)]
pub(super) fn widen<W: Weight, const N: usize>(weights: &[W; N]) -> [i16; N] {
    let mut wide = [0; N];
    for index in 0..N {
        wide[index] = weights[index].into();
    }
    wide
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Rows<W>(pub(crate) [[W; WIDTH]; INPUTS]);

// SAFETY: it holds only `Pod`, and `WIDTH` is a multiple of the alignment, so there is no padding.
unsafe impl<W: Pod> Pod for Rows<W> {}

/// The rest of the weights, in the order in which vector instructions read them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Head {
    /// What the sums start from, on the scale of the rows.
    pub(crate) biases: [i16; WIDTH],
    /// By group of four pairs, by unit, by pair in the group.
    pub(crate) hidden_weights: [[[i8; 4]; HIDDEN]; PAIRS / 4],
    pub(crate) hidden_biases: [i32; HIDDEN],
    /// By group of two units, by output, by unit in the group.
    pub(crate) output_weights: [[[i16; 2]; OUTPUTS]; HIDDEN / 2],
    pub(crate) output_biases: [i32; OUTPUTS],
}

impl Net {
    /// The bytes of the body and of the heads.
    pub(crate) fn bytes(&self) -> [&[u8]; 2] {
        let body = match &self.body {
            Body::Bytes(rows) => bytemuck::cast_slice(rows),
            Body::Words(rows) => bytemuck::cast_slice(rows),
        };
        [body, bytemuck::cast_slice(&self.heads)]
    }
}

pub(crate) const MAX_UNCERTAINTY: i32 = 40 * BEAN;
