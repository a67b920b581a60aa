//! The flags of `gobeta match`, and how they override a settings file.

use std::path::PathBuf;

use super::engines::{EngineFlags, SharedFlags};
use crate::arena::Config;
use crate::cli::results::ResultFlags;
use crate::cli::rules::RulesFlags;
use crate::cli::verdict::SprtFlags;
use crate::io::Shard;
use crate::records::Leeway;
use crate::rules::Start;

const AFTER_HELP: &str = "\
Examples:
  gobeta match --engine ./new --engine ./old --games 100 --movetime 50 --out games
  gobeta match --engine ./new name=new option.Hash=64 --engine 'python3 bot.py' movetime=200 \\
    --clock 5+0.05 --openings level.txt --sprt 0,10 --concurrency 4 --out test

Exit codes:
  0    the match ended; with --sprt, H1 was accepted
  1    H0 was accepted
  2    a wrong call, an error, or an engine that never got ready
  3    the games ran out with the SPRT undecided
  4    a game was forfeited, under --fail-on-forfeit
  130  interrupted; the same command resumes";

/// Referee a match or a tournament between engines, and record every game
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    #[command(flatten)]
    engines: EngineFlags,

    /// The folder for the games. The same command with the same folder resumes
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// The event's name, for the reports and the PGN
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// Games between each two engines [default: 100, or 1000000 with --sprt]
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// The first engine plays each of the others, instead of all playing all
    #[arg(long)]
    gauntlet: bool,

    /// How many games to play at once [default: 1]
    #[arg(long, value_name = "N")]
    concurrency: Option<u64>,

    /// simultaneous or alternating [default: simultaneous]
    #[arg(long)]
    start: Option<Start>,

    #[command(flatten)]
    rules: RulesFlags,

    /// A file with a position or a list of moves on each line. Each is played from both sides
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,

    /// Take the openings in the file's order, instead of shuffling them
    #[arg(long)]
    in_order: bool,

    /// Decides the order of the openings [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// End a game once its result is proved, trying from this many live beans down
    #[arg(long, value_name = "BEANS")]
    adjudicate: Option<u8>,

    /// Play only part I of N of the match; `gobeta report` merges the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// How long an engine may take to get ready for a game [default: 10000]
    #[arg(long, value_name = "MS")]
    handshake: Option<u64>,

    /// Pin each game's engines to cores of their own, from all or from a list such as 2-7
    #[arg(long, value_name = "CORES", num_args = 0..=1, default_missing_value = "all")]
    affinity: Option<String>,

    /// Keep each game's traffic and standard error, with times, in DIR/logs
    #[arg(long)]
    log: bool,

    /// The size of all logs together [default: 1024]
    #[arg(long, value_name = "MIB")]
    log_limit: Option<u64>,

    /// A TOML file of these same settings. Flags override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Play on with more --games, or with engines that are new, withdrawn or changed
    #[arg(long)]
    extend: bool,

    /// Take engines whose files have changed for the same engines, and keep their games
    #[arg(long)]
    same_engines: bool,

    /// Exit with 4 if any game was forfeited
    #[arg(long)]
    fail_on_forfeit: bool,

    /// Print the results as JSON
    #[arg(long)]
    pub(super) json: bool,

    /// Play one game, store nothing, and print its result as psyleague expects
    #[arg(long, conflicts_with_all = ["out", "games", "shard", "sprt", "log", "html", "csv", "crosstable_csv"])]
    pub(super) psyleague: bool,

    #[command(flatten)]
    shared: SharedFlags,

    #[command(flatten)]
    pub(super) results: ResultFlags,

    #[command(flatten)]
    sprt: SprtFlags,
}

impl Args {
    /// A flag overrides the file, and any `--engine` replaces all of the file's engines.
    pub(super) fn config(&self) -> anyhow::Result<Config> {
        let mut config = self.config.as_deref().map(Config::read).transpose()?.unwrap_or_default();
        let engines = self.engines.settings()?;
        if !engines.is_empty() {
            config.engine = engines;
        }
        config.shared[0] = self.shared.settings()?;
        config.rules = self.rules.over(config.rules);
        config.out = self.out.clone().or(config.out);
        config.openings = self.openings.clone().or(config.openings);
        config.games = self.games.or(config.games);
        config.concurrency = self.concurrency.or(config.concurrency);
        config.start = self.start.or(config.start);
        config.seed = self.seed.or(config.seed);
        config.adjudicate = self.adjudicate.or(config.adjudicate);
        config.shard = self.shard.or(config.shard);
        config.handshake = self.handshake.or(config.handshake);
        config.sprt = self.sprt.sprt.or(config.sprt);
        config.alpha = self.sprt.alpha.or(config.alpha);
        config.beta = self.sprt.beta.or(config.beta);
        config.sprt_model = self.sprt.sprt_model.or(config.sprt_model);
        config.anchor = self.results.anchor.clone().or(config.anchor);
        config.gauntlet |= self.gauntlet;
        config.in_order |= self.in_order;
        config.fail_on_forfeit |= self.fail_on_forfeit;
        config.title = self.title.clone().or(config.title);
        config.affinity = self.affinity.clone().or(config.affinity);
        config.log |= self.log;
        config.log_limit = self.log_limit.or(config.log_limit);
        config.leeway = Leeway { extend: self.extend, same_engines: self.same_engines };
        Ok(config)
    }
}
