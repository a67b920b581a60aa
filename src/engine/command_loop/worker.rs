//! The thread that searches and counts, so that the dispatcher is always free to listen.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::channel::receive;
use crate::engine::eval::{Simd, perft_kernel};
use crate::engine::search::{Engine, Report, Request};
use crate::game::{Hole, Position, Rules, perft};
use crate::io::Stop;

/// Work that takes time.
pub(super) enum WorkerJob {
    Search(Arc<Engine>, Box<Request>),
    Perft(Rules, Position, u8),
}

impl WorkerJob {
    /// Whether only a stop ends it.
    pub(super) fn is_unbounded(&self) -> bool {
        matches!(self, WorkerJob::Search(_, request) if request.limits.is_unbounded())
    }
}

/// What the worker says of a job. `Finished` is always the last.
pub(super) enum WorkerEvent {
    Progress(Report),
    /// The paths that start with this move.
    Paths(Hole, u64),
    Finished(JobResult),
}

/// `None` when there is no move, or when the count was stopped.
pub(super) enum JobResult {
    Move(Option<Hole>),
    Total(Option<u64>),
}

pub(super) struct Worker {
    pub(super) jobs: Sender<(WorkerJob, Stop)>,
    pub(super) events: Receiver<WorkerEvent>,
}

impl Worker {
    pub(super) fn spawn() -> io::Result<Worker> {
        let (jobs, inbox) = bounded::<(WorkerJob, Stop)>(1);
        // A job has at most a few events for each depth.
        let (outbox, events) = unbounded();
        thread::Builder::new().name("search".into()).spawn(move || serve(&inbox, &outbox))?;
        Ok(Worker { jobs, events })
    }
}

/// Does one job after another, until the dispatcher is gone.
fn serve(inbox: &Receiver<(WorkerJob, Stop)>, outbox: &Sender<WorkerEvent>) {
    while let Ok((job, stop)) = receive(inbox) {
        let tell = |event| {
            // With nobody left to listen, the job is of no use.
            if outbox.send(event).is_err() {
                stop.set();
            }
        };
        let result = work(job, &stop, &tell);
        tell(WorkerEvent::Finished(result));
    }
}

/// Does one job, passes its progress to `tell`, and returns its answer.
fn work(job: WorkerJob, stop: &Stop, tell: &dyn Fn(WorkerEvent)) -> JobResult {
    match job {
        WorkerJob::Search(engine, request) => {
            JobResult::Move(search(&engine, &request, stop, tell))
        }
        WorkerJob::Perft(rules, position, depth) => {
            JobResult::Total(count_paths(rules, &position, depth, stop, tell))
        }
    }
}

/// Searches, tells of each report that says something new, and returns the move.
fn search(
    engine: &Engine,
    request: &Request,
    stop: &Stop,
    tell: &dyn Fn(WorkerEvent),
) -> Option<Hole> {
    // The last report of each rank, and the rank that was reported last.
    let mut told = BTreeMap::<usize, Report>::new();
    let mut last_rank = 0;
    let choice = engine.search(request, stop, &mut |report| {
        let is_repeat = told.get(&report.rank).is_some_and(|last| says_the_same(last, report));
        if !is_repeat {
            tell(WorkerEvent::Progress(report.clone()));
            told.insert(report.rank, report.clone());
            last_rank = report.rank;
        }
    })?;
    let hole = choice.line.first().copied();
    // Runners take the last `info` line for the chosen move's, so that must be the last one sent.
    let was_told_last =
        last_rank == 1 && told.get(&1).is_some_and(|last| says_the_same(last, &choice));
    if !was_told_last {
        tell(WorkerEvent::Progress(choice));
    }
    hole
}

fn says_the_same(one: &Report, other: &Report) -> bool {
    one.depth == other.depth
        && one.nodes == other.nodes
        && one.score == other.score
        && one.exact == other.exact
        && one.line == other.line
}

/// Counts the ways to play `depth` moves, and tells of each first move's share. `None` if it was
/// stopped.
fn count_paths(
    rules: Rules,
    position: &Position,
    depth: u8,
    stop: &Stop,
    tell: &dyn Fn(WorkerEvent),
) -> Option<u64> {
    if depth == 0 {
        return Some(1);
    }
    let kernel = &mut perft_kernel(Simd::chosen());
    let mut total = 0;
    for hole in position.moves() {
        let after = rules.play(position, hole.into()).ok()?;
        let paths = perft(rules, &after, u32::from(depth) - 1, kernel, &|| stop.is_set())?;
        tell(WorkerEvent::Paths(hole, paths));
        total += paths;
    }
    Some(total)
}
