//! Who has entered: each thing in `entries` is an entrant, named after it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::class_roster::{ClassRoster, Identity, Student};
use super::files::Files;
use super::refusal::Setback;
use super::unpack::{ARCHIVES, is_litter, unpack};
use crate::io::excerpt;

pub(crate) const ENTRIES: &str = "entries";
/// In characters. A match takes 64, and a file's name 255 bytes.
const MAX_NAME: usize = 60;

pub(crate) struct Entrant {
    pub(super) name: String,
    pub(super) student: Option<Student>,
    /// What the manager must mend first.
    muddle: Option<String>,
    /// All that bears this name. There should be one.
    sent: Vec<PathBuf>,
}

impl Entrant {
    /// In the order of their names.
    pub(crate) fn all(folder: &Path, roster: Option<&ClassRoster>) -> anyhow::Result<Vec<Entrant>> {
        let paths =
            fs::read_dir(folder.join(ENTRIES)).and_then(|it| it.map(|it| Ok(it?.path())).collect());
        let mut paths: Vec<PathBuf> = paths.with_context(|| format!("cannot read {ENTRIES}"))?;
        paths.retain(|path| !file_name(path).starts_with('.') && !is_litter(&file_name(path)));
        paths.sort();
        let mut named = BTreeMap::<_, Vec<_>>::new();
        paths.into_iter().for_each(|path| named.entry(name(&path)).or_default().push(path));
        let entrant = |(name, sent)| Entrant { name, sent, student: None, muddle: None };
        let mut entrants = Vec::from_iter(named.into_iter().map(entrant));
        if let Some(roster) = roster {
            let identity = |it: &Entrant| Identity { name: it.name.clone(), ids: Vec::new() };
            let identities = Vec::from_iter(entrants.iter().map(identity));
            let students = roster.assign(&Vec::from_iter(&identities));
            for (entrant, student) in entrants.iter_mut().zip(students) {
                entrant.muddle = student.clone().err();
                entrant.student = student.ok();
            }
        }
        Ok(entrants)
    }

    pub(crate) fn of(path: PathBuf) -> Entrant {
        Entrant { name: name(&path), sent: vec![path], student: None, muddle: None }
    }

    pub(super) fn files(&self) -> Result<Files, Setback> {
        if let Some(muddle) = &self.muddle {
            return Err(Setback::Waiting(muddle.clone()));
        }
        let [path] = &self.sent[..] else {
            let names = Vec::from_iter(self.sent.iter().map(|path| excerpt(&file_name(path))));
            let reason = format!("it could be {}", names.join(" or "));
            return Err(Setback::Waiting(format!("{reason}; keep only one of them")));
        };
        Ok(unpack(path)?)
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A file's name without its ending, in a form that a match takes.
fn name(path: &Path) -> String {
    let whole = file_name(path);
    let archive = ARCHIVES.iter().find(|it| whole.to_ascii_lowercase().ends_with(*it));
    let end = archive.map(|it| whole.len() - it.len()).or(whole.rfind('.'));
    let stem = &whole[..end.filter(|_| !path.is_dir()).unwrap_or(whole.len())];
    let words = Vec::from_iter(stem.split_whitespace()).join(" ");
    let name = excerpt(&String::from_iter(words.chars().take(MAX_NAME))).replace('\u{fffd}', "_");
    // A name of dots would be another folder's.
    if name.trim_matches(['.', ' ']).is_empty() { "_".into() } else { name.trim_end().into() }
}
