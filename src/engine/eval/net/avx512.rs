//! The net in AVX-512, with its instructions for dot products.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::inputs::Inputs;
use super::weights::{HIDDEN, Head, OUTPUTS, PAIRS, ROW_ONE, Rows, WIDTH, Weight, widen};

/// The same as `scalar::run`, whose four steps it follows.
#[target_feature(enable = "avx512bw,avx512vnni")]
pub(super) fn run<W: Weight>(rows: &Rows<W>, head: &Head, inputs: &Inputs) -> [i32; OUTPUTS] {
    let zero = _mm512_setzero_si512();
    // 1. Sum the rows of the active inputs.
    let mut sums: [__m512i; WIDTH / 32] = cast(head.biases);
    for input in inputs.iter() {
        for (sum, weights) in sums.iter_mut().zip(rows.0[input].as_chunks::<32>().0) {
            *sum = _mm512_add_epi16(*sum, cast(widen(weights)));
        }
    }

    // 2. Clip the sums, and multiply their two halves pair by pair.
    let one = _mm512_set1_epi16(ROW_ONE >> W::SHIFT);
    let shift = _mm_cvtsi32_si128(W::SHIFT as i32);
    let clip = |sum| _mm512_sll_epi16(_mm512_min_epi16(_mm512_max_epi16(sum, zero), one), shift);
    let mut pairs = [_mm256_setzero_si256(); PAIRS / 32];
    for (index, bytes) in pairs.iter_mut().enumerate() {
        // The multiplication rounds off 15 bits, of which 4 are put on first.
        let first = _mm512_slli_epi16::<4>(clip(sums[index]));
        *bytes = _mm512_cvtepi16_epi8(_mm512_mulhrs_epi16(first, clip(sums[PAIRS / 32 + index])));
    }

    // 3. The hidden layer, four pairs at a time, clipped at zero.
    // Four sums side by side, since each product takes several cycles. Broadcasts are cheapest
    // from memory, and `black_box` keeps the compiler from using shuffles.
    let pairs: [i32; PAIRS / 4] = cast(pairs);
    let mut parts = [[zero; HIDDEN / 16]; 4];
    parts[0] = cast(head.hidden_biases);
    let (fours, _) = std::hint::black_box(&pairs).as_chunks::<4>();
    let (weights, _) = head.hidden_weights.as_chunks::<4>();
    for (fours, weights) in fours.iter().zip(weights) {
        for part in 0..4 {
            let four = _mm512_set1_epi32(fours[part]);
            let weights: [__m512i; HIDDEN / 16] = cast(weights[part]);
            for (units, weights) in parts[part].iter_mut().zip(weights) {
                *units = _mm512_dpbusd_epi32(*units, four, weights);
            }
        }
    }
    let mut units = [_mm256_setzero_si256(); HIDDEN / 16];
    for (index, words) in units.iter_mut().enumerate() {
        let wide = parts.iter().fold(zero, |sum, part| _mm512_add_epi32(sum, part[index]));
        *words = _mm512_cvtsepi32_epi16(_mm512_max_epi32(wide, zero));
    }

    // 4. The outputs, two hidden units at a time.
    let units: [i32; HIDDEN / 2] = cast(units);
    let mut outputs: __m512i = cast(head.output_biases);
    for (&two, &weights) in std::hint::black_box(&units).iter().zip(&head.output_weights) {
        outputs =
            _mm512_add_epi32(outputs, _mm512_madd_epi16(_mm512_set1_epi32(two), cast(weights)));
    }
    cast(outputs)
}
