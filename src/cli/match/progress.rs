//! Shows how a match goes, on standard error: a bar on a terminal, and plain lines anywhere else.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use indicatif::{ProgressBar, ProgressStyle};

use crate::referee::arena::{Pace, Watcher, rounded};
use crate::referee::records::Record;
use crate::referee::tournament::{Judging, Tournament};

/// The ratings of a large field are slow to fit, so a pause is this many times as long as the last fit.
const REST: u32 = 30;
const BETWEEN_LINES: Duration = Duration::from_secs(1);
const BETWEEN_REDRAWS: Duration = Duration::from_millis(100);
const ADVICE: &str =
    "'gobeta compliance --for match --engine CMD' shows what an engine must change.";

pub(crate) struct Progress {
    bar: ProgressBar,
    judging: Judging,
    /// Told whenever there is something new to publish.
    news: Sender<()>,
    /// The folder was found to hold this match.
    pub(crate) has_opened: bool,
    /// The first forfeit has been told, with where to look.
    has_advised: bool,
    shown: Option<Instant>,
    /// How the match stood when last worked out, and when that may be done again.
    standing: String,
    due: Instant,
}

impl Progress {
    pub(crate) fn new(judging: Judging, news: Sender<()>) -> Progress {
        let style = ProgressStyle::with_template("{bar:10} {wide_msg}");
        let bar = ProgressBar::no_length();
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Progress {
            bar,
            judging,
            news,
            has_opened: false,
            has_advised: false,
            shown: None,
            standing: String::new(),
            due: Instant::now(),
        }
    }

    /// Prints a line above the bar. A closed standard error is no reason to stop a match.
    fn say(&self, line: &str) {
        let _ = self.bar.suspend(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
    }

    /// Tells the publishing thread that there is news. If the channel is full, it has been told.
    fn ask_to_publish(&self) {
        let _ = self.news.try_send(());
    }

    /// If the game was forfeited, says by whom and why. The first time, it adds the `ADVICE`.
    fn tell_of_forfeit(&mut self, record: &Record) {
        let (Some(player), Some(forfeit)) = (record.offender(), &record.fault) else { return };
        let last_words = forfeit.fault.stderr.last().map(|line| format!(" [{line}]"));
        self.say(&format!(
            "Game {}: {} forfeits ({}): {}{}",
            record.game,
            record.name(player),
            record.termination,
            forfeit.detail,
            last_words.unwrap_or_default()
        ));
        if !self.has_advised {
            self.has_advised = true;
            self.say(ADVICE);
        }
    }

    /// Works out how the match stands, and sets when that is next due by how long it took from
    /// `start`.
    fn update_standing(&mut self, tournament: &Tournament, start: Instant) {
        let view = tournament.view(&self.judging);
        if let Some(planned) = view.planned {
            self.bar.set_length(planned);
        }
        self.standing = view.progress_line();
        self.due = start + start.elapsed() * REST;
    }

    /// Shows the games done, the time left and how the match stands, on the bar or as a line.
    fn show(&self, pace: &Pace) {
        let done = self.bar.position();
        let total = self.bar.length().map(|total| total.max(done));
        let mut line = match total {
            Some(total) => format!("{done}/{total} games"),
            None => format!("{done} games"),
        };
        let games_left = total.map(|total| total - done);
        if let Some(time) = pace.time_left(games_left)
            && games_left != Some(0)
        {
            let at_most = if self.judging.sprt.is_some() { "at most " } else { "" };
            line += &format!(", {at_most}{} left", rounded(time));
        }
        line += &format!(", {}", self.standing);
        if self.bar.is_hidden() { self.say(&line) } else { self.bar.set_message(line) }
    }
}

impl Watcher for Progress {
    fn opened(&mut self, tournament: &Tournament) {
        let done = tournament.games();
        let planned = tournament.outlook().planned;
        self.bar.set_position(done);
        if let Some(planned) = planned {
            self.bar.set_length(planned);
        }
        // Only the first opening can be the resuming of an earlier run.
        if self.has_opened {
            self.ask_to_publish();
        } else if done > 0 {
            let planned = planned.map_or(String::new(), |planned| format!(" of {planned}"));
            self.say(&format!("Resuming after {done}{planned} games"));
        }
        self.has_opened = true;
    }

    fn played(&mut self, games: &[Record], tournament: &Tournament, pace: &Pace) {
        for record in games {
            self.tell_of_forfeit(record);
        }
        self.ask_to_publish();
        self.bar.set_position(tournament.games());
        let is_last = self.bar.length() == Some(tournament.games());
        let pause = if self.bar.is_hidden() { BETWEEN_LINES } else { BETWEEN_REDRAWS };
        if !is_last && self.shown.is_some_and(|shown| shown.elapsed() < pause) {
            return;
        }
        let now = Instant::now();
        self.shown = Some(now);
        if is_last || now >= self.due {
            self.update_standing(tournament, now);
        }
        self.show(pace);
    }

    fn tell(&mut self, news: &str) {
        self.ask_to_publish();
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
