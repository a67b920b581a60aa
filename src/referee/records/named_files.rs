//! The files and folders that an entry's settings name.

use std::collections::BTreeSet;
use std::path::{PathBuf, is_separator};

use crate::referee::process::CommandLine;
use crate::referee::settings::Entry;

/// What ends a command in a shell's script.
const OPERATORS: [char; 9] = ['|', '&', ';', '<', '>', '(', ')', '`', '\n'];
/// What stands before and between the paths in one word. On Windows a colon follows a drive.
const LIST_MARKS: [char; 3] = ['=', ',', if cfg!(windows) { ';' } else { ':' }];

/// Each word of an entry's command, options and variables that may name a file, with our path for
/// it. The file need not exist. The entry's `dir` is listed under the empty word.
pub(super) fn named_files(entry: &Entry) -> BTreeSet<(String, PathBuf)> {
    let launch = entry.launch();
    let mut arguments = Vec::new();
    for word in launch.arguments().iter().flat_map(|argument| words(argument, &launch)) {
        arguments.extend(modules(&word));
        arguments.push(word);
    }
    let mut named = BTreeSet::new();
    for word in arguments {
        // A wrapper such as `nice` looks for the real program on the PATH.
        if !word.contains(is_separator)
            && let Some(program) = launch.find(&word)
        {
            named.insert((word.clone(), program));
        }
        let path = launch.path(&word);
        named.insert((word, path));
    }
    let values = entry.options.iter().map(|(_, value)| value).chain(launch.env.values());
    for word in values.flat_map(|value| words(value, &launch)) {
        let path = launch.path(&word);
        named.insert((word, path));
    }
    if let Some(dir) = entry.folder() {
        named.insert((String::new(), dir));
    }
    named
}

/// The files that an interpreter finds by this name, as in `python3 -m bot` or `java Bot`.
pub(super) fn modules(word: &str) -> [String; 3] {
    let path = if word.contains(is_separator) { word.to_owned() } else { word.replace('.', "/") };
    ["py", "js", "class"].map(|ending| format!("{path}.{ending}"))
}

/// All that may be a path in `text`: the text itself, its words if it is a script for `sh -c`, and
/// the parts of `--net=A:B`.
fn words(text: &str, launch: &CommandLine) -> Vec<String> {
    // `$PWD` stays relative, so that the words hold in the program's own folder, and after a move.
    let variable = |name: &str| match name {
        "PWD" => Some(".".to_owned()),
        _ => launch.env.get(name).cloned().or_else(|| std::env::var(name).ok()),
    };
    let mut words = vec![text.to_owned()];
    for written in text.split(OPERATORS) {
        let expanded =
            shellexpand::full_with_context_no_errors(written, || variable("HOME"), variable);
        // A dot that begins a command reads a script, and is no folder.
        let command = expanded.trim_start().trim_start_matches(". ");
        // On Windows a backslash is part of a path, and escapes nothing.
        let command = if cfg!(windows) { &command.replace('\\', "/") } else { command };
        words.extend(shell_words::split(command).unwrap_or_default());
    }
    let parts = words.iter().flat_map(|word| word.split(LIST_MARKS));
    let mut paths = Vec::new();
    for word in words.iter().map(String::as_str).chain(parts) {
        // Java takes `lib/*` for the files in that folder.
        let path = word.strip_suffix("/*").unwrap_or(word);
        // The root is a sign of division, or no entry's.
        if !path.trim_matches(is_separator).is_empty() {
            paths.push(path.to_owned());
        }
    }
    paths
}
