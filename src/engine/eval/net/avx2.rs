//! The net in AVX2.

use std::arch::x86_64::*;
use std::array::from_fn;

use bytemuck::cast;

use super::inputs::Inputs;
use super::weights::{HIDDEN, Head, OUTPUTS, PAIRS, ROW_ONE, Rows, WIDTH, Weight, widen};

/// Undoes the interleaving of 128-bit halves that the pack instructions do.
const IN_ORDER: i32 = 0b11_01_10_00;

/// The same as `scalar::run`, whose four steps it follows.
#[target_feature(enable = "avx2")]
pub(super) fn run<W: Weight>(rows: &Rows<W>, head: &Head, inputs: &Inputs) -> [i32; OUTPUTS] {
    let zero = _mm256_setzero_si256();
    let one = _mm256_set1_epi16(ROW_ONE >> W::SHIFT);
    let shift = _mm_cvtsi32_si128(W::SHIFT as i32);
    let clip = |sum| _mm256_sll_epi16(_mm256_min_epi16(_mm256_max_epi16(sum, zero), one), shift);
    let biases: [__m256i; WIDTH / 16] = cast(head.biases);
    let mut pairs = [zero; PAIRS / 32];
    // 1 and 2. Sum the rows of the active inputs, clip the sums, and multiply their two halves pair
    // by pair. It takes half of the pairs at a time, so that their sums stay in registers.
    for (half, pairs) in pairs.as_chunks_mut::<2>().0.iter_mut().enumerate() {
        // Where in a row each of the eight sums lies: four vectors of first factors, then the four
        // that they are paired with.
        let place = |index: usize| 4 * half + index % 4 + index / 4 * (PAIRS / 16);
        let mut sums: [__m256i; 8] = from_fn(|index| biases[place(index)]);
        for input in inputs.iter() {
            let row = rows.0[input].as_chunks::<16>().0;
            for (index, sum) in sums.iter_mut().enumerate() {
                *sum = _mm256_add_epi16(*sum, cast(widen(&row[place(index)])));
            }
        }
        // The multiplication rounds off 15 bits, of which 4 are put on first.
        let product = |index: usize| {
            _mm256_mulhrs_epi16(_mm256_slli_epi16::<4>(clip(sums[index])), clip(sums[4 + index]))
        };
        for (index, bytes) in pairs.iter_mut().enumerate() {
            let packed = _mm256_packus_epi16(product(2 * index), product(2 * index + 1));
            *bytes = _mm256_permute4x64_epi64::<IN_ORDER>(packed);
        }
    }

    // 3. The hidden layer, four pairs at a time, clipped at zero.
    // Broadcasts are cheapest from memory, and `black_box` keeps the compiler from using shuffles.
    let pairs: [i32; PAIRS / 4] = cast(pairs);
    let mut hidden: [__m256i; HIDDEN / 8] = cast(head.hidden_biases);
    for (&four, weights) in std::hint::black_box(&pairs).iter().zip(&head.hidden_weights) {
        let weights: [__m256i; HIDDEN / 8] = cast(*weights);
        for (units, weights) in hidden.iter_mut().zip(weights) {
            let halves = _mm256_maddubs_epi16(_mm256_set1_epi32(four), weights);
            *units = _mm256_add_epi32(*units, _mm256_madd_epi16(halves, _mm256_set1_epi16(1)));
        }
    }
    let mut units = [zero; HIDDEN / 16];
    for (words, wide) in units.iter_mut().zip(hidden.as_chunks::<2>().0) {
        let packed = _mm256_max_epi16(_mm256_packs_epi32(wide[0], wide[1]), zero);
        *words = _mm256_permute4x64_epi64::<IN_ORDER>(packed);
    }

    // 4. The outputs, two hidden units at a time.
    let units: [i32; HIDDEN / 2] = cast(units);
    let mut outputs: [__m256i; OUTPUTS / 8] = cast(head.output_biases);
    for (&two, weights) in std::hint::black_box(&units).iter().zip(&head.output_weights) {
        let weights: [__m256i; OUTPUTS / 8] = cast(*weights);
        for (sums, weights) in outputs.iter_mut().zip(weights) {
            *sums = _mm256_add_epi32(*sums, _mm256_madd_epi16(_mm256_set1_epi32(two), weights));
        }
    }
    cast(outputs)
}
