//! How much of the tree to leave out. Margins are multiples of the net's own uncertainty, so calm
//! positions are cut early and wild ones are searched on.

use super::constants::Constants;
use super::table::TableEntry;
use crate::engine::eval::{Estimate, POLICY_ONE};

/// Depth is counted in parts of a ply, so that it can be cut finely.
pub(super) const PLY: i32 = 4;

impl Constants {
    /// The depth to search a node to when the question is only whether it reaches `beta`. Zero if
    /// the estimate is so far from `beta` that it can answer by itself.
    #[inline(always)]
    pub(super) fn depth_needed(&self, estimate: Estimate, beta: i32, depth: i32) -> i32 {
        let Estimate { value, uncertainty } = estimate;
        // In hundredths of the uncertainty, times `PLY`.
        let margin = if value < beta {
            self.futility_base * PLY + self.futility_per_ply * depth
        } else {
            self.reverse_futility_base * PLY + self.reverse_futility_per_ply * depth
        };
        let distance = (value - beta).abs();
        if distance * 100 * PLY > uncertainty.saturating_mul(margin) {
            0
        } else if depth > PLY {
            // The 100 keeps a tiny uncertainty from making any distance look great.
            let reduction = distance * self.distance_reduction / (10 * uncertainty + 100);
            depth - reduction.min(depth / 2)
        } else {
            depth
        }
    }

    /// Whether a table entry can stand in for a search of `depth` that asks only whether the node
    /// reaches `beta`. One that is a little too shallow can, if its value is far enough from
    /// `beta`.
    #[inline(always)]
    pub(super) fn trusts(
        &self,
        entry: TableEntry,
        estimate: Estimate,
        beta: i32,
        depth: i32,
    ) -> bool {
        let depth_lacking = (depth - entry.depth).max(0);
        // In hundredths of the uncertainty, times `PLY`.
        let margin = self.shallow_entry_margin * depth_lacking;
        let distance = (entry.value - beta).abs();
        // The 10 keeps a tiny uncertainty from making any distance look great.
        entry.settles(depth - self.shallow_entry_reach, beta)
            && distance * 100 * PLY >= margin * (estimate.uncertainty + 10)
    }

    /// A leaf's value, moved towards what its parent's estimate implies. The search picks the moves
    /// that the net overrates, so a leaf that is a surprise is often an error.
    #[inline(always)]
    pub(super) fn blend(&self, value: i32, expected: i32) -> i32 {
        let share = if expected > value { self.blend_up } else { self.blend_down };
        value + (expected - value) * share / 100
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::search::table::Bound;

    #[test]
    fn a_shallow_entry_is_trusted_only_far_from_beta_and_on_its_own_side() {
        let trusts = |(value, bound, plies)| {
            let entry = TableEntry { value, bound, depth: plies * PLY, offset: 0 };
            Constants::DEFAULT.trusts(entry, Estimate { value: 0, uncertainty: 100 }, 0, 10 * PLY)
        };
        let trusted = [(0, Bound::AtLeast, 10), (200, Bound::AtLeast, 9), (-200, Bound::AtMost, 9)];
        assert_eq!(trusted.map(trusts), [true; 3]);
        let doubted = [(5, Bound::AtLeast, 9), (900, Bound::AtLeast, 2), (900, Bound::AtMost, 9)];
        assert_eq!(doubted.map(trusts), [false; 3]);
    }
}
