//! The net, the vector kernels, and the one choice of instruction set.

pub(crate) mod net;
mod simd;
mod sow;

pub(crate) use net::{BEAN, Estimate, Evaluation, Net, POLICY_ONE, Policy};
pub(crate) use simd::{Simd, with_widest};
pub(crate) use sow::{expand, perft_kernel};
