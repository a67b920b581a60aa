//! A contest's settings in full: the flags, those of earlier runs, the file, and then the defaults.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, bail};

use super::begun::Begun;
use super::defaults::{DEFAULT_BUILD_SECONDS, DEFAULT_MEMORY, add_defaults};
use super::entries::{BUILDS, ENTRIES, Terms};
use super::remembered::Remembered;
use super::roles::{is_entrant, reference};
use super::settings::{Asked, ContestFile, Levels};
use crate::game::Start;
use crate::referee::formats::Format;
use crate::referee::process::{CommandLine, Sandbox, usable_cores};
use crate::referee::records::Manifest;
use crate::referee::settings::{
    Config, EngineSpec, Entry, MatchSettings, Plan, Role, Scoring, Switch, Within, Written,
};

/// In MiB.
const BUILD_MEMORY: u64 = 2048;

pub(crate) struct Setup {
    /// With no engines yet.
    pub(super) settings: MatchSettings,
    /// Any engines in the settings, and then the references.
    pub(super) own_engines: Vec<Entry>,
    pub(super) references: Vec<u8>,
    pub(crate) terms: Terms,
    /// The folder of the games.
    out: PathBuf,
    remembered: Remembered,
    pub(crate) is_watched: bool,
}

impl Setup {
    /// Settles a contest's settings. The `flags` outweigh those of earlier runs, then comes
    /// `contest.toml`, and then the defaults. With `is_trusted`, entries run with no sandbox.
    pub(crate) fn new(folder: &Path, flags: Asked, is_trusted: bool) -> anyhow::Result<Setup> {
        let folder = std::path::absolute(folder)
            .with_context(|| format!("cannot open {}", folder.display()))?;
        let file = ContestFile::read(&folder)?;
        let flags = flags.with_paths_from(&std::env::current_dir()?);
        let given_out =
            flags.shared.schedule.out.clone().or(file.config.shared.schedule.out.clone());
        let out = given_out.unwrap_or(folder.clone());
        let begun = match Begun::read(&out)? {
            Begun::No => None,
            Begun::WithoutGames(manifest) | Begun::WithGames(manifest) => Some(manifest),
        };
        let earlier = match &begun {
            Some(begun) => Some(Remembered::flags(&out, begun, &file.asked(), &folder)?),
            None => None,
        };
        let flags = match &earlier {
            Some(earlier) => flags.over(earlier.clone()),
            None => flags,
        };
        let lasting_flags = lasting(&flags, earlier.as_ref());
        let remembered = Remembered::new(&lasting_flags, &file.asked(), &folder);

        let plan = begun.as_ref().map(|begun| &begun.plan);
        let is_trusted = is_trusted || plan.is_some_and(has_trusted_entrant);
        if !is_trusted {
            check_sandbox(&folder)?;
        }
        let own = flags.own.clone().over(file.own.clone());
        let mut config = config_of(&flags)?.over(file.config.clone());
        let is_watched = match own.watch {
            Some(Switch(is_on)) => is_on,
            None => has_no_end(plan, &config),
        };
        config.shared.schedule.out = Some(out.clone());
        add_defaults(&mut config, plan, is_watched)?;

        let Levels(levels) = own.references.map(Written::get).unwrap_or_default();
        let references = Vec::from_iter(levels);
        let own_engines = own_engines(&config, &references)?;
        if let Some(begun) = &begun
            && !Remembered::exists(&out)
        {
            check_repeats_unknown_flags(begun, &config)?;
        }
        let settings = config.settings_for_any_field()?;
        let template = config.shared.engine.for_any_engine()?;
        let build_seconds = own.build_time.map_or(DEFAULT_BUILD_SECONDS, Within::get);
        let terms = Terms {
            folder,
            languages: file.languages.clone(),
            build_time: Duration::from_secs(build_seconds),
            build_memory: if usable_cores().is_some() { Some(BUILD_MEMORY) } else { None },
            // As many as the settings allow, however few games there are.
            slots: settings.slots_for(u64::MAX)?,
            rules: settings.plan.rules,
            has_race: settings.plan.start == Start::Simultaneous && settings.openings.is_none(),
            reserved_names: own_engines.iter().map(|engine| engine.name.clone()).collect(),
            template: Entry { role: Role::Entrant, sandbox: !is_trusted, ..template },
        };
        Ok(Setup { settings, own_engines, references, terms, out, remembered, is_watched })
    }

