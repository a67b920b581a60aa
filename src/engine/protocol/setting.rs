//! gobeta's own options: their names, ranges and defaults.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::reply::Reply;
use crate::engine::search::{Constants, FULL_SKILL};
use crate::game::{NotationError, Rules, Start};
use crate::io::excerpt;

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
pub(crate) struct EngineOptions {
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

impl Default for EngineOptions {
    fn default() -> EngineOptions {
        EngineOptions {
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

impl EngineOptions {
    /// These options with one changed, or why it cannot be.
    pub(crate) fn with(mut self, name: &str, value: &str) -> Result<EngineOptions, String> {
        let key = option_key(name);
        if key == "evalfile" {
            self.eval_file = if value == NO_TEXT { "" } else { value }.to_owned();
            return Ok(self);
        }
        let outcome = self.set(&key, value);
        let cause = match (outcome, value.split_whitespace().nth(1)) {
            (Ok(false), _) => {
                let names: Vec<&str> = EngineOptions::kinds().map(|(name, _)| name).collect();
                return Err(format!("expected {}, found '{}'", names.join(", "), excerpt(name)));
            }
            // Each value is one word, so a second is the fault, whatever the first.
            (_, Some(extra)) => NotationError::expected("one value", extra),
            (Err(cause), None) => cause,
            (Ok(true), None) => return Ok(self),
        };
        Err(format!("option {}: {cause}", excerpt(name)))
    }

    /// Sets an option whose value is one word, and says whether there is such an option.
    fn set(&mut self, key: &str, value: &str) -> Result<bool, NotationError> {
        match key {
            "hash" => self.hash = number(value, HASH)?,
            "threads" => self.threads = number(value, THREADS)?,
            "multipv" => self.multi_pv = number(value, MULTI_PV)?,
            "moveoverhead" => self.move_overhead = number(value, MOVE_OVERHEAD)?,
            "start" => self.start = value.parse()?,
            "leftovers" => self.rules.leftovers = value.parse()?,
            "seed" => self.seed = number(value, SEED)?,
            "ownbook" => self.own_book = switch(value)?,
            "passing" => self.rules.passing = switch(value)?,
            "firstturnclaims" => self.rules.first_turn_claims = switch(value)?,
            "showwdl" => self.show_wdl = switch(value)?,
            "clearhash" => {}
            "skill" => self.skill = number(value, SKILL)?,
            // Runners send this one unasked. Logs follow RUST_LOG instead.
            "debug" => _ = switch(value)?,
            _ => match self.constants.find(key) {
                Some((constant, range)) if cfg!(feature = "train") => {
                    *constant = number(value, range)?
                }
                _ => return Ok(false),
            },
        }
        Ok(true)
    }

    /// The `option` lines of the handshake.
    pub(crate) fn advertised() -> impl Iterator<Item = Reply> {
        let constants = Constants::ALL.iter().filter(|_| cfg!(feature = "train"));
        let constants = constants.map(|(name, default, range)| {
            (*name, format!("spin default {default} min {} max {}", range.start(), range.end()))
        });
        let all = EngineOptions::kinds().chain(constants);
        all.map(|(name, kind)| Reply::Option { name: name.to_owned(), kind })
    }

    fn kinds() -> impl Iterator<Item = (&'static str, String)> {
        let defaults = EngineOptions::default();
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
    let mut options = Vec::new();
    if rules.passing {
        options.push(("Passing", true));
    }
    if !rules.first_turn_claims {
        options.push(("FirstTurnClaims", false));
    }
    options.into_iter()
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
