//! The guide in AVX2.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::{Goal, Guide, INPUTS, PAIRS, ROW_ONE, inputs};

const VECTORS: usize = PAIRS / 16;

#[target_feature(enable = "avx2")]
pub(super) fn run(guide: &Guide, goal: &Goal) -> [i32; 2] {
    let zero = _mm256_setzero_si256();
    let mut sums = [zero; 2 * VECTORS];
    for input in inputs(goal) {
        let row: [__m256i; 2 * VECTORS] = must_cast(guide.rows[input.min(INPUTS - 1)]);
        for unit in 0..2 * VECTORS {
            sums[unit] = _mm256_add_epi16(sums[unit], row[unit]);
        }
    }
    let clip = |sum| _mm256_min_epi16(_mm256_max_epi16(sum, zero), _mm256_set1_epi16(ROW_ONE - 1));
    let weights: [[__m256i; VECTORS]; 2] = must_cast(guide.outputs);
    let [mut reach, mut miss] = [zero; 2];
    for part in 0..VECTORS {
        let (a, b) = (_mm256_slli_epi16::<6>(clip(sums[part])), clip(sums[VECTORS + part]));
        let products = _mm256_mulhi_epi16(a, b);
        reach = _mm256_add_epi32(reach, _mm256_madd_epi16(products, weights[0][part]));
        miss = _mm256_add_epi32(miss, _mm256_madd_epi16(products, weights[1][part]));
    }
    let pairs = _mm256_hadd_epi32(reach, miss);
    let [reach, miss, _, _, more_reach, more_miss, _, _]: [i32; 8] =
        must_cast(_mm256_hadd_epi32(pairs, pairs));
    [reach.wrapping_add(more_reach), miss.wrapping_add(more_miss)]
}
