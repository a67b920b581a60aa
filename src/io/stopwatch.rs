//! Times another program, leaving out the time for which we ourselves were stopped.
//!
//! Ctrl-Z sends a signal, but SIGSTOP, a frozen container and a paused machine give no notice. So
//! the stopwatch is read often, and a long gap between two readings is taken for a pause.

use std::time::{Duration, Instant};

/// The longest wait between two readings.
const TICK: Duration = Duration::from_millis(10);
/// The shortest gap that is a pause.
const PAUSE: Duration = Duration::from_millis(50);

pub(crate) struct Stopwatch {
    limit: Duration,
    elapsed: Duration,
    last_reading: Instant,
    paused: bool,
}

impl Stopwatch {
    pub(crate) fn start(limit: Duration) -> Stopwatch {
        Stopwatch { limit, elapsed: Duration::ZERO, last_reading: Instant::now(), paused: false }
    }

    /// Takes a reading, and returns the time so far without the pauses.
    pub(crate) fn elapsed(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - self.last_reading;
        self.last_reading = now;
        if gap < PAUSE {
            self.elapsed += gap;
        } else {
            self.paused = true;
        }
        self.elapsed
    }

    /// Takes a reading, and returns the instant at which the next one is due: a `TICK` from now, or
    /// at the limit if that is sooner. Once the limit is reached, that instant is in the past.
    pub(crate) fn next_look(&mut self) -> Instant {
        if !self.has_run_out() {
            self.elapsed();
        }
        let left = self.limit.saturating_sub(self.elapsed);
        self.last_reading + left.min(TICK)
    }

    /// Leaves at most this much more time.
    pub(crate) fn shorten(&mut self, left: Duration) {
        self.limit = self.limit.min(self.elapsed + left);
    }

    /// Whether the limit was reached at the last reading.
    pub(crate) fn has_run_out(&self) -> bool {
        self.elapsed >= self.limit
    }

    /// Whether there has been a pause since this was last asked.
    pub(crate) fn take_pause(&mut self) -> bool {
        std::mem::take(&mut self.paused)
    }
}
