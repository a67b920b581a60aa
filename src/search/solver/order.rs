//! Which move to try first. Nothing here can change a value.

use crate::rules::{FLAGS, lane_sum};
use crate::search::node::Node;

/// How unpromising it is to play into `child` with this `gain`.
#[inline(always)]
pub(super) fn rank(child: Node, gain: i32) -> i32 {
    let [mine, theirs] = child.board.words().map(|word| lane_sum((word & FLAGS) >> 6));
    let share = 16 * (mine - theirs) * child.live() / (mine + theirs + 1);
    let mobility =
        child.board.flipped().moves().count() as i32 - 2 * child.board.moves().count() as i32;
    -(16 * gain + share + 4 * mobility)
}
