//! The order in which a node's moves are tried: the table's move, then by the net's policy.

use arrayvec::ArrayVec;

use crate::engine::eval::Policy;
use crate::game::{Child, Node, SIDE};

/// A move, and how far its policy is below that of the best of those that the net ordered.
#[derive(Clone, Copy)]
pub(super) struct OrderedMove {
    pub(super) offset: u8,
    pub(super) gap: i32,
}

/// Yields a node's moves, the most promising first. The first often settles the node, so each is
/// looked for only when it is wanted.
pub(super) struct Order<'a> {
    node: Node,
    /// All the node's children, or none if they are yet to be sown.
    children: &'a [Child],
    /// Those already yielded come first.
    offsets: ArrayVec<u8, 9>,
    yielded: usize,
    policy: Policy,
    /// The table's move is among the moves, and so is the first.
    hinted: bool,
    /// The policy of the first move that the net ordered.
    top: Option<i32>,
}

impl<'a> Order<'a> {
    /// `hint` is the offset of the table's move.
    #[inline(always)]
    pub(super) fn new(node: Node, children: &'a [Child], policy: Policy, hint: usize) -> Order<'a> {
        let moves = node.board.moves();
        let mut offsets = ArrayVec::new();
        for offset in moves {
            offsets.push(offset as u8);
        }
        let hinted = hint < SIDE && moves.contains(hint);
        if hinted {
            offsets.swap(0, moves.count_before(hint));
        }
        Order { node, children, offsets, yielded: 0, policy, hinted, top: None }
    }

    /// What comes of a move. Most moves are never searched, so none is sown before it has to be.
    #[inline(always)]
    pub(super) fn child(&self, offset: u8) -> Child {
        let offset = usize::from(offset);
        match self.children.get(self.node.board.moves().count_before(offset)) {
            Some(&child) => child,
            None => self.node.sow(offset),
        }
    }
}

impl Iterator for Order<'_> {
    type Item = OrderedMove;

    #[inline(always)]
    fn next(&mut self) -> Option<OrderedMove> {
        let rank = self.yielded;
        let offset = *self.offsets.get(rank)?;
        self.yielded += 1;
        if rank == 0 && self.hinted {
            return Some(OrderedMove { offset, gap: 0 });
        }
        // With the index in the four bits under the policy, `max` finds the best without a branch.
        let policy_and_index =
            |index: usize| self.policy.of(self.offsets[index]) << 4 | index as i32;
        let best = (rank..self.offsets.len()).map(policy_and_index).max()?;
        let index = best as usize & 15;
        let policy = best >> 4;
        self.offsets.swap(rank, index);
        let top = *self.top.get_or_insert(policy);
        Some(OrderedMove { offset: self.offsets[rank], gap: top - policy })
    }
}
