//! Names the engines that were given no name, by what tells them apart.
//!
//! Names are published. So only a file's or a folder's own name, or a number, is ever taken.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::ensure;

use super::entry::Entry;
use crate::io::excerpt;

/// Leaves room for a number within the longest name.
const MAX_CHARACTERS: usize = 60;

/// May give better names to some engines that would share one.
type Refinement = fn(&[&Entry]) -> Vec<String>;

const REFINEMENTS: [Refinement; 3] = [by_script, by_folder, by_numbers];

/// Gives each engine a name of its own, and refuses names that cannot be used.
pub(super) fn name_all(entries: &mut [Entry]) -> anyhow::Result<()> {
    for entry in entries.iter_mut().filter(|entry| !entry.is_named) {
        entry.name = entry.program_name();
    }
    for refine in REFINEMENTS {
        for namesakes in namesakes(entries) {
            let names = refine(&Vec::from_iter(namesakes.iter().map(|&place| &entries[place])));
            if names.iter().any(|name| *name != names[0]) {
                for (place, name) in namesakes.into_iter().zip(names) {
                    entries[place].name = excerpt(&name).chars().take(MAX_CHARACTERS).collect();
                }
            }
        }
    }
    let names = Vec::from_iter(entries.iter().map(|entry| entry.name.clone()));
    for (number, entry) in (1..).zip(entries.iter_mut()) {
        if !entry.is_named && names.iter().filter(|name| **name == entry.name).count() > 1 {
            entry.name = format!("{}-{number}", entry.name);
        }
    }
    check(entries)
}

fn check(entries: &[Entry]) -> anyhow::Result<()> {
    let mut taken = HashSet::new();
    for Entry { name, .. } in entries {
        let shown = excerpt(name);
        ensure!(
            !name.trim().is_empty() && shown == *name && !name.contains('\u{fffd}'),
            "expected a name of 1 to 64 printable characters, found '{shown}'; give name=NAME"
        );
        ensure!(taken.insert(name), "two engines are called '{name}'; give each its own name=NAME");
    }
    Ok(())
}

/// The places of each set of engines that were given no name, and so far share one.
fn namesakes(entries: &[Entry]) -> Vec<Vec<usize>> {
    let mut sets = BTreeMap::<&str, Vec<usize>>::new();
    for (place, entry) in entries.iter().enumerate().filter(|(_, entry)| !entry.is_named) {
        sets.entry(&entry.name).or_default().push(place);
    }
    sets.into_values().filter(|places| places.len() > 1).collect()
}

/// The argument that names what an interpreter is to run: a file, or a module after `-m`.
fn script(entry: &Entry) -> Option<&str> {
    let launch = entry.launch();
    let mut follows_module_flag = false;
    for argument in entry.command.arguments() {
        let is_class = || launch.path(&format!("{argument}.class")).is_file();
        if follows_module_flag || launch.path(argument).is_file() || is_class() {
            return Some(argument);
        }
        follows_module_flag = argument == "-m";
    }
    None
}

/// `new.py` and `old.py`.
fn by_script(entries: &[&Entry]) -> Vec<String> {
    let name = |entry: &&Entry| match script(entry).and_then(|it| Path::new(it).file_name()) {
        Some(file) => file.to_string_lossy().into_owned(),
        None => entry.name.clone(),
    };
    entries.iter().map(name).collect()
}

/// `new` and `old`, for `new/target/bot` and `old/target/bot`.
fn by_folder(entries: &[&Entry]) -> Vec<String> {
    let paths = Vec::from_iter(entries.iter().map(|entry| folders_upwards(entry)));
    let deepest = paths.iter().map(Vec::len).max().unwrap_or(0);
    let differ = |&depth: &usize| paths.iter().any(|path| path.get(depth) != paths[0].get(depth));
    let depth = (0..deepest).find(differ).unwrap_or(deepest);
    let folders = paths.iter().map(|path| path.get(depth));
    folders.zip(entries).map(|(folder, entry)| folder.unwrap_or(&entry.name).clone()).collect()
}

/// The folders above an engine's script or program, as they were typed, the nearest first.
fn folders_upwards(entry: &Entry) -> Vec<String> {
    let file = script(entry).unwrap_or(entry.command.program());
    let path = Path::new(entry.dir.as_deref().unwrap_or_default()).join(file);
    let folders = path.ancestors().skip(1).filter_map(Path::file_name);
    folders.map(|folder| folder.to_string_lossy().into_owned()).collect()
}

/// `gobeta depth=3` and `gobeta depth=5`.
fn by_numbers(entries: &[&Entry]) -> Vec<String> {
    let all = Vec::from_iter(entries.iter().map(|entry| numbers(entry)));
    let mut names = Vec::new();
    for (entry, own) in entries.iter().zip(&all) {
        let telling = own.iter().filter(|word| all.iter().any(|other| !other.contains(word)));
        let words = Vec::from_iter([&entry.name].into_iter().chain(telling).map(String::as_str));
        names.push(words.join(" "));
    }
    names
}

/// An engine's limits, and its options that are numbers, each as `KEY=VALUE`.
fn numbers(Entry { limit, options, .. }: &Entry) -> Vec<String> {
    let mut words = Vec::from_iter(limit.clock.map(|clock| format!("clock={clock}")));
    for (key, value) in
        [("movetime", limit.movetime), ("depth", limit.depth), ("nodes", limit.nodes)]
    {
        words.extend(value.map(|value| format!("{key}={value}")));
    }
    // A long number could be a secret.
    let numeric = options.iter().filter(|(_, value)| value.parse::<i16>().is_ok());
    words.extend(numeric.map(|(name, value)| format!("{name}={value}")));
    words
}
