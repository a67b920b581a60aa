//! The line by which a file of positions names its rules, such as `rules passing`.
//!
//! It is no comment, so that a reader which does not know it refuses the file.

use anyhow::{bail, ensure};

use crate::io::expected;
use crate::rules::{Rules, VARIANTS};

/// The line for a file that was made under `rules`. The default game needs none.
pub(crate) fn rules_line(rules: Rules) -> Option<String> {
    let variants = rules.variants();
    (!variants.is_empty()).then(|| format!("rules {}", variants.join(" ")))
}

/// Whether this is such a line. One that names other rules than `rules` is an error.
pub(crate) fn names_rules(line: &str, rules: Rules) -> anyhow::Result<bool> {
    // A spreadsheet quotes a cell, and pads a row with separators.
    let is_gap = |c: char| c.is_whitespace() || ",;\"".contains(c);
    let mut words =
        line.split('#').take(1).flat_map(|text| text.split(is_gap)).filter(|word| !word.is_empty());
    if !words.next().is_some_and(|word| word.eq_ignore_ascii_case("rules")) {
        return Ok(false);
    }
    let mut named = VARIANTS.map(|_| false);
    for word in words {
        match VARIANTS.iter().position(|known| word.eq_ignore_ascii_case(known)) {
            Some(place) => named[place] = true,
            None => bail!(expected(&VARIANTS.join(" or "), word)),
        }
    }
    let theirs = rules.with_passing(named[0]).with_first_turn_claims(!named[1]);
    ensure!(
        theirs == rules,
        "the file is for other rules; give {} and no more, or use another file",
        theirs.flags()
    );
    Ok(true)
}
