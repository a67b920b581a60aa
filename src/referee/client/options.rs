//! The options that an engine lists, and the `setoption` lines that its entry comes to.

use std::collections::BTreeMap;
use std::str::FromStr;

use anyhow::bail;

use crate::engine::protocol::{Command, option_key};
use crate::game::Rules;
use crate::io::excerpt;
use crate::referee::settings::Entry;

/// The most options that are kept, and the longest, in bytes. A flood of them then costs no memory.
const MAX_OPTIONS: usize = 8192;
const MAX_LENGTH: usize = 4096;
/// A listed name is suggested if it is within this many edits of the one given.
const MAX_TYPOS: usize = 2;

#[derive(Clone, Default)]
pub(crate) struct Options {
    by_key: BTreeMap<String, ListedOption>,
}

#[derive(Clone)]
struct ListedOption {
    /// As the engine spells it.
    name: String,
    /// All that follows the word `type`.
    kind: String,
}

/// An option of type `spin` that states its default and both its bounds.
pub(crate) struct Spin {
    pub(crate) name: String,
    pub(crate) default: i64,
    pub(crate) min: i64,
    pub(crate) max: i64,
}

impl Spin {
    /// Reads a `kind` such as `spin default 1 min 1 max 64`. `None` for another type, or if a
    /// number is missing.
    fn parse(name: &str, kind: &str) -> Option<Spin> {
        let words = Vec::from_iter(kind.split_whitespace());
        if !words.first()?.eq_ignore_ascii_case("spin") {
            return None;
        }
        Some(Spin {
            name: name.to_owned(),
            default: number_after("default", &words)?,
            min: number_after("min", &words)?,
            max: number_after("max", &words)?,
        })
    }
}

/// The number that follows the word `key`, as 64 follows `max` in `min 1 max 64`.
fn number_after<T: FromStr>(key: &str, words: &[&str]) -> Option<T> {
    let pair = words.windows(2).find(|pair| pair[0] == key)?;
    pair[1].parse().ok()
}

impl Options {
    pub(crate) fn spins(&self) -> Vec<Spin> {
        self.by_key.values().filter_map(|option| Spin::parse(&option.name, &option.kind)).collect()
    }

    /// How many threads the engine searches with: the entry's `Threads` option, or else the
    /// engine's default, or else 1.
    pub(crate) fn threads(&self, entry: &Entry) -> usize {
        let mut threads = self.threads_given(entry);
        // A frozen engine's own choice takes cores from no opponent, and must not stop a contest.
        if threads.is_none() && !entry.freeze {
            threads = self.threads_by_default();
        }
        usize::try_from(threads.unwrap_or(1)).unwrap_or(1)
    }

    fn threads_given(&self, entry: &Entry) -> Option<i64> {
        let (_, value) = self.taken(entry).find(|(name, _)| option_key(name) == "threads")?;
        value.trim().parse().ok()
    }

    fn threads_by_default(&self) -> Option<i64> {
        let option = self.by_key.get("threads")?;
        Some(Spin::parse(&option.name, &option.kind)?.default)
    }

    /// The type of each of the entry's options that it is sent. It is empty for an unlisted one.
    pub(crate) fn types(&self, entry: &Entry) -> BTreeMap<String, String> {
        self.taken(entry).map(|(name, _)| (name.clone(), self.type_of(name))).collect()
    }

    /// The type that the engine lists for an option, such as `spin`. It is empty for an unlisted
    /// one.
    fn type_of(&self, name: &str) -> String {
        let listed = self.by_key.get(&option_key(name));
        let word = listed.and_then(|option| option.kind.split_whitespace().next());
        excerpt(word.unwrap_or_default()).to_ascii_lowercase()
    }

