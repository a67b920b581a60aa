//! Guesses the margin still to come.

use super::BEAN;
use super::node::Node;

/// The live beans shared out by claims, plus a little for having more moves.
pub(super) fn evaluate(node: Node) -> i32 {
    let flags = 0x0102_0408_1020_4081u64 << 6;
    let [theirs, mine] = node.board.words().map(|word| (word & flags).count_ones() as i32);
    let mobility = node.board.moves().count() as i32 - node.board.flipped().moves().count() as i32;
    (mine - theirs) * node.live() * BEAN / (mine + theirs + 1) + 12 * mobility
}
