//! `gobeta analyse DIR`: why an engine lost the games of a match, and the page that shows it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::ensure;
use indicatif::ProgressBar;

use super::output::{note, print, show};
use crate::engine::search::Limits;
use crate::io::{EXIT_INTERRUPTED, Stop, excerpt, stop_on_signals};
use crate::referee::records::{Archive, Record};
use crate::referee::report::{Audience, PAGE, PageStage, Pages, Selection};
use crate::referee::settings::RulesFlags;
use crate::referee::tournament::{Judging, Tournament};
use crate::tools::analysis::Reviewer;

const DEFAULT_TOP: usize = 10;
/// The most engines that an error lists.
const LISTED: usize = 20;

#[derive(clap::Args)]
#[command(next_help_heading = "For a match")]
#[group(id = "for_a_match")]
pub(super) struct MatchReviewFlags {
    /// Go through this engine's games, and show its mistakes in full [default: an overview of all]
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,

    /// Only these games: all, or a list such as 7,100-200,forfeits [default: up to 10000]
    #[arg(long, value_name = "GAMES", conflicts_with = "game")]
    games: Option<Selection>,

    /// Show each engine in full, with this many of its costliest moves [default: 10]
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Also write the report's page, with each game's score, its mistakes and the better moves
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

/// What the flags that `analyse` has for every subject come to.
pub(super) struct MatchAnalysis {
    pub(super) folders: Vec<PathBuf>,
    pub(super) game: Option<u64>,
    pub(super) rules: RulesFlags,
    pub(super) limits: Limits,
    pub(super) threads: usize,
    pub(super) hash: u64,
    pub(super) json: bool,
}

impl MatchReviewFlags {
    /// Whether any of these flags is given.
    pub(super) fn is_given(&self) -> bool {
        self.engine.is_some() || self.games.is_some() || self.top.is_some() || self.html.is_some()
    }

    /// Analyses the chosen games of a match, prints the review, and writes the page of `--html`.
    /// After Ctrl-C it reports the games done so far.
    pub(super) fn run(&self, job: MatchAnalysis) -> anyhow::Result<ExitCode> {
        if let Some(path) = &self.html {
            PAGE.check(path)?;
        }
        let archive = Archive::open(&job.folders)?;
        let selection = match job.game {
            Some(number) => Selection::of(&[number]),
            None => self.games.clone().unwrap_or_default(),
        };
        let Chosen { games, engines, replays } = self.choose(&archive, selection)?;
        if let Some(game) = games.first() {
            job.rules.agree(game.rules, &job.folders[0])?;
        }
        let stop = Stop::default();
        let reviewer = Reviewer::new(job.threads, job.hash, job.limits, stop.clone())?;
        stop_on_signals(stop.clone());

        let progress = GameCounter::new(games.len());
        let plan = archive.manifest.as_ref().map(|manifest| &manifest.plan);
        let top = self.top.unwrap_or(DEFAULT_TOP);
        let review = reviewer.review_match(games, plan, &engines, top, &|| progress.tick());
        progress.bar.finish_and_clear();
        let wants_details = job.json || self.top.is_some();
        if let Some(overview) = review.overview()
            && !wants_details
        {
            print(&overview.to_string())?;
        } else {
            show(&review, job.json)?;
        }
        if let Some(path) = &self.html {
            let judging = Judging { sprt: plan.and_then(|plan| plan.sprt), ..Judging::default() };
            let mut pages = Pages::new(judging, replays, Audience::Public);
            let report = pages.make(&archive, None, PageStage::Report)?;
            let page = report.with_analysis(review.for_page());
            PAGE.write(path, |out| page.write(out))?;
        }
        if stop.is_set() {
            let done = progress.done.into_inner();
            note(format!("Interrupted, after {done} of {} games.", progress.total));
            return Ok(ExitCode::from(EXIT_INTERRUPTED));
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Reads the games that `--engine` and the `selection` ask for.
    fn choose(&self, archive: &Archive, selection: Selection) -> anyhow::Result<Chosen> {
        let mut games = Vec::new();
        let mut candidates = 0;
        // A selection may have room for only so many games. The page spends that room on all the
        // games of the match, and the analysis only on those of `--engine`.
        let reserved_for_forfeits = 0;
        let mut for_analysis = selection.picker(reserved_for_forfeits);
        let mut for_page = selection.picker(reserved_for_forfeits);
        let mut page_has_all = true;
        let tournament = Tournament::read_each(archive, |mut game, counted, so_far| {
            // An old version's mistakes are not the present one's, so each has a label of its own.
            [game.p1, game.p2] = counted.engines.map(|engine| so_far.label(engine));
            let is_on_page = for_page.takes(&game);
            if self.engine.as_ref().is_none_or(|name| plays(name, &game)) {
                candidates += 1;
                if for_analysis.takes(&game) {
                    page_has_all &= is_on_page;
                    games.push(game);
                }
            }
            Ok(())
        })?;
        let mut engines = self.engines_among(&distinct_labels(&tournament))?;
        ensure!(!games.is_empty(), "expected games to analyse, found none of {candidates} chosen");
        if games.len() < candidates {
            note(format!("Analysing {} of {candidates} games.", games.len()));
        }
        engines.retain(|name| games.iter().any(|game| plays(name, game)));
        games.sort_by_key(|record| record.game);
        // If the page's own choice would miss an analysed game, it replays just those games.
        let replays = if page_has_all {
            selection.clone()
        } else {
            let numbers = Vec::from_iter(games.iter().map(|record| record.game));
            Selection::of(&numbers)
        };
        Ok(Chosen { games, engines, replays })
    }

    /// The engines to judge: the one of `--engine`, or else all the match's `names`. An unknown
    /// name is an error.
    fn engines_among(&self, names: &[String]) -> anyhow::Result<Vec<String>> {
        let Some(name) = &self.engine else { return Ok(names.to_vec()) };
        let listed = Vec::from_iter(names.iter().take(LISTED).map(|known| excerpt(known)));
        let known = listed.join(", ");
        ensure!(names.contains(name), "no engine is called '{}'; they are: {known}", excerpt(name));
        Ok(vec![name.clone()])
    }
}

/// What is to be analysed.
struct Chosen {
    /// In order.
    games: Vec<Record>,
    /// The engines to judge by those games.
    engines: Vec<String>,
    /// What the page must be able to replay to show them.
    replays: Selection,
}

/// A bar at a terminal, and elsewhere a line for each tenth of the games.
struct GameCounter {
    bar: ProgressBar,
    done: AtomicUsize,
    total: usize,
}

impl GameCounter {
    fn new(total: usize) -> GameCounter {
        GameCounter { bar: ProgressBar::new(total as u64), done: AtomicUsize::new(0), total }
    }

    /// Counts one more game as analysed, and shows that.
    fn tick(&self) {
        self.bar.inc(1);
        let done_before = self.done.fetch_add(1, Ordering::Relaxed);
        let done = done_before + 1;
        if self.bar.is_hidden() && done.is_multiple_of(self.total.div_ceil(10)) {
            note(format!("{done}/{} games", self.total));
        }
    }
}

/// The label of each engine of the match, once each and in order.
fn distinct_labels(tournament: &Tournament) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut labels = Vec::new();
    for engine in 0..tournament.field().engines() {
        let label = tournament.label(engine);
        if seen.insert(label.clone()) {
            labels.push(label);
        }
    }
    labels
}

fn plays(name: &str, game: &Record) -> bool {
    game.p1 == name || game.p2 == name
}
