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

    /// Whether a limit has been reached, or the work has been told to stop.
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

    /// Starts to count nodes and time afresh, under these limits, for the next piece of work.
    pub(super) fn restart(&mut self, limits: SolveLimits) {
        self.meter = WorkMeter::new(limits, self.meter.stop.clone());
    }

    /// The main thread's poll: counts nodes, shows the status, and says whether to go on.
    pub(super) fn poll(&mut self, nodes: u64) -> bool {
        let go_on = self.meter.count(nodes);
        show(self.watcher, &self.headline, &self.meter);
        go_on
    }

    /// Searches on all threads until the goal is settled, a limit is reached, or `pause` returns
    /// `true`. Returns all that the threads have proved of its node.
    pub(super) fn pursue(&mut self, goal: Goal, pause: &dyn Fn(&WorkMeter) -> bool) -> Proof {
        let meter = &self.meter;
        let pursuit = Pursuit { solver: self.solver, goal, meter, done: Stop::default() };
        let mut main_goes_on = || {
            show(self.watcher, &self.headline, meter);
            !pause(meter)
        };
        let Some(helpers) = &self.helpers else { return pursuit.search(None, &mut main_goes_on) };

        let (sender, helpers_proofs) = channel();
        let mut proof = helpers.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, helper| {
                let found = pursuit.search(Some(1 + helper.index()), &mut || true);
                _ = sender.send(found);
            });
            pursuit.search(Some(0), &mut main_goes_on)
        });
        for found in helpers_proofs.try_iter() {
            proof = proof.and(Some(found));
        }
        proof
    }
}

/// What the threads share while they work on one goal.
struct Pursuit<'a> {
    solver: &'a Solver,
    goal: Goal,
    meter: &'a WorkMeter,
    /// The first thread to finish sets it, which stops the others.
    done: Stop,
}

impl Pursuit<'_> {
    /// One thread's search, which `go_on` can also stop. A thread that works alone has no number.
    fn search(&self, thread: Option<usize>, go_on: &mut dyn FnMut() -> bool) -> Proof {
        let poll = &mut |nodes| self.meter.count(nodes) && !self.done.is_set() && go_on();
        let proof = self.solver.pursue(self.goal, thread, poll);
        self.done.set();
        proof
    }
}

/// Tells the watcher how the work is going.
fn show(watcher: &mut dyn FnMut(WorkStatus), headline: &str, meter: &WorkMeter) {
    watcher(WorkStatus { headline, nodes: meter.nodes(), elapsed: meter.elapsed() });
}
