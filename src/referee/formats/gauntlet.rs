//! The gauntlet: the first few engines, its heads, meet each of the others, and not each other.

use super::dealt::Dealt;
use super::schedule::Schedule;
use super::stage::{Format, FormatKey, FormatRules, Stage};

const RULES: FormatRules =
    FormatRules { name: "gauntlet", keys: &[FormatKey::Heads], schedule, rounds: None };

inventory::submit!(RULES);

impl Format {
    /// What the flag `--gauntlet` is short for.
    pub(crate) const GAUNTLET: Format = Format::of(&RULES);
}

/// Each of the first `heads` entrants meets each of the rest.
fn schedule(stage: Stage) -> Box<dyn Schedule> {
    let Stage { games, heads, .. } = stage;
    Box::new(Dealt::new(games, move |[first, second]| first < heads && heads <= second))
}
