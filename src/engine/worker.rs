//! The thread that searches and counts, so that the dispatcher is always free to listen.

use std::io;
use std::sync::Arc;
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::channel::receive;
use crate::eval::{Simd, perft_kernel};
use crate::io::Stop;
use crate::rules::{Hole, Position, Rules, perft};
use crate::search::{Engine, Report, Request};

/// Work that takes time.
pub(super) enum Job {
    Search(Arc<Engine>, Box<Request>),
    Perft(Rules, Position, u8),
}

impl Job {
    /// Whether only a stop ends it.
    pub(super) fn is_unbounded(&self) -> bool {
        matches!(self, Job::Search(_, request) if request.limits.is_unbounded())
    }
}

/// What the worker says of a job. `Finished` is always the last.
pub(super) enum Event {
    Progress(Report),
    /// The paths that start with this move.
    Paths(Hole, u64),
    Finished(Answer),
}

/// `None` when there is no move, or when the count was stopped.
pub(super) enum Answer {
    Move(Option<Hole>),
    Total(Option<u64>),
}

pub(super) struct Worker {
    pub(super) jobs: Sender<(Job, Stop)>,
    pub(super) events: Receiver<Event>,
}

impl Worker {
    pub(super) fn spawn() -> io::Result<Worker> {
        let (jobs, inbox) = bounded::<(Job, Stop)>(1);
        // A job has at most a few events for each depth.
        let (outbox, events) = unbounded();
        thread::Builder::new().name("search".into()).spawn(move || {
            while let Ok((job, stop)) = receive(&inbox) {
                let tell = |event| {
                    if outbox.send(event).is_err() {
                        stop.set();
                    }
                };
                tell(Event::Finished(work(job, &stop, &tell)));
            }
        })?;
        Ok(Worker { jobs, events })
    }
}

fn work(job: Job, stop: &Stop, tell: &dyn Fn(Event)) -> Answer {
    match job {
        Job::Search(engine, request) => {
            // The choice is the last line reported, and is repeated only if it says something new.
            let mut last = None;
            let mut report = |report: &Report| {
                let gist = Some((
                    report.depth,
                    report.nodes,
                    report.score,
                    report.exact,
                    report.line.clone(),
                ));
                if gist != last {
                    tell(Event::Progress(report.clone()));
                }
                last = gist;
            };
            let choice = engine.search(&request, stop, &mut report);
            Answer::Move(choice.inspect(report).and_then(|choice| choice.line.first().copied()))
        }
        Job::Perft(_, _, 0) => Answer::Total(Some(1)),
        Job::Perft(rules, position, depth) => {
            let kernel = &mut perft_kernel(Simd::chosen());
            let count = |hole: Hole| {
                let after = rules.play(&position, hole.into()).ok()?;
                let paths = perft(rules, &after, u32::from(depth) - 1, kernel, &|| stop.is_set())?;
                tell(Event::Paths(hole, paths));
                Some(paths)
            };
            Answer::Total(position.moves().map(count).sum())
        }
    }
}
