//! The files and folders that an entry's settings name.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf, is_separator};

use crate::process::CommandLine;
use crate::settings::Entry;

/// What ends a command in a shell's script.
const OPERATORS: [char; 9] = ['|', '&', ';', '<', '>', '(', ')', '`', '\n'];
/// In bytes. A longer script is a program in its own right.
const MAX_WRAPPER: u64 = 16 << 10;

/// Each word that may be a path, with that path, whether or not anything is there. Its `dir` is "".
pub(super) fn named_files(entry: &Entry) -> BTreeSet<(String, PathBuf)> {
    let launch = entry.launch();
    let mut arguments = Vec::from_iter(launch.arguments().iter().flat_map(|it| words(it, &launch)));
    let program = launch.program().to_owned();
    let wrapped = arguments.iter().chain([&program]).flat_map(|word| wrapped(word, &launch));
    arguments.extend(Vec::from_iter(wrapped));
    arguments.extend(Vec::from_iter(arguments.iter().flat_map(|word| modules(word))));
    let values = entry.options.iter().map(|(_, value)| value).chain(launch.env.values());
    let all = values.flat_map(|value| words(value, &launch)).chain(arguments.iter().cloned());
    let paths = all.map(|word| (word.clone(), launch.path(&word)));
    // A wrapper such as `nice` looks for the real program on the PATH.
    let bare = arguments.iter().filter(|word| !word.contains(is_separator));
    let programs = bare.filter_map(|word| Some((word.clone(), launch.find(word)?)));
    paths.chain(programs).chain(entry.folder().map(|dir| (String::new(), dir))).collect()
}

/// The files that an interpreter finds by this name, as in `python3 -m bot` or `java Bot`.
fn modules(word: &str) -> [String; 3] {
    let path = if word.contains(is_separator) { word.to_owned() } else { word.replace('.', "/") };
    ["py", "js", "class"].map(|ending| format!("{path}.{ending}"))
}

/// If the word names a shell's script, the files in the command that it hands over to: its last.
fn wrapped(word: &str, launch: &CommandLine) -> Vec<String> {
    let path = launch.find(word).unwrap_or_else(|| launch.path(word));
    let is_small = fs::metadata(&path).is_ok_and(|it| it.is_file() && it.len() <= MAX_WRAPPER);
    let text = is_small.then(|| fs::read_to_string(&path).ok()).flatten().unwrap_or_default();
    let first = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or(word);
    if !first.split_whitespace().any(|it| it.ends_with("sh")) {
        return Vec::new();
    }
    let text = text.replace("\\\n", " ");
    let last = text.lines().map(str::trim).rfind(|it| !it.is_empty() && !it.starts_with('#'));
    let command = last.and_then(|line| line.split(" #").next()?.split(['>', '|']).next());
    let command = command.and_then(|it| it.rsplit([';', '&']).find(|it| !it.trim().is_empty()));
    let words =
        command.unwrap_or_default().split(|c: char| c.is_whitespace() || "\"'=)".contains(c));
    // It may have gone to its own folder, or name that as `$here/`.
    let beside = |file: &str| {
        let file = file.strip_prefix('$').and_then(|it| it.split_once('/')).map_or(file, |it| it.1);
        Path::new(word).with_file_name(file.trim_start_matches('/')).display().to_string()
    };
    let all = words.filter(|it| !it.is_empty()).flat_map(|it| [it.to_owned(), beside(it)]);
    let all = all.flat_map(|word| modules(&word).into_iter().chain([word]));
    all.filter(|word| launch.path(word).is_file() || launch.find(word).is_some()).collect()
}

/// The text itself, its words if it is a script for `sh -c`, and the parts of `--net=A:B`.
fn words(text: &str, launch: &CommandLine) -> Vec<String> {
    // `$PWD` stays relative, so that the words hold in the program's own folder, and after a move.
    let variable = |name: &str| match name {
        "PWD" => Some(".".to_owned()),
        _ => launch.env.get(name).cloned().or_else(|| std::env::var(name).ok()),
    };
    let mut words = vec![text.to_owned()];
    for command in text.split(OPERATORS) {
        let command =
            shellexpand::full_with_context_no_errors(command, || variable("HOME"), variable);
        // A dot that begins a command reads a script, and is no folder.
        let command = command.trim_start().trim_start_matches(". ");
        words.extend(shell_words::split(command).unwrap_or_default());
    }
    let parts = words.iter().flat_map(|word| word.split(['=', ':', ','])).map(str::to_owned);
    let parts = Vec::from_iter(parts);
    // Java takes `lib/*` for the files in that folder. The root is a sign of division, or no entry's.
    let all = words.iter().chain(&parts).map(|word| word.strip_suffix("/*").unwrap_or(word));
    all.filter(|word| !word.trim_matches('/').is_empty()).map(str::to_owned).collect()
}
