//! gobeta's own options: their names, ranges and defaults.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::reply::Reply;
use crate::io::excerpt;
use crate::rules::{NotationError, Rules, Start};
use crate::search::{Constants, FULL_SKILL};

const HASH: RangeInclusive<u64> = 1..=1 << 20;
const THREADS: RangeInclusive<u64> = 1..=256;
const MULTI_PV: RangeInclusive<u64> = 1..=9;
const MOVE_OVERHEAD: RangeInclusive<u64> = 0..=60_000;
const SEED: RangeInclusive<u64> = 0..=u64::MAX;
const SKILL: RangeInclusive<u64> = 0..=FULL_SKILL;

/// How UCI writes an empty string.
const NO_TEXT: &str = "<empty>";

/// The value of every option.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    /// In MiB.
    pub(crate) hash: u64,
    pub(crate) threads: u64,
    pub(crate) multi_pv: u64,
    /// In milliseconds.
    pub(crate) move_overhead: u64,
    pub(crate) start: Start,
    pub(crate) rules: Rules,
    pub(crate) seed: u64,
    pub(crate) own_book: bool,
    pub(crate) show_wdl: bool,
    /// Empty for the built-in net.
    pub(crate) eval_file: String,
    pub(crate) skill: u64,
    pub(crate) constants: Constants,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            hash: 16,
            threads: 1,
            multi_pv: 1,
            move_overhead: 1,
            start: Start::default(),
            rules: Rules::default(),
            seed: 0,
            own_book: true,
            show_wdl: false,
            eval_file: String::new(),
            skill: FULL_SKILL,
            constants: Constants::DEFAULT,
        }
    }
}

impl Settings {
    /// These settings with one option changed, or why it cannot be.
    pub(crate) fn with(mut self, name: &str, value: &str) -> Result<Settings, String> {
        let changed = match option_key(name).as_str() {
            "hash" => number(value, HASH).map(|value| self.hash = value),
            "threads" => number(value, THREADS).map(|value| self.threads = value),
            "multipv" => number(value, MULTI_PV).map(|value| self.multi_pv = value),
            "moveoverhead" => number(value, MOVE_OVERHEAD).map(|value| self.move_overhead = value),
            "start" => value.parse().map(|value| self.start = value),
            "leftovers" => value.parse().map(|value| self.rules.leftovers = value),
            "seed" => number(value, SEED).map(|value| self.seed = value),
            "ownbook" => switch(value).map(|value| self.own_book = value),
            "passing" => switch(value).map(|value| self.rules.passing = value),
            "firstturnclaims" => switch(value).map(|value| self.rules.first_turn_claims = value),
            "evalfile" => {
                let eval_file = if value == NO_TEXT { "" } else { value }.to_owned();
                return Ok(Settings { eval_file, ..self });
            }
            "showwdl" => switch(value).map(|value| self.show_wdl = value),
            "clearhash" => Ok(()),
            "skill" => number(value, SKILL).map(|value| self.skill = value),
            // Runners send this one unasked. Logs follow RUST_LOG instead.
            "debug" => switch(value).map(|_| ()),
            key => {
                let found = self.constants.find(key).filter(|_| cfg!(feature = "train"));
                let Some((constant, range)) = found else {
                    let names: Vec<&str> = Settings::kinds().map(|(name, _)| name).collect();
                    return Err(format!(
                        "expected {}, found '{}'",
                        names.join(", "),
                        excerpt(name)
                    ));
                };
                number(value, range).map(|value| *constant = value)
            }
        };
        // Each value is one word, so a second is the fault, whatever the first.
        let extra = value.split_whitespace().nth(1);
        let changed = extra.map_or(changed, |word| Err(NotationError::expected("one value", word)));
        changed.map(|()| self).map_err(|cause| format!("option {}: {cause}", excerpt(name)))
    }

    /// The `option` lines of the handshake.
    pub(crate) fn advertised() -> impl Iterator<Item = Reply> {
        let constants = Constants::ALL.iter().filter(|_| cfg!(feature = "train"));
        let constants = constants.map(|(name, default, range)| {
            (*name, format!("spin default {default} min {} max {}", range.start(), range.end()))
        });
        let all = Settings::kinds().chain(constants);
        all.map(|(name, kind)| Reply::Option { name: name.to_owned(), kind })
    }

    fn kinds() -> impl Iterator<Item = (&'static str, String)> {
        let defaults = Settings::default();
        let spin = |default: u64, range: RangeInclusive<u64>| {
            // Runners read these bounds into an `int`.
            let max = (*range.end()).min(i32::MAX as u64);
            format!("spin default {default} min {} max {max}", range.start())
        };
        [
            ("Hash", spin(defaults.hash, HASH)),
            ("Threads", spin(defaults.threads, THREADS)),
            ("MultiPV", spin(defaults.multi_pv, MULTI_PV)),
            ("MoveOverhead", spin(defaults.move_overhead, MOVE_OVERHEAD)),
            ("Start", format!("combo default {} var simultaneous var alternating", defaults.start)),
            (
                "Leftovers",
                format!("combo default {} var uncounted var owner", defaults.rules.leftovers),
            ),
            ("Seed", spin(defaults.seed, SEED)),
            ("OwnBook", format!("check default {}", defaults.own_book)),
            ("Passing", format!("check default {}", defaults.rules.passing)),
            ("FirstTurnClaims", format!("check default {}", defaults.rules.first_turn_claims)),
            ("EvalFile", format!("string default {NO_TEXT}")),
            ("Clear Hash", "button".to_owned()),
            ("Skill", spin(defaults.skill, SKILL)),
            ("ShowWDL", format!("check default {}", defaults.show_wdl)),
        ]
        .into_iter()
    }
}

/// The options that turn the default game into a variant, with their values.
pub(crate) fn variant_options(rules: Rules) -> impl Iterator<Item = (&'static str, bool)> {
    let passing = rules.passing.then_some(("Passing", true));
    passing.into_iter().chain((!rules.first_turn_claims).then_some(("FirstTurnClaims", false)))
}

/// An option's name without the case and spaces, which make no difference.
pub(crate) fn option_key(name: &str) -> String {
    name.split_whitespace().collect::<String>().to_ascii_lowercase()
}

fn number<T>(text: &str, range: RangeInclusive<T>) -> Result<T, NotationError>
where
    T: FromStr + PartialOrd + Display,
{
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let what = format!("a whole number from {} to {}", range.start(), range.end());
        NotationError::expected(&what, text)
    })
}

fn switch(text: &str) -> Result<bool, NotationError> {
    text.to_ascii_lowercase().parse().map_err(|_| NotationError::expected("true or false", text))
}
