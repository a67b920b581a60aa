//! Works out a tournament's `View`.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::figures::{Shown, anchor_elo, fitted_elo, pairing_elo, percent};
use super::standing::{Mark, Rank, StagePlace, Standing, VersionRow};
use super::state::Tournament;
use super::view::{Pairing, RosterChanges, Scale, Test, VERSION, View, ViewState};
use super::{headline, notes};
use crate::referee::formats::{Entrant, Outlook, Ranking, StageTable, Status};
use crate::referee::settings::Anchor;
use crate::referee::stats::{Fit, Fitted, Results, Sprt, Tally, Unrated};

/// How the results are to be judged.
#[derive(Clone, Default)]
pub(crate) struct Judging {
    /// Tests the first engine against the second.
    pub(crate) sprt: Option<Sprt>,
    pub(crate) anchors: Vec<Anchor>,
    /// More entries may come at any time, so nobody has won yet.
    pub(crate) is_open: bool,
}

/// What the rows of one view are made from.
struct Viewer<'a> {
    tournament: &'a Tournament,
    anchors: &'a [Anchor],
    fit: &'a Fit,
    state: ViewState,
}

impl Tournament {
    /// All that the outputs say of the match as it now stands: standings, ratings, test and notes.
    pub(crate) fn view(&self, judging: &Judging) -> View {
        let history = &self.history;
        let contest = history.manifest.contest.clone();
        let anchors = match &judging.anchors[..] {
            [] => contest.anchor.as_slice().to_vec(),
            given => given.to_vec(),
        };
        // An engine that has never moved can leave the match without a result. The view says so
        // after one such game, though a run waits for more before it gives up.
        let no_result = self.no_result(1);
        let has_result = no_result.is_none();
        let stages = self.stages();
        let outlook = self.outlook_with(&stages);
        let fit = self.fit(&anchors, has_result);
        let ranking = self.schedule.rank(&history.situation(), &stages, &fit);
        let mut state = self.state(&outlook, &stages, judging.is_open);
        state.is_rated = has_result && !history.totals.are_all_forfeits();
        state.is_fitted = !state.is_duel || !anchors.is_empty();

        let viewer = Viewer { tournament: self, anchors: &anchors, fit: &fit, state };
        let hypotheses = judging.sprt.unwrap_or_default();
        let has_just_the_planned_games = outlook.missing.is_none() && !state.has_surplus;
        let mut view = View {
            version: VERSION,
            headline: Default::default(),
            winner: None,
            format: self.plan().map(|plan| plan.last_format()),
            games: self.games(),
            planned: outlook.planned,
            missing: outlook.missing,
            no_result,
            totals: history.totals.clone(),
            standings: viewer.standings(&ranking, &stages, has_result),
            references: self
                .field()
                .references()
                .map(|reference| viewer.reference_row(reference))
                .collect(),
            fit: viewer.scale(&ranking),
            pairings: viewer.pairings(&hypotheses),
            hypotheses,
            sprt: judging
                .sprt
                .map(|sprt| self.sequential_test(&sprt, has_just_the_planned_games, has_result)),
            title: history.manifest.title.clone(),
            stages,
            roster: self.roster_changes(),
            contest,
            state,
            notes: Default::default(),
        };
        view.notes = notes::of(&view, &ranking.order);
        view.winner = headline::winner(&view, ranking.has_winner);
        view.headline = headline::of(&view, ranking.has_winner);
        view
    }

    /// How far the match has come, and which columns it needs. `view` fills in what rests on
    /// ratings.
    fn state(&self, outlook: &Outlook, stages: &[StageTable], is_open: bool) -> ViewState {
        let games = self.games();
        let has_surplus = outlook.planned.is_some_and(|planned| games > planned);
        let has_its_share = self.is_shard() && outlook.planned == Some(games);
        let is_complete = has_its_share || (outlook.missing.is_none() && !has_surplus);
        let field = self.field();
        let is_dealt = self.schedule.is_dealt();
        ViewState {
            is_complete,
            is_over: is_complete && outlook.planned.is_some() && !is_open,
            has_surplus,
            is_plan_exact: outlook.is_exact,
            is_duel: is_dealt && field.competitors().count() <= 2 && !field.has_references(),
            keeps_games: !is_dealt,
            carries_results: self.schedule.carries_results(),
            shows_reached: stages.len() > 1 || stages.iter().any(|stage| stage.is_bracket),
            shows_stage_points: stages.iter().any(|stage| !stage.is_bracket),
            shows_buchholz: stages.iter().any(|stage| stage.shows_buchholz),
            ..ViewState::default()
        }
    }

