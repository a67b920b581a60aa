//! What has been proved of one node, and how the table packs it.

use super::bounds::Bounds;

/// A packed fact holds, from its low end: the lower bound, the upper bound, the offset and the cost.
pub(super) const FACT_BITS: usize = 21;
pub(super) const FACT_MASK: u64 = (1 << FACT_BITS) - 1;
const UPPER_SHIFT: u32 = 7;
const OFFSET_SHIFT: u32 = 14;
const COST_SHIFT: u32 = 18;
const BOUND_MASK: u32 = 127;
const OFFSET_MASK: u32 = 15;
/// Is added to a packed bound, so that it is never negative.
const BOUND_BIAS: i32 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fact {
    pub(super) bounds: Bounds,
    /// A move that makes sure of the lower bound.
    pub(super) offset: usize,
    /// From 0 to 7: the base 8 logarithm of the nodes that it took.
    pub(super) cost: u32,
}

impl Fact {
    pub(super) const HIGHEST_COST: u32 = 7;

    /// The `cost` of a fact that took so many nodes.
    #[inline(always)]
    pub(super) fn cost_of(nodes: u64) -> u32 {
        (nodes.max(1).ilog2() / 3).min(Fact::HIGHEST_COST)
    }

    /// A typical count of nodes for its cost.
    #[inline(always)]
    pub(super) fn nodes(self) -> u64 {
        // A cost stands for 1 to 8 times 8 to its power, and 3 is near the geometric mean.
        3 << (3 * self.cost)
    }

    /// The fact in `FACT_BITS` bits.
    #[inline(always)]
    pub(super) fn pack(self) -> u64 {
        let lower = (self.bounds.lower + BOUND_BIAS) as u64;
        let upper = (self.bounds.upper + BOUND_BIAS) as u64;
        let offset = self.offset as u64;
        let cost = u64::from(self.cost);
        lower | (upper << UPPER_SHIFT) | (offset << OFFSET_SHIFT) | (cost << COST_SHIFT)
    }

    /// The inverse of `pack`.
    #[inline(always)]
    pub(super) fn unpack(packed: u64) -> Fact {
        let bits = (packed & FACT_MASK) as u32;
        let lower = (bits & BOUND_MASK) as i32 - BOUND_BIAS;
        let upper = ((bits >> UPPER_SHIFT) & BOUND_MASK) as i32 - BOUND_BIAS;
        let offset = ((bits >> OFFSET_SHIFT) & OFFSET_MASK) as usize;
        Fact { bounds: Bounds { lower, upper }, offset, cost: bits >> COST_SHIFT }
    }

    /// What two facts about one node say together.
    #[inline(always)]
    pub(super) fn and(self, other: Fact) -> Fact {
        let offset =
            if other.bounds.lower > self.bounds.lower { other.offset } else { self.offset };
        Fact { bounds: self.bounds.and(other.bounds), offset, cost: self.cost.max(other.cost) }
    }
}
