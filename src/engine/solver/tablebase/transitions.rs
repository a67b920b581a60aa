//! What turns do to the front half, worked out once and used with every back half.

use std::cell::OnceCell;

use super::half::{Half, Sown};
use super::layout::MAX_LIVE;

/// Turns that leave the front half alike, and so all lead into one row.
pub(super) struct TurnGroup {
    /// None for the turns that make a claim.
    pub(super) effect: Option<TurnEffect>,
    /// The front half's rank before and after each turn.
    pub(super) ranks: Vec<[u32; 2]>,
    /// The hole that each turn lifts, if it starts in this half.
    pub(super) holes: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TurnEffect {
    pub(super) carry: u8,
    /// The beans that the half is left with.
    pub(super) count: u8,
    pub(super) gain: i8,
}

/// The front half with one count of beans.
pub(super) struct Transitions<'a> {
    half: &'a Half,
    /// Its arrangements, by rank.
    pub(super) all: Vec<u64>,
    /// Each player's turns that start here, but for those in `quiet`.
    pub(super) lifts: [Vec<TurnGroup>; 2],
    /// The turns that only move beans within the half, as places in the two players' rows side by
    /// side. Each comes after those from the position that it leads to.
    pub(super) quiet: Vec<[u32; 2]>,
    /// The ranks at which each player has nothing to lift here.
    pub(super) stuck: [Vec<u32>; 2],
    arrivals: [[OnceCell<Vec<TurnGroup>>; MAX_LIVE + 1]; 2],
}

impl Transitions<'_> {
    pub(super) fn new(half: &Half, count: usize) -> Transitions<'_> {
        let all = half.all(count);
        let mut lifts = [Vec::new(), Vec::new()];
        let mut stuck = [Vec::new(), Vec::new()];
        let mut quiet = Vec::new();
        let place = |player: usize, rank: u32| (player * all.len()) as u32 + rank;
        for (from, &beans) in (0..).zip(&all) {
            for player in 0..2 {
                stuck[player].extend((!half.has_moves(beans, player)).then_some(from));
                for hole in half.moves(beans, player) {
                    match outcome(half, half.lift(beans, player, hole)) {
                        (Some(effect), to) if usize::from(effect.count) == count => {
                            quiet.push([place(player, from), place(1 - player, to)]);
                        }
                        (effect, to) => {
                            let group = group_for(&mut lifts[player], effect);
                            group.ranks.push([from, to]);
                            group.holes.push(hole as u8);
                        }
                    }
                }
            }
        }
        for groups in lifts.iter_mut() {
            groups.sort_by_key(|group| group.effect);
        }
        Transitions { half, all, lifts, quiet, stuck, arrivals: Default::default() }
    }

    /// A player's turns that come in from the back half with `carry` beans.
    pub(super) fn arrivals(&self, player: usize, carry: usize) -> &[TurnGroup] {
        self.arrivals[player][carry].get_or_init(|| {
            let mut groups = Vec::new();
            for (from, &beans) in (0..).zip(&self.all) {
                let (effect, to) = outcome(self.half, self.half.sow(beans, player, 0, carry));
                group_for(&mut groups, effect).ranks.push([from, to]);
            }
            groups.sort_by_key(|group| group.effect);
            groups
        })
    }
}

#[inline(always)]
fn outcome(half: &Half, sown: Option<Sown>) -> (Option<TurnEffect>, u32) {
    let Some(Sown { beans, gain, carry }) = sown else { return (None, 0) };
    let (count, rank) = half.rank(beans);
    (Some(TurnEffect { carry: carry as u8, count: count as u8, gain }), rank as u32)
}

#[inline(always)]
fn group_for(groups: &mut Vec<TurnGroup>, effect: Option<TurnEffect>) -> &mut TurnGroup {
    let index = groups.iter().position(|group| group.effect == effect).unwrap_or_else(|| {
        groups.push(TurnGroup { effect, ranks: Vec::new(), holes: Vec::new() });
        groups.len() - 1
    });
    &mut groups[index]
}
