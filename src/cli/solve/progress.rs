//! Shows how a proof goes, on standard error: a live line on a terminal, and plain lines elsewhere.

use std::cell::Cell;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar};

use crate::proof::Status;

pub(super) struct Progress {
    bar: ProgressBar,
    pause: Duration,
    shown: Cell<Instant>,
    /// Which position this is, and how many there are.
    place: Cell<(usize, usize)>,
}

impl Progress {
    pub(super) fn new() -> Progress {
        let bar = ProgressBar::new_spinner();
        let pause = Duration::from_millis(if bar.is_hidden() { 5000 } else { 200 });
        Progress { bar, pause, shown: Cell::new(Instant::now()), place: Cell::new((1, 1)) }
    }

    pub(super) fn begin(&self, number: usize, count: usize) {
        self.place.set((number, count));
    }

    pub(super) fn show(&self, Status { headline, nodes, elapsed }: &Status) {
        if self.shown.get().elapsed() < self.pause {
            return;
        }
        self.shown.set(Instant::now());
        let place = match self.place.get() {
            (_, 1) => String::new(),
            (number, count) => format!("position {number} of {count}: "),
        };
        let (nodes, seconds) = (HumanCount(*nodes), elapsed.as_secs());
        let line = format!("{place}{headline}, {nodes} nodes, {seconds} s");
        if self.bar.is_hidden() {
            self.say(&line);
        } else {
            self.bar.set_message(line);
            self.bar.tick();
        }
    }

    /// A closed standard error is no reason to stop a proof.
    pub(super) fn say(&self, line: &str) {
        let _ = self.suspend(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
    }

    /// Takes the live line off the terminal while something else is printed.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
