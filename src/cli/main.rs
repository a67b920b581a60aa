//! Chooses the subcommand, and turns an error into an exit code.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::{
    analyse, bench, check, completions, compliance, engine, latency, r#match, openings, perft,
    play, report, solve,
};
#[cfg(feature = "train")]
use super::{book, train, train_guide};
use crate::eval::Simd;
use crate::io::sanitise;

/// The exit code of a wrong call, or of an error that kept a command from doing its job.
const EXIT_ERROR: u8 = 2;

/// An engine, a referee and a solver for Sulus Aidi, a three-row Ethiopian mancala.
///
/// With no command, gobeta is the engine: it speaks UGI on standard input and output.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  printf 'start alternating\\ngo depth 8\\n' | gobeta")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Match(Box<r#match::Args>),
    Openings(openings::Args),
    Report(report::Args),
    Solve(solve::Args),
    Play(play::Args),
    Analyse(analyse::Args),
    Check(check::Args),
    Compliance(compliance::Args),
    Latency(latency::Args),
    Bench(bench::Args),
    Perft(perft::Args),
    Completions(completions::Args),
    #[cfg(feature = "train")]
    Train(train::Args),
    #[cfg(feature = "train")]
    TrainGuide(train_guide::Args),
    #[cfg(feature = "train")]
    Book(book::Args),
}

/// Runs the program. It is public only for the binary's sake.
pub fn main() -> ExitCode {
    // A runner may never drain standard error, so nothing is logged unless asked for.
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    let command = Cli::parse().command;
    let done = Simd::from_environment().map_err(anyhow::Error::msg).and_then(|_| match command {
        None => engine::run(),
        Some(Command::Match(args)) => r#match::run(&args),
        Some(Command::Openings(args)) => openings::run(&args),
        Some(Command::Report(args)) => report::run(&args),
        Some(Command::Solve(args)) => solve::run(&args),
        Some(Command::Play(args)) => play::run(&args),
        Some(Command::Analyse(args)) => analyse::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Compliance(args)) => compliance::run(&args),
        Some(Command::Latency(args)) => latency::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Perft(args)) => perft::run(&args),
        Some(Command::Completions(args)) => completions::run(&args, Cli::command()),
        #[cfg(feature = "train")]
        Some(Command::Train(args)) => train::run(&args),
        #[cfg(feature = "train")]
        Some(Command::TrainGuide(args)) => train_guide::run(&args),
        #[cfg(feature = "train")]
        Some(Command::Book(args)) => book::run(&args),
    });
    done.unwrap_or_else(|error| {
        let cause = error.downcast_ref::<io::Error>();
        if cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        // Any error may quote a file or a name. Some take several lines to point at the fault.
        let lines: Vec<String> = format!("{error:#}").lines().map(sanitise).collect();
        // If standard error is closed too, the exit code is all that is left.
        let _ = writeln!(io::stderr(), "error: {}", lines.join("\n"));
        ExitCode::from(EXIT_ERROR)
    })
}
