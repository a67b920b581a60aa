//! Lemmas in a text file. `docs/long-proofs.md` gives the format.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::lemmas::{LemmaFile, LemmaStore, Lemmas, NAME, VERSION};
use crate::game::{Leftovers, Rules, named_rules};
use crate::io::{Lock, check_writable, read_text, write_atomically};

/// The largest file, in MiB.
const MAX_FILE: u64 = 64;

struct LockedFile {
    path: PathBuf,
    _lock: Lock,
}

impl LemmaStore for LockedFile {
    fn replace(&self, lines: &[String]) -> std::io::Result<()> {
        write_atomically(&self.path, |out| {
            for line in lines {
                writeln!(out, "{line}")?;
            }
            Ok(())
        })
    }
}

impl Lemmas {
    /// Reads a file, which must be for these rules.
    pub(crate) fn read(path: &Path, rules: Rules) -> anyhow::Result<Lemmas> {
        let name = path.display();
        let lines = read_text(path, MAX_FILE)?;
        let mut content = numbered_content(&lines);
        match content.next().and_then(|(_, title)| version_in(title)) {
            Some(VERSION) => {}
            Some(newer) if newer > VERSION => bail!(
                "{name} holds lemmas of version {newer}, and this gobeta reads up to {VERSION}; \
                 use a newer gobeta"
            ),
            _ => bail!("{name} does not start with 'gobeta lemmas {VERSION}'; name another file"),
        }
        let mut lemmas = Lemmas::new(rules);
        let mut files_rules = None;
        for (number, line) in content {
            let place = || format!("{name}:{number}");
            match named_rules(line, Leftovers::Uncounted).with_context(place)? {
                Some(named) if files_rules.is_none() && lemmas.all.is_empty() => {
                    files_rules = Some(named);
                }
                Some(_) => bail!("{}: expected one line of rules, before any lemma", place()),
                None => lemmas.index(number, line.parse().with_context(place)?),
            }
        }
        let files_rules = files_rules.unwrap_or(Rules::STANDARD);
        ensure!(
            files_rules == rules,
            "{name} is for other rules; give {}, or name another file",
            files_rules.flags()
        );
        lemmas.lines = lines;
        Ok(lemmas)
    }

    /// Takes a file for this run to add to, with lemmas of up to `most_cost` positions each. It need
    /// not exist yet.
    pub(crate) fn open(path: &Path, rules: Rules, most_cost: u64) -> anyhow::Result<Lemmas> {
        check_writable(path)?;
        let lock = Lock::on_file(path)?;
        let is_new = path.metadata().map_or(true, |old| old.len() == 0);
        let mut lemmas = if is_new { Lemmas::new(rules) } else { Lemmas::read(path, rules)? };
        let saved_lines = if is_new { 0 } else { lemmas.lines.len() };
        let store = Box::new(LockedFile { path: path.to_owned(), _lock: lock });
        lemmas.file = Some(LemmaFile { store, most_cost, saved_lines });
        Ok(lemmas)
    }
}

/// Each line that has more than a comment, without its comment, and with its number from 1.
fn numbered_content(lines: &[String]) -> impl Iterator<Item = (usize, &str)> {
    let bare = lines.iter().map(|line| line.split('#').next().unwrap_or_default().trim());
    (1..).zip(bare).filter(|(_, line)| !line.is_empty())
}

/// The version that a file's first line names, if it is that of a file of lemmas.
fn version_in(title: &str) -> Option<u32> {
    let title = title.to_ascii_lowercase();
    let words: Vec<&str> = title.split_whitespace().collect();
    let [version] = words.strip_prefix(&NAME)? else { return None };
    version.parse().ok()
}
