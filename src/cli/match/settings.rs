//! A match's settings, from flags and from a TOML file, and the plan that they come to.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, bail, ensure};
use rand::TryRngCore;
use serde::Deserialize;

use super::engines::{EngineSettings, entrants};
use crate::cli::verdict::SprtFlags;
use crate::io::{Shard, as_text, fingerprint, read_text};
use crate::openings::{Opening, read_openings};
use crate::records::{MAX_MILLIS, Plan};
use crate::rules::Rules;
use crate::rules::{Leftovers, MAX_BEANS, Start};
use crate::stats::Model;

const DEFAULT_GAMES: u64 = 100;
/// A test should end by its verdict, and not by running out of games.
const DEFAULT_GAMES_OF_A_TEST: u64 = 1_000_000;
/// In all pairings together.
const MAX_GAMES: u64 = 100_000_000;
const DEFAULT_HANDSHAKE: u64 = 10_000;
/// The largest settings file, in MiB.
const MAX_FILE: u64 = 1;

/// The settings of the whole match. Each is a flag, and a key at the top of the TOML file.
#[derive(clap::Args, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Settings {
    /// The folder for the games. The same command with the same folder resumes
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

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
    #[serde(deserialize_with = "as_text::some")]
    start: Option<Start>,

    /// uncounted or owner [default: uncounted]
    #[arg(long)]
    #[serde(deserialize_with = "as_text::some")]
    leftovers: Option<Leftovers>,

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
    #[serde(deserialize_with = "as_text::some")]
    shard: Option<Shard>,

    /// How long an engine may take to get ready for a game [default: 10000]
    #[arg(long, value_name = "MS")]
    handshake: Option<u64>,

    // The rest are keys of the file, whose flags are elsewhere.
    #[arg(skip)]
    sprt: Option<[f64; 2]>,
    #[arg(skip)]
    alpha: Option<f64>,
    #[arg(skip)]
    beta: Option<f64>,
    #[arg(skip)]
    sprt_model: Option<Model>,
    #[arg(skip)]
    fail_on_forfeit: bool,
    #[arg(skip)]
    engine: Vec<EngineSettings>,
}

/// The settings, checked and with their defaults.
pub(super) struct Setup {
    pub(super) plan: Plan,
    pub(super) openings: Vec<Opening>,
    pub(super) out: Option<PathBuf>,
    pub(super) shard: Shard,
    pub(super) concurrency: usize,
    pub(super) handshake: Duration,
    pub(super) fail_on_forfeit: bool,
}

impl Setup {
    /// A flag overrides the file, and any `--engine` replaces all of the file's engines.
    pub(super) fn new(args: &super::command::Args) -> anyhow::Result<Setup> {
        let (file, shared) = args.config.as_deref().map(read_file).transpose()?.unwrap_or_default();
        let (flags, engines) = (&args.settings, args.engines.settings()?);
        let engines = if engines.is_empty() { &file.engine } else { &engines };
        let Settings { sprt, alpha, beta, sprt_model, .. } = file;
        let sprt = args.sprt.or(SprtFlags { sprt, alpha, beta, sprt_model }).test(None)?;
        let start = flags.start.or(file.start).unwrap_or_default();
        let openings = flags.openings.as_ref().or(file.openings.as_ref());
        let openings = openings.map(|path| read_openings(path, start)).transpose()?;
        // Each game of a league is a run of its own, and must not repeat the last one's opening.
        let fresh = || args.psyleague.then(|| rand::rngs::OsRng.try_next_u64().ok()).flatten();
        let default_games = if sprt.is_some() { DEFAULT_GAMES_OF_A_TEST } else { DEFAULT_GAMES };
        let plan = Plan {
            engines: entrants(engines, [&args.shared.settings()?, &shared])?,
            games: flags.games.or(file.games).unwrap_or(default_games),
            gauntlet: flags.gauntlet || file.gauntlet,
            start,
            rules: Rules::default()
                .with_leftovers(flags.leftovers.or(file.leftovers).unwrap_or_default()),
            openings: (openings.as_ref())
                .map(|all| fingerprint(all.iter().map(|opening| opening.position.to_string()))),
            in_order: flags.in_order || file.in_order,
            seed: flags.seed.or(file.seed).or_else(fresh).unwrap_or(1),
            sprt,
            adjudicate: flags.adjudicate.or(file.adjudicate),
        };
        let concurrency = flags.concurrency.or(file.concurrency).unwrap_or(1);
        let handshake = flags.handshake.or(file.handshake).unwrap_or(DEFAULT_HANDSHAKE);
        check_range("concurrency", Some(concurrency), 1..=1024)?;
        check_range("handshake", Some(handshake), 1..=MAX_MILLIS)?;
        check_plan(&plan)?;
        Ok(Setup {
            plan,
            openings: openings.unwrap_or_default(),
            out: flags.out.clone().or(file.out),
            shard: flags.shard.or(file.shard).unwrap_or(Shard::WHOLE),
            concurrency: concurrency as usize,
            handshake: Duration::from_millis(handshake),
            fail_on_forfeit: args.fail_on_forfeit || file.fail_on_forfeit,
        })
    }
}

fn check_plan(plan: &Plan) -> anyhow::Result<()> {
    check_range("games", Some(plan.games), 1..=MAX_GAMES / plan.pairings().len() as u64)?;
    check_range("adjudicate", plan.adjudicate.map(u64::from), 1..=MAX_BEANS.into())?;
    let count = plan.engines.len();
    ensure!(
        plan.sprt.is_none() || count == 2,
        "--sprt compares two engines, but there are {count}"
    );
    plan.engines.iter().try_for_each(|engine| Ok(engine.command.check()?))
}

pub(super) fn check_range(
    what: &str,
    number: Option<u64>,
    range: RangeInclusive<u64>,
) -> anyhow::Result<()> {
    match number.filter(|number| !range.contains(number)) {
        Some(found) => {
            bail!("expected {what} from {} to {}, found {found}", range.start(), range.end())
        }
        None => Ok(()),
    }
}

/// The file's settings for the match, and those for every engine. Both stand at its top.
fn read_file(path: &Path) -> anyhow::Result<(Settings, EngineSettings)> {
    const SHARED: [&str; 10] = [
        "clock",
        "movetime",
        "depth",
        "nodes",
        "margin",
        "timeout",
        "threads",
        "hash",
        "options",
        "show-pick",
    ];
    let text = read_text(path, MAX_FILE)?.join("\n");
    let split = || -> Result<_, toml::de::Error> {
        let (shared, rest): (toml::Table, toml::Table) =
            text.parse::<toml::Table>()?.into_iter().partition(|(key, _)| SHARED.contains(&&**key));
        Ok((rest.try_into()?, shared.try_into()?))
    };
    split().map_err(|error| {
        let mut cause = error.to_string().trim().to_owned();
        if cause.contains("`out`, `games`") {
            // The parser's list of the keys that it knows lacks those that were set aside.
            cause = cause.replace("`out`", &format!("`{}`, `out`", SHARED.join("`, `")));
        }
        anyhow!("cannot read the settings in {}: {cause}", path.display())
    })
}
