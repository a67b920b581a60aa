//! Fills a layer in one pass, since every turn leads to an earlier entry or to a smaller layer.
//!
//! It sows halves and not boards. A turn within the back half does the same to every position of a
//! row, so it takes one pass of vector instructions. A turn in the front half is looked up in its
//! `Transitions`. Only those that make a claim, or go right round the board, are played in full.

use super::half::Sown;
use super::layer::{Layer, RowStarts};
use super::layout::LayerLayout;
use super::transitions::{Transitions, TurnEffect, TurnGroup};
use crate::game::{Leftovers, Node, Rules};

/// The entries between two polls.
const POLL_EVERY: usize = 1 << 16;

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
    back: u64,
    player: usize,
    best: &'a mut [i8],
}

impl Sweep<'_> {
    /// None if there is no memory for the layer, or `go_on` says to stop.
    #[inline(always)]
    pub(super) fn run(&self, go_on: &mut dyn FnMut() -> bool) -> Option<Layer> {
        let layout = self.layout;
        let live = self.smaller.len();
        let mut layer = Layer::new(layout, live)?;
        let rows = &layer.rows.clone();
        let margins = layer.margins_mut();
        let mut filled = 0;
        let mut polled_at = 0;
        for count in (0..=live).filter(|&count| layout.front.ways(count) > 0) {
            let front = &Transitions::new(&layout.front, count);
            for back in layout.back.all(live - count) {
                let (earlier, rest) = margins.split_at_mut(filled);
                let both = &mut rest[..2 * front.all.len()];
                both.fill(i8::MIN);
                for (player, best) in both.chunks_mut(front.all.len()).enumerate() {
                    OpenRow { sweep: self, front, rows, earlier, back, player, best }.fill(count);
                }
                self.finish(front, back, both);
                filled += both.len();
                if filled - polled_at >= POLL_EVERY {
                    polled_at = filled;
                    go_on().then_some(())?;
                }
            }
        }
        Some(layer)
    }

    /// Counts in what stays within the two players' rows: the end of the game, passes and quiet turns.
    #[inline(always)]
    fn finish(&self, front: &Transitions, back: u64, both: &mut [i8]) {
        let live = self.smaller.len() as i8;
        let length = front.all.len();
        let passes = self.rules.passing && live > 0;
        // A player with no move has no bean on his side.
        let last = if self.rules.leftovers == Leftovers::Owner { -live } else { 0 };
        let stuck = (0..2).filter(|&player| !self.layout.back.has_moves(back, player));
        if !passes {
            for player in stuck {
                let row = &mut both[player * length..];
                for &rank in front.stuck[player].iter() {
                    row[rank as usize] = last;
                }
            }
            for &[from, to] in &front.quiet {
                both[from as usize] = both[from as usize].max(-both[to as usize]);
            }
            return;
        }
        // An entry that no turn has reached is a pass, and the other player's is whole by then.
        let margin = |both: &[i8], place: usize| match both[place] {
            i8::MIN => -both[if place < length { place + length } else { place - length }],
            margin => margin,
        };
        for &[from, to] in &front.quiet {
            both[from as usize] = both[from as usize].max(-margin(both, to as usize));
        }
        for player in stuck {
            for place in front.stuck[player].iter().map(|&rank| player * length + rank as usize) {
                both[place] = margin(both, place);
            }
        }
    }
}

impl<'a> OpenRow<'a> {
    /// Counts in every turn that leads out of the two players' rows.
    #[inline(always)]
    fn fill(&mut self, count: usize) {
        let half = &self.sweep.layout.back;
        let front = self.front;
        let player = self.player;
        self.follow(&front.lifts[player], self.back, 0, None);
        for hole in half.moves(self.back, player) {
            match half.lift(self.back, player, hole) {
                Some(Sown { beans, gain, carry: 0 }) => {
                    let after = self.opponents_row(count, half.rank(beans));
                    for (best, after) in self.best.iter_mut().zip(after) {
                        *best = (*best).max(gain.wrapping_sub(*after));
                    }
                }
                Some(Sown { beans, gain, carry }) => {
                    self.follow(front.arrivals(player, carry), beans, gain, Some(hole));
                }
                None => {
                    for rank in 0..self.best.len() {
                        self.play(rank, hole);
                    }
                }
            }
        }
    }

    /// Counts in turns in the front half. If they started from a `hole` of the back half, they have
    /// left it as `back` and have `gained` so far.
    #[inline(always)]
    fn follow(&mut self, groups: &[TurnGroup], back: u64, gained: i8, hole: Option<usize>) {
        let half = &self.sweep.layout.back;
        // The groups are in the order of their carries, so each carry is sown once.
        let mut carried = 0;
        let mut end = Some((half.rank(back), gained));
        for TurnGroup { effect, ranks, holes } in groups {
            if let Some(TurnEffect { carry, .. }) = *effect
                && carry != carried
            {
                let sown = half.sow(back, self.player, 0, carry.into());
                let sown = sown.filter(|sown| sown.carry == 0);
                carried = carry;
                end = sown.map(|it| (half.rank(it.beans), gained + it.gain));
            }
            if let (Some(effect), Some((back, gain))) = (effect, end) {
                let after = self.opponents_row(effect.count.into(), back);
                let best = &mut *self.best;
                let gain = gain + effect.gain;
                for &[from, to] in ranks {
                    best[from as usize] = best[from as usize].max(gain - after[to as usize]);
                }
            } else {
                for (index, &[from, _]) in ranks.iter().enumerate() {
                    self.play(from as usize, hole.unwrap_or_else(|| holes[index].into()));
                }
            }
        }
    }

    /// The row for a count of the front half, and a count and rank of the back half.
    #[inline(always)]
    fn opponents_row(&self, front: usize, (count, rank): (usize, usize)) -> &'a [i8] {
        let (rows, margins) = match self.sweep.smaller.get(front + count) {
            Some(layer) => (&layer.rows, layer.margins()),
            None => (self.rows, self.earlier),
        };
        &margins[rows.row(self.sweep.layout, front, rank, 1 - self.player)]
    }

    /// Counts in one turn by playing it on the whole board.
    #[inline(always)]
    fn play(&mut self, rank: usize, hole: usize) {
        let Sweep { layout, rules, probe, .. } = *self.sweep;
        let board = layout.board([self.front.all[rank], self.back], self.player);
        let (after, gain) = Node { board, turns: 0 }.play(rules, layout.offset(hole));
        self.best[rank] = self.best[rank].max(gain as i8 - probe(after));
    }
}
