//! The learned evaluation: a small integer net that guesses the margin still to come, how far off
//! that guess is, and which moves are good.
//!
//! The rows of the active inputs are summed. The two halves of the sum, clipped, are multiplied
//! pair by pair, and two dense layers follow. All paths do the same integer sums, so every
//! processor gets the same bits.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};

use super::file::{HEADER, decode_body, decode_heads};
use super::inputs::Inputs;
#[cfg(target_arch = "aarch64")]
use super::neon;
use super::scalar;
use super::weights::{
    ALL_LIVE, BEAN, Body, Head, MAX_UNCERTAINTY, Net, OUTPUT_ONE, OUTPUTS, POLICY_ONE, Rows,
    UNCERTAINTY, VALUE, Weight, bucket, phase, rule_set,
};
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};
use crate::engine::eval::simd::{Set, Simd};
use crate::game::{Child, Node, Rules};

/// A guess at the margin still to come, in hundredths of a bean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub(crate) value: i32,
    /// How far off `value` is likely to be.
    pub(crate) uncertainty: i32,
}

/// What the net makes of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Evaluation {
    pub(crate) estimate: Estimate,
    pub(crate) policy: Policy,
}

/// For each offset, how likely its move is to be the best, on a logarithmic scale. The three places
/// after them mean nothing, and fill up three whole words.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Policy([i16; 12]);

impl Policy {
    #[inline(always)]
    fn new(outputs: &[i32; OUTPUTS]) -> Policy {
        let mut policy = Policy::zeroed();
        for (score, output) in policy.0.iter_mut().zip(outputs) {
            let scaled = output / (OUTPUT_ONE / POLICY_ONE);
            *score = scaled.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        }
        policy
    }

    #[inline(always)]
    pub(crate) fn of(&self, offset: u8) -> i32 {
        self.0[usize::from(offset)].into()
    }
}

impl Net {
    /// The net whose weights are compiled into the program.
    pub(crate) fn built_in() -> &'static Net {
        const FILE: &[u8] = include_bytes!("gobeta.net");
        static NET: Net = Net {
            body: Body::Bytes(Cow::Borrowed(&decode_body(FILE, HEADER))),
            heads: Cow::Borrowed(&decode_heads(FILE)),
        };
        &NET
    }

    /// Has the system bring in the weights now, so that no search waits for them.
    pub(crate) fn warm(&self) {
        const PAGE: usize = 4096;
        for part in self.bytes() {
            for byte in part.iter().step_by(PAGE) {
                // A read that the compiler can neither foresee nor leave out.
                std::hint::black_box(*std::hint::black_box(byte));
            }
        }
    }

    /// Evaluates a node that is not over, given all its children.
    #[inline(always)]
    pub(crate) fn evaluate(&self, rules: Rules, node: Node, children: &[Child]) -> Evaluation {
        let inputs = Inputs::new(node, children);
        let outputs = self.run(Simd::chosen(), rules, bucket(node.live()), &inputs);
        let live = node.live() * BEAN;
        // An output is a share of the live beans.
        let to_score = |output: i32| {
            (i64::from(output) * i64::from(live) / i64::from(OUTPUT_ONE * ALL_LIVE)) as i32
        };
        let value = to_score(outputs[VALUE]).clamp(-live, live);
        let uncertainty = to_score(outputs[UNCERTAINTY]).clamp(0, MAX_UNCERTAINTY);
        Evaluation { estimate: Estimate { value, uncertainty }, policy: Policy::new(&outputs) }
    }

    /// The raw outputs, from the weights for these rules and this bucket of live beans.
    #[inline(always)]
    pub(crate) fn run(
        &self,
        simd: Simd,
        rules: Rules,
        bucket: usize,
        inputs: &Inputs,
    ) -> [i32; OUTPUTS] {
        let head = &self.heads[bucket][rule_set(rules)];
        match &self.body {
            Body::Bytes(rows) => run(simd, &rows[phase(bucket)], head, inputs),
            // An old file may have only one phase.
            Body::Words(rows) => run(simd, &rows[phase(bucket).min(rows.len() - 1)], head, inputs),
        }
    }
}

/// Runs the kernel for this instruction set.
#[inline(always)]
fn run<W: Weight>(simd: Simd, rows: &Rows<W>, head: &Head, inputs: &Inputs) -> [i32; OUTPUTS] {
    match simd.set() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a `Simd` is a set that the processor has, and VNNI has just been found.
        Set::Avx512 if is_x86_feature_detected!("avx512vnni") => unsafe {
            avx512::run(rows, head, inputs)
        },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a `Simd` is a set that the processor has, and both of these hold AVX2.
        Set::Avx2 | Set::Avx512 => unsafe { avx2::run(rows, head, inputs) },
        #[cfg(target_arch = "aarch64")]
        // SAFETY: a `Simd` is a set that the processor has.
        Set::Neon => unsafe { neon::run(rows, head, inputs) },
        _ => scalar::run(rows, head, inputs),
    }
}
