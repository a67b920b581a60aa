//! How much of the tree to leave out. Margins are multiples of the net's own uncertainty, so calm
//! positions are cut early and wild ones are searched on.

use super::constants::Constants;
use crate::eval::{Estimate, POLICY_ONE};

/// Depth is counted in parts of a ply, so that it can be cut finely.
pub(super) const PLY: i32 = 4;

impl Constants {
    /// The depth to search a node to when the question is only whether it reaches `beta`. Zero if
    /// the estimate is so far from `beta` that it can answer by itself.
    #[inline(always)]
    pub(super) fn depth_needed(&self, estimate: Estimate, beta: i32, depth: i32) -> i32 {
        let Estimate { value, uncertainty } = estimate;
        let margin = if value < beta {
            self.futility_base * PLY + self.futility_per_ply * depth
        } else {
            self.reverse_futility_base * PLY + self.reverse_futility_per_ply * depth
        };
        let distance = (value - beta).abs();
        if distance * 100 * PLY > uncertainty.saturating_mul(margin) {
            0
        } else if depth > PLY {
            depth - (distance * self.distance_reduction / (10 * uncertainty + 100)).min(depth / 2)
        } else {
            depth
        }
    }

    /// Whether a move whose policy is this far below the best one's is left out.
    #[inline(always)]
    pub(super) fn is_pruned(&self, gap: i32, depth: i32) -> bool {
        gap > self.pruning_base + self.pruning_per_ply * depth / PLY
    }

    /// Late move reductions: the depth taken off the first look at any move but the first.
    #[inline(always)]
    pub(super) fn reduction(&self, gap: i32) -> i32 {
        self.late_move_reduction + gap * self.policy_reduction / (10 * POLICY_ONE)
    }
}
