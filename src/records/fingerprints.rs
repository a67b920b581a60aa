//! What an engine's files hold, so that a rebuilt engine is not taken for the old one.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf, is_separator};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::entrant::Entrant;
use crate::process::split;

/// The size and checksum of the program, and of each file that an argument or an option names.
///
/// Files go by the words that name them, so a whole event may be moved. There are none for an
/// engine from a folder that did not store them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fingerprint(BTreeMap<String, String>);

impl Fingerprint {
    /// A file that is no longer as it was. A new one, such as the engine's log, is no change.
    pub(crate) fn change(&self, now: &Fingerprint) -> Option<&str> {
        self.0.keys().find(|&file| now.0.get(file) != self.0.get(file)).map(String::as_str)
    }

    /// A file that both have, with other contents.
    pub(crate) fn conflict(&self, other: &Fingerprint) -> Option<&str> {
        let differs = |file: &&String| other.0.get(*file).is_some_and(|it| *it != self.0[*file]);
        self.0.keys().find(differs).map(String::as_str)
    }

    /// Each file that is no longer as it was, with what it held and what it holds.
    pub(super) fn changes<'a>(
        &'a self,
        now: &'a Fingerprint,
    ) -> impl Iterator<Item = (&'a str, &'a String, Option<&'a String>)> {
        let files = self.0.iter().map(|(file, was)| (file.as_str(), was, now.0.get(file)));
        files.filter(|&(_, was, is)| is != Some(was))
    }

    pub(crate) fn forget(&mut self, file: &str) {
        self.0.remove(file);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Takes fingerprints, and reads a file again only if its size or its time has changed.
#[derive(Default)]
pub(crate) struct Scanner(Mutex<HashMap<Stamp, String>>);

/// A file, its size and when it was last written.
type Stamp = (PathBuf, u64, Option<SystemTime>);

impl Scanner {
    pub(crate) fn fingerprint(&self, entrant: &Entrant) -> Fingerprint {
        self.scan(entrant, |_| true)
    }

    /// Each file of `was` that has changed, and whether it may be the engine's own output.
    pub(crate) fn changed_files(
        &self,
        entrant: &Entrant,
        was: &Fingerprint,
    ) -> Vec<(String, bool)> {
        // Any other file may be a log of any size.
        let (now, command) =
            (self.scan(entrant, |file| was.0.contains_key(file)), entrant.launch());
        let judge = |(file, _, is): (&str, _, Option<_>)| {
            // One that has gone may be a program that is being built again.
            let is_there = is.is_some() || command.path(file).exists();
            (file.to_owned(), is_there && file != command.program() && command.find(file).is_none())
        };
        was.changes(&now).map(judge).collect()
    }

    pub(crate) fn has_new_program(&self, entrant: &Entrant, was: &Fingerprint) -> bool {
        let (command, program) = (entrant.launch(), entrant.command.program());
        let now = || self.checksum(command.find(program)?);
        was.0.get(program).is_some_and(|was| now().as_ref() != Some(was))
    }

    fn scan(&self, entrant: &Entrant, wants: impl Fn(&str) -> bool) -> Fingerprint {
        let command = entrant.launch();
        // The script of an `sh -c` names files too, and so does `--net=FILE`.
        let words = |text: &String| {
            let mut words = split(text).unwrap_or_default();
            words.push(text.clone());
            let values = words.iter().filter_map(|word| Some(word.split_once('=')?.1.to_owned()));
            words.extend(Vec::from_iter(values));
            words
        };
        let arguments = Vec::from_iter(command.arguments().iter().flat_map(words));
        let values = entrant.options.values().chain(entrant.env.values()).flat_map(words);
        let named = arguments.iter().cloned().chain(values).map(|word| (command.path(&word), word));
        // A wrapper such as `nice` looks for the real program on the PATH.
        let bare = arguments.iter().map(String::as_str).filter(|it| !it.contains(is_separator));
        let programs = bare.chain([command.program()]);
        let programs = programs.filter_map(|word| Some((command.find(word)?, word.to_owned())));
        let files = named.chain(programs).filter(|(_, word)| wants(word));
        Fingerprint(files.filter_map(|(path, word)| Some((word, self.checksum(path)?))).collect())
    }

    /// An empty file has none, since it is most likely there to be written to.
    fn checksum(&self, path: PathBuf) -> Option<String> {
        let file = fs::metadata(&path).ok().filter(|file| file.is_file() && file.len() > 0)?;
        let key = (path, file.len(), file.modified().ok());
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(&key) {
            let checksum = format!("{}:{:08x}", file.len(), crc32(&key.0)?);
            known.retain(|(path, ..), _| *path != key.0);
            known.insert(key.clone(), checksum);
        }
        known.get(&key).cloned()
    }
}

fn crc32(path: &Path) -> Option<u32> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path).ok()?);
    let mut hasher = crc32fast::Hasher::new();
    while let bytes @ [_, ..] = file.fill_buf().ok()? {
        hasher.update(bytes);
        let count = bytes.len();
        file.consume(count);
    }
    Some(hasher.finalize())
}
