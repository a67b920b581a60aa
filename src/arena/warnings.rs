//! Settings that are allowed, but may make a result mislead.

use std::path::Path;

use crate::openings::{Openings, rules_line};
use crate::records::{Entrant, Plan};
use crate::rules::Start;

pub(super) fn warnings(
    plan: &Plan,
    openings: Option<&Openings>,
    concurrency: usize,
) -> Vec<String> {
    let mut warnings = Vec::new();
    let cores = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
    if concurrency > cores && plan.engines.iter().any(|engine| engine.limit.is_timed()) {
        warnings.push(format!("{concurrency} games at once on {cores} cores may be lost on time"));
    }
    let repeats = "so games may repeat, and the margins be too narrow; see 'gobeta openings'";
    match openings.map(|openings| 2 * openings.len() as u64) {
        None if plan.games > 2 && plan.start == Start::Alternating => {
            warnings.push(format!("every game has the same start, {repeats}"));
        }
        Some(games) if plan.games > games => {
            warnings.push(format!("the openings run out after {games} games, {repeats}"));
        }
        _ => {}
    }
    if let Some(line) = openings.and_then(|openings| openings.fixed_pick) {
        warnings.push(format!(
            "the opening on line {line} fixes p1's pick, which is not sealed from whoever can read \
             the file; keep it from the engines, or give both picks"
        ));
    }
    if let Some(line) = rules_line(plan.rules).filter(|_| openings.is_some_and(|it| !it.has_rules))
    {
        warnings.push(format!("the openings name no rules, so they are of the default game and may not be level in this one; make new ones, or add the line '{line}'"));
    }
    let unnamed = plan.engines.iter().filter(|engine| !engine.local.is_named);
    let misnamed = unnamed.filter(|engine| is_named_after_runner(engine, plan));
    let names = Vec::from_iter(misnamed.map(|engine| engine.name.as_str()));
    if !names.is_empty() {
        let names = names.join(", ");
        warnings
            .push(format!("named after the program that runs them: {names}; give each name=NAME"));
    }
    warnings
}

/// Whether it shares its program with another engine, and has a script or the like of its own.
fn is_named_after_runner(engine: &Entrant, plan: &Plan) -> bool {
    let program = |it: &Entrant| Path::new(it.command.program()).file_name().map(ToOwned::to_owned);
    let sharing = plan.engines.iter().filter(|other| program(other) == program(engine));
    !engine.command.arguments().is_empty() && sharing.count() > 1
}
