//! A contest's settings: a match's, with defaults for strangers' programs, and a few of its own.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::value_parser;

use super::entries::{Admission, BUILDS, ENTRIES, Terms};
use crate::io::{check_fits, random_seed};
use crate::process::{CommandLine, Sandbox, usable_cores};
use crate::records::Archive;
use crate::rules::Start;
use crate::settings::{Anchor, Config, Contest, ENDLESS, Entry, Layer, MatchFlags, Settings};
use crate::starter::LanguageTable;

const FILE: &str = "contest.toml";
/// In MiB: for a bot, and for a build.
const MEMORY: u64 = 512;
const BUILD_MEMORY: u64 = 2048;
const BUILD_SECONDS: u64 = 120;
/// The ratings of `Skill` 0, 5, 10, 15 and 20. They are a convention, near to what was measured.
const SCALE: [f64; 5] = [0.0, 400.0, 650.0, 1150.0, 1600.0];

/// Each is also a key of `contest.toml`.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct ContestFlags {
    /// Also enter gobeta at these Skill levels, which fix the scale of the ratings
    #[arg(long, value_name = "0,5,10", value_parser = levels)]
    references: Option<Levels>,

    /// How long one entry may take to build [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..=86_400))]
    build_time: Option<u64>,

    /// Keep a ladder running, and take in new and changed entries as they land
    #[arg(long)]
    watch: bool,
}

/// In rising order.
#[derive(Clone, Default)]
struct Levels(Vec<u8>);

pub(crate) struct Setup {
    /// With the references, and no entrant.
    config: Config,
    /// The references, and any engines in the settings.
    own_engines: Vec<Entry>,
    pub(crate) terms: Terms,
    /// The folder of the games.
    out: PathBuf,
    references: Vec<u8>,
    pub(crate) is_watched: bool,
}

impl Setup {
    /// The settings in the contest's `folder`, if it has any, under these flags.
    pub(crate) fn new(
        folder: &Path,
        match_flags: &MatchFlags,
        flags: &ContestFlags,
        is_trusted: bool,
    ) -> anyhow::Result<Setup> {
        let folder = std::path::absolute(folder)
            .with_context(|| format!("cannot open {}", folder.display()))?;
        let (config, languages) = read_file(&folder)?;
        let mut config = config.with(match_flags);
        let file: ContestFlags =
            config.base.parse().with_context(|| format!("cannot read the settings in {FILE}"))?;
        let Levels(references) = flags.references.clone().or(file.references).unwrap_or_default();
        let build_seconds = flags.build_time.or(file.build_time).unwrap_or(BUILD_SECONDS);
        if !is_trusted {
            check_sandbox(&folder)?;
        }
        let is_watched = flags.watch || file.watch;
        set_defaults(&mut config, &folder, is_watched)?;

        let own = CommandLine::own()?.to_string();
        let engine = |keys: &[&str]| Layer::from_words(&[&[own.as_str()], keys].concat());
        for level in &references {
            let [name, skill] = [format!("name={}", name(*level)), format!("option.Skill={level}")];
            config.engines.push(engine(&[&name, &skill, "simple=false", "sandbox=false"]));
        }
        let own_engines = config.entries()?;

        // The settings are checked as they come out for any field, before anything is built.
        let heads = config.base.values("heads").chain(config.flags.values("heads")).last();
        let heads = heads.and_then(|it| it.parse::<u16>().ok()).unwrap_or(1);
        let engines = vec![engine(&["sandbox=false"]); usize::from(heads) + 1];
        let mut any_field = Config { engines, ..config.clone() };
        any_field.flags.set("games", "1024");
        let trial = any_field.settings()?;

        let mut template = trial.plan.engines[0].clone();
        template.sandbox = !is_trusted;
        // The folder's name is its version, so nothing that it writes there can end the match.
        template.writes = vec![globset::Glob::new("*")?.compile_matcher()];
        let terms = Terms {
            folder: folder.clone(),
            languages,
            build_time: Duration::from_secs(build_seconds),
            build_memory: usable_cores().map(|_| BUILD_MEMORY),
            slots: trial.slots,
            rules: trial.plan.rules,
            has_race: trial.plan.start == Start::Simultaneous && trial.openings.is_none(),
            reserved_names: own_engines.iter().map(|engine| engine.name.clone()).collect(),
            template,
        };
        let out = trial.out.unwrap_or(folder);
        Ok(Setup { config, own_engines, terms, out, references, is_watched })
    }

    /// The contest's folder.
    pub(crate) fn folder(&self) -> &Path {
        &self.terms.folder
    }

    /// The folder of the games.
    pub(crate) fn out(&self) -> &Path {
        &self.out
    }

    /// Whether there are two engines to play.
    pub(crate) fn has_field(&self, admissions: &[Admission]) -> bool {
        self.own_engines.len() + admissions.iter().filter_map(Admission::entry).count() >= 2
    }

