//! Long work that lets other Python threads run, and ends on Ctrl-C.

use std::panic::resume_unwind;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded};
use pyo3::prelude::*;

use crate::io::Stop;

/// How often Python is asked whether a signal has come.
const PERIOD: Duration = Duration::from_millis(20);

/// Does `work` on a thread of its own, since only the calling one can run Python's signal handlers.
///
/// If a handler raises, or once the work has had its `time`, the work's `Stop` is set.
pub(super) fn interruptible<T: Send>(
    py: Python<'_>,
    time: Option<Duration>,
    work: impl FnOnce(&Stop) -> T + Send,
) -> PyResult<T> {
    let deadline = time.map(|time| Instant::now() + time);
    let stop = &Stop::default();
    // Nothing is sent. The work says that it has ended by closing the channel.
    let (working, ended) = bounded::<()>(0);
    py.detach(|| {
        thread::scope(|scope| {
            let worker =
                thread::Builder::new().name("gobeta".into()).spawn_scoped(scope, || {
                    let done = work(stop);
                    drop(working);
                    done
                })?;
            let waited = wait(&ended, deadline);
            stop.set();
            let done = worker.join().unwrap_or_else(|panic| resume_unwind(panic));
            waited?;
            Ok(done)
        })
    })
}

/// Returns when the channel closes, the deadline passes or a signal handler raises.
fn wait(ended: &Receiver<()>, deadline: Option<Instant>) -> PyResult<()> {
    loop {
        let next_look = Instant::now() + PERIOD;
        let until = deadline.map_or(next_look, |deadline| deadline.min(next_look));
        let has_ended = ended.recv_deadline(until) != Err(RecvTimeoutError::Timeout);
        let is_past_deadline = until < next_look;
        if has_ended || is_past_deadline {
            return Ok(());
        }
        // There is nothing to ask of an interpreter that is shutting down.
        if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
            return Err(raised);
        }
    }
}