    /// The contest's folder.
    pub(crate) fn folder(&self) -> &Path {
        &self.terms.folder
    }

    /// The folder of the games.
    pub(crate) fn out(&self) -> &Path {
        &self.out
    }

    pub(crate) fn scoring(&self) -> &Scoring {
        &self.settings.scoring
    }

    /// The conditions of a real contest on Linux that this setup cannot try an entry under.
    /// `--check` of one entry lists them, as an entry that passes here may still fail there.
    pub(crate) fn untried(&self) -> Vec<String> {
        let mut untried = Vec::new();
        if !self.terms.template.sandbox {
            untried.push("the sandbox, with no network and no files but the entry's".to_owned());
        }
        if !cfg!(target_os = "linux") {
            untried.push(format!("the memory limit, which is {DEFAULT_MEMORY} MiB by default"));
            untried.push("being frozen while the opponent thinks".to_owned());
            untried.push("Linux's compilers, and its file names, in which case matters".to_owned());
        }
        untried
    }

    /// Stores the flags. Call it once they are known to fit the games that were played.
    pub(crate) fn remember(&self) -> std::io::Result<()> {
        self.remembered.write(&self.out)
    }
}

/// The flags that later runs are to have too. A budget that the `earlier` runs lacked is for this
/// run alone.
fn lasting(flags: &Asked, earlier: Option<&Asked>) -> Asked {
    let mut lasting = flags.clone();
    if earlier.is_some_and(|earlier| earlier.shared.schedule.budget.is_none()) {
        lasting.shared.schedule.budget = None;
    }
    lasting
}

/// Any engines in the settings, and then gobeta at the level of each reference.
fn own_engines(config: &Config, references: &[u8]) -> anyhow::Result<Vec<Entry>> {
    let mut engines = config.entries()?;
    for &level in references {
        engines.push(reference(level, &config.shared.engine)?);
    }
    Ok(engines)
}

/// Whether any entrant has played with no sandbox, as `--trust` allows.
fn has_trusted_entrant(plan: &Plan) -> bool {
    plan.engines.iter().any(|engine| is_entrant(engine) && !engine.sandbox)
}

/// Asks for `--engine` and `--openings` again if the contest began with them. `match.json` does not
/// say how they were given, and going on without them would lose games.
fn check_repeats_unknown_flags(begun: &Manifest, config: &Config) -> anyhow::Result<()> {
    let is_own =
        |engine: &&Entry| !is_entrant(engine) && !begun.contest.references.contains(&engine.name);
    if config.engines.is_empty()
        && let Some(engine) = begun.plan.engines.iter().find(is_own)
    {
        bail!("the contest began with an --engine for {}; give that flag once more", engine.name);
    }
    if begun.plan.openings.is_some() && config.shared.game.openings.is_none() {
        bail!("the contest began with --openings; give that flag once more");
    }
    Ok(())
}

/// The flags as the settings of a match, with an engine for each `--engine`.
fn config_of(flags: &Asked) -> anyhow::Result<Config> {
    let mut config = Config { shared: flags.shared.clone(), ..Config::default() };
    for (number, words) in (1..).zip(&flags.engine) {
        let engine = EngineSpec::from_words(words).with_context(|| format!("engine {number}"))?;
        config.engines.push(engine);
    }
    Ok(config)
}

/// Whether it began as a ladder that only the manager ends, which must then go on being watched.
fn has_no_end(begun: Option<&Plan>, config: &Config) -> bool {
    let is_endless = |plan: &Plan| plan.format == Format::FOR_WATCHING && plan.games.is_none();
    begun.is_some_and(is_endless) && config.shared.schedule.budget.is_none()
}

/// Fails if there is no sandbox here, or if one would show the contest's entries.
fn check_sandbox(folder: &Path) -> anyhow::Result<()> {
    let trust = "Or pass --trust, to let every entry run as you, with all your files";
    Sandbox::check().map_err(|error| anyhow!("{error}.\n{trust}."))?;
    let secrets = [ENTRIES, BUILDS].map(|name| folder.join(name));
    if let Some((_, shown)) = Sandbox::exposed(&CommandLine::default(), &secrets) {
        bail!("every entry can read {}; move the contest out of there", shown.display());
    }
    Ok(())
}
