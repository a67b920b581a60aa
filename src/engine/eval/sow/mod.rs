//! Plays many moves at once. One at a time, the end of nearly every relay is a branch that the
//! processor gets wrong.
//!
//! In the vector kernels a *place* is a hole's first bit, 0 to 119, across the two sides' words.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod dispatch;
mod scalar;
#[cfg(test)]
mod tests;

pub(crate) use dispatch::{expand, perft_kernel};