    /// How the sequential test stands. Only a match that is whole and has a result gets a verdict.
    fn sequential_test(
        &self,
        sprt: &Sprt,
        has_just_the_planned_games: bool,
        has_result: bool,
    ) -> Test {
        let activity = &self.history.activity;
        let mut test = Test {
            llr: 0.0,
            bounds: sprt.bounds(),
            verdict: None,
            withheld: None,
            pentanomial: [0; 5],
            repeated_pairs: 0,
            never_ready: activity.iter().any(|engine| engine.games > 0 && !engine.was_ready),
            never_moved: !has_result,
        };
        let Some(evidence) = self.evidence() else { return test };
        if has_result {
            test.llr = evidence.llr(sprt);
        }
        match evidence.verdict(sprt) {
            Ok(verdict) => {
                test.verdict = if has_just_the_planned_games && has_result { verdict } else { None }
            }
            Err(why) => test.withheld = Some(why),
        }
        test.pentanomial = evidence.pentanomial();
        test.repeated_pairs = evidence.repeated_pairs();
        test
    }

    /// Who has come late, been withdrawn, had a new version or been disqualified.
    fn roster_changes(&self) -> RosterChanges {
        let field = self.field();
        let left_out = &self.history.manifest.contest.left_out;
        let first_names: HashSet<&String> = field.first_names.iter().collect();
        let mut changes = RosterChanges::default();
        for entrant in field.entrants().iter().filter(|entrant| !entrant.is_reference) {
            let name = &entrant.name;
            if entrant.status == Status::Withdrawn && !left_out.contains_key(name) {
                changes.withdrawn.push(name.clone());
            }
            if entrant.is_in() && entrant.versions.len() > 1 {
                changes.replaced.push(name.clone());
            }
            let is_late = !first_names.is_empty() && !first_names.contains(name);
            if is_late && entrant.is_in() && entrant.present.is_some() {
                changes.late.push(name.clone());
            }
        }
        changes.withdrawn.sort();
        changes.replaced.sort();
        changes.disqualified = self.history.rulings.disqualified().cloned().collect();
        changes
    }
}

