//! `gobeta bench`: a fixed search, whose node count is a fingerprint of the engine.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;

use crate::rules::{Leftovers, Position};
use crate::search::{Limits, Request, Searcher, Stop};

const HASH: u64 = 16;

/// Openings, middle games and endings.
const POSITIONS: [&str; 8] = [
    "3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p1 0",
    "1,5,0,1,5,5,5,1,4/1,5,0,1,5,5,5,1,4 p1 0",
    "0,7,7,1,5,0,5,1,5/5,0,1,0,2,6,6,1,2 p2 0",
    "6,0,5,0,2,1,6,2,1/6,1,2,6,0,6,2,2,6 p2 1",
    "2,0,7*,1,3,0,5,2,4/1,6,0,8*,2,3,1,4,5 p1 9",
    "1,9*,2,0,3,1,0,4,2/0,2,11*,1,5,0,7*,3,3 p2 16",
    "0,2,14*,1,0,3,1,2,0/2,1,0,3,16*,1,4,2,2 p1 22",
    "12*,1,0,2,9*,1,0,3,1/1,13*,0,2,0,6*,1,0,2 p2 30",
];

/// Search fixed positions to a fixed depth. The node count is the same on every machine
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta bench --depth 12")]
pub(super) struct Args {
    /// How deep to search each position
    #[arg(long, default_value_t = 12, value_parser = clap::value_parser!(u64).range(1..=100))]
    depth: u64,

    /// Search threads. With more than one the node count varies
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let searcher = Searcher::new(HASH)?;
    searcher.warm();
    let (started, mut nodes) = (Instant::now(), 0);
    for text in POSITIONS {
        let position: Position = text.parse()?;
        let request = Request {
            threads: args.threads.into(),
            ..Request::new(position, Leftovers::Uncounted, Limits::depth(args.depth))
        };
        searcher.forget();
        let report = searcher.think(&request, &Stop::default(), &mut |_| ());
        let report = report.context("a bench position has no move")?;
        writeln!(io::stdout(), "{position}: score cp {} nodes {}", report.score, report.nodes)?;
        nodes += report.nodes;
    }
    print_speed(nodes, started.elapsed())?;
    Ok(ExitCode::SUCCESS)
}

pub(super) fn print_speed(nodes: u64, elapsed: Duration) -> io::Result<()> {
    writeln!(
        io::stdout(),
        "{nodes} nodes {:.0} nps",
        nodes as f64 / elapsed.as_secs_f64().max(1e-9)
    )
}
