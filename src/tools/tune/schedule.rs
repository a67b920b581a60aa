//! SPSA as an agenda: each pair tries the values as the pairs before it have left them.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::bail;
use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::plot::write_plot;
use super::spsa::Probe;
use super::state::{PLOT, TuningState};
use crate::game::{Outcome, Player};
use crate::io::write_atomically;
use crate::referee::arena::{Agenda, Contestant, Fixture, Fixtures, Watcher};
use crate::referee::records::{Record, Slot, Termination};
use crate::referee::settings::MatchSettings;

/// A kill loses no more than this, and the pairs in play.
const SAVE_EVERY: Duration = Duration::from_secs(1);
/// From so many pairs on, a run ends if most of its games were lost on time.
const PAIRS_ON_TRIAL: u64 = 20;

pub(super) struct Tuner<'a> {
    pub(super) state: TuningState,
    pub(super) folder: &'a Path,
    pub(super) settings: &'a MatchSettings,
    pub(super) fixtures: Fixtures<'a>,
    /// The two copies of the engine, with none of the options that are tuned.
    pub(super) contestants: Vec<Contestant>,
    pub(super) watcher: &'a mut dyn Watcher,
    pub(super) progress: &'a dyn Fn(&TuningState),
    /// By round.
    pub(super) in_play: HashMap<u64, PairInPlay>,
    pub(super) saved: Instant,
}

pub(super) struct PairInPlay {
    /// One for each parameter.
    probes: Vec<Probe>,
    /// The first engine's lead in the game that has ended, if one has.
    first_lead: Option<i32>,
}

impl Agenda for Tuner<'_> {
    /// The two games of the next pair, in which two copies of the engine try values on either side
    /// of the current ones. There are none if all are begun, or enough are in play.
    fn next(&mut self, _: usize) -> anyhow::Result<Vec<Fixture>> {
        let TuningState { parameters, values, pairs, done, .. } = &self.state;
        // A round is one pair, and rounds count from 1.
        let round = done + self.in_play.len() as u64 + 1;
        // More pairs in play than there are slots would try values that are out of date.
        if round > *pairs || self.in_play.len() >= self.settings.slots.len() {
            return Ok(Vec::new());
        }
        // The halves of the seed are swapped, so that neighbouring seeds share no rounds.
        let rng = &mut Pcg64::seed_from_u64(self.settings.plan.seed.rotate_left(32) ^ round);
        let mut probes = Vec::new();
        for (parameter, &value) in parameters.iter().zip(values) {
            probes.push(parameter.probe(value, round, *pairs, rng));
        }
        let has_race = round % 2 == 1;
        let mut games = Vec::new();
        // The two copies change sides for the pair's second game.
        for (game, entries) in [(2 * round - 1, [0, 1]), (2 * round, [1, 0])] {
            let slot = Slot { round, entries, changes: 0 };
            let contestants = entries.map(|copy| self.contestant(copy, &probes));
            games.push(self.fixtures.make(game, slot, contestants, has_race));
        }
        self.in_play.insert(round, PairInPlay { probes, first_lead: None });
        Ok(games)
    }

    /// Takes in a finished game. Once both games of a pair are in, it moves the values towards the
    /// winner's. A forfeit is an error, unless it is a loss on time after a first move.
    fn add(&mut self, game: Record, _: Duration) -> anyhow::Result<()> {
        let Some(slot) = game.slot else { return Ok(()) };
        let Some(PairInPlay { probes, first_lead }) = self.in_play.remove(&slot.round) else {
            return Ok(());
        };
        let copy_of = |player: Player| slot.entries[player.index()];
        if let Some(forfeit) = &game.fault {
            let has_moved = game.moves.iter().any(|hole| hole.side() == forfeit.player);
            // A value may fairly lose on time, but any other forfeit is a bug.
            if game.termination != Termination::Time || !has_moved {
                let values = self.assignments(copy_of(forfeit.player), &probes);
                self.state.skipped += 1;
                self.state.update(&probes, 0);
                bail!(
                    "the engine forfeited ({}) with {}: {}\nThe same command goes on with the next pair.",
                    game.termination,
                    values.join(" "),
                    forfeit.fault
                );
            }
            self.state.late += 1;
        }
        // The first copy's wins less its losses, in this game.
        let lead = match game.result {
            Outcome::Draw => 0,
            Outcome::Win(winner) if copy_of(winner) == 0 => 1,
            Outcome::Win(_) => -1,
        };
        let Some(first_lead) = first_lead else {
            self.in_play.insert(slot.round, PairInPlay { probes, first_lead: Some(lead) });
            return Ok(());
        };
        self.state.update(&probes, first_lead + lead);
        (self.progress)(&self.state);
        if self.saved.elapsed() >= SAVE_EVERY { self.save() } else { Ok(()) }
    }

    /// Whether the run is to be given up, since most of its games were lost on time.
    fn has_ended(&self) -> bool {
        self.state.late > self.state.done.max(PAIRS_ON_TRIAL)
    }

    fn warn(&mut self, warning: &str) {
        self.watcher.warn(warning);
    }
}

impl Tuner<'_> {
    /// The first or the second copy of the engine, with the values that it is to try.
    fn contestant(&self, copy: usize, probes: &[Probe]) -> Contestant {
        let mut contestant = self.contestants[copy].clone();
        for (parameter, probe) in self.state.parameters.iter().zip(probes) {
            contestant.entry.set_option(&parameter.name, parameter.text(probe.values[copy]));
        }
        contestant
    }

    /// `NAME=VALUE` for each value that a copy tries.
    fn assignments(&self, copy: usize, probes: &[Probe]) -> Vec<String> {
        let probed = self.state.parameters.iter().zip(probes);
        probed.map(|(parameter, probe)| parameter.assignment(probe.values[copy])).collect()
    }

    /// Writes the state and its plot in the run's folder.
    pub(super) fn save(&mut self) -> anyhow::Result<()> {
        self.saved = Instant::now();
        self.state.save(self.folder)?;
        Ok(write_atomically(&self.folder.join(PLOT), |out| write_plot(out, &self.state))?)
    }
}
