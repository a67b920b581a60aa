//! Which games of a match are here, and which are not.

use std::collections::BTreeSet;

use crate::records::{GameSet, Record};
use crate::settings::Plan;

/// The most shards, or runs of games, that are named.
const SHOWN: usize = 8;

#[derive(Default)]
pub(super) struct Extent {
    pub(super) played: GameSet,
    /// The games of the whole match, by its settings or else by its records.
    pub(super) planned: Option<u64>,
    has_plan: bool,
    /// Each shard's count and number.
    shards: BTreeSet<[u64; 2]>,
    /// With an odd number of games, each pair of the last round has no second game.
    is_even: bool,
    /// The roster has changed, so the games' numbers have gaps of their own.
    is_renumbered: bool,
}

impl Extent {
    pub(super) fn new(plan: &Plan) -> Extent {
        Extent {
            planned: Some(plan.total_games()),
            has_plan: true,
            is_even: plan.games.is_multiple_of(2),
            is_renumbered: !plan.event.withdrawn.is_empty() || !plan.event.replaced.is_empty(),
            ..Extent::default()
        }
    }

    /// Returns whether the game is new.
    pub(super) fn add(&mut self, record: &Record) -> bool {
        if !self.has_plan {
            self.planned = self.planned.max(record.planned);
        }
        self.shards.extend(record.shard.map(|shard| [shard.count, shard.number]));
        self.is_renumbered |= record.slot.is_some_and(|slot| slot.changes > 0);
        self.played.insert(record.game)
    }

    pub(super) fn is_sharded(&self) -> bool {
        !self.shards.is_empty()
    }

    /// What is missing, in words, if only so many `games` are here.
    pub(super) fn missing(&self, games: u64) -> Option<String> {
        let count = match self.planned {
            Some(planned) if games >= planned => return None,
            Some(planned) => Some(format!("{} of the planned games", planned - games)),
            None => None,
        };
        let folder = "the match's folder, which says where it ended".to_owned();
        let parts = [self.shards(), count, self.gaps(), (!self.has_plan).then_some(folder)];
        Some(Vec::from_iter(parts.into_iter().flatten()).join("; "))
    }

    fn shards(&self) -> Option<String> {
        let absent = |&[count, _]: &[u64; 2]| {
            let numbers = (1..=count).filter(|&number| !self.shards.contains(&[count, number]));
            Vec::from_iter(numbers.take(SHOWN + 1).map(|number| format!("{number}/{count}")))
        };
        // The match may have been split in more ways than one.
        list("shard", self.shards.iter().map(absent).min_by_key(Vec::len)?)
    }

    fn gaps(&self) -> Option<String> {
        let name = |(first, last): (u64, u64)| match first == last {
            _ if self.is_renumbered => None,
            true => (self.is_even || first % 2 == 1).then(|| first.to_string()),
            false => Some(format!("{first}-{last}")),
        };
        let gaps = self.played.gaps().filter_map(|gap| name(gap.into_inner()));
        list("game", gaps.take(SHOWN + 1).collect())
    }
}

fn list(noun: &str, mut items: Vec<String>) -> Option<String> {
    if let Some(more) = items.get_mut(SHOWN) {
        *more = "...".to_owned();
    }
    (!items.is_empty()).then(|| format!("{noun} {}", items.join(", ")))
}
