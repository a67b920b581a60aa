//! Fills a layer in one pass, since every turn leads to an earlier entry or to a smaller layer.
//!
//! It sows halves and not boards. A turn within the back half does the same to every position of a
//! row, so it takes one pass of vector instructions. A turn in the front half is looked up in its
//! `Transitions`. Only those that make a claim, or go right round the board, are played in full.

use super::half::{HalfIndex, Sown};
use super::layer::{Layer, RowStarts};
use super::layout::LayerLayout;
use super::transitions::{Transitions, TurnEffect, TurnGroup};
use crate::game::{Leftovers, Node, Rules};

/// The entries between two polls.
const POLL_EVERY: usize = 1 << 16;
/// An entry for which no turn has been counted yet. Any margin is greater.
const NO_TURN: i8 = i8::MIN;

pub(super) struct Sweep<'a> {
    pub(super) layout: &'a LayerLayout,
    pub(super) rules: Rules,
    /// The table's layers so far. The next is the one to fill.
    pub(super) smaller: &'a [&'a Layer],
    /// The margin of any node that a turn can lead to with fewer live beans.
    pub(super) probe: &'a dyn Fn(Node) -> i8,
}

/// A row that is being filled.
struct OpenRow<'a> {
    sweep: &'a Sweep<'a>,
    front: &'a Transitions<'a>,
    /// The layer's rows, and its margins before this position's.
    rows: &'a RowStarts,
    earlier: &'a [i8],
    /// The beans of the back half.
    back: u64,
    player: usize,
    /// The best margin so far, for each rank of the front half.
    best: &'a mut [i8],
}

/// How a finished turn leaves the back half, and what it has gained there.
#[derive(Clone, Copy)]
struct BackAfterTurn {
    index: HalfIndex,
    gain: i8,
}

impl Sweep<'_> {
    /// The filled layer. None if there is no memory for it, or `go_on` says to stop.
    #[inline(always)]
    pub(super) fn run(&self, go_on: &mut dyn FnMut() -> bool) -> Option<Layer> {
        let layout = self.layout;
        let live = self.smaller.len();
        let mut layer = Layer::new(layout, live)?;
        let rows = &layer.rows.clone();
        let margins = layer.margins_mut();
        let mut filled = 0;
        let mut polled_at = 0;
        for in_front in 0..=live {
            if layout.front.ways(in_front) == 0 {
                continue;
            }
            let front = &Transitions::new(&layout.front, in_front);
            let row_length = front.all.len();
            for back in layout.back.all(live - in_front) {
                let (earlier, rest) = margins.split_at_mut(filled);
                let both_rows = &mut rest[..2 * row_length];
                both_rows.fill(NO_TURN);
                for (player, best) in both_rows.chunks_mut(row_length).enumerate() {
                    let mut row = OpenRow { sweep: self, front, rows, earlier, back, player, best };
                    row.fill(in_front);
                }
                self.finish(front, back, both_rows);

                filled += both_rows.len();
                if filled - polled_at >= POLL_EVERY {
                    polled_at = filled;
                    if !go_on() {
                        return None;
                    }
                }
            }
        }
        Some(layer)
    }

    /// Completes the two players' rows with what leads to no other row: the end of the game,
    /// passes, and the quiet turns, which only move beans within the front half.
    #[inline(always)]
    fn finish(&self, front: &Transitions, back: u64, both_rows: &mut [i8]) {
        let live = self.smaller.len();
        if self.rules.passing && live > 0 {
            self.finish_with_passes(front, back, both_rows);
        } else {
            self.finish_without_passes(front, back, both_rows);
        }
    }

    /// As `finish`, where the game is over once the player to move has no move.
    #[inline(always)]
    fn finish_without_passes(&self, front: &Transitions, back: u64, both_rows: &mut [i8]) {
        let live = self.smaller.len() as i8;
        // A player with no move has no bean on his side, so all the leftovers are on the other.
        let margin_at_end = if self.rules.leftovers == Leftovers::Owner { -live } else { 0 };
        for player in 0..2 {
            let row = &mut both_rows[player * front.all.len()..];
            for &rank in self.stuck_ranks(front, back, player) {
                row[rank as usize] = margin_at_end;
            }
        }
        for &[from, to] in &front.quiet {
            let margin = -both_rows[to as usize];
            raise(&mut both_rows[from as usize], margin);
        }
    }

    /// As `finish`, where a player with no move passes.
    #[inline(always)]
    fn finish_with_passes(&self, front: &Transitions, back: u64, both_rows: &mut [i8]) {
        let row_length = front.all.len();
        for &[from, to] in &front.quiet {
            let margin = -margin_or_pass(both_rows, row_length, to as usize);
            raise(&mut both_rows[from as usize], margin);
        }
        for player in 0..2 {
            for &rank in self.stuck_ranks(front, back, player) {
                let place = player * row_length + rank as usize;
                both_rows[place] = margin_or_pass(both_rows, row_length, place);
            }
        }
    }

    /// The ranks of the front half at which a player has no move in either half.
    #[inline(always)]
    fn stuck_ranks<'f>(&self, front: &'f Transitions, back: u64, player: usize) -> &'f [u32] {
        if self.layout.back.has_moves(back, player) { &[] } else { &front.stuck[player] }
    }
}

