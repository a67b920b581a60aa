//! Runs the solver's threads on one goal at a time, within the limits.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use rayon::ThreadPoolBuilder;

use crate::engine::solver::{Goal, Proof, Solver};
use crate::io::Stop;

/// What one position may take. The default has no limit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SolveLimits {
    pub(crate) time: Option<Duration>,
    pub(crate) nodes: Option<u64>,
}

/// How the work on a position is going.
pub(crate) struct WorkStatus<'a> {
    /// What has been proved, or is being done.
    pub(crate) headline: &'a str,
    pub(crate) nodes: u64,
    pub(crate) elapsed: Duration,
}

/// The account of the work on one position.
pub(super) struct WorkMeter {
    limits: SolveLimits,
    since: Instant,
    nodes: AtomicU64,
    pub(super) stop: Stop,
}

impl WorkMeter {
    fn new(limits: SolveLimits, stop: Stop) -> WorkMeter {
        WorkMeter { limits, since: Instant::now(), nodes: AtomicU64::new(0), stop }
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.since.elapsed()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.stop.is_set()
            || self.limits.nodes.is_some_and(|most| self.nodes() >= most)
            || self.limits.time.is_some_and(|most| self.elapsed() >= most)
    }

    /// Counts nodes, and says whether more may be searched.
    fn count(&self, nodes: u64) -> bool {
        self.nodes.fetch_add(nodes, Relaxed);
        !self.is_spent()
    }
}

pub(super) struct ThreadPool<'a> {
    pub(super) solver: &'a Solver,
    /// The threads beside the main one.
    helpers: Option<rayon::ThreadPool>,
    pub(super) meter: WorkMeter,
    pub(super) headline: String,
    /// Is called every few hundred nodes, on the main thread.
    watcher: &'a mut dyn FnMut(WorkStatus),
}

impl<'a> ThreadPool<'a> {
    pub(super) fn new(
        solver: &'a Solver,
        threads: usize,
        stop: &Stop,
        watcher: &'a mut dyn FnMut(WorkStatus),
    ) -> ThreadPool<'a> {
        // If the system has no more threads to give, one will do.
        let helpers = if threads > 1 {
            ThreadPoolBuilder::new().num_threads(threads - 1).build().ok()
        } else {
            None
        };
        let meter = WorkMeter::new(SolveLimits::default(), stop.clone());
        ThreadPool { solver, helpers, meter, headline: String::new(), watcher }
    }

    /// Opens a new account, for the next piece of work.
    pub(super) fn restart(&mut self, limits: SolveLimits) {
        self.meter = WorkMeter::new(limits, self.meter.stop.clone());
    }

    /// The main thread's poll.
    pub(super) fn poll(&mut self, nodes: u64) -> bool {
        let go_on = self.meter.count(nodes);
        show(self.watcher, &self.headline, &self.meter);
        go_on
    }

    /// Searches until the goal is settled, a limit is reached, or `pause` says so.
    pub(super) fn pursue(&mut self, goal: Goal, pause: &dyn Fn(&WorkMeter) -> bool) -> Proof {
        let ThreadPool { solver, ref helpers, ref meter, ref headline, ref mut watcher } = *self;
        let done = &Stop::default();
        let work = |thread: usize, also: &mut dyn FnMut() -> bool| {
            let poll = &mut |nodes| meter.count(nodes) && !done.is_set() && also();
            let proof = solver.pursue(goal, helpers.is_some().then_some(thread), poll);
            done.set();
            proof
        };
        let mut own = || {
            work(0, &mut || {
                show(*watcher, headline, meter);
                !pause(meter)
            })
        };
        let Some(helpers) = helpers else { return own() };
        let (sender, proofs) = channel();
        let own = helpers.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, helper| {
                _ = sender.send(work(1 + helper.index(), &mut || true));
            });
            own()
        });
        proofs.try_iter().fold(own, |proof, other| proof.and(Some(other)))
    }
}

fn show(watcher: &mut dyn FnMut(WorkStatus), headline: &str, meter: &WorkMeter) {
    watcher(WorkStatus { headline, nodes: meter.nodes(), elapsed: meter.elapsed() });
}
