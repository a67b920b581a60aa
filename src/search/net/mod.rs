//! The learned evaluation: a small integer net that guesses the margin still to come, how far off
//! that guess is, and which moves are good.
//!
//! The rows of the active inputs are summed. The two halves of the sum, clipped, are multiplied
//! pair by pair, and two dense layers follow. All paths do the same integer sums, so every
//! processor gets the same bits.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod file;
pub(crate) mod inputs;
#[cfg(target_arch = "aarch64")]
mod neon;
mod scalar;
#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};

use super::BEAN;
use super::node::{Child, Node};
use crate::rules::Leftovers;
use inputs::{INPUTS, Inputs};

pub(crate) const WIDTH: usize = 256;
pub(crate) const PAIRS: usize = WIDTH / 2;
pub(crate) const HIDDEN: usize = 32;
/// A score for each of the nine lanes, then `VALUE` and `DOUBT`, padded to whole vectors.
pub(crate) const OUTPUTS: usize = 16;
pub(crate) const VALUE: usize = 9;
pub(crate) const DOUBT: usize = 10;
/// `VALUE` and `DOUBT` are this when they stand for all the live beans.
pub(crate) const ALL_LIVE: i32 = 4;

/// What 1.0 is in each place.
pub(crate) const ROW_ONE: i16 = 512;
pub(crate) const PAIR_ONE: i32 = 128;
pub(crate) const HIDDEN_WEIGHT_ONE: i32 = 64;
pub(crate) const HIDDEN_ONE: i32 = PAIR_ONE * HIDDEN_WEIGHT_ONE;
pub(crate) const OUTPUT_WEIGHT_ONE: i32 = 256;
pub(crate) const OUTPUT_ONE: i32 = HIDDEN_ONE * OUTPUT_WEIGHT_ONE;
/// A move that is `e` times as likely as another to be best scores this much more.
pub(crate) const APPEAL_ONE: i32 = 256;

/// The weights, in the order in which vector instructions read them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Net {
    pub(crate) rows: [[i16; WIDTH]; INPUTS],
    /// By group of four pairs, by unit, by pair in the group.
    pub(crate) hidden_weights: [[[i8; 4]; HIDDEN]; PAIRS / 4],
    pub(crate) hidden_biases: [i32; HIDDEN],
    /// By group of two units, by output, by unit in the group.
    pub(crate) output_weights: [[[i16; 2]; OUTPUTS]; HIDDEN / 2],
    pub(crate) output_biases: [i32; OUTPUTS],
}

pub(crate) const MAX_DOUBT: i32 = 40 * BEAN;

/// A guess at the margin still to come, in hundredths of a bean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub(crate) value: i32,
    /// How far off `value` is likely to be.
    pub(crate) doubt: i32,
}

/// What the net makes of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Judgement {
    pub(crate) estimate: Estimate,
    outputs: [i32; OUTPUTS],
}

impl Judgement {
    /// How likely a move is to be the best, on a logarithmic scale.
    pub(crate) fn appeal(&self, lane: u8) -> i32 {
        self.outputs[usize::from(lane) % OUTPUTS] / (OUTPUT_ONE / APPEAL_ONE)
    }
}

impl Net {
    pub(crate) fn built_in(leftovers: Leftovers) -> &'static Net {
        static UNCOUNTED: Net = file::decode(include_bytes!("uncounted.net"));
        static OWNER: Net = file::decode(include_bytes!("owner.net"));
        match leftovers {
            Leftovers::Uncounted => &UNCOUNTED,
            Leftovers::Owner => &OWNER,
        }
    }

    /// Has the system bring in the weights now, so that no search waits for them.
    pub(crate) fn warm(&self) {
        let pages = bytemuck::bytes_of(self).iter().step_by(4096);
        pages.for_each(|byte| _ = std::hint::black_box(*std::hint::black_box(byte)));
    }

    /// Judges a node that is not over, given all its children.
    #[inline(always)]
    pub(crate) fn judge(&self, node: Node, children: &[Child]) -> Judgement {
        let outputs = self.run(&Inputs::new(node, children));
        let live = node.live() * BEAN;
        let beans = |output: i32| {
            (i64::from(output) * i64::from(live) / i64::from(OUTPUT_ONE * ALL_LIVE)) as i32
        };
        let value = beans(outputs[VALUE]).clamp(-live, live);
        let doubt = beans(outputs[DOUBT]).clamp(0, MAX_DOUBT);
        Judgement { estimate: Estimate { value, doubt }, outputs }
    }

    /// Runs the net with the widest instructions that this processor has.
    #[inline(always)]
    pub(crate) fn run(&self, inputs: &Inputs) -> [i32; OUTPUTS] {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni") {
            // SAFETY: the processor has just been found to have both.
            return unsafe { avx512::run(self, inputs) };
        } else if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has just been found to have AVX2.
            return unsafe { avx2::run(self, inputs) };
        }
        #[cfg(target_arch = "aarch64")]
        if std::arch::is_aarch64_feature_detected!("neon") {
            // SAFETY: the processor has just been found to have NEON.
            return unsafe { neon::run(self, inputs) };
        }
        self.run_scalar(inputs)
    }
}
