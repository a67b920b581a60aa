//! Times an engine from the far end of its pipes, as a runner feels it.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use serde::Serialize;

use crate::client::{Client, Fault};
use crate::io::Stop;
use crate::rules::{Position, Rules, Start};
use crate::settings::Entry;

const PATIENCE: Duration = Duration::from_secs(30);
/// How long each search runs before it is stopped.
const HEAD_START: Duration = Duration::from_millis(3);
/// How many pairs of commands are sent before their answers are read.
const BATCH: u64 = 500;

/// What to measure, and how much of it.
pub(crate) struct Plan {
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
        let at = |percent: usize| {
            let rank = (times.len() * percent).div_ceil(100);
            times.get(rank.saturating_sub(1)).map_or(0.0, |time| time.as_secs_f64() * 1e3)
        };
        Spread { tries: times.len(), median_ms: at(50), p99_ms: at(99), worst_ms: at(100) }
    }
}

/// Memory is `None` where the system does not tell.
#[derive(Serialize)]
pub(crate) struct Figures {
    version: u32,
    pub(crate) start_to_ugiok: Spread,
    pub(crate) isready_to_readyok: Spread,
    pub(crate) stop_to_bestmove: Spread,
    pub(crate) commands: u64,
    pub(crate) commands_per_second: f64,
    pub(crate) peak_mib_after_commands: Option<f64>,
    pub(crate) peak_mib_after_search: Option<f64>,
}

pub(crate) fn measure(plan: &Plan) -> anyhow::Result<Figures> {
    figures(plan)
        .map_err(|fault| anyhow!("{fault}\n'gobeta compliance' shows what an engine lacks"))
}

fn figures(plan: &Plan) -> Result<Figures, Fault> {
    let start = || Client::start(&plan.engine, false, &Stop::default());
    let ready = || -> Result<Client, Fault> {
        let mut client = start()?;
        new_game(&mut client)?;
        Ok(client)
    };
    let start_to_ugiok = repeat(plan.tries.div_ceil(10), || {
        let (started, mut client) = (Instant::now(), start()?);
        client.ask("ugi", "ugiok", PATIENCE)?;
        Ok(started.elapsed())
    })?;
    // Started only now: on Linux, one that has sat idle through those starts is woken late more often.
    let mut client = ready()?;
    let isready_to_readyok = repeat(plan.tries, || client.ask("isready", "readyok", PATIENCE))?;
    let stop_to_bestmove = repeat(plan.tries, || {
        new_game(&mut client)?;
        // If this fails, so does the `stop`, which says why.
        let _ = client.send_line("go infinite", Instant::now() + PATIENCE);
        thread::sleep(HEAD_START);
        client.ask("stop", "bestmove", PATIENCE)
    })?;

    client = ready()?;
    let (pairs, pair, started) = (plan.commands.div_ceil(2), position_and_query(), Instant::now());
    for sent in (0..pairs).step_by(BATCH as usize) {
        let count = BATCH.min(pairs - sent) as usize;
        let batch = pair.repeat(count);
        client.ask(batch.trim_end(), "response", PATIENCE)?;
        (1..count).try_for_each(|_| client.hear("response", PATIENCE))?;
    }
    let commands_per_second = (2 * pairs) as f64 / started.elapsed().as_secs_f64();
    let peak_mib_after_commands = client.peak_mebibytes();

    client = ready()?;
    let go = format!("go movetime {}", plan.movetime.as_millis());
    client.ask(&go, "bestmove", plan.movetime + PATIENCE)?;
    Ok(Figures {
        version: 1,
        start_to_ugiok,
        isready_to_readyok,
        stop_to_bestmove,
        commands: 2 * pairs,
        commands_per_second,
        peak_mib_after_commands,
        peak_mib_after_search: client.peak_mebibytes(),
    })
}

fn repeat(tries: u32, mut time: impl FnMut() -> Result<Duration, Fault>) -> Result<Spread, Fault> {
    Ok(Spread::of((0..tries).map(|_| time()).collect::<Result<_, _>>()?))
}

/// In the alternating start, where no book can answer for the search.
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
