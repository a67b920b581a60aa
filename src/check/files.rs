//! Finds transcript files, and checks or blesses each.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, io, iter, thread};

use anyhow::Context;
use walkdir::WalkDir;

use super::bless::Draft;
use super::conversation::{Ending, Setup, play};
use super::failure::{Failure, printable};
use super::recording::record;
use super::source::{edited, lines_of};
use super::transcript::Transcript;
use crate::io::{read_text, write_atomically};

/// The largest transcript file, in MiB.
const MAX_FILE: u64 = 16;
/// The runs that a new expectation of an `info` line must pass. One is too often luck.
const RUNS_OF_INFO: usize = 5;

/// How one file, or one compliance check, came out.
#[derive(Default)]
pub(crate) struct Verdict {
    pub(crate) name: String,
    pub(crate) failure: Option<Failure>,
    pub(crate) blessed: bool,
    /// The unforeseen errors that the engine reported while it was blessed, each with its line.
    pub(crate) errors: Vec<(usize, String)>,
    pub(crate) elapsed: Duration,
}

impl Verdict {
    /// `file:line: cause`, if it failed.
    pub(crate) fn summary(&self) -> Option<String> {
        let Failure { line, cause, .. } = self.failure.as_ref()?;
        Some(match line {
            Some(line) => format!("{}:{line}: {cause}", self.name),
            // An error in reading a file names it already.
            None if cause.contains(&self.name) => cause.clone(),
            None => format!("{}: {cause}", self.name),
        })
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted))
}

/// Each file named, and the `.ugi` files under each folder, once each. A folder with none stays.
pub(crate) fn find_files(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let advice = "name a .ugi file or a folder of them";
        let facts = fs::metadata(path);
        let facts = facts.with_context(|| format!("cannot find {} ({advice})", path.display()))?;
        let before = files.len();
        for entry in
            facts.is_dir().then(|| WalkDir::new(path).sort_by_file_name()).into_iter().flatten()
        {
            let entry = entry.with_context(|| format!("cannot list {}", path.display()))?;
            // Editors and archivers leave hidden files with the same ending.
            let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            if has_extension(entry.path(), "ugi") && !hidden && !entry.path().is_dir() {
                files.push(entry.into_path());
            }
        }
        if files.len() == before {
            files.push(path.clone());
        }
    }
    let mut seen = HashSet::new();
    files.retain(|path| seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.clone())));
    Ok(files)
}

/// Checks `jobs` files at a time, and tells of them in their order.
pub(crate) fn check_files(
    files: &[PathBuf],
    setup: &Setup,
    (jobs, bless): (usize, bool),
    mut tell: impl FnMut(Verdict),
) -> io::Result<()> {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, verdicts) = crossbeam_channel::unbounded();
        for _ in 0..jobs.min(files.len()) {
            let (sender, next) = (sender.clone(), &next);
            thread::Builder::new().spawn_scoped(scope, move || {
                while let place = next.fetch_add(1, Ordering::Relaxed)
                    && let Some(path) = files.get(place)
                    && sender.send((place, check_file(path, setup, bless))).is_ok()
                {
                }
            })?;
        }
        drop(sender);
        let (mut early, mut told) = (BTreeMap::new(), 0);
        for (place, verdict) in verdicts {
            early.insert(place, verdict?);
            while let Some(verdict) = early.remove(&told) {
                tell(verdict);
                told += 1;
            }
        }
        Ok(())
    })
}

/// Why a file did not pass. Only trouble ends the whole run.
#[derive(Debug)]
enum Setback {
    Failed(Failure),
    Trouble(io::Error),
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Setback {
        Setback::Failed(failure)
    }
}

impl From<io::Error> for Setback {
    fn from(error: io::Error) -> Setback {
        Setback::Trouble(error)
    }
}

fn check_file(path: &Path, setup: &Setup, bless: bool) -> io::Result<Verdict> {
    let started = Instant::now();
    let verdict = match run_file(path, setup, bless) {
        Ok(verdict) => verdict,
        Err(Setback::Failed(failure)) => Verdict { failure: Some(failure), ..Verdict::default() },
        Err(Setback::Trouble(error)) => return Err(error),
    };
    Ok(Verdict { name: printable(path.display()), elapsed: started.elapsed(), ..verdict })
}

fn run_file(path: &Path, setup: &Setup, bless: bool) -> Result<Verdict, Setback> {
    if path.is_dir() {
        return Err(Failure::new(None, "expected .ugi files in this folder, found none").into());
    }
    let lines = read_text(path, MAX_FILE).map_err(|error| Failure::new(None, printable(error)))?;
    let (mut draft, mut changed) = (Draft::new(lines.len()), false);
    for transcript in parse(path, &lines)? {
        match play(&transcript, setup, Ending::Quit)? {
            None => {}
            Some(failure) if !bless => return Err(failure.into()),
            Some(_) => {
                draft.bless(&transcript, record(&transcript, setup)??);
                changed = true;
            }
        }
    }
    if let Some(refusal) = draft.refusal {
        return Err(refusal.into());
    }
    if changed {
        save_if_it_passes(path, &lines, &draft, setup)?;
    }
    Ok(Verdict { blessed: changed, errors: draft.errors, ..Verdict::default() })
}

fn parse(path: &Path, lines: &[String]) -> Result<Vec<Transcript>, Failure> {
    if !has_extension(path, "md") {
        return Ok(vec![Transcript::parse(lines, 1)?]);
    }
    let blocks = Some(Transcript::parse_markdown(lines)?).filter(|blocks| !blocks.is_empty());
    blocks.ok_or_else(|| Failure::new(None, "expected a block fenced as ```ugi, found none"))
}

/// A second run keeps a crash, a hang or an answer that varies from being blessed.
fn save_if_it_passes(
    path: &Path,
    lines: &[String],
    draft: &Draft,
    setup: &Setup,
) -> Result<(), Setback> {
    let old = if path.is_file() { fs::read(path)? } else { Vec::new() };
    if lines_of(&old) != lines {
        let cause = "not blessed, since it changed meanwhile or is not a plain file";
        return Err(Failure::new(None, cause).into());
    }
    let new = edited(&old, &draft.edits);
    let runs = if draft.has_info { RUNS_OF_INFO } else { 1 };
    for transcript in parse(path, &lines_of(&new))?.iter().flat_map(|it| iter::repeat_n(it, runs)) {
        if let Some(failure) = play(transcript, setup, Ending::Quit)? {
            let cause = format!("not blessed, since it would still fail: {}", failure.cause);
            return Err(Failure { line: None, cause, ..failure }.into());
        }
    }
    Ok(write_atomically(path, |out| out.write_all(&new))?)
}
