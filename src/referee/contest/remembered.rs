//! `flags.json`: the flags that a contest has been given, so that it goes on without them.

use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::roles::{is_entrant, level_of};
use super::settings::{Asked, Levels};
use crate::io::{read_text, write_atomically};
use crate::referee::records::{Manifest, from_json};
use crate::referee::settings::{EngineSettings, MatchBudget, Switch, Within, Written};

const VERSION: u32 = 1;
const FILE: &str = "flags.json";
/// In MiB.
const MAX_FILE: u64 = 16;
/// Any one of these replaces all the others.
const LIMITS: [&str; 4] = ["clock", "movetime", "depth", "nodes"];

/// By the flags' names.
type Values = Map<String, Value>;

#[derive(Serialize, Deserialize)]
pub(super) struct Remembered {
    version: u32,
    flags: Values,
    /// What `contest.toml` said then. A flag is forgotten once the file says something new of it.
    file: Values,
}

impl Remembered {
    /// What to store of the `flags`, and of the settings in `file`. `folder` is the contest's.
    pub(super) fn new(flags: &Asked, file: &Asked, folder: &Path) -> Remembered {
        let mut flags = values(flags, folder);
        // A script that ends a watched contest runs it once more, and expects that run to end.
        flags.remove("watch");
        Remembered { version: VERSION, flags, file: values(file, folder) }
    }

    /// The flags of the contest in `out`, as far as its `file` has not overruled them since.
    pub(super) fn flags(
        out: &Path,
        begun: &Manifest,
        file: &Asked,
        folder: &Path,
    ) -> anyhow::Result<Asked> {
        let path = out.join(FILE);
        let read = || {
            let remembered = if path.exists() {
                from_json(&read_text(&path, MAX_FILE)?.join("\n"), VERSION, |_| ())?
            } else {
                Remembered::new(&flags_that_began(begun), &Asked::default(), folder)
            };
            remembered.not_overruled_by(&values(file, folder))
        };
        let flags = read().with_context(|| format!("cannot read {}", path.display()))?;
        Ok(flags.with_paths_from(folder))
    }

    /// The stored flags, without each one whose setting in `contest.toml` has changed since. A
    /// change to any limit on thinking drops all the flags for such limits.
    fn not_overruled_by(self, file_now: &Values) -> anyhow::Result<Asked> {
        let Remembered { mut flags, file: file_then, .. } = self;
        let has_changed = |key: &str| file_now.get(key) != file_then.get(key);
        flags.retain(|key, _| !has_changed(key));
        if LIMITS.into_iter().any(has_changed) {
            flags.retain(|key, _| !LIMITS.contains(&key.as_str()));
        }
        Ok(serde_json::from_value(Value::Object(flags))?)
    }

    pub(super) fn exists(out: &Path) -> bool {
        out.join(FILE).exists()
    }

    pub(super) fn write(&self, out: &Path) -> std::io::Result<()> {
        write_atomically(&out.join(FILE), |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })
    }
}

/// The settings that are given, in the form in which they are stored.
fn values(asked: &Asked, folder: &Path) -> Values {
    // The contest's folder may be moved.
    let mut asked = asked.clone();
    asked.shared.schedule.out = None;
    if let Some(openings) = &mut asked.shared.game.openings
        && let Ok(within) = openings.strip_prefix(folder)
    {
        *openings = within.to_owned();
    }
    let Ok(Value::Object(mut values)) = serde_json::to_value(asked) else { return Values::new() };
    // A list is added to by each run, so its repeats are dropped. Two engines may be alike.
    for (key, value) in &mut values {
        if let Value::Array(items) = value
            && key != "engine"
        {
            *items = without_repeats(items);
        }
    }
    values.retain(|_, value| is_given(value));
    values
}

/// Each item once, in its last place.
fn without_repeats(items: &[Value]) -> Vec<Value> {
    let mut kept = Vec::new();
    for item in items {
        kept.retain(|earlier| earlier != item);
        kept.push(item.clone());
    }
    kept
}

/// Whether a setting has a value, and is neither null nor an empty list.
fn is_given(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Array(items) => !items.is_empty(),
        _ => true,
    }
}

/// For a contest with no such file: the flags that its `match.json` shows it to have had.
fn flags_that_began(begun: &Manifest) -> Asked {
    let Manifest { plan, contest, decisions, .. } = begun;
    let mut asked = Asked::default();
    asked.shared.schedule = plan.schedule_settings();
    let seconds = decisions.end.and_then(|end| end.budget);
    let budget = seconds.and_then(|seconds| std::time::Duration::try_from_secs_f64(seconds).ok());
    asked.shared.schedule.budget = budget.map(|budget| Written(MatchBudget(budget)));
    if let Some(entrant) = plan.engines.iter().find(|engine| is_entrant(engine)) {
        // Its variables may be its language's, and not the manager's.
        asked.shared.engine = EngineSettings { env: Vec::new(), ..EngineSettings::like(entrant) };
    }
    let game = &mut asked.shared.game;
    game.start = Some(Written(plan.start));
    game.rules = plan.rules.into();
    game.in_order = Some(Switch(plan.in_order));
    game.adjudicate = plan.adjudicate.and_then(|beans| Within::new(beans.into()).ok());
    let levels = contest.references.iter().filter_map(|name| level_of(name));
    asked.own.references = Some(Written(Levels(levels.collect())));
    asked
}
