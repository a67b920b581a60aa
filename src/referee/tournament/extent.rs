//! Which shards and which numbers a set of games has, to say what it lacks.

use std::collections::BTreeSet;

use crate::referee::records::{GameSet, Record};
use crate::referee::stats::Sprt;

/// The most shards, or runs of games, that are named.
const SHOWN: usize = 8;

#[derive(Default)]
pub(super) struct Extent {
    numbers: GameSet,
    /// Each shard's count and number.
    shards: BTreeSet<[u64; 2]>,
    /// The games of the whole match and its test, as the records give them.
    pub(super) planned: Option<u64>,
    pub(super) sprt: Option<Sprt>,
}

impl Extent {
    /// Returns whether the game is new.
    pub(super) fn add(&mut self, record: &Record) -> bool {
        self.planned = self.planned.max(record.planned);
        self.sprt = record.sprt;
        self.shards.extend(record.shard.map(|shard| [shard.count, shard.number]));
        self.numbers.insert(record.game)
    }

    pub(super) fn is_sharded(&self) -> bool {
        !self.shards.is_empty()
    }

    pub(super) fn missing_shards(&self) -> Option<String> {
        let absent = |&[count, _]: &[u64; 2]| {
            let numbers = (1..=count).filter(|&number| !self.shards.contains(&[count, number]));
            Vec::from_iter(numbers.take(SHOWN + 1).map(|number| format!("{number}/{count}")))
        };
        // The match may have been split in more ways than one.
        list("shard", self.shards.iter().map(absent).min_by_key(Vec::len)?)
    }

    /// The numbers that are absent below the highest. Unless all `pairs_are_whole`, a pair of the
    /// last round has no second game.
    pub(super) fn missing_numbers(&self, pairs_are_whole: bool) -> Option<String> {
        let mut runs = Vec::new();
        for gap in self.numbers.gaps() {
            let (first, last) = gap.into_inner();
            if first < last {
                runs.push(format!("{first}-{last}"));
            } else if pairs_are_whole || first % 2 == 1 {
                runs.push(first.to_string());
            }
            if runs.len() > SHOWN {
                break;
            }
        }
        list("game", runs)
    }
}

fn list(noun: &str, mut items: Vec<String>) -> Option<String> {
    if let Some(more) = items.get_mut(SHOWN) {
        *more = "...".to_owned();
    }
    if items.is_empty() { None } else { Some(format!("{noun} {}", items.join(", "))) }
}