impl Viewer<'_> {
    /// A full row for each place of the `ranking`. Unless the match `has_result`, no row has a
    /// rank.
    fn standings(
        &self,
        ranking: &Ranking,
        stages: &[StageTable],
        has_result: bool,
    ) -> Vec<Standing> {
        let entrants = self.tournament.field().entrants();
        let mut reached = stage_places(stages);
        let rows_by_entrant: HashMap<usize, usize> =
            ranking.places.iter().map(|place| place.entrant).zip(0..).collect();
        let mut rows = Vec::new();
        for place in &ranking.places {
            let entrant = &entrants[place.entrant];
            let mut row = self.row(entrant, self.tournament.tally());
            let rank = if has_result { place.rank } else { None };
            row.place = rank.map(|rank| Rank { rank, tie_break: place.tie_break });
            row.stage = reached.remove(entrant.name.as_str());
            row.status = self.status(entrant);
            row.versions = self.versions(entrant);
            row.marks = self.marks(entrant);
            let against = self.against(entrant, &rows_by_entrant).into_iter();
            row.against = against.map(|(other, results)| (other, results.into())).collect();
            rows.push(row);
        }
        rows
    }

    /// The row of a reference player, from its games against the entrants.
    fn reference_row(&self, reference: &Entrant) -> Standing {
        self.row(reference, &self.tournament.history.marks)
    }

    /// The versions whose games an entrant's row counts.
    fn counted(&self, entrant: &Entrant) -> Vec<usize> {
        entrant
            .versions
            .iter()
            .copied()
            .filter(|&engine| self.tournament.is_in_row(engine))
            .collect()
    }

    /// An entrant's results in this tally, and its ratings.
    fn row(&self, entrant: &Entrant, tally: &Tally) -> Standing {
        let mut results = Results::default();
        for engine in self.counted(entrant) {
            results += tally.overall(engine);
        }
        let mut row = Standing::new(&entrant.name, results);
        row.fitted = Fitted::unrated(Unrated::NoGames);
        if let Some(engine) = self.tournament.rated_version(entrant) {
            row.rating = if self.state.is_rated { tally.overall_rating(engine) } else { None };
            row.fitted = self.fit.engines[engine];
        }
        let is_anchor = self.anchors.iter().any(|anchor| anchor.name == entrant.name);
        let elo = if !self.state.is_fitted {
            pairing_elo(row.rating)
        } else if is_anchor && row.fitted.elo_margin == Some(0.0) {
            anchor_elo(row.fitted)
        } else {
            fitted_elo(row.fitted, self.anchors)
        };
        row.shown = Shown { elo, score: percent(row.score) };
        row
    }

    /// Why an entrant plays no more, or not now.
    fn status(&self, entrant: &Entrant) -> Option<&'static str> {
        let left_out = &self.tournament.history.manifest.contest.left_out;
        match entrant.status {
            Status::Playing => None,
            Status::Waiting => Some("waiting"),
            Status::Withdrawn if left_out.contains_key(&entrant.name) => Some("left out"),
            Status::Withdrawn => Some("withdrawn"),
            Status::Disqualified => Some("disqualified"),
        }
    }

    /// A row for each of an entrant's versions. There are none where the games of old versions do
    /// not count, nor for an entrant with a single version in a match that is played round by
    /// round.
    fn versions(&self, entrant: &Entrant) -> Vec<VersionRow> {
        let is_lone_carrier = self.state.carries_results && entrant.versions.len() < 2;
        if !self.state.keeps_games || is_lone_carrier {
            return Vec::new();
        }
        let rated = self.tournament.rated_version(entrant);
        let version = |&engine: &usize| VersionRow {
            games: self.tournament.tally().overall(engine).count(),
            fitted: self.fit.engines[engine],
            is_present: rated == Some(engine),
            shown_elo: fitted_elo(self.fit.engines[engine], self.anchors),
        };
        entrant.versions.iter().map(version).collect()
    }

    /// An entrant's results against each reference.
    fn marks(&self, entrant: &Entrant) -> Vec<Mark> {
        let Some(engine) = self.tournament.rated_version(entrant) else { return Vec::new() };
        let mut marks = Vec::new();
        for reference in self.tournament.field().references() {
            let mut results = Results::default();
            for &version in &reference.versions {
                results += self.tournament.history.marks.between(engine, version);
            }
            marks.push(Mark { reference: reference.name.clone(), counts: results.into() });
        }
        marks
    }

    /// An entrant's results against each other row, by that row's index, in the games that both
    /// rows count. `rows` maps each entrant's place in the field to the index of its row.
    fn against(&self, entrant: &Entrant, rows: &HashMap<usize, usize>) -> BTreeMap<usize, Results> {
        let tournament = self.tournament;
        let mut against = BTreeMap::<usize, Results>::new();
        for engine in self.counted(entrant) {
            for (opponent, results) in tournament.tally().opponents(engine) {
                if let Some(&row) = rows.get(&tournament.field().place_of_owner(opponent))
                    && tournament.is_in_row(opponent)
                {
                    *against.entry(row).or_default() += results;
                }
            }
        }
        against
    }

    /// The results of each two engines that met: first in the event, and then against references.
    fn pairings(&self, hypotheses: &Sprt) -> Vec<Pairing> {
        let history = &self.tournament.history;
        let mut pairings = Vec::new();
        for tally in [&history.tally, &history.marks] {
            for engines in tally.pairings() {
                pairings.push(self.pairing(tally, engines, hypotheses));
            }
        }
        pairings
    }

    /// The results of the first of two engines against the second, with its rating and test
    /// statistic.
    fn pairing(&self, tally: &Tally, engines: [usize; 2], hypotheses: &Sprt) -> Pairing {
        let field = self.tournament.field();
        let [first, second] = engines;
        let results = tally.between(first, second);
        let rating = if self.state.is_rated { tally.rating(engines) } else { None };
        let llr = if rating.is_some() { Some(tally.llr(engines, hypotheses)) } else { None };
        let has_versions = engines.iter().any(|&engine| field.owner(engine).versions.len() > 1);
        let versions = if self.state.keeps_games && has_versions {
            Some(engines.map(|engine| field.version_number(engine)))
        } else {
            None
        };
        Pairing {
            name: field.owner(first).name.clone(),
            counts: results.into(),
            rating,
            opponent: field.owner(second).name.clone(),
            llr,
            versions,
            engines,
            shown: Shown { elo: pairing_elo(rating), score: percent(results.score()) },
        }
    }

    /// What the fitted ratings are relative to, and which of them compare.
    fn scale(&self, ranking: &Ranking) -> Scale {
        let with_rows: HashSet<usize> = ranking.places.iter().map(|place| place.entrant).collect();
        let names = |engines: &Vec<usize>| self.listed_names(engines, &with_rows);
        Scale {
            anchor: self.anchors.first().cloned(),
            anchors: self.anchors.to_vec(),
            prior: self.fit.prior,
            groups: self.fit.groups.iter().map(names).collect(),
            connected: self.fit.connected.iter().map(names).collect(),
            ranked_by: ranking.ranked_by,
        }
    }

    /// The entrants' names for these `engines`. It leaves out each entrant that is not among those
    /// `with_rows` in the standings, and each version whose rating its row does not show.
    fn listed_names(&self, engines: &[usize], with_rows: &HashSet<usize>) -> Vec<String> {
        let field = self.tournament.field();
        let mut names = Vec::new();
        for &engine in engines {
            let owner = field.owner(engine);
            let has_row = with_rows.contains(&field.place_of_owner(engine));
            if has_row && self.tournament.rated_version(owner) == Some(engine) {
                names.push(owner.name.clone());
            }
        }
        names
    }
}

/// Where each entrant stands in the last stage that it reached.
fn stage_places(stages: &[StageTable]) -> HashMap<&str, StagePlace> {
    let mut places = HashMap::<&str, StagePlace>::new();
    for (number, table) in (1..).zip(stages) {
        for placing in &table.standings {
            let place = places.entry(&placing.name).or_default();
            if table.is_bracket {
                let round = table.round_names.get(placing.rounds_won as usize);
                place.reached = round.map_or("winner", String::as_str).to_owned();
            } else {
                place.reached = format!("stage {number}");
                place.stage_points = Some(placing.points);
                place.buchholz = Some(placing.buchholz);
            }
        }
    }
    places
}
