//! The steps of admission, for every entrant.

use rayon::prelude::*;

use super::admission::{Admission, Decision, Evidence};
use super::build::{BUILDS, Build};
use super::entrant::Entrant;
use super::recipe::Recipe;
use super::refusal::Setback;
use super::terms::Terms;
use super::tools::Tools;
use super::trial::try_entry;
use crate::io::fingerprint;
use crate::process::CommandLine;
use crate::settings::{Entry, Limit};

/// Builds and tries each version that is new, and with `again`, each that was left out.
///
/// `tell` hears of each entrant as he is done. The admissions are in the order of `entrants`.
pub(crate) fn admit_all(
    terms: &Terms,
    entrants: &[Entrant],
    again: bool,
    tell: &(dyn Fn(&Admission) + Sync),
) -> anyhow::Result<Vec<Admission>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(terms.slots.len()).build()?;
    let tools = Tools::default();
    let one = |entrant: &Entrant| {
        let mut evidence = Evidence::default();
        let decision = match admit(terms, entrant, &tools, again, &mut evidence) {
            Ok(entry) => Decision::Fit(Box::new(entry)),
            Err(Setback::Refused(refusal)) => Decision::LeftOut(refusal),
            Err(Setback::Waiting(reason)) => Decision::Waiting(reason),
        };
        let name = entrant.name.clone();
        let student = entrant.student.clone();
        let admission = Admission { name, student, decision, notes: Vec::new(), evidence };
        tell(&admission);
        admission
    };
    Ok(pool.install(|| entrants.par_iter().with_max_len(1).map(one).collect()))
}

fn admit(
    terms: &Terms,
    entrant: &Entrant,
    tools: &Tools,
    again: bool,
    evidence: &mut Evidence,
) -> Result<Entry, Setback> {
    if terms.reserved_names.contains(&entrant.name) {
        return Err(Setback::Waiting("its name is another engine's; rename it".into()));
    }
    let mut files = entrant.files()?;
    let recipe = Recipe::find(&mut files)?;
    evidence.contents = Some(files.hash());
    let slot = rayon::current_thread_index().and_then(|it| terms.slots.get(it)?.clone());
    let dir = format!("{BUILDS}/{}/{}", entrant.name, files.hash());
    let path = terms.folder.join(&dir).display().to_string();
    let limits = terms.build_limits(slot);
    tools.check(&recipe.tools, &limits)?;
    let mut build = match Build::stored(&path)?.filter(|it| !again || it.refusal.is_none()) {
        Some(build) => build,
        None => Build::make(&path, &files, recipe, &limits, terms.build_time)?,
    };
    evidence.build_lines.extend(build.recipe.build.clone());
    evidence.build_output.clone_from(&build.output);
    let command = &build.recipe.command;
    evidence.start_line = build.recipe.script.clone().or(Some(shell_words::join(command)));
    if let Some(refusal) = &build.refusal {
        return Err(refusal.clone().into());
    }

    let mut entry = terms.template.clone();
    entry.name.clone_from(&entrant.name);
    entry.is_named = true;
    entry.command = CommandLine::new(&command[0], &command[1..]);
    entry.base.clone_from(&terms.folder);
    entry.dir = Some(dir);
    entry.simple = build.recipe.simple;
    let stored = Entry { limit: Limit::default(), ..entry.clone() }.stored().to_string();
    let key = fingerprint([stored, entry.handshake.to_string(), terms.rules.flags().to_string()]);
    let refusal = match build.trials.get(&key).filter(|it| !again || it.is_none()) {
        Some(known) => known.clone(),
        None => {
            let refusal = match try_entry(&entry, terms.rules, terms.has_race) {
                Ok(()) => None,
                Err(Setback::Refused(refusal)) => Some(refusal),
                Err(waiting) => return Err(waiting),
            };
            build.trials.insert(key, refusal.clone());
            build.store()?;
            refusal
        }
    };
    refusal.map_or(Ok(entry), |refusal| Err(refusal.into()))
}
