//! The `setoption` lines for an engine, each in the form that the type it lists needs.

use std::collections::HashMap;

use crate::io::excerpt;
use crate::protocol::{Command, option_key, variant_options};
use crate::records::Entrant;
use crate::rules::Rules;

pub(super) struct Options<'a> {
    entrant: &'a Entrant,
    rules: Rules,
    /// Those that we may set, by key. Once one is listed, it has its name there and its type.
    listed: HashMap<String, Option<(String, String)>>,
}

impl<'a> Options<'a> {
    pub(super) fn new(entrant: &'a Entrant, rules: Rules) -> Options<'a> {
        let names = entrant.options.keys().map(String::as_str).chain(["Leftovers"]);
        let names = names.chain(variant_options(rules).map(|(name, _)| name));
        Options { entrant, rules, listed: names.map(|name| (option_key(name), None)).collect() }
    }

    /// Takes an `option` line of the handshake.
    pub(super) fn hear(&mut self, name: String, kind: String) {
        if let Some(listed) = self.listed.get_mut(&option_key(&name)) {
            *listed = Some((name, kind));
        }
    }

    /// An option is sent even if it is not listed or seems wrong, since the engine is the judge.
    pub(super) fn commands(&self, warn: &dyn Fn(String)) -> Vec<Command> {
        let Entrant { name: engine, options, local, .. } = self.entrant;
        let listed = |name: &str| self.listed.get(&option_key(name)).and_then(Option::as_ref);
        let own = local.option_order.iter().filter_map(|name| options.get_key_value(name));
        let mut all = Vec::from_iter(own.map(|(name, value)| (name.as_str(), value.clone())));
        if self.rules.leftovers != Rules::default().leftovers || listed("Leftovers").is_some() {
            all.push(("Leftovers", self.rules.leftovers.to_string()));
        }
        all.extend(variant_options(self.rules).map(|(name, value)| (name, value.to_string())));
        let command = |(name, value): (&str, String)| {
            let caution = |caution| warn(format!("{engine} {caution}; it is sent anyway"));
            let value = match listed(name) {
                None => {
                    caution(format!("does not list the option {name}"));
                    value
                }
                Some((spelling, kind)) => {
                    if spelling != name {
                        caution(format!("spells the option {name} as {}", excerpt(spelling)));
                    }
                    in_form(kind, &value).unwrap_or_else(|wanted| {
                        caution(format!("wants {wanted} for the option {name}, not '{value}'"));
                        Some(value)
                    })?
                }
            };
            Some(Command::SetOption { name: name.to_owned(), value })
        };
        all.into_iter().filter_map(command).collect()
    }
}

/// The value to send, `None` for a button that is not pressed, or else what the type wants.
fn in_form(kind: &str, value: &str) -> Result<Option<String>, String> {
    let words = Vec::from_iter(kind.split_whitespace());
    let switch = match value.trim().to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    };
    match words.first().map(|word| word.to_ascii_lowercase()).as_deref() {
        Some("button") => Ok((switch != Some(false)).then(String::new)),
        Some("check") => switch.map(|on| Some(on.to_string())).ok_or("true or false".into()),
        Some("spin") => {
            let bound = |word| words.windows(2).find(|it| it[0] == word)?[1].parse::<i128>().ok();
            let number = value.trim().trim_end_matches(".0").parse::<i128>().ok();
            let (min, max) = (bound("min"), bound("max"));
            let fits = |number: &i128| {
                min.is_none_or(|min| min <= *number) && max.is_none_or(|max| *number <= max)
            };
            let from = min.map_or(String::new(), |min| format!(" from {min}"));
            let to = max.map_or(String::new(), |max| format!(" to {max}"));
            number
                .filter(fits)
                .map(|it| Some(it.to_string()))
                .ok_or(format!("a whole number{from}{to}"))
        }
        Some("combo") => {
            let choices = words.split(|word| *word == "var").skip(1).map(|words| words.join(" "));
            let choices = Vec::from_iter(choices);
            let exact = choices.iter().find(|choice| *choice == value);
            let chosen =
                exact.or_else(|| choices.iter().find(|it| it.eq_ignore_ascii_case(value.trim())));
            chosen
                .cloned()
                .map(Some)
                .ok_or_else(|| format!("one of {}", excerpt(&choices.join(", "))))
        }
        // UCI's way to write no text.
        Some("string") if value.is_empty() => Ok(Some("<empty>".into())),
        _ => Ok(Some(value.to_owned())),
    }
}
