//! `gobeta play`: a person against the engine.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use clap::{ArgAction, value_parser};

use crate::engine::search::Engine;
use crate::game::{Game, Player, Position, Start};
use crate::io::{random_seed, sanitise};
use crate::referee::openings::parse_opening;
use crate::referee::settings::{Config, EngineSpec, Entry, RulesFlags, Within};
use crate::tools::play::{
    Difficulty, ExternalEngine, Input, Opponent, PlaySession, ResumeCommand, SavedGame,
};

const HASH: u64 = 16;
/// Time enough to follow a lap, in milliseconds.
const PACE: u64 = 500;
/// For another program with no limit of its own, in milliseconds.
const MOVETIME: u64 = 1000;

const AFTER_HELP: &str = "\
Examples:
  gobeta play
  gobeta play --level hard --side p2 --start alternating
  gobeta play --engine 'python3 bot.py' movetime=200
  gobeta play --resume gobeta-1.json";

/// Play against the engine, and see every move lap by lap
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct PlayArgs {
    /// How well the engine plays [default: beginner]
    #[arg(long, ignore_case = true)]
    level: Option<Difficulty>,

    /// Play this program instead, with settings as in a match [default limit: movetime=1000]
    #[arg(long, num_args = 1.., value_names = ["CMD", "KEY=VALUE"], conflicts_with = "level")]
    #[arg(action = ArgAction::Set)]
    engine: Vec<String>,

    /// Your side, p1 or p2 [default: p1]
    #[arg(long)]
    side: Option<Player>,

    /// How the game starts: simultaneous or alternating
    #[arg(long, default_value_t)]
    start: Start,

    #[command(flatten)]
    rules: RulesFlags,

    /// Begin at this position, or after this list of moves
    #[arg(long)]
    position: Option<String>,

    /// Go on with a saved game. Your side and the level stay as they were, unless you give them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["start", "leftovers", "passing", "no_first_turn_claims", "position"])]
    resume: Option<PathBuf>,

    /// The pause after each lap [default: 500 on a terminal, or else 0]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(..=10_000))]
    pace: Option<u64>,

    /// The seed of the engine's random choices [default: new for each game]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub(super) fn run(args: &PlayArgs) -> anyhow::Result<ExitCode> {
    let mut saved = match &args.resume {
        Some(path) => SavedGame::load(path)?,
        None => {
            let game = Game::new(args.rules.rules(), first_position(args)?);
            SavedGame { person: Player::P1, level: Difficulty::default(), game }
        }
    };
    saved.person = args.side.unwrap_or(saved.person);
    saved.level = args.level.unwrap_or(saved.level);
    let seed = args.seed.unwrap_or_else(random_seed);
    let pace = args.pace.unwrap_or(if io::stdout().is_terminal() { PACE } else { 0 });
    let entry = entry(&args.engine)?;
    let mut stream = anstream::stdout();
    let mut external = None;
    if let Some(entry) = &entry {
        let flags = sanitise(format!("--engine {}", shell_words::join(&args.engine)));
        external = Some(ExternalEngine::start(entry, flags, saved.game.rules())?);
    }
    // The line editor takes Ctrl-C for itself when it is made, so it must come first.
    let mut input = Input::open();
    let mut session = PlaySession {
        saved,
        opponent: Opponent::new(Engine::new(HASH)?, seed),
        external,
        // This stream drops the colours for a pipe, and under NO_COLOR.
        out: &mut stream,
        pace: Duration::from_millis(pace),
        file: args.resume.clone(),
        resume: ResumeCommand::printed_on_signals(),
    };
    session.run(&mut input)?;
    if let Some(external) = session.external {
        external.quit();
    }
    Ok(ExitCode::SUCCESS)
}

/// The program that the words after `--engine` name, if there are any.
fn entry(words: &[String]) -> anyhow::Result<Option<Entry>> {
    let mut config = Config::default();
    config.shared.engine.limit.movetime = Within::new(MOVETIME).ok();
    if !words.is_empty() {
        config.engines.push(EngineSpec::from_words(words)?);
    }
    Ok(config.entries()?.pop())
}

/// The position that `--position` gives, or else the start.
fn first_position(args: &PlayArgs) -> anyhow::Result<Position> {
    let text = args.position.as_deref().unwrap_or_default();
    let given =
        parse_opening(text, args.rules.rules(), args.start).context("cannot use --position")?;
    Ok(given.unwrap_or(Position::start(args.start)))
}
