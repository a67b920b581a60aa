//! Times an engine from the far end of its pipes, as a runner feels it.

use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, anyhow};
use serde::Serialize;

use super::failure::printable;
use crate::process::{Child, CommandLine, PipeError};
use crate::rules::{Position, Start};

const PATIENCE: Duration = Duration::from_secs(30);
/// How long each search runs before it is stopped.
const HEAD_START: Duration = Duration::from_millis(3);
/// How many pairs of commands are sent before their answers are read.
const BATCH: u64 = 500;

/// What to measure, and how much of it.
pub(crate) struct Plan {
    pub(crate) engine: CommandLine,
    /// `setoption` lines.
    pub(crate) options: Vec<String>,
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
    let start_to_ugiok = repeat(plan.tries.div_ceil(10), || {
        let started = Instant::now();
        let mut engine = Subject(Child::spawn(&plan.engine)?);
        engine.ask("ugi", "ugiok")?;
        Ok(started.elapsed())
    })?;
    let mut engine = Subject::ready(plan)?;
    let isready_to_readyok = repeat(plan.tries, || engine.ask("isready", "readyok"))?;
    let stop_to_bestmove = repeat(plan.tries, || engine.time_a_stop())?;

    engine = Subject::ready(plan)?;
    let (pairs, started) = (plan.commands.div_ceil(2), Instant::now());
    engine.stream(pairs)?;
    let commands_per_second = (2 * pairs) as f64 / started.elapsed().as_secs_f64();
    let peak_mib_after_commands = engine.peak_mebibytes();

    engine = Subject::ready(plan)?;
    engine.send(&format!("go movetime {}", plan.movetime.as_millis()))?;
    engine.hear("bestmove", plan.movetime + PATIENCE)?;
    Ok(Figures {
        version: 1,
        start_to_ugiok,
        isready_to_readyok,
        stop_to_bestmove,
        commands: 2 * pairs,
        commands_per_second,
        peak_mib_after_commands,
        peak_mib_after_search: engine.peak_mebibytes(),
    })
}

fn repeat(
    tries: u32,
    mut time: impl FnMut() -> anyhow::Result<Duration>,
) -> anyhow::Result<Spread> {
    Ok(Spread::of((0..tries).map(|_| time()).collect::<Result<_, _>>()?))
}

struct Subject(Child);

impl Subject {
    /// A fresh engine in the alternating start, where no book can answer for the search.
    fn ready(plan: &Plan) -> anyhow::Result<Subject> {
        let mut engine = Subject(Child::spawn(&plan.engine)?);
        engine.ask("ugi", "ugiok")?;
        plan.options.iter().try_for_each(|option| engine.send(option))?;
        engine.new_game()?;
        Ok(engine)
    }

    fn new_game(&mut self) -> anyhow::Result<Duration> {
        let start = Position::start(Start::Alternating);
        self.ask(&format!("uginewgame\nposition fen {start}\nisready"), "readyok")
    }

    fn time_a_stop(&mut self) -> anyhow::Result<Duration> {
        self.new_game()?;
        self.send("go infinite")?;
        thread::sleep(HEAD_START);
        self.ask("stop", "bestmove")
    }

    /// Sends `pairs` of a `position` with 20 moves and a `query`, and reads every answer.
    fn stream(&mut self, pairs: u64) -> anyhow::Result<()> {
        let start = Position::start(Start::Alternating);
        let (mut position, mut pair) = (start, format!("position fen {start} moves"));
        for _ in 0..20 {
            let Some(hole) = position.moves().last() else { break };
            position = position.play(hole.into())?;
            pair += &format!(" {hole}");
        }
        pair += "\nquery p1turn\n";
        for sent in (0..pairs).step_by(BATCH as usize) {
            let batch = BATCH.min(pairs - sent);
            self.send(pair.repeat(batch as usize).trim_end())?;
            (0..batch).try_for_each(|_| self.hear("response", PATIENCE))?;
        }
        Ok(())
    }

    fn ask(&mut self, command: &str, answer: &str) -> anyhow::Result<Duration> {
        let started = Instant::now();
        self.send(command)?;
        self.hear(answer, PATIENCE)?;
        Ok(started.elapsed())
    }

    fn send(&mut self, command: &str) -> anyhow::Result<()> {
        let sent = self.0.send(command, Instant::now() + PATIENCE);
        sent.map_err(lost).context("the engine does not read its input")
    }

    fn hear(&mut self, answer: &str, patience: Duration) -> anyhow::Result<()> {
        let deadline = Instant::now() + patience;
        loop {
            let line = self.0.receive(deadline).map_err(lost);
            let line = line.with_context(|| format!("expected '{answer}' from the engine"))?;
            if line.starts_with("info string error") {
                return Err(anyhow!("the engine said '{}'", printable(line)));
            }
            if line.split_whitespace().next() == Some(answer) {
                return Ok(());
            }
        }
    }

    /// The most memory that the process has held, as Linux counts it.
    fn peak_mebibytes(&mut self) -> Option<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).ok()?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
        Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
    }
}

fn lost(silence: PipeError) -> anyhow::Error {
    let what = if silence == PipeError::Timeout { "it is stuck" } else { "it has ended" };
    anyhow!("{what}; 'gobeta compliance' shows what it lacks")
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
