//! The order in which a node's moves are tried: the table's move, then by the net's policy.

use crate::engine::eval::{Evaluation, Net};
use crate::game::{Child, Node, Rules};

/// A move, and how far its policy is below that of the best of those that the net ordered.
#[derive(Clone, Copy)]
pub(super) struct OrderedMove {
    pub(super) child: Child,
    pub(super) gap: i32,
}

/// Yields a node's moves, the most promising first.
///
/// The table's move often settles the node, so the net is not asked until another is wanted.
pub(super) struct Order<'a> {
    net: &'a Net,
    rules: Rules,
    node: Node,
    /// Those already yielded come first.
    children: &'a mut [Child],
    yielded: usize,
    evaluation: Option<Evaluation>,
    /// The table's move is among the children, and so is the first.
    hinted: bool,
    /// The policy of the first move that the net ordered.
    top: Option<i32>,
}

impl<'a> Order<'a> {
    /// `hint` is the offset of the table's move, and `evaluation` is the node's, if it is at hand.
    #[inline(always)]
    pub(super) fn new(
        net: &'a Net,
        rules: Rules,
        node: Node,
        children: &'a mut [Child],
        evaluation: Option<Evaluation>,
        hint: usize,
    ) -> Order<'a> {
        let hinted = children.iter().position(|child| usize::from(child.offset) == hint);
        if let Some(index) = hinted {
            children.swap(0, index);
        }
        Order {
            net,
            rules,
            node,
            children,
            yielded: 0,
            evaluation,
            hinted: hinted.is_some(),
            top: None,
        }
    }
}

impl Iterator for Order<'_> {
    type Item = OrderedMove;

    #[inline(always)]
    fn next(&mut self) -> Option<OrderedMove> {
        let rank = self.yielded;
        let count = self.children.len();
        let child = *self.children.get(rank)?;
        self.yielded += 1;
        let is_tables_move = rank == 0 && self.hinted;
        let has_no_rival = self.top.is_none() && rank + 1 == count;
        if is_tables_move || has_no_rival {
            return Some(OrderedMove { child, gap: 0 });
        }
        let evaluation = match &mut self.evaluation {
            Some(evaluation) => evaluation,
            none => none.insert(self.net.evaluate(self.rules, self.node, self.children)),
        };
        // With the index in the four bits under the policy, `max` finds the best without a branch.
        let policy_and_index =
            |index: usize| evaluation.policy(self.children[index].offset) << 4 | index as i32;
        let best = (rank..count).map(policy_and_index).max()?;
        let index = best as usize & 15;
        let policy = best >> 4;
        self.children.swap(rank, index);
        let top = *self.top.get_or_insert(policy);
        Some(OrderedMove { child: self.children[rank], gap: top - policy })
    }
}
