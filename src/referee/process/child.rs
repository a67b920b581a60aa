//! Another program on the end of two pipes, which can neither block us, fill our memory nor outlive us.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io;
use std::process::{ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::command_line::CommandLine;
use super::group::ProcessGroup;
use super::limits::{Excess, ProcessLimits};
use super::pipe_error::PipeError;
use super::pipes::Pipes;
use super::stderr::Stderr;
use super::traffic::{LogLine, MAX_LINE, Traffic};
use super::watchdog::Watchdog;
use crate::io::{LineBuffer, Stop, Stopwatch};

/// How soon a wait notices its `Stop`.
const STOP_CHECK: Duration = Duration::from_millis(50);

/// A running program. Dropping it kills the program and all that it started.
pub(crate) struct ChildProcess {
    group: ProcessGroup,
    pipes: Pipes,
    /// Output that is not yet split into lines.
    unread: VecDeque<u8>,
    line: LineBuffer,
    stop: Stop,
    /// When the pipe was last looked at.
    looked: Instant,
    traffic: Traffic,
    stderr: Stderr,
}

impl ChildProcess {
    /// Starts a program. The error names it and the cause. With `logged`, lines are kept for
    /// `take_journal`.
    pub(crate) fn spawn_with(
        command: &CommandLine,
        limits: &ProcessLimits,
        logged: bool,
    ) -> io::Result<ChildProcess> {
        let mut group = ProcessGroup::spawn(command, limits, Stdio::piped())?;
        let missing = || io::Error::other("its pipes are missing");
        let input = group.process.stdin.take().ok_or_else(missing)?;
        let output = group.process.stdout.take().ok_or_else(missing)?;
        let errors = group.process.stderr.take().ok_or_else(missing)?;
        Ok(ChildProcess {
            group,
            pipes: Pipes::new(input, output)?,
            unread: VecDeque::new(),
            line: LineBuffer::new(MAX_LINE),
            stop: Stop::default(),
            looked: Instant::now(),
            traffic: Traffic::new(logged),
            stderr: Stderr::spawn(errors, logged)?,
        })
    }

    /// The same child, but once `stop` is set, every wait ends as if its deadline had passed.
    pub(crate) fn until(self, stop: &Stop) -> ChildProcess {
        ChildProcess { stop: stop.clone(), ..self }
    }

    /// Whether that `stop` has been set.
    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.is_set()
    }

    /// Sends a line, or several with LF between them, which then cost one write.
    pub(crate) fn send(&mut self, line: impl Display, deadline: Instant) -> Result<(), PipeError> {
        let left = deadline.saturating_duration_since(Instant::now());
        self.send_timed(&line.to_string(), &mut Stopwatch::start(left))
    }

    /// As `send`, in the time that a stopwatch has left.
    pub(crate) fn send_timed(
        &mut self,
        lines: &str,
        watch: &mut Stopwatch,
    ) -> Result<(), PipeError> {
        let text = format!("{lines}\n");
        for line in text.lines() {
            self.traffic.push('>', line);
        }
        let mut rest = text.as_bytes();
        self.timed(watch, |child, until| child.pipes.write(&mut rest, &mut child.unread, until))
    }

    /// As `receive`, in the time that a stopwatch has left.
    pub(crate) fn receive_timed(&mut self, watch: &mut Stopwatch) -> Result<String, PipeError> {
        self.timed(watch, ChildProcess::receive)
    }

    /// Repeats an `attempt` that times out, until the stopwatch has run out or the child is stopped.
    fn timed<T>(
        &mut self,
        watch: &mut Stopwatch,
        mut attempt: impl FnMut(&mut ChildProcess, Instant) -> Result<T, PipeError>,
    ) -> Result<T, PipeError> {
        loop {
            let until = watch.next_look();
            if watch.take_pause() {
                // Whoever stopped us may have stopped it too, and be slower to wake it.
                self.wake();
            }
            match attempt(self, until) {
                Err(PipeError::Timeout) if !watch.has_run_out() && !self.stop.is_set() => {}
                done => return done,
            }
        }
    }

    /// The next line of output, without its LF or CRLF.
    ///
    /// The pipe gets one last look after the deadline, in case it was we who were late. So a loop
    /// over one deadline ends, however much the child writes.
    pub(crate) fn receive(&mut self, deadline: Instant) -> Result<String, PipeError> {
        let line = loop {
            if let Ok(Some(line)) = self.line.read(&mut self.unread) {
                break line.text;
            }
            if self.looked > deadline || self.stop.is_set() {
                return Err(PipeError::Timeout);
            }
            self.looked = Instant::now();
            let until = deadline.min(self.looked + STOP_CHECK);
            if self.pipes.read(&mut self.unread, until) == Err(PipeError::Closed) {
                break self.line.finish().ok_or(PipeError::Closed)?.text;
            }
        };
        self.traffic.push('<', &line);
        Ok(line)
    }

    /// Output that has come without the end of its line.
    pub(crate) fn unfinished_line(&self) -> String {
        String::from_utf8_lossy(self.line.unfinished()).into_owned()
    }

    /// The lines of all three streams since this was last asked, if it is logged.
    pub(crate) fn take_journal(&mut self) -> Vec<LogLine> {
        let mut lines = self.traffic.take_log();
        lines.extend(self.stderr.lines().take_log());
        lines
    }

    /// The limit that it has gone over, if any. It has then been killed.
    pub(crate) fn excess(&self) -> Option<Excess> {
        self.group.excess()
    }

    /// Stops it until `wake`. Its limits must allow for that.
    pub(crate) fn freeze(&self) {
        self.group.freeze();
    }

    pub(crate) fn wake(&self) {
        self.group.wake();
    }

    /// Kills it and all that it started, and reads its standard error to the end.
    pub(crate) fn kill(&mut self) {
        self.group.kill();
        self.stderr.settle();
    }

    /// The most memory that its own process has held, where the system tells.
    pub(crate) fn peak_kibibytes(&self) -> Option<u64> {
        Watchdog::peak_kibibytes(self.group.process.id())
    }

    /// Gives the child the end of its input.
    pub(crate) fn close_input(&mut self) {
        self.pipes.close_input();
    }

    /// How the child exited, or `None` if it still runs at the deadline.
    ///
    /// Its output is not read meanwhile, so first `receive` until that is `Closed`.
    pub(crate) fn wait(&mut self, deadline: Instant) -> Option<ExitStatus> {
        // Most children are gone at once, so the first pauses are short.
        let mut pause = Duration::from_micros(50);
        loop {
            if let Some(status) = self.group.exit_status() {
                self.stderr.settle();
                return Some(status);
            }
            if self.stop.is_set() {
                return None;
            }
            let left = deadline.checked_duration_since(Instant::now())?;
            thread::sleep(pause.min(left));
            pause = (pause * 2).min(Duration::from_millis(10));
        }
    }

    /// The last lines sent (`> `) and received (`< `), shortened and safe to print.
    pub(crate) fn traffic(&self) -> Vec<String> {
        self.traffic.tail().map(|(mark, line)| format!("{mark} {line}")).collect()
    }

    /// The last lines of standard error, shortened and safe to print.
    pub(crate) fn stderr(&self) -> Vec<String> {
        self.stderr.lines().tail().map(|(_, line)| line).collect()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::referee::process::pipe_error::MAX_UNREAD;

    fn shell(script: &str) -> ChildProcess {
        ChildProcess::spawn_with(
            &CommandLine::new("sh", ["-c", script]),
            &ProcessLimits::default(),
            false,
        )
        .unwrap()
    }

    fn after(millis: u64) -> Instant {
        Instant::now() + Duration::from_millis(millis)
    }

    #[test]
    fn lines_the_exit_code_and_the_tails_come_back() {
        let mut child = shell("cat; printf 'a\\r\\nlast'; echo oops >&2; exit 3");
        let far = after(60_000);
        child.send("hello", far).unwrap();
        assert_eq!(child.receive(far).unwrap(), "hello");
        assert_eq!(child.receive(after(5)), Err(PipeError::Timeout));
        child.close_input();
        assert_eq!(child.receive(far).unwrap(), "a");
        assert_eq!(child.receive(far).unwrap(), "last");
        assert_eq!(child.receive(far), Err(PipeError::Closed));
        assert_eq!(child.wait(far).unwrap().code(), Some(3));
        assert_eq!(child.traffic(), ["> hello", "< hello", "< a", "< last"]);
        assert_eq!(child.stderr(), ["oops"]);
    }

    #[test]
    fn a_flood_from_a_child_that_never_reads_neither_blocks_nor_grows() {
        for script in ["yes >&2 & yes", "yes | tr -d '\\n'"] {
            let mut child = shell(script);
            assert_eq!(child.send("x".repeat(1 << 21), after(50)), Err(PipeError::Timeout));
            assert!(child.unread.len() < 2 * MAX_UNREAD);
            child.unread.clear();
            let deadline = after(50);
            while child.receive(deadline).is_ok() {}
            assert!(child.line.finish().is_none_or(|line| line.text.len() <= MAX_LINE));
            assert!(child.traffic().len() <= 20);
        }
    }

    #[test]
    fn a_child_that_echoes_can_be_sent_more_than_a_pipe_holds() {
        let mut child = shell("cat");
        let far = after(60_000);
        for _ in 0..1000 {
            child.send("x".repeat(1000), far).unwrap();
        }
        assert!((0..1000).all(|_| child.receive(far).unwrap().len() == 1000));
    }
}