    /// The match between those who were admitted.
    pub(crate) fn field(&self, admissions: &[Admission]) -> anyhow::Result<Settings> {
        let mut engines = self.own_engines.clone();
        let mut contest = Contest::default();
        for admission in admissions {
            engines.extend(admission.entry().cloned());
            if let Some(reason) = admission.public_reason() {
                contest.left_out.insert(admission.name.clone(), reason.to_owned());
            }
        }
        let count = engines.len();
        anyhow::ensure!(count >= 2, "expected at least 2 entries that can play, found {count}");
        let mut settings = self.config.settings_for(engines)?;
        contest.references = self.references.iter().map(|&level| name(level)).collect();
        // The middle one is the least likely to win or lose every game, and so is the best measured.
        let middle = self.references.get(self.references.len() / 2);
        contest.anchor = middle.map(|&level| Anchor { name: name(level), elo: rating(level) });
        settings.plan.event.contest = contest;
        Ok(settings)
    }
}

/// The paths in `contest.toml` are taken from its own folder.
fn read_file(folder: &Path) -> anyhow::Result<(Config, LanguageTable)> {
    let path = folder.join(FILE);
    let (mut config, languages) = if path.exists() {
        Config::read_with(&path, &["references", "build-time", "watch"], "languages")?
    } else {
        Default::default()
    };
    config.folder = folder.to_owned();
    if let Some(out) = config.base.values("out").last() {
        config.base.set("out", folder.join(out));
    }
    if let Some(openings) = config.base.values("openings").last()
        && (openings != "builtin" || folder.join(&openings).exists())
    {
        config.base.set("openings", folder.join(openings));
    }
    Ok((config, languages))
}

fn check_sandbox(folder: &Path) -> anyhow::Result<()> {
    let trust = "Or pass --trust, to let every entry run as you, with all your files";
    Sandbox::check().map_err(|error| anyhow!("{error}.\n{trust}."))?;
    let secrets = [ENTRIES, BUILDS].map(|it| folder.join(it));
    if let Some((_, shown)) = Sandbox::exposed(&CommandLine::default(), &secrets) {
        anyhow::bail!("every entry can read {}; move the contest out of there", shown.display());
    }
    Ok(())
}

fn set_defaults(config: &mut Config, here: &Path, is_watched: bool) -> anyhow::Result<()> {
    let has = |key| config.base.values(key).chain(config.flags.values(key)).last();
    let out = has("out").map_or(here.to_owned(), Into::into);
    let has_limit = ["clock", "movetime", "depth", "nodes"].into_iter().any(|it| has(it).is_some());
    let has_openings = has("openings").is_some();
    let is_endless = is_watched && has("format").is_none_or(|format| format == "ladder");
    let games = if is_endless || has("budget").is_some() { ENDLESS } else { 4 };
    let base = &mut config.base;
    if is_watched {
        base.set_default("format", "ladder");
    }
    // The match's own settings keep the secret.
    let stored = Archive::open(std::slice::from_ref(&out)).ok().and_then(|it| it.plan);
    base.set_default("seed", stored.map_or_else(random_seed, |plan| plan.seed).to_string());
    base.set_default("out", out);
    base.set_default("fresh-openings", (!has_openings).to_string());
    base.set_default("games", games.to_string());
    base.set_default("restart", "true");
    base.set_default("concurrency", concurrency()?.to_string());
    if !has_limit {
        base.set_default("clock", "10+0.1");
    }
    if usable_cores().is_some() {
        base.set_default("memory", MEMORY.to_string());
        base.set_default("freeze", "true");
        base.set_default("affinity", "all");
    }
    Ok(())
}

/// A game for each core, but for one that a larger machine keeps for itself, as far as memory goes.
fn concurrency() -> anyhow::Result<u64> {
    let cores = std::thread::available_parallelism()?.get() as u64;
    let most = if cores > 2 { cores - 1 } else { cores };
    Ok((1..=most).rev().find(|games| check_fits((games * 2 * MEMORY) << 20).is_ok()).unwrap_or(1))
}

fn name(level: u8) -> String {
    format!("Skill {level}")
}

fn rating(level: u8) -> f64 {
    let [below, above] = [level / 5, level.div_ceil(5)].map(|step| SCALE[usize::from(step)]);
    below + (above - below) * f64::from(level % 5) / 5.0
}

fn levels(text: &str) -> Result<Levels, &'static str> {
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    let levels = words.map(|word| word.parse().ok().filter(|&level| level <= 20));
    let levels: Option<std::collections::BTreeSet<u8>> = levels.collect();
    Ok(Levels(Vec::from_iter(levels.ok_or("expected levels from 0 to 20, such as 0,5,10")?)))
}
