//! How much of the tree to leave out. Margins are multiples of the net's own doubt, so calm
//! positions are cut early and wild ones are searched on.

use super::net::{APPEAL_ONE, Estimate};

/// Depth is counted in parts of a ply, so that it can be cut finely.
pub(super) const PLY: i32 = 4;

/// How many hundredths of the doubt a search may overturn: at once, and for each ply.
const DOUBT_AT_ONCE: i32 = 95;
const DOUBT_PER_PLY: i32 = 100;
/// The depth taken off for ten doubts between the estimate and the window.
const DISTANCE_CUT: i32 = 19;
/// The depth taken off any later move, and for ten units of appeal that it lacks.
const LATE_CUT: i32 = 4;
const UNAPPEALING_CUT: i32 = 38;
/// How much appeal a move may lack and still be searched: at once, and for each ply.
const LACK_AT_ONCE: i32 = 360;
const LACK_PER_PLY: i32 = 175;

/// The depth to search a node to when the question is only whether it reaches `beta`. Zero if the
/// estimate is so far from `beta` that it can answer by itself.
#[inline(always)]
pub(super) fn depth_needed(Estimate { value, doubt }: Estimate, beta: i32, depth: i32) -> i32 {
    let distance = (value - beta).abs();
    if distance * 100 * PLY > doubt * (DOUBT_AT_ONCE * PLY + DOUBT_PER_PLY * depth) {
        0
    } else if depth > PLY {
        depth - (distance * DISTANCE_CUT / (10 * doubt + 100)).min(depth / 2)
    } else {
        depth
    }
}

/// Whether a move that lacks this much of the best move's appeal is left out.
#[inline(always)]
pub(super) fn is_hopeless(lack: i32, depth: i32) -> bool {
    lack > LACK_AT_ONCE + LACK_PER_PLY * depth / PLY
}

/// The depth taken off the first look at any move but the first.
#[inline(always)]
pub(super) fn reduction(lack: i32) -> i32 {
    LATE_CUT + lack * UNAPPEALING_CUT / (10 * APPEAL_ONE)
}
