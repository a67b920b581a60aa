//! What is to be tuned: parameters given in full, and patterns for the engine's own options.

use std::collections::HashSet;
use std::str::FromStr;

use anyhow::{bail, ensure};

use super::request::ParameterRequest;
use super::spsa::Parameter;
use crate::engine::protocol::option_key;
use crate::io::excerpt;
use crate::referee::client::Spin;
use crate::referee::settings::Entry;

const MAX_PARAMETERS: usize = 4096;
/// The most options that an error lists.
const LISTED: usize = 20;
/// More of these always wins, and their ranges reach past what the machine has.
const RESOURCES: [&str; 2] = ["hash", "threads"];

#[derive(Clone, Debug)]
pub(crate) enum Wanted {
    Given(ParameterRequest),
    /// Of names, in which `*` is any text and `?` any one character.
    Pattern(String),
}

impl FromStr for Wanted {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Wanted> {
        if text.contains(['=', ',']) {
            Ok(Wanted::Given(text.parse()?))
        } else {
            Ok(Wanted::Pattern(text.to_owned()))
        }
    }
}

/// The parameters, for an engine that lists these `spins`.
///
/// A pattern leaves alone what is given in full, and what the entry sets.
pub(super) fn resolve(
    wanted: &[Wanted],
    entry: &Entry,
    spins: &[Spin],
) -> anyhow::Result<Vec<Parameter>> {
    let spin_keys: HashSet<String> = spins.iter().map(|spin| option_key(&spin.name)).collect();
    let mut parameters = Vec::new();
    let mut taken_keys = HashSet::new();
    for wanted in wanted {
        let Wanted::Given(request) = wanted else { continue };
        let key = option_key(&request.name);
        parameters.push(request.settle(spin_keys.contains(&key))?);
        if !taken_keys.insert(key) {
            let name = excerpt(&request.name);
            bail!("expected each parameter for another option, found {name} twice");
        }
    }
    for wanted in wanted {
        let Wanted::Pattern(pattern) = wanted else { continue };
        for spin in matching_spins(pattern, entry, spins)? {
            if taken_keys.insert(option_key(&spin.name)) {
                parameters.push(over_whole_range(spin)?);
            }
        }
    }
    let count = parameters.len();
    ensure!(count <= MAX_PARAMETERS, "expected up to {MAX_PARAMETERS} parameters, found {count}");
    Ok(parameters)
}

/// A parameter that starts at the option's default, and may take any value that the option allows.
fn over_whole_range(spin: &Spin) -> anyhow::Result<Parameter> {
    let request =
        ParameterRequest::new(&spin.name, spin.default as f64, spin.min as f64, spin.max as f64);
    request.check()?;
    let is_spin = true;
    request.settle(is_spin)
}

/// The spins that the pattern names and that are free to tune. None at all is an error.
fn matching_spins<'a>(
    pattern: &str,
    entry: &Entry,
    spins: &'a [Spin],
) -> anyhow::Result<Vec<&'a Spin>> {
    let glob = glob(pattern)?;
    let mut matching = Vec::new();
    for spin in spins {
        if glob.is_match(option_key(&spin.name)) && is_free_to_tune(spin, entry) {
            matching.push(spin);
        }
    }
    ensure!(
        !matching.is_empty(),
        "'{}' names no spin option that is free to tune; give NAME=START,MIN,MAX. {}",
        excerpt(pattern),
        describe(spins)
    );
    Ok(matching)
}

/// Whether a pattern may pick this option: it has a range, the user has not set it, and it is not
/// one of the `RESOURCES`.
fn is_free_to_tune(spin: &Spin, entry: &Entry) -> bool {
    let key = option_key(&spin.name);
    let is_set = entry.options.iter().any(|(name, _)| option_key(name) == key);
    spin.min < spin.max && !is_set && !RESOURCES.contains(&key.as_str())
}

/// A sentence that lists the engine's spin options, for an error.
fn describe(spins: &[Spin]) -> String {
    if spins.is_empty() {
        return "The engine lists no spin option with a default and a range.".to_owned();
    }
    let names = Vec::from_iter(spins.iter().take(LISTED).map(|spin| excerpt(&spin.name)));
    format!("The engine lists {} spin options: {}", spins.len(), names.join(", "))
}

/// Matches option keys. Brackets stand for themselves, since the cells of a table are named as in
/// `psq[1][2]`.
fn glob(pattern: &str) -> anyhow::Result<globset::GlobMatcher> {
    // Everything is escaped, and then the two wildcards are freed again.
    let escaped = globset::escape(&option_key(pattern));
    let with_wildcards = escaped.replace("[*]", "*").replace("[?]", "?");
    Ok(globset::Glob::new(&with_wildcards)?.compile_matcher())
}
