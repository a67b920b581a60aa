//! `gobeta perft`: times the move kernel.

use std::process::ExitCode;
use std::time::Instant;

use super::bench::print_speed;
use crate::engine::eval::{Simd, perft_kernel};
use crate::game::{Position, Rules, Start, perft};

/// Count the ways to play DEPTH moves from the alternating start, and time the move kernel
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta perft 9")]
pub(super) struct PerftArgs {
    /// The number of moves in each path
    depth: u8,
}

pub(super) fn run(args: &PerftArgs) -> anyhow::Result<ExitCode> {
    let start = Position::start(Start::Alternating);
    let mut kernel = perft_kernel(Simd::chosen());
    let is_stopped = || false;
    let started = Instant::now();
    let paths = perft(Rules::default(), &start, args.depth.into(), &mut kernel, &is_stopped);
    print_speed(paths.unwrap_or_default(), started.elapsed())?;
    Ok(ExitCode::SUCCESS)
}
