//! The arithmetic of a layer in floating point, written for the compiler to turn into vectors.

use std::array::from_fn;

/// Adds `from`, times `factor`, to `to`.
#[inline(always)]
pub(super) fn add<const N: usize>(to: &mut [f32; N], from: &[f32; N], factor: f32) {
    for index in 0..N {
        to[index] += from[index] * factor;
    }
}

/// The dot product. It sums in sixteen columns, an order that vector instructions of any width
/// can keep.
#[inline(always)]
pub(super) fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut sums = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        for column in 0..16 {
            sums[column] += a[column] * b[column];
        }
    }
    let half: [f32; 8] = from_fn(|column| sums[column] + sums[column + 8]);
    let quarter: [f32; 4] = from_fn(|column| half[column] + half[column + 4]);
    (quarter[0] + quarter[2]) + (quarter[1] + quarter[3])
}

/// The first layer's activation. It clips the sums to 0..1, and multiplies each of the first half
/// by its partner in the second. Returns the clipped sums, and those products.
#[inline(always)]
pub(super) fn pair_up<const WIDTH: usize, const PAIRS: usize>(
    mut sums: [f32; WIDTH],
) -> ([f32; WIDTH], [f32; PAIRS]) {
    for sum in &mut sums {
        *sum = sum.clamp(0.0, 1.0);
    }
    let mut products = [0.0; PAIRS];
    for pair in 0..PAIRS {
        products[pair] = sums[pair] * sums[PAIRS + pair];
    }
    (sums, products)
}

/// The gradients at the sums of `pair_up`, from those at its products.
#[inline(always)]
pub(super) fn pair_back<const WIDTH: usize, const PAIRS: usize>(
    clipped: &[f32; WIDTH],
    gradients: &[f32; PAIRS],
) -> [f32; WIDTH] {
    let mut sums = [0.0; WIDTH];
    for pair in 0..PAIRS {
        let first = clipped[pair];
        let second = clipped[PAIRS + pair];
        sums[pair] = gradients[pair] * second * unclipped(first, 1.0);
        sums[PAIRS + pair] = gradients[pair] * first * unclipped(second, 1.0);
    }
    sums
}

/// The slope of clipping to `0..ceiling`, given the clipped `value`: 1 strictly inside the range,
/// and 0 at its ends.
#[inline(always)]
pub(super) fn unclipped(value: f32, ceiling: f32) -> f32 {
    if (value > 0.0) & (value < ceiling) { 1.0 } else { 0.0 }
}
