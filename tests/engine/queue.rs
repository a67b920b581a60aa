//! A full queue of waiting commands: memory stays bounded, nothing is lost and nothing deadlocks.

use crate::common::{Engine, pipe};

const MAX_COMMANDS: usize = 65_536;
const SETUP: &str = "setoption name Hash value 1\nstart alternating\n";
const QUERY: &str = "query p1turn\n";

/// A query that takes a quarter of the queue's 4 MiB, or a byte less.
fn heavy_query(less: usize) -> String {
    format!("query p1turn{}\n", " ".repeat((1 << 20) - 12 - less))
}

/// Checks that a `bestmove` is followed by every answer, and says whether an error came first.
fn overflowed(lines: Vec<String>, queries: usize) -> bool {
    let best = lines.iter().position(|line| line.starts_with("bestmove")).unwrap();
    assert!(lines[best + 1..] == vec!["response true"; queries]);
    let errors = lines[..best].iter().filter(|line| line.contains("error: the queue")).count();
    assert!(errors <= 1);
    errors == 1
}

#[test]
fn an_unbounded_search_is_stopped_just_when_the_queue_is_full() {
    for (query, queries, full) in [
        (QUERY.to_owned(), MAX_COMMANDS - 1, false),
        (QUERY.to_owned(), MAX_COMMANDS, true),
        (heavy_query(1), 4, false),
        (heavy_query(0), 4, true),
    ] {
        let lines = pipe(format!("{SETUP}go infinite\n{}stop\n", query.repeat(queries)));
        assert_eq!(overflowed(lines, queries), full, "{queries} queries");
    }
}

#[test]
fn an_emptied_queue_has_all_its_room_again() {
    let round = format!("go infinite\n{}stop\n", heavy_query(0).repeat(3));
    let lines = pipe(format!("{SETUP}{}", round.repeat(3)));
    assert!(!lines.iter().any(|line| line.contains("error")));
    assert_eq!(lines.iter().filter(|line| *line == "response true").count(), 9);
}

#[test]
fn a_bounded_search_is_finished_however_much_waits() {
    let lines = pipe(format!("{SETUP}go nodes 300000\n{}", heavy_query(0).repeat(12)));
    assert!(!overflowed(lines, 12));
}

#[cfg(target_os = "linux")]
#[test]
fn reading_pauses_behind_a_bounded_search() {
    use std::io::Write;
    use std::os::fd::AsFd;
    use std::time::{Duration, Instant};

    // A refused command is kept with its error, which makes it the largest for its length.
    for command in [QUERY, "go x\n"] {
        let mut engine = Engine::start();
        engine.send(format!(
            "{SETUP}go movetime 3600000\n{}isready\n",
            command.repeat(MAX_COMMANDS - 1)
        ));
        assert_eq!(engine.answer().unwrap(), "readyok");
        let mut input = engine.input.take().unwrap();
        let pipe = input.as_fd().try_clone_to_owned().unwrap();
        let flood = std::thread::spawn(move || input.write_all(command.repeat(50_000).as_bytes()));
        let unread = || rustix::io::ioctl_fionread(&pipe).unwrap();
        // An engine that sleeps with input in its pipe has paused. One that reads on ends the flood.
        let is_paused = || {
            let before = unread();
            before > 0
                && engine.is_asleep("reader")
                && engine.is_asleep("gobeta")
                && unread() == before
        };
        let deadline = Instant::now() + crate::common::PATIENCE;
        while !flood.is_finished() && !is_paused() {
            assert!(Instant::now() < deadline, "the engine neither reads nor pauses");
            std::thread::sleep(Duration::from_millis(1));
        }
        assert!(!flood.is_finished());
        assert!(engine.peak_mebibytes() < 1 + 32, "{}", engine.peak_mebibytes());
    }
}

#[test]
fn commands_still_waiting_count_after_others_have_left() {
    let heavy = heavy_query(0);
    // The first search ends when the queue fills, which leaves three of the second's four queries.
    let lines = pipe(format!("{SETUP}go infinite\n{heavy}go infinite\n{}stop\n", heavy.repeat(4)));
    assert_eq!(lines.iter().filter(|line| line.contains("error: the queue")).count(), 2);
}
