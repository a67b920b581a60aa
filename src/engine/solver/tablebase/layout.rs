//! How a table sees the board: as two halves, cut so that the back one ends in a claim.
//!
//! No lap passes a claim without leaving a bean. So a turn that keeps every live bean only moves
//! beans forwards from the cut, and leads to a position that comes earlier in the same layer.

use super::half::{FIELDS, Half};
use crate::game::{Board, FIELD_BITS, FLAGS, HOLES, SIDE};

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
    // Player 0 is the one with the lesser word, so that a board and its mirror share a table.
    let claims = [mine.min(theirs), mine.max(theirs)];
    let mover = usize::from(mine > theirs);
    (claims, mover)
}

impl LayerLayout {
    /// The layout for a set of claims. None without a claim.
    pub(super) fn new(claims: [u64; 2]) -> Option<LayerLayout> {
        let board = Board::from_words(claims);
        let claimed_holes = (0..HOLES).filter(|&hole| board.is_claimed(hole));
        let layouts = claimed_holes.map(|hole| LayerLayout::cut_after(hole, claims));
        // A sweep sows every arrangement of each half, and those are fewest when the halves are even.
        layouts.min_by_key(|layout| layout.front.holes.abs_diff(layout.back.holes))
    }

    /// The layout whose back half ends in `hole`.
    fn cut_after(hole: usize, claims: [u64; 2]) -> LayerLayout {
        let cut = (hole + 1) % HOLES;
        let [front_claims, back_claims] = rotated(claims, cut);
        let [front_of_player_0, back_of_player_0] = rotated([FIELDS, 0], cut);
        let front = Half::new(front_claims, front_of_player_0);
        let back = Half::new(back_claims, back_of_player_0);
        LayerLayout { claims, cut, front, back }
    }

    /// The beans of the front and the back half, from a board as `player` sees it.
    #[inline(always)]
    pub(super) fn halves(&self, board: Board, player: usize) -> [u64; 2] {
        let beans = board.words().map(|word| word & !FLAGS);
        let cut_for_player = (self.cut + SIDE * player) % HOLES;
        rotated(beans, cut_for_player)
    }

    /// The inverse of `halves`.
    #[inline(always)]
    pub(super) fn board(&self, halves: [u64; 2], player: usize) -> Board {
        // The player's first hole, counted from the cut. Two whole rounds keep it above zero.
        let first_hole = (2 * HOLES - self.cut - SIDE * player) % HOLES;
        let [mine, theirs] = rotated(halves, first_hole);
        Board::from_words([mine | self.claims[player], theirs | self.claims[1 - player]])
    }

    /// The offset on its own side of a hole of either half.
    pub(super) fn offset(&self, hole: usize) -> usize {
        (self.cut + hole) % SIDE
    }

    /// The entries of the layer for `live` beans.
    pub(super) fn entries(&self, live: usize) -> usize {
        (0..=live).map(|in_front| self.entries_with(in_front, live - in_front)).sum()
    }

    /// The entries with these counts of beans in the two halves: both players' for each position.
    pub(super) fn entries_with(&self, in_front: usize, in_back: usize) -> usize {
        2 * self.front.ways(in_front) * self.back.ways(in_back)
    }
}

/// Turns a ring of eighteen fields so that it starts at `hole`.
#[inline(always)]
fn rotated(words: [u64; 2], hole: usize) -> [u64; 2] {
    let side = hole / SIDE;
    let first = words[side % 2];
    let second = words[(side + 1) % 2];
    // Each word drops the fields before the hole's offset, and takes in those that the other drops.
    let dropped_bits = FIELD_BITS * (hole % SIDE);
    let kept_bits = FIELD_BITS * SIDE - dropped_bits;
    let new_first = (first >> dropped_bits) | (second << kept_bits);
    let new_second = (second >> dropped_bits) | (first << kept_bits);
    [new_first & FIELDS, new_second & FIELDS]
}
