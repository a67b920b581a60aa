//! Prints results, and progress on standard error: a live line on a terminal, plain lines elsewhere.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressFinish};
use serde::Serialize;

use crate::cli::output::{print, show_next};
use crate::engine::proof::{Observer, WorkStatus};

const BETWEEN_LINES: Duration = Duration::from_secs(5);
const BETWEEN_REDRAWS: Duration = Duration::from_millis(200);

pub(super) struct Console {
    json: bool,
    bar: ProgressBar,
    pause: Duration,
    shown: Cell<Instant>,
    /// Which position this is, from 1, and how many there are.
    number: Cell<usize>,
    count: Cell<usize>,
}

impl Console {
    pub(super) fn new(json: bool) -> Console {
        let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let pause = if bar.is_hidden() { BETWEEN_LINES } else { BETWEEN_REDRAWS };
        Console {
            json,
            bar,
            pause,
            shown: Cell::new(Instant::now()),
            number: Cell::new(1),
            count: Cell::new(1),
        }
    }
}

impl Observer for Console {
    fn begin(&self, number: usize, count: usize) {
        self.number.set(number);
        self.count.set(count);
    }

    fn progress(&self, status: &WorkStatus) {
        let WorkStatus { headline, nodes, elapsed } = status;
        if self.shown.get().elapsed() < self.pause {
            return;
        }
        self.shown.set(Instant::now());
        let place = match self.count.get() {
            1 => String::new(),
            count => format!("position {} of {count}: ", self.number.get()),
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

    /// Prints a line above the bar. A closed standard error is no reason to stop a proof.
    fn note(&self, line: &str) {
        let _ = self.bar.suspend(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
    }

    /// Prints a result, and says whether anyone is still reading. As text, results are parted by a
    /// blank line.
    fn result(&self, result: &(impl Serialize + Display)) -> io::Result<bool> {
        let gap = if self.number.get() > 1 && !self.json { "\n" } else { "" };
        self.bar.suspend(|| {
            print(gap)?;
            show_next(result, self.json)
        })
    }
}
