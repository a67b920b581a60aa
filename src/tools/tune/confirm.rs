//! The match that would show whether the tuned values are a gain.

use std::path::Path;

use super::state::TuningState;
use crate::referee::openings::BUILT_IN;
use crate::referee::settings::GameFlags;

impl TuningState {
    /// The command line of a sequential test of the values against the starting ones.
    pub(crate) fn confirmation(&self, flags: &GameFlags, folder: &Path) -> String {
        let starts = Vec::from_iter(self.parameters.iter().map(|parameter| parameter.start));
        let mut words = vec!["gobeta".to_owned(), "match".to_owned()];
        for (name, values) in [("tuned", &self.values), ("start", &starts)] {
            words.extend(flags.engine_words());
            words.push(format!("name={name}"));
            for (parameter, &value) in self.parameters.iter().zip(values) {
                words.push(format!("option.{}", parameter.assignment(value)));
            }
        }
        words.extend(flags.shared_words(&["seed", "in-order"]));
        if !words.iter().any(|word| word == "--openings" || word.starts_with("--fresh-openings")) {
            words.extend(["--openings", BUILT_IN].map(String::from));
        }
        // The match takes the next seed, or it would begin with the openings that were tuned on.
        let own_seed = self.settings.as_ref().map_or(1, |plan| plan.seed);
        let seed = own_seed.wrapping_add(1).to_string();
        let out = folder.join("confirm").display().to_string();
        words.extend(["--seed", &seed, "--sprt", "0,10", "--out", &out].map(String::from));
        let quoted = Vec::from_iter(words.iter().map(|word| quote(word)));
        quoted.join(" ")
    }
}

/// The word as a shell must be given it. `KEY=VALUE` needs no quotes after a command's name.
fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "=.,_+-/".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    shell_words::quote(word).into_owned()
}
