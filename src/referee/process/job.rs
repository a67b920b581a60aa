//! Runs a program to its end, within limits, and takes what it writes.

use std::io::{self, Read};
use std::process::{ExitStatus, Stdio};
use std::thread;
use std::time::Duration;

use super::command_line::CommandLine;
use super::group::ProcessGroup;
use super::limits::{Excess, ProcessLimits};
use crate::io::Stopwatch;

/// The bytes of standard error that are kept.
const MAX_MESSAGES: u64 = 32 << 10;

pub(crate) struct Job {
    /// `None` if its time ran out.
    pub(crate) status: Option<ExitStatus>,
    pub(crate) excess: Option<Excess>,
    pub(crate) output: Vec<u8>,
    /// The start of its standard error.
    pub(crate) messages: String,
}

impl Job {
    /// Runs a program until it ends or its `time` is up. Output past `most_bytes` is dropped.
    pub(crate) fn run(
        command: &CommandLine,
        limits: &ProcessLimits,
        time: Duration,
        most_bytes: u64,
    ) -> io::Result<Job> {
        let mut group = ProcessGroup::spawn(command, limits, Stdio::null())?;
        let missing = || io::Error::other("its pipes are missing");
        let stdout = group.process.stdout.take().ok_or_else(missing)?;
        let stderr = group.process.stderr.take().ok_or_else(missing)?;
        let output_reader = thread::Builder::new().spawn(move || drain(stdout, most_bytes))?;
        let error_reader = thread::Builder::new().spawn(move || drain(stderr, MAX_MESSAGES))?;
        let mut watch = Stopwatch::start(time);
        let mut status = None;
        while status.is_none() && !watch.has_run_out() {
            watch.next_look();
            thread::sleep(Duration::from_millis(5));
            status = group.exit_status();
        }
        let excess = group.excess();
        // What it left running would hold the pipes open.
        group.kill();
        let output = output_reader.join().unwrap_or(Ok(Vec::new()))?;
        let errors = error_reader.join().unwrap_or(Ok(Vec::new()))?;
        let messages = String::from_utf8_lossy(&errors).into_owned();
        Ok(Job { status, excess, output, messages })
    }
}

/// Reads a pipe to its end, and returns its first `most_bytes`.
fn drain(mut pipe: impl Read, most_bytes: u64) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    pipe.by_ref().take(most_bytes).read_to_end(&mut start)?;
    io::copy(&mut pipe, &mut io::sink())?;
    Ok(start)
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    #[test]
    fn a_scratch_copy_takes_the_writes_and_is_gone_afterwards() {
        let folder = tempfile::tempdir().unwrap();
        let notes = folder.path().join("data/notes");
        fs::create_dir(folder.path().join("data")).unwrap();
        fs::write(&notes, "old\n").unwrap();
        let script = "echo new >> data/notes; cat data/notes >&2; printf %s \"$PWD\"";
        let mut command = CommandLine::new("sh", ["-c", script]);
        command.dir = Some(folder.path().to_owned());
        let limits = ProcessLimits { scratch_copy: true, ..ProcessLimits::default() };
        let job = Job::run(&command, &limits, Duration::from_secs(60), 4096).unwrap();
        assert_eq!(job.messages, "old\nnew\n");
        assert_eq!(fs::read_to_string(notes).unwrap(), "old\n");
        let copy = Path::new(str::from_utf8(&job.output).unwrap());
        assert!(copy.is_absolute() && !copy.exists());
    }
}
