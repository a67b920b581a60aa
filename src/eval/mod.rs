//! The net, the vector kernels, and the one choice of instruction set.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod file;
pub(crate) mod inputs;
#[cfg(target_arch = "aarch64")]
mod neon;
mod net;
mod scalar;
mod simd;
#[cfg(target_arch = "x86_64")]
pub(crate) mod sow;
#[cfg(test)]
mod tests;
mod weights;

#[cfg(test)]
pub(crate) use net::MAX_UNCERTAINTY;
pub(crate) use net::{Estimate, Evaluation};
pub(crate) use simd::with_widest;
pub(crate) use weights::{
    ALL_LIVE, BEAN, HIDDEN, HIDDEN_ONE, HIDDEN_WEIGHT_ONE, Net, OUTPUT_ONE, OUTPUT_WEIGHT_ONE,
    OUTPUTS, PAIRS, POLICY_ONE, ROW_ONE, UNCERTAINTY, VALUE, WIDTH,
};
