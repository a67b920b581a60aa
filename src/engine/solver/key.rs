//! What the solver's table knows a node by.

use crate::game::{Board, Leftovers, MAX_BEANS, Node, ONES, Rules, mix};

/// A node and the rules, with nothing lost.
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
        Key::of([mine ^ mark(rules.passing), theirs ^ mark(!rules.first_turn_claims)])
    }

    #[inline(always)]
    pub(super) fn of(words: [u64; 2]) -> Key {
        Key { words, hash: mix(words, 0) }
    }

    /// What the key was made from, but for the turn count. None if it holds too many beans.
    pub(super) fn board(&self) -> Option<(Board, Rules)> {
        let [passing, barred] = self.words.map(|word| (word & mark(true)).count_ones() > 1);
        let words = [self.words[0] ^ mark(passing), self.words[1] ^ mark(barred)];
        let has_turns = words[1] >> 63 == 1;
        let holes: [(u8, bool); 18] = std::array::from_fn(|hole| {
            let field = (words[hole / 9] >> (7 * (hole % 9))) as u8;
            (field & 63, field & 64 != 0 && !has_turns)
        });
        let beans: u32 = holes.iter().map(|&(beans, _)| u32::from(beans)).sum();
        let rules = if words[0] >> 63 == 1 { Rules::OWNER } else { Rules::STANDARD };
        if beans > MAX_BEANS {
            return None;
        }
        Some((Board::new(holes), rules.with_passing(passing).with_first_turn_claims(!barred)))
    }
}

/// Flips the 32s of every count on a side. Only one hole can hold so many, so nothing is lost.
#[inline(always)]
fn mark(is_on: bool) -> u64 {
    32 * ONES * u64::from(is_on)
}
