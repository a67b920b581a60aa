//! `gobeta latency`: how quickly an engine answers over pipes, and how much memory it takes.

use std::fmt;
use std::process::ExitCode;
use std::time::Duration;

use clap::value_parser;
use serde::Serialize;

use super::output::show;
use crate::referee::process::CommandLine;
use crate::referee::settings::Entry;
use crate::tools::check::latency::{Latencies, Spread, Workload, measure};

/// Measure how quickly an engine answers over pipes, and its peak memory
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta latency --tries 100 --movetime 1000")]
pub(super) struct LatencyArgs {
    /// The engine's command line [default: this program]
    #[arg(long, value_name = "CMD")]
    engine: Option<CommandLine>,

    /// How many times to time stop and isready. The engine's start is timed a tenth as many times
    #[arg(long, value_name = "N", default_value_t = 1000)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    tries: u32,

    /// How many position and query commands to stream
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    commands: u32,

    /// The length of the search after which memory is read
    #[arg(long, value_name = "MS", default_value_t = 10_000)]
    movetime: u32,

    /// The engine's option Hash [default: its own]
    #[arg(long, value_name = "MIB")]
    hash: Option<u64>,

    /// The engine's option Threads [default: its own]
    #[arg(long, value_name = "N")]
    threads: Option<u64>,

    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &LatencyArgs) -> anyhow::Result<ExitCode> {
    let mut engine = match &args.engine {
        Some(command) => Entry::from(command.clone()),
        None => Entry::from(CommandLine::own()?),
    };
    for (name, value) in [("Hash", args.hash), ("Threads", args.threads)] {
        if let Some(value) = value {
            engine.set_option(name, value.to_string());
        }
    }
    let figures = measure(&Workload {
        engine,
        tries: args.tries,
        commands: args.commands.into(),
        movetime: Duration::from_millis(args.movetime.into()),
    })?;
    show(&LatencyReport { figures, movetime: args.movetime }, args.json)?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Serialize)]
#[serde(transparent)]
struct LatencyReport {
    figures: Latencies,
    #[serde(skip)]
    movetime: u32,
}

impl fmt::Display for LatencyReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let LatencyReport { figures, movetime } = self;
        writeln!(
            out,
            "{:20}{:>7}{:>11}{:>11}{:>11}",
            "", "tries", "median ms", "p99 ms", "worst ms"
        )?;
        for (name, spread) in [
            ("start to ugiok", &figures.start_to_ugiok),
            ("isready to readyok", &figures.isready_to_readyok),
            ("stop to bestmove", &figures.stop_to_bestmove),
        ] {
            let Spread { tries, median_ms, p99_ms, worst_ms } = spread;
            writeln!(out, "{name:20}{tries:7}{median_ms:11.3}{p99_ms:11.3}{worst_ms:11.3}")?;
        }
        let commands = figures.commands;
        let speed = figures.commands_per_second;
        let peak = memory_text(figures.peak_mib_after_commands);
        writeln!(out, "\n{commands} commands: {speed:.0} a second, peak memory {peak}")?;
        let peak = memory_text(figures.peak_mib_after_search);
        writeln!(out, "a search of {movetime} ms: peak memory {peak}")
    }
}

fn memory_text(mebibytes: Option<f64>) -> String {
    match mebibytes {
        Some(mebibytes) => format!("{mebibytes:.1} MiB"),
        None => "unknown".to_owned(),
    }
}
