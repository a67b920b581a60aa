//! Names the engines that were given no name, by what tells them apart.
//!
//! Names are published. So only a file's or a folder's own name, or a number, is ever taken.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::ensure;

use super::entry::{Entry, shortened_name};
use crate::io::excerpt;

/// May give better names to some engines that would share one.
type Refinement = fn(&[&Entry]) -> Vec<String>;

const REFINEMENTS: [Refinement; 3] = [by_script, by_folder, by_numbers];

/// Gives each engine a name of its own, and refuses names that cannot be used.
pub(super) fn name_all(entries: &mut [Entry]) -> anyhow::Result<()> {
    for entry in entries.iter_mut().filter(|entry| !entry.is_named) {
        entry.name = entry.program_name();
    }
    for refinement in REFINEMENTS {
        for places in namesakes(entries) {
            refine(entries, &places, refinement);
        }
    }
    number_namesakes(entries);
    check(entries)
}

/// Gives the namesakes at these `places` the refinement's names, if those tell any of them apart.
fn refine(entries: &mut [Entry], places: &[usize], refinement: Refinement) {
    let namesakes = Vec::from_iter(places.iter().map(|&place| &entries[place]));
    let names = refinement(&namesakes);
    if names.iter().all(|name| *name == names[0]) {
        return;
    }
    for (&place, name) in places.iter().zip(names) {
        entries[place].name = shortened_name(&name);
    }
}

/// Adds its number to each engine that was given no name, and still shares one.
fn number_namesakes(entries: &mut [Entry]) {
    let names = Vec::from_iter(entries.iter().map(|entry| entry.name.clone()));
    for (number, entry) in (1..).zip(entries) {
        let bearers = names.iter().filter(|name| **name == entry.name).count();
        if !entry.is_named && bearers > 1 {
            entry.name = format!("{}-{number}", entry.name);
        }
    }
}

/// Refuses a name that is blank, is not fit to print, or comes twice.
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

/// Names each after its script: `new.py` and `old.py`.
fn by_script(entries: &[&Entry]) -> Vec<String> {
    let mut names = Vec::new();
    for entry in entries {
        match script(entry).and_then(|path| Path::new(path).file_name()) {
            Some(file) => names.push(file.to_string_lossy().into_owned()),
            None => names.push(entry.name.clone()),
        }
    }
    names
}

/// Names each after the nearest folder in which their paths differ: `new` and `old`, for
/// `new/target/bot` and `old/target/bot`.
fn by_folder(entries: &[&Entry]) -> Vec<String> {
    let paths = Vec::from_iter(entries.iter().map(|entry| folders_upwards(entry)));
    let deepest = paths.iter().map(Vec::len).max().unwrap_or(0);
    let differ = |&depth: &usize| paths.iter().any(|path| path.get(depth) != paths[0].get(depth));
    let depth = (0..deepest).find(differ).unwrap_or(deepest);
    let mut names = Vec::new();
    for (entry, path) in entries.iter().zip(&paths) {
        names.push(path.get(depth).unwrap_or(&entry.name).clone());
    }
    names
}

/// The folders above an engine's script or program, as they were typed, the nearest first.
fn folders_upwards(entry: &Entry) -> Vec<String> {
    let file = script(entry).unwrap_or(entry.command.program());
    let path = Path::new(entry.dir.as_deref().unwrap_or_default()).join(file);
    let folders = path.ancestors().skip(1).filter_map(Path::file_name);
    folders.map(|folder| folder.to_string_lossy().into_owned()).collect()
}

/// Adds to each name the numbers that not all of them have: `gobeta depth=3` and `gobeta depth=5`.
fn by_numbers(entries: &[&Entry]) -> Vec<String> {
    let numbers_of_each = Vec::from_iter(entries.iter().map(|entry| numbers(entry)));
    let mut names = Vec::new();
    for (entry, own) in entries.iter().zip(&numbers_of_each) {
        let mut name = entry.name.clone();
        for word in own {
            let is_common = numbers_of_each.iter().all(|other| other.contains(word));
            if !is_common {
                name += &format!(" {word}");
            }
        }
        names.push(name);
    }
    names
}

/// An engine's limits, and its options that are numbers, each as `KEY=VALUE`.
fn numbers(entry: &Entry) -> Vec<String> {
    let limit = entry.limit;
    let mut words = Vec::new();
    if let Some(clock) = limit.clock {
        words.push(format!("clock={clock}"));
    }
    let counts = [("movetime", limit.movetime), ("depth", limit.depth), ("nodes", limit.nodes)];
    for (key, count) in counts {
        if let Some(count) = count {
            words.push(format!("{key}={count}"));
        }
    }
    for (name, value) in &entry.options {
        // A long number could be a secret.
        if value.parse::<i16>().is_ok() {
            words.push(format!("{name}={value}"));
        }
    }
    words
}
