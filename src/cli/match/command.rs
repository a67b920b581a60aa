//! `gobeta match`: referees games between engines, and says who is stronger.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use serde_json::json;

use super::live::publishing;
use super::progress::Progress;
use crate::cli::results::ResultFlags;
use crate::cli::verdict::{exit_code, interrupted};
use crate::game::{Outcome, Player};
use crate::io::{EXIT_INTERRUPTED, Stop, random_seed, stop_on_signals};
use crate::referee::arena::{MatchRun, play_one_game};
use crate::referee::records::{Resume, Scanner};
use crate::referee::settings::{Config, MatchFlags, MatchSettings, Within};
use crate::referee::tournament::View;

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
pub(crate) struct MatchArgs {
    #[command(flatten)]
    settings: MatchFlags,

    /// A TOML file of these same settings. Flags override it
    #[arg(long, value_name = "FILE", help_heading = "Options")]
    config: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Resuming")]
    resume: Resume,

    /// Play one game, store nothing, and print its result as psyleague expects
    #[arg(long, help_heading = "Options", conflicts_with_all = ["out", "games", "format", "budget", "shard", "sprt", "log", "html", "csv", "crosstable_csv", "junit", "markdown"])]
    psyleague: bool,

    #[command(flatten)]
    results: ResultFlags,
}

pub(crate) fn run(args: &MatchArgs) -> anyhow::Result<ExitCode> {
    let from_file = match &args.config {
        Some(path) => Config::read(path)?,
        None => Config::default(),
    };
    let config = args.settings.config()?.over(from_file);
    let stop = Stop::default();
    stop_on_signals(stop.clone());
    if args.psyleague {
        return psyleague(config, &stop);
    }
    let settings = config.settings()?;
    args.results.check()?;
    let view = referee(args, &settings, &stop)?;
    Ok(if stop.is_set() {
        interrupted()
    } else {
        exit_code(&view, settings.scoring.fails_on_forfeit())
    })
}

/// Plays the match with its progress shown, and then prints and writes its results.
fn referee(args: &MatchArgs, settings: &MatchSettings, stop: &Stop) -> anyhow::Result<View> {
    let scanner = Scanner::new(args.results.paths());
    let mut run = MatchRun::new(settings, &scanner, stop);
    run.resume = args.resume;
    let judging = run.judging();
    let mut page = args.results.page.file(judging.clone());
    let update_page = || match (&mut page, &settings.out) {
        (Some(page), Some(out)) => page.update(out),
        _ => Ok(Duration::ZERO),
    };
    let mut has_opened = false;
    let played = publishing(update_page, |news| {
        let mut progress = Progress::new(judging.clone(), news);
        let played = run.play(&mut progress);
        has_opened = progress.has_opened;
        played
    })?;
    // Even after an error, the page must not go on saying that the match is running.
    let mut published = Ok(());
    if has_opened && let (Some(page), Some(out)) = (&mut page, &settings.out) {
        let forfeits = played.as_ref().ok().map(|tournament| tournament.forfeits());
        published = page.finish(out, forfeits);
    }
    let view = played?.view(&judging);
    args.results.printed.show(&view)?;
    args.results.write(&view, settings.scoring.fails_on_forfeit())?;
    published?;
    Ok(view)
}

/// Plays one game, and prints its result as the JSON that the league manager psyleague reads. A
/// forfeit is a result too, so it exits with 0.
fn psyleague(mut config: Config, stop: &Stop) -> anyhow::Result<ExitCode> {
    // Each game of a league is a run of its own, and must not repeat the last one's opening.
    if config.shared.game.seed.is_none() {
        config.shared.game.seed = Within::new(random_seed()).ok();
    }
    let Some(game) = play_one_game(&config.settings()?, stop)? else {
        return Ok(ExitCode::from(EXIT_INTERRUPTED));
    };
    // The best rank is 0, and a draw gives it to both.
    let rank = |player: Player| if game.result == Outcome::Win(player.opponent()) { 1 } else { 0 };
    let result = json!({
        "ranks": Player::BOTH.map(rank),
        "errors": Player::BOTH.map(|player| u8::from(game.has_forfeited(player))),
        "test_data": { "moves": game.moves.len(), "termination": game.termination },
        "player_data": game.score.map(|beans| json!({ "beans": beans })),
    });
    writeln!(io::stdout(), "{result}")?;
    Ok(ExitCode::SUCCESS)
}
