//! Keeps commands in order around the worker's jobs, and writes every reply.

use std::io::{self, Write};
use std::time::Instant;

use crossbeam_channel::{Receiver, never, select_biased};

use super::channel::receive;
use super::output::Output;
use super::queue::{MAX_BYTES, MAX_COMMANDS, Queue};
use super::reader::{CommandBatch, Incoming};
use super::session::{Effect, Session};
use super::worker::{JobResult, Worker, WorkerEvent};
use crate::engine::protocol::{Command, Info, Reply};
use crate::engine::search::Report;
use crate::io::Stop;

/// The job that has not yet been answered.
struct RunningJob {
    stop: Stop,
    unbounded: bool,
    /// An unbounded search that ends by itself keeps its answer until it is stopped.
    held: Option<JobResult>,
}

impl RunningJob {
    /// Whether it has no limit and has not been stopped, so that it may not answer yet.
    fn waits_for_stop(&self) -> bool {
        self.unbounded && !self.stop.is_set()
    }
}

/// Which jobs to stop while the waiting commands are carried out.
#[derive(Clone, Copy, PartialEq)]
enum Stopping {
    Nothing,
    Unbounded,
    All,
}

pub(super) struct Dispatcher<W: Write> {
    session: Session,
    worker: Worker,
    output: Output<W>,
    running: Option<RunningJob>,
    /// Empty unless a job is running.
    queue: Queue,
    stopping: Stopping,
    /// When the last command was done with. One that was read before then had to wait.
    free_since: Instant,
}

impl<W: Write> Dispatcher<W> {
    pub(super) fn new(session: Session, worker: Worker, output: Output<W>) -> Dispatcher<W> {
        Dispatcher {
            session,
            worker,
            output,
            running: None,
            queue: Queue::default(),
            stopping: Stopping::Nothing,
            free_since: Instant::now(),
        }
    }

    /// Takes each command that has been read, and otherwise waits for the worker or the reader.
    /// It ends at `quit` or the end of input.
    pub(super) fn run(mut self, batches: &Receiver<CommandBatch>) -> io::Result<()> {
        let events = self.worker.events.clone();
        let paused = never();
        let mut commands = Vec::<Incoming>::new().into_iter();
        let mut read_at = Instant::now();
        loop {
            self.make_room()?;
            if !self.queue.is_full()
                && let Some(incoming) = commands.next()
            {
                match incoming.command {
                    Ok(Command::Quit) => return self.drain(Stopping::All),
                    Ok(Command::Stop) => self.drain(Stopping::All)?,
                    _ if self.running.is_none() => self.carry_out(incoming, read_at)?,
                    Ok(Command::IsReady) => self.output.send(&Reply::ReadyOk)?,
                    _ => self.queue.push(incoming),
                }
                continue;
            }
            // The answers to a batch share one write.
            self.output.flush()?;
            // While the queue is full, a channel that never delivers stands in for the reader's.
            let batches = if self.queue.is_full() { &paused } else { batches };
            select_biased! {
                recv(events) -> event => self.hear(event.map_err(io::Error::other)?)?,
                recv(batches) -> received => {
                    let Ok(batch) = received else {
                        return self.drain(Stopping::Unbounded);
                    };
                    commands = batch.commands.into_iter();
                    read_at = batch.read_at;
                }
            }
        }
    }

    /// Stops an unbounded search if the queue behind it is full. A full queue pauses reading, so
    /// its `stop` could never come.
    fn make_room(&mut self) -> io::Result<()> {
        while self.queue.is_full() && self.running.as_ref().is_some_and(RunningJob::waits_for_stop)
        {
            self.output.send(&Reply::error(format_args!(
                "the queue of waiting commands is full ({MAX_COMMANDS} commands or {} MiB), so \
                 the search was stopped; expected 'stop' sooner",
                MAX_BYTES >> 20
            )))?;
            self.stop_running()?;
        }
        Ok(())
    }

