//! gobeta's own options: their names, ranges and defaults.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::reply::Reply;
use crate::engine::search::{Constants, FULL_SKILL, Limits, Request};
use crate::game::{NotationError, Position, Rules, Start};
use crate::io::{excerpt, random_seed};

/// In MiB.
pub(crate) const HASH: RangeInclusive<u64> = 1..=1 << 20;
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

/// Why an option was not set.
enum OptionError {
    NoSuchOption,
    BadValue(NotationError),
}

impl From<NotationError> for OptionError {
    fn from(cause: NotationError) -> OptionError {
        OptionError::BadValue(cause)
    }
}

impl EngineOptions {
    /// The search of a position that these options ask for.
    pub(crate) fn request(&self, position: Position, rules: Rules, limits: Limits) -> Request {
        // A seed of 0 asks for a new one each time, which only the race and a lower skill use.
        let uses_chance = position.is_race() || self.skill < FULL_SKILL;
        Request {
            threads: self.threads as usize,
            lines: self.multi_pv as usize,
            seed: if self.seed == 0 && uses_chance { random_seed() } else { self.seed },
            use_book: self.own_book,
            skill: self.skill,
            constants: self.constants,
            ..Request::new(position, rules, limits)
        }
    }

    /// These options with one changed, or why it cannot be.
    pub(crate) fn with(mut self, name: &str, value: &str) -> Result<EngineOptions, String> {
        let key = option_key(name);
        if key == "evalfile" {
            self.eval_file = if value == NO_TEXT { String::new() } else { value.to_owned() };
            return Ok(self);
        }
        let second_word = value.split_whitespace().nth(1);
        let cause = match (self.set(&key, value), second_word) {
            (Err(OptionError::NoSuchOption), _) => {
                let names: Vec<&str> = EngineOptions::kinds().map(|(name, _)| name).collect();
                return Err(format!("expected {}, found '{}'", names.join(", "), excerpt(name)));
            }
            // Each value is one word, so a second is the fault, whatever the first.
            (_, Some(extra)) => NotationError::expected("one value", extra),
            (Err(OptionError::BadValue(cause)), None) => cause,
            (Ok(()), None) => return Ok(self),
        };
        Err(format!("option {}: {cause}", excerpt(name)))
    }

    /// Sets an option whose value is one word. `key` is its name as `option_key` writes it.
    fn set(&mut self, key: &str, value: &str) -> Result<(), OptionError> {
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
            // A button has no value to keep. The session clears the table.
            "clearhash" => {}
            "skill" => self.skill = number(value, SKILL)?,
            // Runners send this one unasked. Logs follow RUST_LOG instead.
            "debug" => _ = switch(value)?,
            _ => match self.constants.find(key) {
                Some((constant, range)) if cfg!(feature = "train") => {
                    *constant = number(value, range)?
                }
                _ => return Err(OptionError::NoSuchOption),
            },
        }
        Ok(())
    }

    /// The `option` lines of the handshake.
    pub(crate) fn advertised() -> impl Iterator<Item = Reply> {
        let mut kinds = Vec::from_iter(EngineOptions::kinds());
        if cfg!(feature = "train") {
            for (name, default, range) in Constants::ALL {
                let kind =
                    format!("spin default {default} min {} max {}", range.start(), range.end());
                kinds.push((name, kind));
            }
        }
        kinds.into_iter().map(|(name, kind)| Reply::Option { name: name.to_owned(), kind })
    }

    /// Each option's name, and what follows `type` in its line of the handshake.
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
    if let Ok(number) = text.parse()
        && range.contains(&number)
    {
        return Ok(number);
    }
    let what = format!("a whole number from {} to {}", range.start(), range.end());
    Err(NotationError::expected(&what, text))
}

/// Reads `true` or `false`, in any case.
fn switch(text: &str) -> Result<bool, NotationError> {
    text.to_ascii_lowercase().parse().map_err(|_| NotationError::expected("true or false", text))
}
