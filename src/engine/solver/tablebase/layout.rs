//! How a table sees the board: as two halves, cut so that the back one ends in a claim.
//!
//! No lap passes a claim without leaving a bean. So a turn that keeps every live bean only moves
//! beans forwards from the cut, and leads to a position that comes earlier in the same layer.

use super::half::{FIELDS, Half};
use crate::game::{Board, FLAGS};

/// No table has a layer for more live beans.
pub(crate) const MAX_LIVE: usize = 20;

#[derive(Clone, Copy)]
pub(super) struct LayerLayout {
    /// The flags of the claims on each player's side. Player 0 has the lesser word.
    pub(super) claims: [u64; 2],
    /// The hole, counted from player 0's first, at which the front half starts.
    cut: usize,
    pub(super) front: Half,
    pub(super) back: Half,
}

/// A board's claims as a table has them, and which of that table's players is to move.
#[inline(always)]
pub(super) fn claims_of(board: Board) -> ([u64; 2], usize) {
    let [mine, theirs] = board.words().map(|word| word & FLAGS);
    ([mine.min(theirs), mine.max(theirs)], usize::from(mine > theirs))
}

impl LayerLayout {
    /// None without a claim.
    pub(super) fn new(claims: [u64; 2]) -> Option<LayerLayout> {
        let after_claims = (0..18).filter(|&hole| Board::from_words(claims).is_claimed(hole));
        let layouts = after_claims.map(|hole| {
            let cut = (hole + 1) % 18;
            let flags = turned(claims, cut);
            let first = turned([FIELDS, 0], cut);
            let [front, back] = [0, 1].map(|half| Half::new(flags[half], first[half]));
            LayerLayout { claims, cut, front, back }
        });
        // A sweep sows every arrangement of each half, and those are fewest when the halves are even.
        layouts.min_by_key(|layout| layout.front.holes.abs_diff(layout.back.holes))
    }

    /// The beans of the front and the back half, from a board as `player` sees it.
    #[inline(always)]
    pub(super) fn halves(&self, board: Board, player: usize) -> [u64; 2] {
        turned(board.words().map(|word| word & !FLAGS), (self.cut + 9 * player) % 18)
    }

    /// The inverse of `halves`.
    #[inline(always)]
    pub(super) fn board(&self, halves: [u64; 2], player: usize) -> Board {
        let [mine, theirs] = turned(halves, (36 - self.cut - 9 * player) % 18);
        Board::from_words([mine | self.claims[player], theirs | self.claims[1 - player]])
    }

    /// The offset on its own side of a hole of either half.
    pub(super) fn offset(&self, hole: usize) -> usize {
        (self.cut + hole) % 9
    }

    /// The entries of a layer: both players' for each position.
    pub(super) fn entries(&self, live: usize) -> usize {
        (0..=live).map(|count| 2 * self.front.ways(count) * self.back.ways(live - count)).sum()
    }
}

/// Turns a ring of eighteen fields so that it starts at `hole`.
#[inline(always)]
fn turned(words: [u64; 2], hole: usize) -> [u64; 2] {
    let first = words[hole / 9 % 2];
    let second = words[(1 + hole / 9) % 2];
    let shift = 7 * (hole % 9);
    [first >> shift | second << (63 - shift), second >> shift | first << (63 - shift)]
        .map(|word| word & FIELDS)
}
