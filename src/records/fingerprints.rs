//! What an engine's files hold, so that a rebuilt engine is not taken for the old one.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::entrant::Entrant;

/// The size and checksum of the program, and of each file that an argument or an option names.
///
/// Files go by the words that name them, so a whole event may be moved. There are none for an
/// engine from a folder that did not store them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fingerprint(BTreeMap<String, String>);

impl Fingerprint {
    /// A file that is no longer as it was. A new one, such as the engine's log, is no change.
    pub(crate) fn change(&self, now: &Fingerprint) -> Option<&str> {
        let changed = self.0.iter().find(|&(file, was)| now.0.get(file) != Some(was));
        changed.map(|(file, _)| file.as_str())
    }

    /// A file that both have, with other contents.
    pub(crate) fn conflict(&self, other: &Fingerprint) -> Option<&str> {
        let differs = |file: &&String| other.0.get(*file).is_some_and(|it| *it != self.0[*file]);
        self.0.keys().find(differs).map(String::as_str)
    }

    pub(crate) fn has_same(&self, now: &Fingerprint, file: &str) -> bool {
        self.0.get(file).is_none_or(|was| now.0.get(file) == Some(was))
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
        let command = entrant.launch();
        let values = entrant.options.values().chain(entrant.env.values());
        let named = command.arguments().iter().chain(values).flat_map(|text| {
            // The script of an `sh -c` names files too, and so does `--net=FILE`.
            let mut words = shell_words::split(text).unwrap_or_default();
            words.push(text.clone());
            let values = words.iter().filter_map(|word| Some(word.split_once('=')?.1.to_owned()));
            words.extend(Vec::from_iter(values));
            words.into_iter().map(|word| (command.path(&word), word))
        });
        // A wrapper such as `nice` looks for the real program on the PATH.
        let programs = command.arguments().iter().map(String::as_str).chain([command.program()]);
        let programs = programs.filter_map(|word| Some((command.find(word)?, word.to_owned())));
        let files = named.chain(programs);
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
