//! How much of the tree to leave out. Margins are multiples of the net's own uncertainty, so calm
//! positions are cut early and wild ones are searched on.

use crate::eval::{Estimate, POLICY_ONE};

/// Depth is counted in parts of a ply, so that it can be cut finely.
pub(super) const PLY: i32 = 4;

/// How many hundredths of the uncertainty a search may overturn: at once, and for each ply.
const FUTILITY_BASE: i32 = 95;
const FUTILITY_PER_PLY: i32 = 100;
/// The depth taken off for ten uncertainties between the estimate and the window.
const DISTANCE_REDUCTION: i32 = 19;
/// The depth taken off any later move, and for ten units of its gap in policy.
const LATE_MOVE_REDUCTION: i32 = 4;
const POLICY_REDUCTION: i32 = 38;
/// The widest gap in policy at which a move is still searched: at once, and for each ply.
const PRUNING_BASE: i32 = 360;
const PRUNING_PER_PLY: i32 = 175;

/// The depth to search a node to when the question is only whether it reaches `beta`. Zero if the
/// estimate is so far from `beta` that it can answer by itself.
#[inline(always)]
pub(super) fn depth_needed(
    Estimate { value, uncertainty }: Estimate,
    beta: i32,
    depth: i32,
) -> i32 {
    let distance = (value - beta).abs();
    if distance * 100 * PLY > uncertainty * (FUTILITY_BASE * PLY + FUTILITY_PER_PLY * depth) {
        0
    } else if depth > PLY {
        depth - (distance * DISTANCE_REDUCTION / (10 * uncertainty + 100)).min(depth / 2)
    } else {
        depth
    }
}

/// Whether a move whose policy is this far below the best one's is left out.
#[inline(always)]
pub(super) fn is_pruned(gap: i32, depth: i32) -> bool {
    gap > PRUNING_BASE + PRUNING_PER_PLY * depth / PLY
}

/// Late move reductions: the depth taken off the first look at any move but the first.
#[inline(always)]
pub(super) fn reduction(gap: i32) -> i32 {
    LATE_MOVE_REDUCTION + gap * POLICY_REDUCTION / (10 * POLICY_ONE)
}
