//! Text that is meant for a running shell: the files that it names, and what only a shell would do.

use std::collections::BTreeMap;

use super::words::{split_with, variable};

const OPERATORS: &str = "|&;<>()`";

/// The words of a script, but for the files that it writes to. It has the variables `env` and ours.
pub(crate) fn script_words(script: &str, env: &BTreeMap<String, String>) -> Vec<String> {
    // `$PWD` stays relative, so that the words hold in the program's own folder, and after a move.
    let values = |name: &str| match name {
        "PWD" => ".".to_owned(),
        _ => env.get(name).cloned().or_else(|| std::env::var(name).ok()).unwrap_or_default(),
    };
    let cuts = unescaped(script).filter(|&(_, c, quoted)| !quoted && OPERATORS.contains(c));
    let (mut words, mut start, mut is_target) = (Vec::new(), 0, false);
    for (end, operator, _) in cuts.chain([(script.len(), ';', false)]) {
        let part = split_with(&script[start..end], &values).unwrap_or_default();
        let skipped = usize::from(is_target);
        // An operator may have two characters, as `>|` has.
        is_target = operator == '>' || is_target && part.is_empty();
        words.extend(part.into_iter().skip(skipped));
        start = end + 1;
    }
    words
}

/// The first thing in a command that a shell would act on, and that we pass on as it stands.
pub(crate) fn left_to_shell(command: &str) -> Option<&str> {
    let (place, ..) = unescaped(command).find(|&(place, c, quoted)| {
        let (before, rest) = command.split_at(place);
        match c {
            '`' => true,
            '$' => rest.starts_with("$(") || rest.starts_with("${") && variable(rest).is_err(),
            '~' if !quoted => {
                before.chars().next_back().is_none_or(char::is_whitespace)
                    && rest[1..].starts_with(char::is_alphabetic)
            }
            _ => !quoted && OPERATORS.contains(c),
        }
    })?;
    command[place..].split_whitespace().next()
}

/// The characters that no backslash or single quote hides, with their places and whether they are in
/// double quotes.
fn unescaped(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let (mut quote, mut is_escaped) = (None, false);
    text.char_indices().filter_map(move |(place, c)| {
        match (quote, c) {
            _ if is_escaped => is_escaped = false,
            (Some(open), _) if open == c => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => is_escaped = true,
            (None, '\'' | '"') => quote = Some(c),
            _ => return Some((place, c, quote.is_some())),
        }
        None
    })
}
