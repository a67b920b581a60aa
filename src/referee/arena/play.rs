//! A whole match, from its settings to its results.

use anyhow::{Context, ensure};

use super::fixture::{Contestant, Fixtures, opening_warnings};
use super::handshake::greet_for_games;
use super::match_agenda::MatchAgenda;
use super::referee::{Referee, Venue};
use super::runner::{RunEnd, Runner};
use super::watcher::Watcher;
use crate::io::{Shard, Stop};
use crate::referee::records::{
    Contest, Logs, Manifest, Record, Resume, Resumed, Rulings, Scanner, Slot, StopRequest, Store,
};
use crate::referee::settings::{MatchSettings, Role};
use crate::referee::tournament::{Judging, Tournament};

/// One run of a match, which begins it or goes on with it.
pub(crate) struct MatchRun<'a> {
    settings: &'a MatchSettings,
    scanner: &'a Scanner,
    stop: &'a Stop,
    pub(crate) resume: Resume,
    /// What a contest adds to the standings.
    pub(crate) contest: Contest,
}

impl<'a> MatchRun<'a> {
    pub(crate) fn new(
        settings: &'a MatchSettings,
        scanner: &'a Scanner,
        stop: &'a Stop,
    ) -> MatchRun<'a> {
        MatchRun { settings, scanner, stop, resume: Resume::default(), contest: Contest::default() }
    }

    /// How this match's results are to be judged. A shard sees only its own games, so it gets no
    /// sequential test, and leaves the verdict to `report`.
    pub(crate) fn judging(&self) -> Judging {
        let MatchSettings { plan, shard, scoring, .. } = self.settings;
        let sprt = if *shard == Shard::WHOLE { plan.sprt } else { None };
        Judging { sprt, anchors: scoring.anchors(), is_open: false }
    }

    /// Plays until the match is over, or is stopped.
    pub(crate) fn play(&self, watcher: &mut dyn Watcher) -> anyhow::Result<Tournament> {
        let settings = self.settings;
        let out = settings.out.as_ref().context("the games need a folder; give --out DIR")?;
        let mut asked = Manifest::new(&settings.plan, settings.shard, self.scanner)?;
        asked.title.clone_from(&settings.title);
        asked.contest = self.contest.clone();
        let store = Store::open(out)?;
        let mut resumed = self.resume.reconcile(out, asked, self.scanner)?;
        let logs = match settings.log_limit {
            Some(limit) => Some(Logs::open(out, limit)?),
            None => None,
        };
        let venue = Venue { plan: &settings.plan, scanner: self.scanner, logs, stop: self.stop };
        self.check_engines(&mut resumed, &venue, Rulings::read(out)?)?;

        let request = StopRequest::listen(out);
        let runner = Runner { venue: &venue, slots: &settings.slots, stop_request: Some(&request) };
        let mut warnings = opening_warnings(settings);
        // A ruling may change who plays whom, so the tournament is built anew after each.
        loop {
            let mut agenda = MatchAgenda::open(settings, &store, resumed.manifest, watcher)?;
            if resumed.has_changed {
                agenda.tournament.check()?;
            }
            agenda.store_manifest()?;
            agenda.announce(&resumed.news, &warnings);
            warnings.clear();
            agenda.pace.begin();
            let end = runner.run(&mut agenda)?;
            if !agenda.has_new_rulings() {
                if end == RunEnd::Finished && agenda.tournament.close(settings.budget) {
                    agenda.store_manifest()?;
                }
                return Ok(agenda.tournament);
            }
            let manifest = agenda.tournament.stored().clone();
            resumed = Resumed { manifest, news: Vec::new(), is_new: false, has_changed: false };
        }
    }

    /// Tries the engines, to find any mistake in the set-up before a game is played or the folder
    /// is changed. It also notes the types of their options in the manifest of `resumed`.
    fn check_engines(
        &self,
        resumed: &mut Resumed,
        venue: &Venue<'_>,
        rulings: Rulings,
    ) -> anyhow::Result<()> {
        let tournament = Tournament::new(Some(resumed.manifest.clone()), rulings);
        tournament.check_anchors(&self.settings.scoring.anchors())?;
        let contestants = Contestant::all(&resumed.manifest, |engine| tournament.needs(engine));
        let mut greeted = Vec::new();
        for (engine, contestant) in contestants.iter().enumerate() {
            let entry = &contestant.entry;
            // A contest has tried its engines. All that is left is whether any lists the options.
            let is_tried = entry.role != Role::Engine;
            let has_new_options = resumed.is_new && !entry.shared_options.is_empty();
            if tournament.can_play(engine) && (!is_tried || has_new_options) {
                greeted.push(contestant);
            }
        }
        let mut types = greet_for_games(&greeted, self.settings, self.stop)?;
        resumed.manifest.option_types.append(&mut types);
        for contestant in greeted {
            venue.check_version(contestant)?;
        }
        Ok(())
    }
}

/// Plays one game, with the first engine as p1, and stores nothing. `None` if it was stopped.
///
/// The engines may play others in other runs, so either may forfeit by not getting ready.
pub(crate) fn play_one_game(
    settings: &MatchSettings,
    stop: &Stop,
) -> anyhow::Result<Option<Record>> {
    let count = settings.plan.engines.len();
    ensure!(count == 2, "one game is played between two engines, but there are {count}");
    let scanner = Scanner::new([]);
    let manifest = Manifest::new(&settings.plan, settings.shard, &scanner)?;
    let is_needed = |_| false;
    let contestants = Contestant::all(&manifest, is_needed);
    greet_for_games(&Vec::from_iter(&contestants), settings, stop)?;
    let slot = Slot { round: 1, entries: [0, 1], changes: 0 };
    let players = [0, 1].map(|place| contestants[place].clone());
    // Each run has a seed of its own, so half of the runs get a race.
    let has_race = settings.plan.seed.is_multiple_of(2);
    let fixture = Fixtures::new(settings, &manifest).make(1, slot, players, has_race);
    let venue = Venue { plan: &settings.plan, scanner: &scanner, logs: None, stop };
    let warn = |warning| log::warn!("{warning}");
    let cores = settings.slots[0].as_ref();
    let mut referee = Referee::new(&venue, cores, &warn)?;
    referee.play(fixture, stop)
}
