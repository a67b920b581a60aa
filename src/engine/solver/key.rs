//! What the solver's table knows a node by.
//!
//! A key is the board's two words, with the rest put where a board leaves room:
//!
//! | What | Where |
//! |---|---|
//! | Leftovers go to their owner | the top bit of the mover's word |
//! | Players may pass | a `mark` on the mover's word |
//! | The first turn may not claim | a `mark` on the opponent's word |
//! | The turn count, if it is not 0 | the top bit and the claim flags of the opponent's word |

use crate::game::{
    Board, CLAIMED, FIELD, FIELD_BITS, HOLES, Leftovers, MAX_BEANS, Node, ONES, Rules, SIDE, mix,
};

/// The one bit of a side's word that is in no field.
const TOP_BIT: u64 = 1 << 63;
/// The bit of every count that stands for 32 beans.
const THIRTY_TWOS: u64 = 32 * ONES;

/// A node and the rules, with nothing lost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Key {
    pub(super) words: [u64; 2],
    /// Chooses the bucket, and nothing else.
    pub(super) hash: u64,
}

impl Key {
    /// The hash of the goal to reach `threshold` in this node.
    #[inline(always)]
    pub(super) fn goal_hash(&self, threshold: i32) -> u64 {
        // This is 2^64 over the golden ratio, whose multiples lie far apart.
        let scattered = (threshold as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.hash.wrapping_add(scattered)
    }

    /// Packs a node and the rules into two words, as the table at the top of this file shows.
    #[inline(always)]
    pub(super) fn new(node: Node, rules: Rules) -> Key {
        let [mut mine, mut theirs] = node.board.words();
        mine |= TOP_BIT * u64::from(rules.leftovers == Leftovers::Owner);
        if node.turns > 0 {
            // No hole is claimed, so the claim flags are free to hold the count.
            theirs |= TOP_BIT | as_flags(node.turns);
        }
        mine ^= mark(rules.passing);
        theirs ^= mark(!rules.first_turn_claims);
        Key::of([mine, theirs])
    }

    /// The key that has these words.
    #[inline(always)]
    pub(super) fn of(words: [u64; 2]) -> Key {
        Key { words, hash: mix(words, 0) }
    }

    /// What the key was made from, but for the turn count. None if it holds too many beans.
    pub(super) fn board(&self) -> Option<(Board, Rules)> {
        let [mine, theirs] = self.words;
        let passing = is_marked(mine);
        let first_turn_claims = !is_marked(theirs);
        let rules = if mine & TOP_BIT != 0 { Rules::OWNER } else { Rules::STANDARD };
        let rules = rules.with_passing(passing).with_first_turn_claims(first_turn_claims);

        let sides = [mine ^ mark(passing), theirs ^ mark(!first_turn_claims)];
        let flags_hold_turns = theirs & TOP_BIT != 0;
        let mut holes = [(0, false); HOLES];
        let mut total = 0;
        for hole in 0..HOLES {
            let field = (sides[hole / SIDE] >> (FIELD_BITS * (hole % SIDE))) & FIELD;
            let beans = (field & !CLAIMED) as u8;
            let is_claimed = field & CLAIMED != 0 && !flags_hold_turns;
            holes[hole] = (beans, is_claimed);
            total += u32::from(beans);
        }
        if total > MAX_BEANS {
            return None;
        }
        Some((Board::new(holes), rules))
    }
}

/// The eight bits of a turn count, as the claim flags of a side's first eight holes.
#[inline(always)]
fn as_flags(turns: u32) -> u64 {
    let mut flags = 0;
    for hole in 0..8 {
        let bit = u64::from((turns >> hole) & 1);
        flags |= (bit * CLAIMED) << (FIELD_BITS * hole);
    }
    flags
}

/// The bits to flip in a side's word to record that something `is_on`: the 32s of all its counts.
/// Only one hole can really hold so many beans, so nothing is lost.
#[inline(always)]
fn mark(is_on: bool) -> u64 {
    THIRTY_TWOS * u64::from(is_on)
}

/// Whether a word has had a `mark` flipped in: several of its holes then seem to hold 32 beans.
fn is_marked(word: u64) -> bool {
    (word & THIRTY_TWOS).count_ones() > 1
}