    /// Waits until the running job and all the waiting commands are answered, and stops the jobs
    /// that `stopping` names. No input is read meanwhile.
    fn drain(&mut self, stopping: Stopping) -> io::Result<()> {
        self.stopping = stopping;
        if self.running.as_ref().is_some_and(|job| self.must_stop(job)) {
            self.stop_running()?;
        }
        while self.running.is_some() {
            // A job that is not stopped may take long, so what is written must not wait for it.
            if stopping != Stopping::All {
                self.output.flush()?;
            }
            let event = receive(&self.worker.events).map_err(io::Error::other)?;
            self.hear(event)?;
        }
        self.stopping = Stopping::Nothing;
        self.output.flush()
    }

    /// Whether `job` is one of those that the `drain` under way is stopping.
    fn must_stop(&self, job: &RunningJob) -> bool {
        match self.stopping {
            Stopping::Nothing => false,
            Stopping::Unbounded => job.unbounded,
            Stopping::All => true,
        }
    }

    /// Tells the running job to stop. If it was only holding its answer, that is given now.
    fn stop_running(&mut self) -> io::Result<()> {
        let Some(job) = &mut self.running else { return Ok(()) };
        job.stop.set();
        match job.held.take() {
            Some(answer) => self.finish(answer),
            None => Ok(()),
        }
    }

    /// Passes on what the worker says, or holds an answer that must wait for `stop`.
    fn hear(&mut self, event: WorkerEvent) -> io::Result<()> {
        match (event, &mut self.running) {
            (WorkerEvent::Progress(report), _) => self.send_report(report),
            (WorkerEvent::Paths(hole, paths), _) => {
                self.output.send(&Reply::Text(format!("{hole}: {paths}")))
            }
            (WorkerEvent::Finished(answer), Some(job)) if job.waits_for_stop() => {
                job.held = Some(answer);
                Ok(())
            }
            (WorkerEvent::Finished(answer), _) => self.finish(answer),
        }
    }

    /// Answers the running job, and carries out the waiting commands up to the next job.
    fn finish(&mut self, answer: JobResult) -> io::Result<()> {
        let reply = match answer {
            JobResult::Total(total) => Reply::response(total),
            JobResult::Move(best) => Reply::BestMove(best),
        };
        self.output.send(&reply)?;
        self.output.flush()?;
        self.running = None;
        self.free_since = Instant::now();
        while self.running.is_none()
            && let Some(incoming) = self.queue.pop()
        {
            self.carry_out(incoming, Instant::now())?;
        }
        Ok(())
    }

    /// Answers a command, or starts its job. No job may be running.
    fn carry_out(&mut self, incoming: Incoming, read_at: Instant) -> io::Result<()> {
        let its_turn_came = read_at.max(self.free_since);
        match self.session.apply(incoming.command, its_turn_came) {
            Effect::Replies(replies) => {
                self.free_since = Instant::now();
                for reply in &replies {
                    self.output.send(reply)?;
                }
                Ok(())
            }
            Effect::WorkerJob(job) => {
                let stop = Stop::default();
                let running =
                    RunningJob { stop: stop.clone(), unbounded: job.is_unbounded(), held: None };
                if self.must_stop(&running) {
                    stop.set();
                }
                self.running = Some(running);
                let sent = self.worker.jobs.send((job, stop));
                sent.map_err(|_| io::Error::other("the search thread has ended"))
            }
        }
    }

    /// Writes a search's report as an `info` line, after an `info string exact` if its score is
    /// proved.
    fn send_report(&mut self, report: Report) -> io::Result<()> {
        if report.exact {
            let text = format!("exact multipv {} score cp {}", report.rank, report.score);
            self.output.send(&Reply::Text(text))?;
        }
        // At least a microsecond, so as not to divide by zero.
        let seconds = report.elapsed.as_secs_f64().max(1e-6);
        self.output.send(&Reply::Info(Info {
            depth: Some(report.depth.into()),
            seldepth: Some(report.seldepth.into()),
            multipv: Some(report.rank as u64),
            score: Some(report.score),
            wdl: if self.session.shows_wdl() { report.wdl } else { None },
            nodes: Some(report.nodes),
            nps: Some((report.nodes as f64 / seconds) as u64),
            time: Some(report.elapsed.as_millis() as u64),
            hashfull: Some(report.hashfull.into()),
            pv: report.line,
            ..Info::default()
        }))
    }
}
