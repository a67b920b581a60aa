//! Which shards and which numbers a set of games has, to say what it lacks.

use std::collections::{BTreeMap, BTreeSet};

use crate::referee::records::{GameSet, Record};
use crate::referee::stats::Sprt;

/// The most shards, or runs of games, that are named.
const SHOWN: usize = 8;

#[derive(Default)]
pub(super) struct Extent {
    numbers: GameSet,
    /// The numbers of the shards that have a game, by how many shards their split has.
    splits: BTreeMap<u64, BTreeSet<u64>>,
    /// The games of the whole match and its test, as the records give them.
    pub(super) planned: Option<u64>,
    pub(super) sprt: Option<Sprt>,
}

impl Extent {
    /// Notes a game's number and its shard. Returns `false` if that number was there already.
    pub(super) fn add(&mut self, record: &Record) -> bool {
        self.planned = self.planned.max(record.planned);
        self.sprt = record.sprt;
        if let Some(shard) = record.shard {
            self.splits.entry(shard.count).or_default().insert(shard.number);
        }
        self.numbers.insert(record.game)
    }

    pub(super) fn is_sharded(&self) -> bool {
        !self.splits.is_empty()
    }

    /// The shards that no game is from, in words.
    pub(super) fn missing_shards(&self) -> Option<String> {
        // The match may have been split in more ways than one. The split that lacks least is named.
        let absent_by_split =
            self.splits.iter().map(|(&count, present)| absent_shards(count, present));
        list("shard", absent_by_split.min_by_key(Vec::len)?)
    }

    /// The game numbers that are absent below the highest, in words. `None` if there are none.
    ///
    /// Unless `pairs_are_whole`, the last round's pairs have no second game, so a lone even number
    /// that is absent is not reported.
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

/// The shards from 1 to `count` that are not `present`, each written like `2/5`.
fn absent_shards(count: u64, present: &BTreeSet<u64>) -> Vec<String> {
    let absent = (1..=count).filter(|number| !present.contains(number));
    // One more than is shown tells `list` to end with dots.
    absent.take(SHOWN + 1).map(|number| format!("{number}/{count}")).collect()
}

/// Such as `game 3, 7-9`, with dots for the item after the first `SHOWN`. `None` if there are none.
fn list(noun: &str, mut items: Vec<String>) -> Option<String> {
    if items.is_empty() {
        return None;
    }
    if items.len() > SHOWN {
        items[SHOWN] = "...".to_owned();
    }
    Some(format!("{noun} {}", items.join(", ")))
}
