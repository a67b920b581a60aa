//! What the solver's table knows a node by.

use crate::rules::Leftovers;
use crate::rules::{Board, MAX_BEANS, Node, Rules, mix};

/// A node and the rule for leftovers, with nothing lost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Key {
    pub(super) words: [u64; 2],
    /// Chooses the bucket, and nothing else.
    pub(super) hash: u64,
}

impl Key {
    #[inline(always)]
    pub(super) fn new(node: Node, rules: Rules) -> Key {
        let [mut mine, mut theirs] = node.board.words();
        mine |= u64::from(rules.leftovers == Leftovers::Owner) << 63;
        if node.turns > 0 {
            // No hole is claimed, so the claim flags are free to hold the count.
            let spread = (0..8).map(|bit| u64::from(node.turns >> bit & 1) << (7 * bit + 6));
            theirs |= 1 << 63 | spread.sum::<u64>();
        }
        Key::of([mine, theirs])
    }

    #[inline(always)]
    pub(super) fn of(words: [u64; 2]) -> Key {
        Key { words, hash: mix(words, 0) }
    }

    /// What the key was made from, but for the turn count. None if it holds too many beans.
    pub(super) fn board(&self) -> Option<(Board, Rules)> {
        let has_turns = self.words[1] >> 63 == 1;
        let holes: [(u8, bool); 18] = std::array::from_fn(|hole| {
            let offset = (self.words[hole / 9] >> (7 * (hole % 9))) as u8;
            (offset & 63, offset & 64 != 0 && !has_turns)
        });
        let beans: u32 = holes.iter().map(|&(beans, _)| u32::from(beans)).sum();
        let rule = if self.words[0] >> 63 == 1 { Rules::OWNER } else { Rules::STANDARD };
        (beans <= MAX_BEANS).then(|| (Board::new(holes), rule))
    }
}
