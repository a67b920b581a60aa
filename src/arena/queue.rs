//! Turns a schedule's pairs into the games that are still to be played, with their numbers and openings.

use std::collections::HashMap;

use rand::RngCore;
use rand_pcg::Pcg64;

use crate::formats::Pair;
use crate::io::Shard;
use crate::openings::{Opening, Openings};
use crate::records::{Manifest, Record};
use crate::rules::Position;
use crate::settings::Entry;

/// A game to be played.
pub(super) struct Fixture {
    /// As yet with no moves.
    pub(super) record: Record,
    /// p1's and p2's places among the plan's engines, and the settings that they play with.
    pub(super) engines: [(usize, Entry); 2],
}

pub(super) struct Queue<'a> {
    manifest: &'a Manifest,
    openings: Option<&'a Openings>,
    /// The openings' places, in the order of play.
    order: Vec<u32>,
    /// The number of each stored game, by its round and its entries.
    stored: HashMap<(u64, [usize; 2]), u64>,
    planned: Option<u64>,
    /// No pair from this place on is stored or in play.
    free: u64,
}

impl<'a> Queue<'a> {
    /// With no openings, every game is from the plan's start.
    pub(super) fn new(manifest: &'a Manifest, openings: Option<&'a Openings>) -> Queue<'a> {
        let mut order = Vec::from_iter(0..openings.map_or(1, Openings::len) as u32);
        if !manifest.settings.in_order {
            // A match must resume under a later version. PCG's numbers are fixed; a shuffle's are not.
            let mut numbers = Pcg64::new(manifest.settings.seed.into(), 0);
            let keys = Vec::from_iter(order.iter().map(|_| numbers.next_u64()));
            order.sort_unstable_by_key(|&place| (keys[place as usize], place));
        }
        let plan = &manifest.settings;
        let planned = (plan.is_dealt() && !plan.is_endless()).then(|| plan.total_games());
        Queue { manifest, openings, order, planned, stored: HashMap::new(), free: 0 }
    }

    /// Takes note of a stored game that counts.
    pub(super) fn add(&mut self, record: &Record) {
        if let Some(slot) = record.slot {
            self.stored.entry((slot.round, slot.entries)).or_insert(record.game);
        }
    }

    /// Keeps new games from the numbers up to this one.
    pub(super) fn start_after(&mut self, game: u64) {
        self.free = game.div_ceil(2);
    }

    /// The games of a pair that are not stored.
    pub(super) fn fixtures(&mut self, pair: &Pair) -> Vec<Fixture> {
        let Manifest { settings: plan, roster, shard, .. } = self.manifest;
        let sides = [[0, 1], [1, 0]];
        let slots = sides.map(|sides| roster.slot(pair.round, sides.map(|it| pair.engines[it])));
        let stored = slots.map(|slot| self.stored.remove(&(slot.round, slot.entries)));
        let begun = stored.into_iter().flatten().next().map(|game| (game - 1) / 2);
        let place = begun.or(pair.place).unwrap_or_else(|| self.take_place());
        let engine = |side: usize| {
            let (place, options) = (pair.engines[side], pair.options[side].clone());
            let mut entry = plan.engines[place].clone();
            options.into_iter().for_each(|(name, value)| entry.set_option(&name, value));
            (place, entry)
        };
        let fixture = |leg: usize| {
            let (game, engines) = (2 * place + 1 + leg as u64, sides[leg].map(engine));
            let places = engines.each_ref().map(|(place, _)| *place);
            let mut record = Record::new(plan, game, places, self.opening(pair.round));
            (record.slot, record.planned) = (Some(slots[leg]), self.planned);
            record.shard = Some(*shard).filter(|&shard| shard != Shard::WHOLE);
            Fixture { record, engines }
        };
        (0..2).filter(|&leg| !pair.skip[leg] && stored[leg].is_none()).map(fixture).collect()
    }

    /// Each shard numbers its pairs from its own share of the numbers.
    fn take_place(&mut self) -> u64 {
        let Shard { number, count } = self.manifest.shard;
        let place = self.free + (number - 1 + count - self.free % count) % count;
        self.free = place + 1;
        place
    }

    fn opening(&self, round: u64) -> Opening {
        let place = self.order[((round - 1) % self.order.len() as u64) as usize];
        let opening = self.openings.and_then(|openings| openings.get(place as usize));
        let start = Position::start(self.manifest.settings.start);
        opening.unwrap_or(Opening { line: None, position: start })
    }
}
