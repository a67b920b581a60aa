//! Who plays whom from which opening, and which shard plays it.
//!
//! Games 1 and 2 are a pair: one opening, with the sides swapped. A round is one pair for each
//! pairing, all from the same opening. So any start of the schedule is about fair to everyone.

use rand::RngCore;
use rand_pcg::Pcg64;

use crate::io::Shard;
use crate::openings::Opening;
use crate::records::{Fixture, Plan};
use crate::rules::Position;

pub(super) struct Schedule {
    pairings: Vec<[usize; 2]>,
    /// In the order of play. Never empty.
    openings: Vec<Opening>,
    games: u64,
    shard: Shard,
}

impl Schedule {
    /// With no openings, every game is from the plan's start.
    pub(super) fn new(plan: &Plan, mut openings: Vec<Opening>, shard: Shard) -> Schedule {
        if openings.is_empty() {
            openings.push(Opening { line: None, position: Position::start(plan.start) });
        }
        if !plan.in_order {
            // A match must resume under a later version. PCG's numbers are fixed; a shuffle's are not.
            let mut numbers = Pcg64::new(plan.seed.into(), 0);
            openings.sort_by_cached_key(|_| numbers.next_u64());
        }
        Schedule { pairings: plan.pairings(), openings, games: plan.games, shard }
    }

    /// This shard's games, in order. Pairs are dealt to the shards in turn, and never split.
    pub(super) fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send {
        let pairs = self.games.div_ceil(2) * self.pairings.len() as u64;
        let ours = (self.shard.number - 1..pairs).step_by(self.shard.count as usize);
        ours.flat_map(|pair| [0, 1].map(|leg| self.fixture(pair, leg))).flatten()
    }

    /// `None` for the missing partner of the last game, when their number is odd.
    fn fixture(&self, pair: u64, leg: u64) -> Option<Fixture> {
        let width = self.pairings.len() as u64;
        let (round, [first, second]) = (pair / width, self.pairings[(pair % width) as usize]);
        (2 * round + leg < self.games).then(|| Fixture {
            game: 2 * pair + leg + 1,
            engines: if leg == 0 { [first, second] } else { [second, first] },
            opening: self.openings[(round % self.openings.len() as u64) as usize],
        })
    }
}
