//! Chooses the subcommand, and turns an error into an exit code.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::ci::CiCall;
use super::help::{abridged, fitted};
use super::output::{EXIT_ERROR, complain, note};
use super::{
    analyse, bench, check, completions, compliance, contest, engine, latency, make_suite, r#match,
    openings, overrule, perft, play, report, solve, starter, stop, suite, tune,
};
#[cfg(feature = "train")]
use super::{book, train, train_guide, train_wdl};
use crate::engine::eval::Simd;
use crate::referee::settings::our_form;

/// An engine, a referee and a solver for Sulus Aidi, a three-row Ethiopian mancala.
///
/// With no command, gobeta is the engine: it speaks UGI on standard input and output.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  printf 'start alternating\\ngo depth 8\\n' | gobeta")]
struct Cli {
    /// Accepted and ignored, since cutergames passes it to every engine
    #[arg(long, value_name = "NAME")]
    game: Option<String>,

    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    Match(Box<r#match::MatchArgs>),
    Contest(Box<contest::ContestArgs>),
    Openings(openings::OpeningsArgs),
    Report(report::ReportArgs),
    Overrule(overrule::OverruleArgs),
    Stop(stop::StopArgs),
    Tune(tune::TuneArgs),
    Solve(solve::SolveArgs),
    Play(play::PlayArgs),
    Analyse(analyse::AnalyseArgs),
    Starter(starter::StarterArgs),
    Check(check::CheckArgs),
    Compliance(compliance::ComplianceArgs),
    Suite(Box<suite::SuiteArgs>),
    MakeSuite(make_suite::MakeSuiteArgs),
    Latency(latency::LatencyArgs),
    Bench(bench::BenchArgs),
    Perft(perft::PerftArgs),
    Completions(completions::CompletionsArgs),
    #[cfg(feature = "train")]
    Train(train::TrainArgs),
    #[cfg(feature = "train")]
    TrainGuide(train_guide::TrainGuideArgs),
    #[cfg(feature = "train")]
    TrainWdl(train_wdl::TrainWdlArgs),
    #[cfg(feature = "train")]
    Book(book::BookArgs),
}

/// Prints the help, or what is wrong with the call. `words` are those after the program's name.
fn refuse(error: &clap::Error, words: &[OsString], ci: &CiCall) -> ExitCode {
    let _ = error.print();
    // clap gives `--help` and `--version` as errors that go to standard output.
    if !error.use_stderr() {
        return ExitCode::SUCCESS;
    }
    ci.fail(error.to_string().trim_start_matches("error: "));
    if words.first().is_some_and(|command| command == "match" || command == "report") {
        give_tips(words);
    }
    ExitCode::from(EXIT_ERROR)
}

/// For each word that is another match runner's flag, prints how gobeta says it. No tip is given
/// twice.
fn give_tips(words: &[OsString]) {
    let mut given = Vec::new();
    for word in words {
        if let Some(tip) = our_form(&word.to_string_lossy())
            && !given.contains(&tip)
        {
            note(format!("  tip: {tip}"));
            given.push(tip);
        }
    }
}

/// Runs the program. It is public only for the binary's sake.
pub fn main() -> ExitCode {
    // A runner may never drain standard error, so nothing is logged unless asked for.
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    let words = Vec::from_iter(std::env::args_os().skip(1));
    let ci = CiCall::new(&words);
    let command = match parse(&words) {
        Ok(command) => command,
        Err(error) => return refuse(&error, &words, &ci),
    };
    match ci.begin().and_then(|()| run(command)) {
        Ok(code) => code,
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let message = complain(&error);
            ci.fail(&message);
            ExitCode::from(EXIT_ERROR)
        }
    }
}

/// Reads the command line. `None` means no subcommand, which runs the engine. `words` are those
/// after the program's name.
fn parse(words: &[OsString]) -> Result<Option<CliCommand>, clap::Error> {
    // Setting up every subcommand's flags would slow the start of the engine, which has none.
    if words.is_empty() {
        return Ok(None);
    }
    let mut program = fitted(Cli::command());
    if words.iter().any(|word| word == "-h") {
        program = abridged(program);
    }
    let matches = program.try_get_matches()?;
    Ok(Cli::from_arg_matches(&matches)?.command)
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
}

fn run(command: Option<CliCommand>) -> anyhow::Result<ExitCode> {
    Simd::from_environment().map_err(anyhow::Error::msg)?;
    match command {
        None => engine::run(),
        Some(CliCommand::Match(args)) => r#match::run(&args),
        Some(CliCommand::Contest(args)) => contest::run(&args),
        Some(CliCommand::Openings(args)) => openings::run(&args),
        Some(CliCommand::Report(args)) => report::run(&args),
        Some(CliCommand::Overrule(args)) => overrule::run(&args),
        Some(CliCommand::Stop(args)) => stop::run(&args),
        Some(CliCommand::Tune(args)) => tune::run(&args),
        Some(CliCommand::Solve(args)) => solve::run(&args),
        Some(CliCommand::Play(args)) => play::run(&args),
        Some(CliCommand::Analyse(args)) => analyse::run(&args),
        Some(CliCommand::Starter(args)) => starter::run(&args),
        Some(CliCommand::Check(args)) => check::run(&args),
        Some(CliCommand::Compliance(args)) => compliance::run(&args),
        Some(CliCommand::Suite(args)) => suite::run(&args),
        Some(CliCommand::MakeSuite(args)) => make_suite::run(&args),
        Some(CliCommand::Latency(args)) => latency::run(&args),
        Some(CliCommand::Bench(args)) => bench::run(&args),
        Some(CliCommand::Perft(args)) => perft::run(&args),
        Some(CliCommand::Completions(args)) => completions::run(&args, fitted(Cli::command())),
        #[cfg(feature = "train")]
        Some(CliCommand::Train(args)) => train::run(&args),
        #[cfg(feature = "train")]
        Some(CliCommand::TrainGuide(args)) => train_guide::run(&args),
        #[cfg(feature = "train")]
        Some(CliCommand::TrainWdl(args)) => train_wdl::run(&args),
        #[cfg(feature = "train")]
        Some(CliCommand::Book(args)) => book::run(&args),
    }
}
