//! Runs the real binary, for the tests of every subcommand.

#![allow(dead_code, reason = "each test binary uses only a part")]

pub mod place;
pub mod samples;

use std::env;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

pub const GOBETA: &str = env!("CARGO_BIN_EXE_gobeta");
/// Long enough for the most loaded machine. Only a failing test waits for it.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The program, started in the project's root.
pub fn gobeta() -> Command {
    let mut command = Command::new(GOBETA);
    command.current_dir(env!("CARGO_MANIFEST_DIR")).env_remove("RUST_LOG");
    command
}

/// Our PATH, with the program's folder first.
pub fn path_with_gobeta() -> OsString {
    let mut folders = vec![Path::new(GOBETA).parent().unwrap().to_owned()];
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap()));
    env::join_paths(folders).unwrap()
}

/// How a subcommand ended.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code(), stdout, stderr }
    }

    /// Checks the exit code, and that each of `texts` was printed somewhere.
    #[track_caller]
    pub fn assert(&self, code: i32, texts: &[&str]) {
        let printed = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.code, Some(code), "{printed}");
        for text in texts {
            assert!(printed.contains(text), "no {text:?} in:\n{printed}");
        }
    }
}

/// The command line of `fixtures/engines/mock.sh`, given its patterns and actions in turn.
pub fn mock(tampering: &[&str]) -> String {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/engines/mock.sh");
    shell_words::join(["sh", script, GOBETA].iter().chain(tampering))
}

/// The engine on real pipes. Every line from it is checked to be whole and tidy.
pub struct Engine {
    process: Child,
    pub input: Option<ChildStdin>,
    lines: Receiver<Vec<u8>>,
}

impl Engine {
    pub fn start() -> Engine {
        let mut process = gobeta().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let (sender, lines) = channel();
        thread::spawn(move || {
            let mut line = Vec::new();
            while output.read_until(b'\n', &mut line).unwrap() > 0
                && sender.send(std::mem::take(&mut line)).is_ok()
            {}
        });
        Engine { input: process.stdin.take(), process, lines }
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.input.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    /// The next line, or `None` at the end of the output.
    #[track_caller]
    pub fn line(&mut self) -> Option<String> {
        let line = match self.lines.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => panic!("the engine is silent"),
            other => String::from_utf8(other.ok()?).unwrap(),
        };
        let line = line.strip_suffix('\n').expect("a whole line");
        let tidy = line.split(' ').eq(line.split_whitespace()) && !line.contains(char::is_control);
        assert!(tidy, "{line:?}");
        Some(line.to_owned())
    }

    /// The next line that is an answer or an error.
    #[track_caller]
    pub fn answer(&mut self) -> Option<String> {
        loop {
            let line = self.line()?;
            if !line.starts_with("info") || line.starts_with("info string error") {
                return Some(line);
            }
        }
    }

    /// Closes the input, and returns every line to come. The engine must exit with 0.
    #[track_caller]
    pub fn finish(mut self) -> Vec<String> {
        self.input = None;
        let lines = std::iter::from_fn(|| self.line()).collect();
        assert_eq!(exit_code(&mut self.process), Some(0));
        lines
    }

    /// Whether a thread of this name is waiting for something.
    #[cfg(target_os = "linux")]
    pub fn is_asleep(&self, thread: &str) -> bool {
        let tasks = std::fs::read_dir(format!("/proc/{}/task", self.process.id())).unwrap();
        let mut states =
            tasks.flatten().flat_map(|task| std::fs::read_to_string(task.path().join("stat")));
        states.any(|state| state.contains(&format!("({thread}) S")))
    }

    /// The most memory that the process has held.
    #[cfg(target_os = "linux")]
    pub fn peak_mebibytes(&self) -> u64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        line.trim().trim_end_matches(" kB").parse::<u64>().unwrap() >> 10
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// All that the engine says to a piped script.
#[track_caller]
pub fn pipe(script: impl AsRef<[u8]>) -> Vec<String> {
    let mut engine = Engine::start();
    engine.send(script);
    engine.finish()
}

/// Waits for a process that should end by itself.
#[track_caller]
pub fn exit_code(process: &mut Child) -> Option<i32> {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(status) = process.try_wait().unwrap() {
            return status.code();
        }
        thread::sleep(Duration::from_millis(1));
    }
    let _ = process.kill();
    panic!("the process did not end");
}
