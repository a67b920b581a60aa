//! Takes each entrant from what he sent to a place in the match, or to a refusal.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use rayon::prelude::*;

use super::build::{BUILDS, Build};
use super::entrant::Entrant;
use super::recipe::Recipe;
use super::refusal::Refusal;
use super::setup::Setup;
use super::tools::Tools;
use super::trial::{trial_key, try_entry};
use crate::settings::{Contest, Settings};

pub(crate) struct Admission {
    pub(crate) name: String,
    /// `None` if it did not get so far.
    pub(super) build: Option<Build>,
    pub(crate) refusal: Option<Refusal>,
}

/// Builds and tries each version that is new, and with `again`, each that was left out.
///
/// `tell` hears of each entrant as he is done. An error is the manager's, and comes after them all.
pub(crate) fn admit_all(
    setup: &Setup,
    entrants: &[Entrant],
    again: bool,
    tell: &(dyn Fn(&Admission) + Sync),
) -> anyhow::Result<Vec<Admission>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(setup.trial.slots.len()).build()?;
    let tools = Tools::default();
    let one = |entrant| admit(setup, entrant, &tools, again).inspect(tell);
    let all: Vec<_> = pool.install(|| entrants.par_iter().with_max_len(1).map(one).collect());
    let (mut admissions, mut errors) = (Vec::new(), BTreeMap::<_, Vec<&str>>::new());
    for (entrant, admission) in entrants.iter().zip(all) {
        match admission {
            Ok(admission) => admissions.push(admission),
            Err(error) => errors.entry(format!("{error:#}")).or_default().push(&entrant.name),
        }
    }
    let lines = errors.iter().map(|(error, names)| format!("for {}: {error}", names.join(", ")));
    ensure!(errors.is_empty(), "{}", Vec::from_iter(lines).join("\n"));
    Ok(admissions)
}

fn admit(
    setup: &Setup,
    entrant: &Entrant,
    tools: &Tools,
    again: bool,
) -> anyhow::Result<Admission> {
    let name = entrant.name.clone();
    let read = entrant.files().and_then(|mut files| match setup.is_reference(&name) {
        true => Err(Refusal::new("its name is a reference's", "Give it another name.")),
        false => Ok((Recipe::find(&mut files)?, files)),
    });
    let (recipe, files) = match read {
        Ok(read) => read,
        Err(refusal) => return Ok(Admission { name, build: None, refusal: Some(refusal) }),
    };
    // A build keeps to its own core, or it could make another entry late in its trial.
    let slot = rayon::current_thread_index().and_then(|it| setup.trial.slots.get(it)?.clone());
    let (dir, limits) = (format!("{BUILDS}/{name}/{}", files.hash()), setup.build_limits(slot));
    tools.check(&recipe.tools, &limits)?;
    let mut build = match Build::stored(&dir)?.filter(|it| !again || it.refusal.is_none()) {
        Some(build) => build,
        None => Build::make(&dir, &files, recipe, &limits, setup.build_time)?,
    };
    let refusal = match build.refusal.clone() {
        Some(refusal) => Some(refusal),
        None => trial(setup, &name, &mut build, again).context("cannot keep its trial")?,
    };
    Ok(Admission { name, build: Some(build), refusal })
}

fn trial(
    setup: &Setup,
    name: &str,
    build: &mut Build,
    again: bool,
) -> anyhow::Result<Option<Refusal>> {
    let entry = match setup.entry(name, build) {
        Ok(entry) => entry,
        Err(error) => return Ok(Some(Refusal::new("it cannot be started", format!("{error:#}")))),
    };
    let rules = setup.trial.plan.rules;
    let key = trial_key(&entry, rules);
    if let Some(known) = build.trials.get(&key).filter(|it| !again || it.is_none()) {
        return Ok(known.clone());
    }
    let refusal = try_entry(&entry, rules).err();
    build.trials.insert(key, refusal.clone());
    build.store().map(|()| refusal)
}

impl Setup {
    /// Whether there are two engines to play.
    pub(crate) fn has_field(&self, admissions: &[Admission]) -> bool {
        self.own_engines() + admissions.iter().filter(|it| it.refusal.is_none()).count() >= 2
    }

    /// The match between those who were admitted.
    pub(crate) fn field(&self, admissions: &[Admission]) -> anyhow::Result<Settings> {
        let (mut entrants, mut contest) = (Vec::new(), Contest::default());
        for Admission { name, build, refusal } in admissions {
            match refusal {
                Some(refusal) => _ = contest.left_out.insert(name.clone(), refusal.reason.clone()),
                None => entrants.extend(build.iter().map(|build| (name.as_str(), build))),
            }
        }
        self.settings(&entrants, contest)
    }
}
