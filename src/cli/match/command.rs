//! `gobeta match`: referees games between engines, and says who is stronger.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::live::LivePage;
use super::progress::Progress;
use crate::arena::{play_match, play_one_game};
use crate::cli::results::ResultFlags;
use crate::cli::verdict;
use crate::contest::Watch;
use crate::io::{EXIT_INTERRUPTED, Stop, random_seed, stop_on_signals};
use crate::records::{Resume, Scanner};
use crate::rules::{Outcome, Player};
use crate::settings::{Config, MatchFlags, Settings};
use crate::stats::Summary;

const AFTER_HELP: &str = "\
Examples:
  gobeta match --engine ./new --engine ./old --games 100 --movetime 50 --out games
  gobeta match --engine ./new name=new option.Hash=64 --engine 'python3 bot.py' movetime=200 \\
    --clock 5+0.05 --openings level.txt --sprt 0,10 --concurrency 4 --out test
  gobeta match --config field.toml --format swiss --budget 2h --out open

Exit codes:
  0    the match ended; with --sprt, H1 was accepted
  1    H0 was accepted
  2    a wrong call, an error, or an engine that never moved
  3    the games ran out with the SPRT undecided
  4    a game was forfeited, under --fail-on-forfeit
  130  interrupted; the same command resumes";

/// Referee a match or a tournament between engines, and record every game
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    #[command(flatten)]
    settings: MatchFlags,

    /// A TOML file of these same settings. Flags override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    #[command(flatten)]
    resume: Resume,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    /// Play one game, store nothing, and print its result as psyleague expects
    #[arg(long, conflicts_with_all = ["out", "games", "format", "budget", "shard", "sprt", "log", "html", "csv", "crosstable_csv", "junit", "markdown"])]
    psyleague: bool,

    #[command(flatten)]
    results: ResultFlags,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let file = args.config.as_deref().map(Config::read).transpose()?;
    let (config, stop) = (file.unwrap_or_default().with(&args.settings), Stop::default());
    stop_on_signals(stop.clone());
    if args.psyleague {
        return psyleague(config, &stop);
    }
    let settings = config.settings()?;
    let summary = referee(&settings, args.resume, &args.results, args.json, &stop, None)?;
    conclude(&summary, &settings, &stop)
}

/// Plays the match with its progress shown, and then prints and writes its results.
pub(crate) fn referee(
    settings: &Settings,
    resume: Resume,
    results: &ResultFlags,
    json: bool,
    stop: &Stop,
    watch: Option<&mut Watch>,
) -> anyhow::Result<Summary> {
    results.check(settings.out.as_deref())?;
    let (scanner, mut page) = (Scanner::new(results.paths()), None);
    let summary = play_match(settings, resume, &scanner, stop, |done, planned, sprt| {
        let file = results.page.file(sprt, settings.scoring.anchors.clone());
        page = file.zip(settings.out.clone()).map(|(file, folder)| LivePage::start(file, folder));
        Progress::new(done, planned, sprt).telling(page.as_ref().map(LivePage::news)).until(watch)
    });
    let published = page.map_or(Ok(()), |page| page.finish(summary.as_ref().ok()));
    let summary = summary?;
    results.show(&summary, json)?;
    results.write_verdict(&summary, settings.scoring.fail_on_forfeit)?;
    results.write_csv(&summary).and(published).map(|()| summary)
}

pub(crate) fn conclude(
    summary: &Summary,
    settings: &Settings,
    stop: &Stop,
) -> anyhow::Result<ExitCode> {
    if stop.is_set() {
        let _ = writeln!(io::stderr(), "Interrupted. The same command resumes.");
        return Ok(ExitCode::from(EXIT_INTERRUPTED));
    }
    verdict::exit_code(summary, settings.scoring.fail_on_forfeit)
}

/// One game, and its result as that league manager reads it. A forfeit is a result, so it exits with 0.
fn psyleague(mut config: Config, stop: &Stop) -> anyhow::Result<ExitCode> {
    // Each game of a league is a run of its own, and must not repeat the last one's opening.
    config.base.set_default("seed", random_seed().to_string());
    let Some(game) = play_one_game(&config.settings()?, stop)? else {
        return Ok(ExitCode::from(EXIT_INTERRUPTED));
    };
    let players = [Player::P1, Player::P2];
    let result = json!({
        "ranks": players.map(|player| u8::from(game.result == Outcome::Win(player.opponent()))),
        "errors": players.map(|player| u8::from(game.has_forfeited(player))),
        "test_data": { "moves": game.moves.len(), "termination": game.termination },
        "player_data": game.score.map(|beans| json!({ "beans": beans })),
    });
    writeln!(io::stdout(), "{result}")?;
    Ok(ExitCode::SUCCESS)
}
