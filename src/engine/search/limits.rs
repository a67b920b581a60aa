//! When a search must end: its limits, the share of the clock that a move gets, and `stop`.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use crate::io::Stop;

/// Clock time that is never planned for, because the system may stall us for this long.
const RESERVE: Duration = Duration::from_millis(150);

/// A move gets one of this many shares of the clock. Early moves decide a game, and the late ones
/// are proved.
const SHARES: u64 = 9;

/// The mover's clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub(crate) remaining: Duration,
    pub(crate) increment: Duration,
    /// The moves until the clock is topped up, if it ever is.
    pub(crate) moves_to_go: Option<u64>,
}

impl Clock {
    /// The time to aim for, and the time never to pass.
    fn soft_and_hard(self) -> (Duration, Duration) {
        // Even of a clock that is nearly out, a quarter is usable.
        let usable = self.remaining - RESERVE.min(self.remaining * 3 / 4);
        let shares = self.moves_to_go.map_or(SHARES, |moves| moves.clamp(1, SHARES)) as u32;
        let soft = usable / shares + self.increment / 2;
        // The increment comes only after the move, so it cannot raise the ceiling.
        let hard = (soft * 3).min(usable / 2);
        (soft.min(hard), hard)
    }
}

/// The first limit reached ends the search. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// When the time started to run, if before the search.
    pub(crate) since: Option<Instant>,
    pub(crate) clock: Option<Clock>,
    pub(crate) movetime: Option<Duration>,
    pub(crate) depth: Option<u64>,
    pub(crate) nodes: Option<u64>,
}

impl Limits {
    /// This many turns along the main line.
    pub fn depth(depth: u64) -> Limits {
        Limits { depth: Some(depth), ..Limits::default() }
    }

    /// This long, unless the move is forced, proved or from the book.
    pub fn movetime(movetime: Duration) -> Limits {
        Limits { movetime: Some(movetime), ..Limits::default() }
    }

    /// This many positions.
    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }

    /// Whether a clock or a time for the move limits the search.
    pub(crate) fn is_timed(&self) -> bool {
        self.clock.is_some() || self.movetime.is_some()
    }

    /// Whether there is no limit at all.
    pub(crate) fn is_unbounded(&self) -> bool {
        !self.is_timed() && self.depth.is_none() && self.nodes.is_none()
    }
}

/// The work was cut short, for lack of time or nodes or by a stop.
pub(super) struct OutOfBudget;

/// A running search's account of time and nodes, which its threads share.
pub(super) struct Budget {
    since: Instant,
    soft: Option<Duration>,
    hard: Option<Duration>,
    max_depth: u64,
    max_nodes: u64,
    nodes: AtomicU64,
    stop: Stop,
    /// The main thread has its answer, so the helpers should end.
    closed: AtomicBool,
}

impl Budget {
    pub(super) fn new(limits: &Limits, stop: &Stop) -> Budget {
        let (soft, hard_on_clock) = limits.clock.map(Clock::soft_and_hard).unzip();
        Budget {
            since: limits.since.unwrap_or_else(Instant::now),
            soft,
            hard: [hard_on_clock, limits.movetime].into_iter().flatten().min(),
            max_depth: limits.depth.unwrap_or(u64::MAX),
            max_nodes: limits.nodes.unwrap_or(u64::MAX),
            nodes: AtomicU64::new(0),
            stop: stop.clone(),
            closed: AtomicBool::new(false),
        }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.since.elapsed()
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Adds nodes that have been searched.
    pub(super) fn count(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    pub(super) fn nodes_left(&self) -> u64 {
        self.max_nodes.saturating_sub(self.nodes())
    }

    /// Ends the search for every thread, once the main one has its answer.
    pub(super) fn close(&self) {
        self.closed.store(true, Relaxed);
    }

    /// Whether the search must end now.
    pub(super) fn is_spent(&self) -> bool {
        self.stop.is_set()
            || self.closed.load(Relaxed)
            || self.nodes_left() == 0
            || self.hard.is_some_and(|hard| self.elapsed() >= hard)
    }

    /// Whether to start on `depth`. `time_scale` scales the time aimed for on a clock.
    pub(super) fn allows(&self, depth: u32, time_scale: f64) -> bool {
        let in_time =
            |soft: Duration| self.elapsed().as_secs_f64() < soft.as_secs_f64() * time_scale;
        u64::from(depth) <= self.max_depth && !self.is_spent() && self.soft.is_none_or(in_time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fewer_moves_to_go_leave_more_time_for_each() {
        let remaining = RESERVE + Duration::from_secs(18);
        let increment = Duration::ZERO;
        let soft = |moves_to_go| Clock { remaining, increment, moves_to_go }.soft_and_hard().0;
        assert_eq!([None, Some(40), Some(4), Some(1)].map(|it| soft(it).as_secs()), [2, 2, 4, 9]);
    }

    #[test]
    fn a_move_never_takes_over_half_the_clock_whatever_the_increment() {
        let times = [0, 1, 5, 50, 200, 60_000, i64::MAX as u64].map(Duration::from_millis);
        for (remaining, increment) in times.iter().flat_map(|&a| times.map(|b| (a, b))) {
            let (soft, hard) = Clock { remaining, increment, moves_to_go: Some(1) }.soft_and_hard();
            assert!(soft <= hard && hard <= remaining / 2, "{remaining:?} + {increment:?}");
        }
    }
}
