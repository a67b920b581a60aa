//! Times an engine from the far end of its pipes, as a runner feels it.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use serde::Serialize;

use crate::game::{Position, Rules, Start};
use crate::io::Stop;
use crate::referee::client::{Client, Fault};
use crate::referee::settings::Entry;

const PATIENCE: Duration = Duration::from_secs(30);
/// How long each search runs before it is stopped.
const HEAD_START: Duration = Duration::from_millis(3);
/// How many pairs of commands are sent before their answers are read.
const BATCH: u64 = 500;

/// What to measure, and how much of it.
pub(crate) struct Workload {
    pub(crate) engine: Entry,
    pub(crate) tries: u32,
    pub(crate) commands: u64,
    pub(crate) movetime: Duration,
}

/// Times in milliseconds.
#[derive(Serialize)]
pub(crate) struct Spread {
    pub(crate) tries: usize,
    pub(crate) median_ms: f64,
    pub(crate) p99_ms: f64,
    pub(crate) worst_ms: f64,
}

impl Spread {
    fn of(mut times: Vec<Duration>) -> Spread {
        times.sort();
        Spread {
            tries: times.len(),
            median_ms: percentile_ms(&times, 50),
            p99_ms: percentile_ms(&times, 99),
            worst_ms: percentile_ms(&times, 100),
        }
    }
}

/// The time that so many `percent` of the `sorted` times do not exceed, or 0 if there are none.
fn percentile_ms(sorted: &[Duration], percent: usize) -> f64 {
    let rank = (sorted.len() * percent).div_ceil(100);
    match sorted.get(rank.saturating_sub(1)) {
        Some(time) => time.as_secs_f64() * 1e3,
        None => 0.0,
    }
}

/// Memory is `None` where the system does not tell.
#[derive(Serialize)]
pub(crate) struct Latencies {
    version: u32,
    pub(crate) start_to_ugiok: Spread,
    pub(crate) isready_to_readyok: Spread,
    pub(crate) stop_to_bestmove: Spread,
    pub(crate) commands: u64,
    pub(crate) commands_per_second: f64,
    pub(crate) peak_mib_after_commands: Option<f64>,
    pub(crate) peak_mib_after_search: Option<f64>,
}

/// Times the engine. If it faults, the error says where to look for the cause.
pub(crate) fn measure(workload: &Workload) -> anyhow::Result<Latencies> {
    take_measurements(workload)
        .map_err(|fault| anyhow!("{fault}\n'gobeta compliance' shows what an engine lacks"))
}

/// Takes each measurement in turn. Each figure of memory comes from a fresh process.
fn take_measurements(workload: &Workload) -> Result<Latencies, Fault> {
    let Workload { engine, tries, movetime, .. } = workload;
    let start_to_ugiok = repeat(tries.div_ceil(10), || time_start(engine))?;
    // Started only now: on Linux, one that has sat idle through those starts is woken late more often.
    let mut client = start_ready(engine)?;
    let isready_to_readyok = repeat(*tries, || client.ask("isready", "readyok", PATIENCE))?;
    let stop_to_bestmove = repeat(*tries, || time_stop(&mut client))?;

    client = start_ready(engine)?;
    let pairs = workload.commands.div_ceil(2);
    let commands = 2 * pairs;
    let elapsed = time_stream(&mut client, pairs)?;
    let peak_mib_after_commands = client.peak_mebibytes();

    client = start_ready(engine)?;
    let go = format!("go movetime {}", movetime.as_millis());
    client.ask(&go, "bestmove", *movetime + PATIENCE)?;
    Ok(Latencies {
        version: 1,
        start_to_ugiok,
        isready_to_readyok,
        stop_to_bestmove,
        commands,
        commands_per_second: commands as f64 / elapsed.as_secs_f64(),
        peak_mib_after_commands,
        peak_mib_after_search: client.peak_mebibytes(),
    })
}

/// Starts the engine, and waits until it is ready to search.
fn start_ready(engine: &Entry) -> Result<Client, Fault> {
    let mut client = Client::start(engine, &Stop::default())?;
    new_game(&mut client)?;
    Ok(client)
}

/// The time from starting the engine's process to its `ugiok`.
fn time_start(engine: &Entry) -> Result<Duration, Fault> {
    let started = Instant::now();
    let mut client = Client::start(engine, &Stop::default())?;
    client.ask("ugi", "ugiok", PATIENCE)?;
    Ok(started.elapsed())
}

/// The time from a `stop` to the `bestmove` of an endless search.
fn time_stop(client: &mut Client) -> Result<Duration, Fault> {
    new_game(client)?;
    // If this fails, so does the `stop`, which says why.
    let _ = client.send_line("go infinite", Instant::now() + PATIENCE);
    thread::sleep(HEAD_START);
    client.ask("stop", "bestmove", PATIENCE)
}

/// The time to answer so many `pairs` of a `position` and a `query`.
fn time_stream(client: &mut Client, pairs: u64) -> Result<Duration, Fault> {
    let pair = position_and_query();
    let started = Instant::now();
    for sent in (0..pairs).step_by(BATCH as usize) {
        let count = BATCH.min(pairs - sent) as usize;
        client.ask(pair.repeat(count).trim_end(), "response", PATIENCE)?;
        // `ask` has read the first response.
        for _ in 1..count {
            client.hear("response", PATIENCE)?;
        }
    }
    Ok(started.elapsed())
}

/// Takes a `time` so many times, and sums up the results.
fn repeat(tries: u32, mut time: impl FnMut() -> Result<Duration, Fault>) -> Result<Spread, Fault> {
    let mut times = Vec::new();
    for _ in 0..tries {
        times.push(time()?);
    }
    Ok(Spread::of(times))
}

/// Begins a game in the alternating start, where no book can answer for the search.
fn new_game(client: &mut Client) -> Result<Duration, Fault> {
    client.new_game(Rules::default())?;
    let start = Position::start(Start::Alternating);
    client.ask(&format!("position fen {start}\nisready"), "readyok", PATIENCE)
}

/// A `position` with 20 moves, and a `query`.
fn position_and_query() -> String {
    let mut position = Position::start(Start::Alternating);
    let mut lines = format!("position fen {position} moves");
    for _ in 0..20 {
        let Some(hole) = position.moves().last() else { break };
        let Ok(next) = position.play(hole.into()) else { break };
        position = next;
        lines += &format!(" {hole}");
    }
    lines + "\nquery p1turn\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let spread = Spread::of((1..=1000).rev().map(Duration::from_secs).collect());
        assert_eq!([spread.median_ms, spread.p99_ms, spread.worst_ms], [500e3, 990e3, 1000e3]);
    }
}