impl<'a> OpenRow<'a> {
    /// Counts in every turn that leads out of the two players' rows, with `in_front` beans in the
    /// front half.
    #[inline(always)]
    fn fill(&mut self, in_front: usize) {
        let back_half = &self.sweep.layout.back;
        let front = self.front;
        let player = self.player;
        // First the turns that start in the front half, and then those that start in the back half.
        self.follow(&front.lifts[player], self.back, 0, None);
        for hole in back_half.moves(self.back, player) {
            match back_half.lift(self.back, player, hole) {
                // It stays in the back half, so each rank of the front half leads to the same rank.
                Some(Sown { beans, gain, carry: 0 }) => {
                    let replies = self.opponents_row(in_front, back_half.index(beans));
                    for (best, &reply) in self.best.iter_mut().zip(replies) {
                        // It never wraps, but a check for overflow would rule out vector instructions.
                        raise(best, gain.wrapping_sub(reply));
                    }
                }
                // It goes on into the front half.
                Some(Sown { beans, gain, carry }) => {
                    self.follow(front.arrivals(player, carry), beans, gain, Some(hole));
                }
                // It makes a claim.
                None => {
                    for rank in 0..self.best.len() {
                        self.play(rank, hole);
                    }
                }
            }
        }
    }

    /// Raises the row's margins by these groups of turns, which sow in the front half.
    ///
    /// If they started from a `back_hole`, they have left the back half as `back` and have `gained`
    /// so far. With `None` they start in the front half.
    #[inline(always)]
    fn follow(&mut self, groups: &[TurnGroup], back: u64, gained: i8, back_hole: Option<usize>) {
        // The groups are in the order of their carries, so each carry is sown only once.
        let mut carry = 0;
        let index = self.sweep.layout.back.index(back);
        let mut back_after = Some(BackAfterTurn { index, gain: gained });
        for group in groups {
            if let Some(effect) = group.effect
                && effect.carry != carry
            {
                carry = effect.carry;
                back_after = self.sow_carry(back, gained, carry);
            }
            match (group.effect, back_after) {
                (Some(effect), Some(back_after)) => self.look_up(&group.ranks, effect, back_after),
                _ => self.play_group(group, back_hole),
            }
        }
    }

    /// Goes on with a turn that comes into the `back` half with `carry` beans, and has `gained` so
    /// far. None if it makes a claim there, or goes on round the board.
    #[inline(always)]
    fn sow_carry(&self, back: u64, gained: i8, carry: u8) -> Option<BackAfterTurn> {
        let back_half = &self.sweep.layout.back;
        let sown = back_half.sow(back, self.player, 0, carry.into())?;
        if sown.carry != 0 {
            return None;
        }
        Some(BackAfterTurn { index: back_half.index(sown.beans), gain: gained + sown.gain })
    }

    /// Counts in turns that all lead into one of the opponent's rows, given the front half's `ranks`
    /// before and after each.
    #[inline(always)]
    fn look_up(&mut self, ranks: &[[u32; 2]], front: TurnEffect, back: BackAfterTurn) {
        let replies = self.opponents_row(front.count.into(), back.index);
        let best = &mut *self.best;
        let gain = back.gain + front.gain;
        for &[from, to] in ranks {
            raise(&mut best[from as usize], gain - replies[to as usize]);
        }
    }

    /// The opponent's margins with `in_front` beans in the front half, and this back half.
    #[inline(always)]
    fn opponents_row(&self, in_front: usize, back: HalfIndex) -> &'a [i8] {
        let live = in_front + back.count;
        let (rows, margins) = match self.sweep.smaller.get(live) {
            Some(layer) => (&layer.rows, layer.margins()),
            // No bean has left play, so the row is in the layer that is being filled.
            None => (self.rows, self.earlier),
        };
        &margins[rows.row(self.sweep.layout, in_front, back.rank, 1 - self.player)]
    }

    /// Plays each turn of a group in full. They start from the `back_hole`, or else from their own.
    #[inline(always)]
    fn play_group(&mut self, group: &TurnGroup, back_hole: Option<usize>) {
        for (turn, &[from, _]) in group.ranks.iter().enumerate() {
            let hole = back_hole.unwrap_or_else(|| group.holes[turn].into());
            self.play(from as usize, hole);
        }
    }

    /// Counts in one turn by playing it on the whole board.
    #[inline(always)]
    fn play(&mut self, rank: usize, hole: usize) {
        let Sweep { layout, rules, probe, .. } = *self.sweep;
        let board = layout.board([self.front.all[rank], self.back], self.player);
        let (after, gain) = Node { board, turns: 0 }.play(rules, layout.offset(hole));
        raise(&mut self.best[rank], gain as i8 - probe(after));
    }
}

/// Keeps the greater of the `best` margin so far and another.
#[inline(always)]
fn raise(best: &mut i8, margin: i8) {
    *best = (*best).max(margin);
}

/// The margin at a place in the two players' rows, where a player with no move passes.
#[inline(always)]
fn margin_or_pass(both_rows: &[i8], row_length: usize, place: usize) -> i8 {
    if both_rows[place] != NO_TURN {
        return both_rows[place];
    }
    // The other player then moves in the same position, and his entry is complete by now.
    let others_place = if place < row_length { place + row_length } else { place - row_length };
    -both_rows[others_place]
}
