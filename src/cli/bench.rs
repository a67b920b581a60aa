//! `gobeta bench`: a fixed search, whose node count is a fingerprint of the engine.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use crate::engine::eval::Simd;
use crate::engine::search::{bench, bench_net};

/// Search fixed positions to a fixed depth. The node count is the same on every machine
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta bench --depth 22")]
pub(super) struct BenchArgs {
    /// How deep to search each position
    #[arg(long, default_value_t = 22, value_parser = clap::value_parser!(u64).range(1..=100))]
    depth: u64,

    /// How many threads search. With more than one thread, the node count varies
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,

    /// Time only the neural net, with and without vector instructions
    #[arg(long, conflicts_with_all = ["depth", "threads"])]
    net: bool,
}

pub(super) fn run(args: &BenchArgs) -> anyhow::Result<ExitCode> {
    let mut out = io::stdout();
    let simd = Simd::chosen();
    if args.net {
        let [scalar, vector] = bench_net()?;
        let speeds = format!("scalar {scalar:.0}, vector {vector:.0} evaluations a second");
        writeln!(out, "{speeds}: {:.1} times\nsimd {simd}", vector / scalar)?;
    } else {
        let (nodes, elapsed) = bench(args.depth, args.threads.into(), &mut |position, report| {
            writeln!(out, "{position}: score cp {} nodes {}", report.score, report.nodes)
        })?;
        writeln!(out, "simd {simd}")?;
        print_speed(nodes, elapsed)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Prints the nodes, and the nodes a second. The time counts as at least a nanosecond, so that it
/// is never zero.
pub(super) fn print_speed(nodes: u64, elapsed: Duration) -> io::Result<()> {
    let speed = nodes as f64 / elapsed.as_secs_f64().max(1e-9);
    writeln!(io::stdout(), "{nodes} nodes {speed:.0} nps")
}
