//! The order in which a node's moves are tried: the table's move, then by the net's policy.

use crate::engine::eval::{Evaluation, Net};
use crate::game::{Child, Node, Rules};

/// Yields each move with its gap in policy to the best of those the net ordered.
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
    hinted: bool,
    top: Option<i32>,
}

impl<'a> Order<'a> {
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
    type Item = (Child, i32);

    #[inline(always)]
    fn next(&mut self) -> Option<(Child, i32)> {
        let rank = self.yielded;
        let count = self.children.len();
        let child = *self.children.get(rank)?;
        self.yielded += 1;
        if (rank == 0 && self.hinted) || (self.top.is_none() && rank + 1 == count) {
            return Some((child, 0));
        }
        let evaluation = match &mut self.evaluation {
            Some(evaluation) => evaluation,
            none => none.insert(self.net.evaluate(self.rules, self.node, self.children)),
        };
        // Packing the index under the policy finds the best without a branch.
        let keyed =
            |index: usize| evaluation.policy(self.children[index].offset) << 4 | index as i32;
        let best = (rank..count).map(keyed).max()?;
        self.children.swap(rank, best as usize & 15);
        Some((self.children[rank], *self.top.get_or_insert(best >> 4) - (best >> 4)))
    }
}
