//! What cannot be seen through the pipes, or only by a race.

use std::io;
use std::time::Instant;

use super::reader;
use super::run::run;
use super::session::{Effect, Session};
use super::worker::WorkerJob;
use crate::engine::search::Request;

/// What the search is asked by a script's last line, if its turn came at `since`.
fn request(script: &str, since: Instant) -> Request {
    let mut session = Session::new().unwrap();
    let batches = reader::spawn(io::Cursor::new(script.to_owned())).unwrap();
    let commands = batches.iter().flat_map(|batch| batch.commands);
    let mut effects: Vec<Effect> = commands.map(|it| session.apply(it.command, since)).collect();
    let Some(Effect::WorkerJob(WorkerJob::Search(_, request))) = effects.pop() else {
        panic!("{script}")
    };
    *request
}

#[test]
fn the_clock_runs_from_when_the_turn_of_a_go_came() {
    let since = Instant::now();
    assert_eq!(request("go movetime 100\n", since).limits.since, Some(since));
}

#[test]
fn the_overhead_leaves_a_little_of_any_movetime_above_zero() {
    let micros = |millis| {
        let limits = request(&format!("go movetime {millis}\n"), Instant::now()).limits;
        limits.movetime.unwrap().as_micros()
    };
    assert_eq!([-1, 0, 1, 2].map(micros), [0, 0, 250, 1000]);
}

#[test]
fn play_has_contempt_and_analysis_has_none() {
    let scripts = ["go depth 1\n", "go infinite\n", "setoption name MultiPV value 2\ngo depth 1\n"];
    assert_eq!(
        scripts.map(|script| request(script, Instant::now()).contempt),
        [true, false, false]
    );
}

#[test]
fn the_commands_of_one_read_cross_as_one_batch() {
    let batches = reader::spawn(&b"ugi\n\nisready\nshow\n# the end\n"[..]).unwrap();
    assert_eq!(batches.iter().map(|batch| batch.commands.len()).collect::<Vec<_>>(), [3]);
}

#[test]
fn a_write_to_a_closed_pipe_is_a_quiet_end() {
    struct Closed;

    impl io::Write for Closed {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::BrokenPipe.into())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    assert!(run(&b"ugi\n"[..], Closed).is_ok());
}
