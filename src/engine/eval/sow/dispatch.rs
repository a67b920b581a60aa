//! Chooses among the kernels.

use super::scalar;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};
#[cfg(target_arch = "x86_64")]
use crate::engine::eval::simd::Set;
use crate::engine::eval::simd::Simd;
use crate::game::{Children, Kernel, Node};

/// Plays every move of a node.
#[inline(always)]
pub(crate) fn expand(node: Node, children: &mut Children) {
    expand_in(Simd::chosen(), node, children);
}

/// As `expand`, in this instruction set.
#[inline(always)]
pub(super) fn expand_in(simd: Simd, node: Node, children: &mut Children) {
    match simd.set() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a `Simd` is a set that the processor has.
        Set::Avx512 if has_room(node) => unsafe { avx512::expand(node, children) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as above.
        Set::Avx2 if has_room(node) => unsafe { avx2::expand(node, children) },
        _ => node.expand(children),
    }
}

/// Whether the vector kernels, which have eight lanes, have one for each move.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn has_room(node: Node) -> bool {
    node.board.moves().len() <= 8
}

/// The quickest way, within `simd`, to play every move of many boards.
pub(crate) fn perft_kernel(simd: Simd) -> Box<Kernel> {
    match simd.set() {
        #[cfg(target_arch = "x86_64")]
        Set::Avx2 | Set::Avx512 => {
            let mut queue = bytemuck::zeroed_box();
            // SAFETY: a `Simd` is a set that the processor has, and both of these hold AVX2.
            Box::new(move |boards, out| unsafe { avx2::play_all(&mut queue, boards, out) })
        }
        _ => Box::new(scalar::play_all),
    }
}
