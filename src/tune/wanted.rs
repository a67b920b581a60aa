//! What is to be tuned: parameters given in full, and patterns for the engine's own options.

use std::collections::HashSet;
use std::str::FromStr;

use anyhow::ensure;

use super::spsa::Parameter;
use crate::client::Spin;
use crate::io::excerpt;
use crate::protocol::option_key;
use crate::settings::Entry;

const MAX_PARAMETERS: usize = 4096;
/// More of these always wins, and their ranges reach past what the machine has.
const RESOURCES: [&str; 2] = ["hash", "threads"];

#[derive(Clone, Debug)]
pub(crate) enum Wanted {
    Given(Parameter),
    /// Of names, in which `*` is any text and `?` any one character.
    Pattern(String),
}

impl FromStr for Wanted {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Wanted> {
        match text.contains(['=', ',']) {
            true => text.parse().map(Wanted::Given),
            false => Ok(Wanted::Pattern(text.to_owned())),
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
    let (mut parameters, mut keys) = (Vec::new(), HashSet::new());
    for wanted in wanted {
        let Wanted::Given(parameter) = wanted else { continue };
        let (key, name) = (option_key(&parameter.name), excerpt(&parameter.name));
        ensure!(
            !parameter.is_float || spins.iter().all(|spin| option_key(&spin.name) != key),
            "{name} is a float in the list, but the engine takes only whole numbers for it; make \
             it an int"
        );
        ensure!(keys.insert(key), "expected each parameter for another option, found {name} twice");
        parameters.push(parameter.clone());
    }
    let is_set = |key: &String| entry.options.iter().any(|(name, _)| option_key(name) == *key);
    for wanted in wanted {
        let Wanted::Pattern(pattern) = wanted else { continue };
        let (glob, mut is_used) = (glob(pattern)?, false);
        for Spin { name, default, min, max } in spins {
            let key = option_key(name);
            if glob.is_match(&key) && min < max && !is_set(&key) && !RESOURCES.contains(&&*key) {
                is_used = true;
                if keys.insert(key) {
                    let range = [default, min, max].map(|it| *it as f64);
                    parameters.push(Parameter::new(name, false, range, None, None)?);
                }
            }
        }
        let names = Vec::from_iter(spins.iter().take(20).map(|spin| excerpt(&spin.name)));
        ensure!(
            is_used,
            "'{}' names no spin option that is free to tune; give NAME=START,MIN,MAX. The engine \
             lists {}: {}",
            excerpt(pattern),
            spins.len(),
            if names.is_empty() {
                "none with a default and a range".into()
            } else {
                names.join(", ")
            }
        );
    }
    let count = parameters.len();
    ensure!(count <= MAX_PARAMETERS, "expected up to {MAX_PARAMETERS} parameters, found {count}");
    Ok(parameters)
}

/// Brackets stand for themselves, since the cells of a table are named as in `psq[1][2]`.
fn glob(pattern: &str) -> anyhow::Result<globset::GlobMatcher> {
    let literal = globset::escape(&option_key(pattern));
    Ok(globset::Glob::new(&literal.replace("[*]", "*").replace("[?]", "?"))?.compile_matcher())
}
