//! Shows how a match goes, on standard error: a bar on a terminal, and plain lines anywhere else.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use indicatif::{ProgressBar, ProgressStyle};

use crate::arena::{Pace, Watcher, rounded};
use crate::contest::Watch;
use crate::records::Record;
use crate::settings::Sprt;
use crate::stats::{Summary, Tally};

/// The ratings of a large field are slow to fit, so a pause is this many times as long as the last fit.
const REST: u32 = 30;

pub(super) struct Progress<'a> {
    bar: ProgressBar,
    sprt: Option<Sprt>,
    pace: Option<Pace>,
    shown: Option<Instant>,
    headline: String,
    /// When the headline may be made again.
    due: Instant,
    /// The first forfeit has been told, with where to look.
    advised: bool,
    /// Told whenever games have been stored.
    page: Option<Sender<()>>,
    watch: Option<&'a mut Watch>,
}

impl<'a> Progress<'a> {
    pub(super) fn new(done: u64, total: Option<u64>, sprt: Option<Sprt>) -> Self {
        let style = ProgressStyle::with_template("{bar:10} {wide_msg}");
        let bar = ProgressBar::no_length().with_position(done);
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        total.inspect(|&total| bar.set_length(total));
        let (headline, due, advised) = (String::new(), Instant::now(), false);
        let progress = Progress {
            bar,
            sprt,
            pace: None,
            shown: None,
            headline,
            due,
            advised,
            page: None,
            watch: None,
        };
        if done > 0 {
            let total = total.map_or(String::new(), |total| format!(" of {total}"));
            progress.say(&format!("Resuming after {done}{total} games"));
        }
        progress
    }

    pub(super) fn telling(mut self, page: Option<Sender<()>>) -> Self {
        self.page = page;
        self
    }

    /// Finishes the run once a contest's entries have changed.
    pub(super) fn until(mut self, watch: Option<&'a mut Watch>) -> Self {
        self.watch = watch;
        self
    }

    /// A closed standard error is no reason to stop a match.
    fn say(&self, line: &str) {
        let _ = self.bar.suspend(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
    }
}

impl Watcher for Progress<'_> {
    fn played(&mut self, games: &[Record], tally: &Tally) {
        for record in games {
            if let (Some(player), Some(fault)) = (record.offender(), &record.fault) {
                let (game, name, how) = (record.game, record.name(player), record.termination);
                let last =
                    fault.fault.stderr.last().map_or(String::new(), |line| format!(" [{line}]"));
                self.say(&format!("Game {game}: {name} forfeits ({how}): {}{last}", fault.detail));
                if !std::mem::replace(&mut self.advised, true) {
                    self.say("'gobeta compliance --for match --engine CMD' shows what an engine must change.");
                }
            }
        }
        if let Some(page) = &self.page {
            let _ = page.try_send(());
        }
        self.bar.inc(games.len() as u64);
        let done = self.bar.position();
        let is_last = self.bar.length() == Some(done);
        let pause = Duration::from_millis(if self.bar.is_hidden() { 1000 } else { 100 });
        if !is_last && self.shown.is_some_and(|shown| shown.elapsed() < pause) {
            return;
        }
        let now = *self.shown.insert(Instant::now());
        if is_last || now >= self.due {
            let summary = Summary::new(tally, None, self.sprt, &[]);
            // Only the results can change the total, and a shard's is not the summary's.
            summary.planned.filter(|_| summary.keeps_games).inspect(|&it| self.bar.set_length(it));
            (self.headline, self.due) = (summary.headline(), now + now.elapsed() * REST);
        }
        let total = self.bar.length().map(|total| total.max(done));
        let games_left = total.map(|total| total - done);
        let left =
            self.pace.filter(|_| games_left != Some(0)).and_then(|it| it.time_left(games_left));
        let most = if self.sprt.is_some() { "at most " } else { "" };
        let left = left.map_or(String::new(), |time| format!("{most}{} left, ", rounded(time)));
        let total = total.map_or(String::new(), |total| format!("/{total}"));
        let line = format!("{done}{total} games, {left}{}", self.headline);
        let line = line.trim_end_matches([',', ' ']).to_owned();
        if self.bar.is_hidden() { self.say(&line) } else { self.bar.set_message(line) }
    }

    fn wants_finish(&mut self) -> bool {
        self.watch.as_mut().is_some_and(|watch| watch.has_news())
    }

    fn timed(&mut self, pace: Pace) {
        self.pace = Some(pace);
    }

    fn tell(&mut self, news: &str) {
        self.page.iter().for_each(|page| _ = page.try_send(()));
        self.say(news);
    }

    fn warn(&mut self, warning: &str) {
        self.say(&format!("warning: {warning}"));
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
