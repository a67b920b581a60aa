//! Prints results, and progress on standard error: a live line on a terminal, plain lines elsewhere.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressFinish};
use serde::Serialize;

use crate::cli::output::{print, show_next};
use crate::engine::proof::{Observer, WorkStatus};

pub(super) struct Console {
    json: bool,
    bar: ProgressBar,
    pause: Duration,
    shown: Cell<Instant>,
    /// Which position this is, and how many there are.
    place: Cell<(usize, usize)>,
}

impl Console {
    pub(super) fn new(json: bool) -> Console {
        let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let pause = Duration::from_millis(if bar.is_hidden() { 5000 } else { 200 });
        Console { json, bar, pause, shown: Cell::new(Instant::now()), place: Cell::new((1, 1)) }
    }
}

impl Observer for Console {
    fn begin(&self, number: usize, count: usize) {
        self.place.set((number, count));
    }

    fn progress(&self, status: &WorkStatus) {
        let WorkStatus { headline, nodes, elapsed } = status;
        if self.shown.get().elapsed() < self.pause {
            return;
        }
        self.shown.set(Instant::now());
        let place = match self.place.get() {
            (_, 1) => String::new(),
            (number, count) => format!("position {number} of {count}: "),
        };
        let line =
            format!("{place}{} s, {} nodes: {headline}", elapsed.as_secs(), HumanCount(*nodes));
        if self.bar.is_hidden() {
            self.note(&line);
        } else {
            self.bar.set_message(line);
            self.bar.tick();
        }
    }

    /// A closed standard error is no reason to stop a proof.
    fn note(&self, line: &str) {
        let _ = self.bar.suspend(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
    }

    fn result(&self, result: &(impl Serialize + Display)) -> io::Result<bool> {
        let gap = if self.place.get().0 > 1 && !self.json { "\n" } else { "" };
        self.bar.suspend(|| print(gap).and_then(|_| show_next(result, self.json)))
    }
}
