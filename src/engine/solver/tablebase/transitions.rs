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

/// What a turn does in the front half. Effects are ordered by their carries first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TurnEffect {
    /// The beans that go on into the back half.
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
    /// By player and carry. Each is worked out at its first use.
    arrivals: [[OnceCell<Vec<TurnGroup>>; MAX_LIVE + 1]; 2],
}

/// Where one turn leads.
struct TurnEnd {
    /// None if the turn makes a claim.
    effect: Option<TurnEffect>,
    /// The front half's rank after it. It means nothing after a claim.
    rank: u32,
}

impl Transitions<'_> {
    /// Sows every turn of either player, from every arrangement of `count` beans.
    pub(super) fn new(half: &Half, count: usize) -> Transitions<'_> {
        let mut transitions = Transitions {
            half,
            all: half.all(count),
            lifts: Default::default(),
            quiet: Vec::new(),
            stuck: Default::default(),
            arrivals: Default::default(),
        };
        for rank in 0..transitions.all.len() as u32 {
            for player in 0..2 {
                transitions.add_turns(count, rank, player);
            }
        }
        for groups in &mut transitions.lifts {
            groups.sort_by_key(|group| group.effect);
        }
        transitions
    }

    /// Adds a player's turns from the arrangement of `count` beans whose rank is `from`.
    #[inline(always)]
    fn add_turns(&mut self, count: usize, from: u32, player: usize) {
        let half = self.half;
        let beans = self.all[from as usize];
        if !half.has_moves(beans, player) {
            self.stuck[player].push(from);
        }
        for hole in half.moves(beans, player) {
            let end = TurnEnd::new(half, half.lift(beans, player, hole));
            let is_quiet = end.effect.is_some_and(|effect| usize::from(effect.count) == count);
            if is_quiet {
                self.quiet.push([self.place(player, from), self.place(1 - player, end.rank)]);
            } else {
                let group = group_for(&mut self.lifts[player], end.effect);
                group.ranks.push([from, end.rank]);
                group.holes.push(hole as u8);
            }
        }
    }

    /// Where a player's entry for a rank is, in the two players' rows side by side.
    #[inline(always)]
    fn place(&self, player: usize, rank: u32) -> u32 {
        (player * self.all.len()) as u32 + rank
    }

    /// A player's turns that come in from the back half with `carry` beans.
    pub(super) fn arrivals(&self, player: usize, carry: usize) -> &[TurnGroup] {
        self.arrivals[player][carry].get_or_init(|| {
            let mut groups = Vec::new();
            for (from, &beans) in self.all.iter().enumerate() {
                let end = TurnEnd::new(self.half, self.half.sow(beans, player, 0, carry));
                group_for(&mut groups, end.effect).ranks.push([from as u32, end.rank]);
            }
            groups.sort_by_key(|group| group.effect);
            groups
        })
    }
}

impl TurnEnd {
    /// Where a turn leads that left `half` as `sown`. `None` stands for a turn that makes a claim.
    #[inline(always)]
    fn new(half: &Half, sown: Option<Sown>) -> TurnEnd {
        let Some(sown) = sown else { return TurnEnd { effect: None, rank: 0 } };
        let after = half.index(sown.beans);
        let effect =
            TurnEffect { carry: sown.carry as u8, count: after.count as u8, gain: sown.gain };
        TurnEnd { effect: Some(effect), rank: after.rank as u32 }
    }
}

/// The group of the turns with this effect. It is added if there is none yet.
#[inline(always)]
fn group_for(groups: &mut Vec<TurnGroup>, effect: Option<TurnEffect>) -> &mut TurnGroup {
    if let Some(index) = groups.iter().position(|group| group.effect == effect) {
        return &mut groups[index];
    }
    let index = groups.len();
    groups.push(TurnGroup { effect, ranks: Vec::new(), holes: Vec::new() });
    &mut groups[index]
}
