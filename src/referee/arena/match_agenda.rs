//! Joins a tournament to its folder and to the runner, so that each game is stored as it ends.

use std::time::Duration;

use super::agenda::Agenda;
use super::fixture::{Contestant, Fixture, Fixtures};
use super::pace::Pace;
use super::watcher::Watcher;
use crate::referee::records::{Manifest, Pgn, Record, Rulings, Store};
use crate::referee::settings::MatchSettings;
use crate::referee::tournament::{Assignment, Tournament, Upcoming};

pub(super) struct MatchAgenda<'a> {
    pub(super) tournament: Tournament,
    pub(super) pace: Pace,
    settings: &'a MatchSettings,
    store: &'a Store,
    watcher: &'a mut dyn Watcher,
    fixtures: Fixtures<'a>,
    contestants: Vec<Contestant>,
    /// The rulings that the tournament has heard of.
    rulings_stamp: u64,
    /// The manifest on the disk says that the match has ended.
    is_stored_as_ended: bool,
    /// The games that have ended since the last commit, as played, and as PGN.
    unstored: Vec<Record>,
    unstored_pgn: String,
}

/// Reads a folder's games into its tournament, and makes the PGN agree. `visit` sees each that counts.
pub(super) fn load(
    store: &Store,
    manifest: Manifest,
    mut visit: impl FnMut(&Record),
) -> anyhow::Result<Tournament> {
    let id = manifest.id.clone();
    let mut tournament = Tournament::new(Some(manifest), Rulings::read(&store.folder)?);
    store.recover(&id, |mut record| {
        tournament.add(&mut record)?;
        visit(&record);
        Some(Pgn { record: &record, manifest: tournament.manifest() }.to_string())
    })?;
    Ok(tournament)
}

impl<'a> MatchAgenda<'a> {
    /// The agenda of a match, with the games that its folder holds already. It does not store the
    /// manifest.
    pub(super) fn open(
        settings: &'a MatchSettings,
        store: &'a Store,
        manifest: Manifest,
        watcher: &'a mut dyn Watcher,
    ) -> anyhow::Result<MatchAgenda<'a>> {
        let rulings_stamp = Rulings::stamp(&store.folder);
        let mut pace = Pace::new(settings.slots.len(), settings.budget);
        let mut tournament = load(store, manifest, |record| pace.add_stored(record))?;
        tournament.prepare();
        if tournament.has_spent(settings.budget) {
            pace.use_up_budget();
        }
        let manifest = tournament.stored();
        let mut fixtures = Fixtures::new(settings, manifest);
        fixtures.planned = tournament.fixed_size();
        Ok(MatchAgenda {
            contestants: Contestant::all(manifest, |engine| tournament.needs(engine)),
            is_stored_as_ended: manifest.decisions.end.is_some(),
            tournament,
            pace,
            settings,
            store,
            watcher,
            fixtures,
            rulings_stamp,
            unstored: Vec::new(),
            unstored_pgn: String::new(),
        })
    }

    pub(super) fn store_manifest(&mut self) -> anyhow::Result<()> {
        let manifest = self.tournament.stored();
        self.is_stored_as_ended = manifest.decisions.end.is_some();
        self.store.write_manifest(manifest)
    }

    /// Tells the watcher what the folder holds, the `news`, and what is to come.
    pub(super) fn announce(&mut self, news: &[String], warnings: &[String]) {
        self.watcher.opened(&self.tournament);
        for line in news {
            self.watcher.tell(line);
        }
        for warning in warnings {
            self.watcher.warn(warning);
        }
        let outlook = self.tournament.outlook();
        let left = outlook.planned.map(|planned| planned.saturating_sub(self.tournament.games()));
        if left != Some(0) && !self.has_ended() {
            self.watcher.tell(&self.pace.announce(&self.settings.plan, left, outlook.is_exact));
        }
    }

    /// Whether `gobeta overrule` has been here since the games were read.
    pub(super) fn has_new_rulings(&self) -> bool {
        Rulings::stamp(&self.store.folder) != self.rulings_stamp
    }

    /// The game that a referee is to play for this assignment.
    fn fixture(&self, assignment: Assignment) -> Fixture {
        let Assignment { game, slot, engines, has_race } = assignment;
        let contestants = engines.map(|engine| self.contestants[engine].clone());
        self.fixtures.make(game, slot, contestants, has_race)
    }
}

impl Agenda for MatchAgenda<'_> {
    /// Asks the tournament until it has games or has nothing, and stores each decision on the way.
    fn next(&mut self, in_play: usize) -> anyhow::Result<Vec<Fixture>> {
        let MatchSettings { slots, budget, .. } = self.settings;
        loop {
            match self.tournament.next(slots.len(), *budget, self.pace.room(in_play)) {
                Upcoming::Games(games) => {
                    // A match that had ended has more games after all, and its folder must say so.
                    if self.is_stored_as_ended && self.tournament.stored().decisions.end.is_none() {
                        self.store_manifest()?;
                    }
                    return Ok(games.into_iter().map(|game| self.fixture(game)).collect());
                }
                Upcoming::Decision(heading) => {
                    self.store_manifest()?;
                    if let Some(heading) = heading {
                        self.watcher.tell(&heading);
                    }
                }
                Upcoming::Nothing => return Ok(Vec::new()),
            }
        }
    }

    fn add(&mut self, mut record: Record, time: Duration) -> anyhow::Result<()> {
        self.pace.add(time);
        // No ruling can be of a game that has only just ended, so it is stored as it was played.
        self.tournament.add(&mut record);
        self.unstored_pgn +=
            &Pgn { record: &record, manifest: self.tournament.manifest() }.to_string();
        self.unstored.push(record);
        Ok(())
    }

    fn commit(&mut self) -> anyhow::Result<()> {
        if self.unstored.is_empty() {
            return Ok(());
        }
        let games = std::mem::take(&mut self.unstored);
        let pgn = std::mem::take(&mut self.unstored_pgn);
        self.store.append(&games, &pgn)?;
        self.watcher.played(&games, &self.tournament, &self.pace);
        Ok(())
    }

    fn has_ended(&self) -> bool {
        let openings = self.settings.openings.as_ref().map_or(0, |openings| openings.len());
        self.tournament.has_ended(openings as u64)
    }

    fn wants_pause(&mut self) -> bool {
        self.watcher.wants_finish() || self.has_new_rulings()
    }

    fn warn(&mut self, warning: &str) {
        self.watcher.warn(warning);
    }
}
