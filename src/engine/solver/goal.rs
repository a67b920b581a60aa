//! A question for the solver, and the questions that it leads to.

use super::bounds::Bounds;
use crate::engine::eval::expand;
use crate::game::{Child, Children, NO_CLAIM, Node, Rules};

/// An ending has fewer live beans than this.
const ENDING_BEANS: i32 = 20;

/// The mover's aim of a margin to come of at least `threshold`. He reaches it if some move makes
/// his opponent miss the goal that follows, and misses it if none does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Goal {
    pub(crate) node: Node,
    pub(crate) rules: Rules,
    pub(crate) threshold: i32,
    /// What holds whatever is played.
    pub(crate) bounds: Bounds,
}

impl Goal {
    #[inline(always)]
    pub(crate) fn new(node: Node, rules: Rules, threshold: i32) -> Goal {
        Goal { node, rules, threshold, bounds: Bounds::of(node, rules) }
    }

    /// The opponent's goal after a move, and the move's gain.
    #[inline(always)]
    pub(crate) fn after(&self, offset: usize) -> (Goal, i32) {
        let (node, gain) = self.node.play(self.rules, offset);
        (self.reply(node, gain), gain)
    }

    /// The opponent's goal in the `node` that a move with this `gain` leaves him.
    #[inline(always)]
    pub(super) fn reply(&self, node: Node, gain: i32) -> Goal {
        // The mover misses his goal if `gain` less the opponent's margin is under the threshold,
        // that is, if that margin is at least 1 more than `gain - threshold`.
        Goal::new(node, self.rules, gain - self.threshold + 1)
    }

    /// The gain of the move that leaves the opponent the goal `after`: the inverse of `reply`.
    #[inline(always)]
    pub(super) fn gain_to(&self, after: &Goal) -> i32 {
        after.threshold + self.threshold - 1
    }

    /// Plays every move, side by side where the processor can.
    #[inline(always)]
    pub(crate) fn play_all(&self) -> Children {
        let Goal { node, rules, .. } = *self;
        let mut children = Children::new();
        let is_ordinary_turn =
            !node.board.moves().is_empty() && !rules.bars_claims(node.board, node.turns);
        if is_ordinary_turn {
            expand(node, &mut children);
            return children;
        }
        for offset in node.moves() {
            let (node, gain) = node.play(rules, offset);
            children.push(Child { node, offset: offset as u8, gain: gain as i8, claim: NO_CLAIM });
        }
        children
    }

    /// The opponent's goals after each move, in the order of the offsets.
    #[inline(always)]
    pub(crate) fn children(&self) -> impl Iterator<Item = Goal> {
        self.play_all().into_iter().map(|child| self.reply(child.node, child.gain.into()))
    }

    /// The most margin that one of the node's `children` makes sure of by its bounds alone.
    #[inline(always)]
    pub(crate) fn sure_margin(&self, children: &[Child]) -> i32 {
        let mut margin = self.bounds.lower;
        for child in children {
            let opponents_most = Bounds::of(child.node, self.rules).upper;
            margin = margin.max(i32::from(child.gain) - opponents_most);
        }
        margin
    }

    /// Whether so few beans are live that the search treats the node as an ending.
    #[inline(always)]
    pub(super) fn is_ending(&self) -> bool {
        self.node.live() < ENDING_BEANS
    }

    /// Whether the goal is reached, if its bounds alone tell. `None` if that takes a search.
    #[inline(always)]
    pub(crate) fn trivial(&self) -> Option<bool> {
        self.bounds.reaches(self.threshold)
    }
}
