//! Shows how a match goes, on standard error: a bar on a terminal, and plain lines anywhere else.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use indicatif::{ProgressBar, ProgressStyle};

use crate::arena::Watcher;
use crate::records::Record;
use crate::settings::Sprt;
use crate::stats::{Summary, Tally};

pub(super) struct Progress {
    bar: ProgressBar,
    sprt: Option<Sprt>,
    shown: Option<Instant>,
    /// The first forfeit has been told, with where to look.
    advised: bool,
    /// Told whenever games have been stored.
    page: Option<Sender<()>>,
}

impl Progress {
    pub(super) fn new(done: u64, total: u64, sprt: Option<Sprt>) -> Progress {
        let left = if sprt.is_some() { "at most {eta}" } else { "{eta}" };
        let template = format!("{{bar:10}} {{pos}}/{{len}}, {left} left, {{wide_msg}}");
        let style = ProgressStyle::with_template(&template);
        let bar = ProgressBar::new(total).with_position(done);
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.reset_eta();
        let progress = Progress { bar, sprt, shown: None, advised: false, page: None };
        if done > 0 {
            progress.say(&format!("Resuming after {done} of {total} games"));
        }
        progress
    }

    pub(super) fn telling(mut self, page: Option<Sender<()>>) -> Progress {
        self.page = page;
        self
    }

    /// A closed standard error is no reason to stop a match.
    fn say(&self, line: &str) {
        let _ = self.bar.suspend(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
    }
}

impl Watcher for Progress {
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
        let (done, total) = (self.bar.position(), self.bar.length().unwrap_or_default());
        let pause = Duration::from_millis(if self.bar.is_hidden() { 1000 } else { 100 });
        if done < total && self.shown.is_some_and(|shown| shown.elapsed() < pause) {
            return;
        }
        self.shown = Some(Instant::now());
        let headline = Summary::new(tally, None, self.sprt, None).headline();
        if self.bar.is_hidden() {
            self.say(&format!("{done}/{total} games, {headline}"));
        } else {
            self.bar.set_message(headline);
        }
    }

    fn tell(&mut self, news: &str) {
        self.say(news);
    }

    fn warn(&mut self, warning: &str) {
        self.say(&format!("warning: {warning}"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
