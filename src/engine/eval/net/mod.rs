//! The learned evaluation: its shape, its file, and its arithmetic in each instruction set.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod evaluate;
mod file;
pub(crate) mod inputs;
#[cfg(target_arch = "aarch64")]
mod neon;
mod scalar;
#[cfg(test)]
mod tests;
pub(crate) mod weights;

pub(crate) use evaluate::{Estimate, Evaluation, Policy};
pub(crate) use file::{decode_body, decode_heads};
pub(crate) use weights::{BEAN, Net, POLICY_ONE};
