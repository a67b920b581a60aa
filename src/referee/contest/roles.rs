//! The references of a contest, and how its stored engines are told apart.

use super::entries::BUILDS;
use crate::referee::process::CommandLine;
use crate::referee::settings::{EngineSettings, Entry, Role};

/// A reference's name is this and its level.
const REFERENCE: &str = "Skill ";

/// gobeta at this level of `Skill`.
pub(super) fn reference(level: u8, shared: &EngineSettings) -> anyhow::Result<Entry> {
    let mut entry = shared.for_any_engine()?;
    entry.name = name_of(level);
    entry.is_named = true;
    entry.role = Role::Reference;
    entry.command = CommandLine::own()?;
    entry.simple = false;
    entry.sandbox = false;
    entry.set_option("Skill", level.to_string());
    Ok(entry)
}

/// The name of the reference at this level, such as `Skill 5`.
pub(super) fn name_of(level: u8) -> String {
    format!("{REFERENCE}{level}")
}

/// The level in a reference's name. `None` for any other name.
pub(super) fn level_of(reference: &str) -> Option<u8> {
    reference.strip_prefix(REFERENCE)?.parse().ok()
}

/// Whether a stored engine is an entrant's build.
pub(super) fn is_entrant(stored: &Entry) -> bool {
    let folder = format!("{BUILDS}/{}/", stored.name);
    stored.dir.as_ref().is_some_and(|dir| dir.starts_with(&folder))
}
