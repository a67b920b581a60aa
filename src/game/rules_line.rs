//! The line by which a file of positions names its rules, such as `rules passing`.
//!
//! It is no comment, so that a reader which does not know it refuses the file.

use anyhow::{bail, ensure};

use super::position::Leftovers;
use super::ruleset::{NO_FIRST_TURN_CLAIMS, PASSING, Rules};
use crate::io::{expected, is_padding};

/// Only a file of results says this, since only results depend on it.
const OWNER: &str = "leftovers-owner";

/// The line for a file that was made under `rules`. The default game needs none.
pub(crate) fn rules_line(rules: Rules) -> Option<String> {
    let variants = rules.variants();
    if variants.is_empty() {
        return None;
    }
    Some(format!("rules {}", variants.join(" ")))
}

/// As `rules_line`, but it also names the rule for leftovers, on which results depend.
pub(crate) fn rules_line_of_results(rules: Rules) -> Option<String> {
    match rules.leftovers {
        Leftovers::Uncounted => rules_line(rules),
        Leftovers::Owner => {
            let line = rules_line(rules).unwrap_or("rules".into());
            Some(format!("{line} {OWNER}"))
        }
    }
}

/// Whether `line` is a `rules` line. One that names other rules than `rules` is an error.
pub(crate) fn names_rules(line: &str, rules: Rules) -> anyhow::Result<bool> {
    let Some(theirs) = named_rules(line, rules.leftovers)? else { return Ok(false) };
    ensure!(
        theirs == rules,
        "the file is for other rules; give {} and no more, or use another file",
        theirs.flags()
    );
    Ok(true)
}

/// The rules that a `rules` line names, with these `leftovers` unless it says otherwise. `None` if
/// `line` is some other line.
pub(crate) fn named_rules(line: &str, leftovers: Leftovers) -> anyhow::Result<Option<Rules>> {
    let before_comment = line.split('#').next().unwrap_or_default();
    let mut words = before_comment.split(is_padding).filter(|word| !word.is_empty());
    if !words.next().is_some_and(|word| word.eq_ignore_ascii_case("rules")) {
        return Ok(None);
    }
    let mut rules = Rules::default().with_leftovers(leftovers);
    for word in words {
        match word.to_ascii_lowercase().as_str() {
            PASSING => rules.passing = true,
            NO_FIRST_TURN_CLAIMS => rules.first_turn_claims = false,
            OWNER => rules.leftovers = Leftovers::Owner,
            _ => bail!(expected(&format!("{PASSING} or {NO_FIRST_TURN_CLAIMS}"), word)),
        }
    }
    Ok(Some(rules))
}
