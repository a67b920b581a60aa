//! A move that the search has yet to settle.

use crate::engine::solver::goal::Goal;
use crate::engine::solver::guide::Guess;
use crate::engine::solver::key::Key;
use crate::engine::solver::numbers::ProofNumbers;

#[derive(Clone, Copy)]
pub(crate) struct OpenMove {
    /// The opponent's goal after the move.
    pub(crate) goal: Goal,
    pub(crate) numbers: ProofNumbers,
    /// About how many nodes have gone into it. If any have, its own moves may have hints.
    pub(crate) nodes: u64,
    /// What the guide said of `goal`, if it was asked. That also ranks the moves there.
    pub(crate) guess: Option<Guess>,
    pub(crate) offset: u8,
    pub(crate) gain: i8,
}

impl OpenMove {
    /// The goal that a search starts from. Earlier searches may have left hints under it.
    pub(crate) fn root(goal: Goal) -> OpenMove {
        OpenMove { nodes: 1, ..OpenMove::new(goal, 0, 0) }
    }

    /// The move from `offset` that gains `gain` and leaves the opponent this `goal`. Its proof
    /// numbers are filled in later.
    #[inline(always)]
    pub(crate) fn new(goal: Goal, offset: u8, gain: i8) -> OpenMove {
        OpenMove { goal, numbers: ProofNumbers::UNLIMITED, nodes: 0, guess: None, offset, gain }
    }

    #[inline(always)]
    pub(crate) fn was_searched(&self) -> bool {
        self.nodes > 0
    }

    /// What the fact for the node after this move is stored under.
    #[inline(always)]
    pub(crate) fn key(&self) -> Key {
        Key::new(self.goal.node, self.goal.rules)
    }

    /// What the hint for the goal after this move is stored under.
    #[inline(always)]
    pub(crate) fn goal_hash(&self) -> u64 {
        self.key().goal_hash(self.goal.threshold)
    }

    /// A factor of 1 or 2 on how hard the move looks, as good as random. Each thread has its own
    /// `salt`, so threads prefer different moves. It is 1 if `salt` is 0.
    #[inline(always)]
    pub(crate) fn bias(&self, salt: u64) -> f32 {
        let [mine, theirs] = self.goal.node.board.words();
        // The top bit of a product depends on all the bits of both factors.
        let coin = (mine ^ theirs).wrapping_mul(salt) >> 63;
        (1 + coin) as f32
    }
}