    /// The entry's options that are sent to this engine. One that was given for all engines is sent
    /// only if this engine lists it, or if `--unlisted-options` says that it takes unlisted ones.
    fn taken<'a>(&self, entry: &'a Entry) -> impl Iterator<Item = &'a (String, String)> {
        entry.options.iter().filter(move |(name, _)| {
            let is_own = !entry.shared_options.contains(&option_key(name));
            is_own || entry.unlisted_options || self.lists(name)
        })
    }

    /// Takes an `option` line of the handshake.
    pub(super) fn add(&mut self, name: String, mut kind: String) {
        if self.by_key.len() < MAX_OPTIONS && name.len() <= MAX_LENGTH {
            kind.truncate(kind.floor_char_boundary(MAX_LENGTH));
            self.by_key.insert(option_key(&name), ListedOption { name, kind });
        }
    }

    /// The `setoption` commands for the entry's options and then for the rules. The error says
    /// which of them the engine cannot take.
    pub(super) fn commands(&self, entry: &Entry, rules: Rules) -> Result<Vec<Command>, String> {
        let mut commands = Vec::new();
        for (name, value) in self.taken(entry) {
            commands.extend(self.command(entry, name, value)?);
        }
        let defaults = rule_options(Rules::default());
        for ((name, value), (_, default)) in rule_options(rules).into_iter().zip(defaults) {
            let must_be_told = value != default && (entry.unlisted_options || !entry.simple);
            // An engine that lists a rule may have another default than ours.
            if must_be_told || self.lists(name) {
                let advice = "; the match's rules need it, unless the engine is simple";
                let command = self.command(entry, name, &value).map_err(|why| why + advice)?;
                commands.extend(command);
            }
        }
        Ok(commands)
    }

    fn lists(&self, name: &str) -> bool {
        self.by_key.contains_key(&option_key(name))
    }

    /// The `setoption` for one option, or `None` for a button that is not to be pressed.
    fn command(&self, entry: &Entry, name: &str, value: &str) -> Result<Option<Command>, String> {
        let Some(option) = self.by_key.get(&option_key(name)) else {
            if !entry.unlisted_options {
                return Err(format!("it does not list the option {name}{}", self.tip(name)));
            }
            return Ok(Some(Command::SetOption { name: name.to_owned(), value: value.to_owned() }));
        };
        match value_to_send(&option.kind, value) {
            Ok(Some(value)) => Ok(Some(Command::SetOption { name: option.name.clone(), value })),
            Ok(None) => Ok(None),
            Err(wanted) => {
                Err(format!("it wants {wanted} for the option {}, not '{value}'", option.name))
            }
        }
    }

    /// What to do about a name that is not listed. It may be a slip for one that is.
    fn tip(&self, name: &str) -> String {
        let distance = |key: &str| strsim::damerau_levenshtein(key, &option_key(name));
        match self.by_key.iter().min_by_key(|(key, _)| distance(key)) {
            Some((key, nearest)) if distance(key) <= MAX_TYPOS => {
                format!(" (did you mean {}?)", excerpt(&nearest.name))
            }
            _ => " (if it takes it all the same, give it the key unlisted-options)".to_owned(),
        }
    }
}

/// Refuses an option that was given for all engines, and that none of them takes.
pub(crate) fn check_shared_options(engines: &[(&Entry, &Options)]) -> anyhow::Result<()> {
    let any_takes = |name: &str| {
        engines.iter().any(|(entry, options)| entry.unlisted_options || options.lists(name))
    };
    for (entry, options) in engines {
        for (name, _) in &entry.options {
            if !any_takes(name) {
                bail!("no engine lists the option {name}{}", options.tip(name));
            }
        }
    }
    Ok(())
}

/// The name and the value of each option that tells an engine a rule.
fn rule_options(rules: Rules) -> [(&'static str, String); 3] {
    [
        ("Leftovers", rules.leftovers.to_string()),
        ("Passing", rules.passing.to_string()),
        ("FirstTurnClaims", rules.first_turn_claims.to_string()),
    ]
}

/// The `value` as it is sent for an option of this `kind`, or `None` for a button that is not
/// pressed. The error says what the type wants, such as "true or false".
fn value_to_send(kind: &str, value: &str) -> Result<Option<String>, String> {
    let words = Vec::from_iter(kind.split_whitespace());
    let type_name = words.first().unwrap_or(&"").to_ascii_lowercase();
    let text = match type_name.as_str() {
        "button" => {
            let is_pressed = value.is_empty() || as_switch(value)?;
            if !is_pressed {
                return Ok(None);
            }
            String::new()
        }
        "check" => as_switch(value)?.to_string(),
        "spin" => as_spin(&words, value)?.to_string(),
        "combo" => as_choice(&words, value)?,
        // UCI's way to write no text.
        "string" if value.is_empty() => "<empty>".to_owned(),
        _ => value.to_owned(),
    };
    Ok(Some(text))
}

fn as_switch(value: &str) -> Result<bool, String> {
    match value.trim().to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Ok(true),
        "false" | "off" | "no" | "0" => Ok(false),
        _ => Err("true or false".to_owned()),
    }
}

/// The value as a number within the `min` and `max` among `words`, or else what is wanted.
fn as_spin(words: &[&str], value: &str) -> Result<i128, String> {
    let min: Option<i128> = number_after("min", words);
    let max: Option<i128> = number_after("max", words);
    // A tuner or a spreadsheet may write a whole number as `5.0`.
    let digits = value.trim().trim_end_matches(".0");
    if let Ok(number) = digits.parse()
        && min.is_none_or(|min| min <= number)
        && max.is_none_or(|max| max >= number)
    {
        return Ok(number);
    }
    let from = min.map_or(String::new(), |min| format!(" from {min}"));
    let to = max.map_or(String::new(), |max| format!(" to {max}"));
    Err(format!("a whole number{from}{to}"))
}

/// The choice among `words` that the value names, as the engine spells it, or else what is wanted.
fn as_choice(words: &[&str], value: &str) -> Result<String, String> {
    // The words are `combo default A var A var B C`, so a choice follows each `var`.
    let after_each_var = words.split(|word| *word == "var").skip(1);
    let choices = Vec::from_iter(after_each_var.map(|choice| choice.join(" ")));
    let exact = choices.iter().find(|choice| *choice == value);
    let in_any_case = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value.trim()));
    match exact.or(in_any_case) {
        Some(choice) => Ok(choice.clone()),
        None => Err(format!("one of {}", excerpt(&choices.join(", ")))),
    }
}
