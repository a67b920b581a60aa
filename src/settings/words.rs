//! Flags as words again, for a command that is to repeat them.

use clap::ArgAction;

use super::flags::{Flags, shared_settings};

impl<const GROUPS: usize> Flags<GROUPS> {
    /// Each `--engine` with its keys, but `without` these.
    pub(crate) fn engine_words(&self, without: &[&str]) -> Vec<String> {
        let mut words = Vec::new();
        for engine in &self.engines {
            words
                .extend(["--engine".to_owned()].into_iter().chain(engine.values("command").last()));
            for (key, value) in engine.pairs().filter(|(key, _)| !without.contains(key)) {
                match key {
                    "command" => {}
                    "option" | "env" => words.push(format!("{key}.{value}")),
                    _ if value.is_empty() => words.push(key.to_owned()),
                    _ => words.push(format!("{key}={value}")),
                }
            }
        }
        words
    }

    /// The other flags, but `without` these.
    pub(crate) fn shared_words(&self, without: &[&str]) -> Vec<String> {
        let (settings, mut words) = (shared_settings(GROUPS), Vec::new());
        for (key, value) in self.shared.pairs().filter(|(key, _)| !without.contains(key)) {
            let setting = settings.iter().find(|it| it.get_long() == Some(key));
            if setting.is_some_and(|it| matches!(it.get_action(), ArgAction::SetTrue)) {
                words.push(format!("--{key}"));
            } else if value.starts_with('-') {
                words.push(format!("--{key}={value}"));
            } else {
                words.extend([format!("--{key}"), value]);
            }
        }
        words
    }
}
