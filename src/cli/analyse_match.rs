//! `gobeta analyse DIR`: why an engine lost the games of a match, and the page that shows it.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::ensure;
use indicatif::ProgressBar;

use super::output::{PAGE, show};
use crate::analysis::Reviewer;
use crate::io::{EXIT_INTERRUPTED, Stop, excerpt, stop_on_signals};
use crate::records::{Archive, Record};
use crate::report::{Pages, Selection, Stage};
use crate::search::Limits;
use crate::settings::RulesFlags;
use crate::stats::Tally;

#[derive(clap::Args)]
#[command(next_help_heading = "For a match")]
#[group(id = "for_a_match")]
pub(super) struct MatchArgs {
    /// The engine whose games to go through [default: each]
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,

    /// Only these games: all, or a list such as 7,100-200,forfeits [default: up to 10000]
    #[arg(long, value_name = "GAMES", conflicts_with = "game")]
    games: Option<Selection>,

    /// How many of the costliest moves to list [default: 10]
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Also write the report's page, with each game's score, its mistakes and the better moves
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

/// What the flags that `analyse` has for every subject come to.
pub(super) struct Job {
    pub(super) folders: Vec<PathBuf>,
    pub(super) game: Option<u64>,
    pub(super) rules: RulesFlags,
    pub(super) limits: Limits,
    pub(super) threads: usize,
    pub(super) hash: u64,
    pub(super) json: bool,
}

impl MatchArgs {
    pub(super) fn is_given(&self) -> bool {
        self.engine.is_some() || self.games.is_some() || self.top.is_some() || self.html.is_some()
    }

    pub(super) fn run(&self, job: Job) -> anyhow::Result<ExitCode> {
        self.html.iter().try_for_each(|path| PAGE.check(path))?;
        let (archive, stop) = (Archive::open(&job.folders)?, Stop::default());
        let one = job.game.map(|number| number.to_string().parse()).transpose()?;
        let selection = one.or(self.games.clone()).unwrap_or_default();
        let (games, engines) = self.choose(&archive, &selection)?;
        games.iter().take(1).try_for_each(|game| job.rules.agree(game.rules, &job.folders[0]))?;
        let reviewer = Reviewer::new(job.threads, job.hash, job.limits, stop.clone())?;
        stop_on_signals(stop.clone());

        let (count, done) = (games.len(), AtomicUsize::new(0));
        let bar = ProgressBar::new(count as u64);
        let tick = || {
            bar.inc(1);
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            if bar.is_hidden() && done.is_multiple_of(count.div_ceil(10)) {
                let _ = writeln!(io::stderr(), "{done}/{count} games");
            }
        };
        let (plan, top) = (archive.plan.as_ref(), self.top.unwrap_or(10));
        let review = reviewer.review_match(games, plan, &engines, top, &tick);
        bar.finish_and_clear();
        show(&review, job.json)?;
        if let Some(path) = &self.html {
            let mut pages =
                Pages::new(plan.and_then(|plan| plan.sprt), Vec::new(), selection, false);
            let page = pages.make(&archive, None, Stage::Report)?.with_analysis(review.for_page());
            PAGE.write(path, |out| page.write(out))?;
        }
        if stop.is_set() {
            let _ = writeln!(
                io::stderr(),
                "Interrupted, after {} of {count} games.",
                done.into_inner()
            );
            return Ok(ExitCode::from(EXIT_INTERRUPTED));
        }
        Ok(ExitCode::SUCCESS)
    }

    /// The games to go through, in order, and the engines to judge by them.
    fn choose(
        &self,
        archive: &Archive,
        selection: &Selection,
    ) -> anyhow::Result<(Vec<Record>, Vec<String>)> {
        let (mut games, mut is_selected, mut theirs) = (Vec::new(), selection.filter(0), 0);
        let plays = |game: &Record, name: &String| game.p1 == *name || game.p2 == *name;
        let tally = Tally::read(archive, |game, tally| {
            let game = tally.by_version(game);
            let is_theirs = self.engine.iter().all(|name| plays(&game, name));
            theirs += usize::from(is_theirs);
            if is_selected(&game) && is_theirs {
                games.push(game);
            }
            Ok(())
        })?;
        let mut engines = tally.names().to_vec();
        if let Some(name) = &self.engine {
            let known = Vec::from_iter(engines.iter().take(20).map(|it| excerpt(it))).join(", ");
            ensure!(
                engines.contains(name),
                "no engine is called '{}'; they are: {known}",
                excerpt(name)
            );
            engines = vec![name.clone()];
        }
        ensure!(!games.is_empty(), "expected games to analyse, found none of {theirs} chosen");
        if games.len() < theirs {
            let _ = writeln!(io::stderr(), "Analysing {} of {theirs} games.", games.len());
        }
        engines.retain(|name| games.iter().any(|game| plays(game, name)));
        games.sort_by_key(|game| game.game);
        Ok((games, engines))
    }
}
