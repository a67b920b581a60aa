//! Finds transcript files, and checks or blesses each.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::bless::{Detail, Draft};
use super::recording::{Recording, record};
use super::replay::{Mode, replay};
use super::source::{edited, lines_of};
use super::subject::Subject;
use super::transcript::Transcript;
use crate::io::{read_text, write_atomically};
use crate::referee::report::{TestFailure, TestResult, printable};

/// The largest transcript file, in MiB.
const MAX_FILE: u64 = 16;
/// The runs that a new expectation of an `info` line must pass. One is too often luck.
const RUNS_OF_INFO: usize = 5;

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted))
}

/// Each file named, and the `.ugi` files under each folder, once each.
/// A folder with none is listed itself, so that it fails as a test.
pub(crate) fn find_files(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let advice = "name a .ugi file or a folder of them";
        let metadata = fs::metadata(path)
            .with_context(|| format!("cannot find {} ({advice})", path.display()))?;
        let inside = if metadata.is_dir() { transcripts_under(path)? } else { Vec::new() };
        if inside.is_empty() {
            files.push(path.clone());
        } else {
            files.extend(inside);
        }
    }
    let mut seen = HashSet::new();
    files.retain(|path| seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.clone())));
    Ok(files)
}

/// The `.ugi` files at any depth under a folder, in order of name.
fn transcripts_under(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.with_context(|| format!("cannot list {}", folder.display()))?;
        // Editors and archivers leave hidden files with the same ending.
        let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if has_extension(entry.path(), "ugi") && !hidden && !entry.path().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// Checks or blesses `jobs` files at a time. `done` is called after each.
pub(crate) fn check_files(
    files: &[PathBuf],
    subject: &Subject,
    jobs: usize,
    bless: bool,
    done: impl Fn() + Sync,
) -> anyhow::Result<Vec<TestResult>> {
    let check = |path: &PathBuf| {
        let mut blessed = false;
        let test = || {
            blessed = check_file(path, subject, bless)?;
            Ok(())
        };
        let result = TestResult::of(printable(path.display()), test)?;
        done();
        Ok(TestResult { blessed, ..result })
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(files.len())).build()?;
    pool.install(|| files.par_iter().with_max_len(1).map(check).collect())
}

/// Replays a file's transcripts. With `bless`, those that fail are rewritten to expect what the
/// engine now says. Returns whether the file was rewritten.
fn check_file(path: &Path, subject: &Subject, bless: bool) -> anyhow::Result<bool> {
    if path.is_dir() {
        bail!(TestFailure::new(None, "expected .ugi files in this folder, found none"));
    }
    let lines = read_text(path, MAX_FILE).map_err(|error| TestFailure {
        names_file: true,
        ..TestFailure::new(None, printable(error))
    })?;
    let mut recordings = Vec::new();
    for transcript in parse(path, &lines)? {
        match replay(&transcript, subject, Mode::Strict) {
            Err(error) if bless && error.is::<TestFailure>() => {
                let recording = record(&transcript, subject)?;
                recordings.push((transcript, recording));
            }
            replayed => replayed?,
        }
    }
    if recordings.is_empty() {
        return Ok(false);
    }
    bless_file(path, &lines, &recordings, subject)?;
    Ok(true)
}

/// A file's transcripts: one for each `ugi` block of a Markdown page, or else the whole file.
fn parse(path: &Path, lines: &[String]) -> Result<Vec<Transcript>, TestFailure> {
    if !has_extension(path, "md") {
        return Ok(vec![Transcript::parse(lines, 1)?]);
    }
    let blocks = Transcript::parse_markdown(lines)?;
    if blocks.is_empty() {
        return Err(TestFailure::new(None, "expected a block fenced as ```ugi, found none"));
    }
    Ok(blocks)
}

/// Rewrites the file to expect what was recorded. It tries less and less detail of the `info`
/// lines, and saves the first text that the engine passes. If none does, the file stays as it was.
fn bless_file(
    path: &Path,
    lines: &[String],
    recordings: &[(Transcript, Recording)],
    subject: &Subject,
) -> anyhow::Result<()> {
    let old = if path.is_file() { fs::read(path)? } else { Vec::new() };
    if lines_of(&old) != lines {
        let cause = "not blessed, since it changed meanwhile or is not a plain file";
        bail!(TestFailure::new(None, cause));
    }
    let mut last_tried = Vec::new();
    let mut outcome = Ok(());
    for detail in Detail::FULLEST_FIRST {
        let mut draft = Draft::new(lines.len(), detail);
        for (transcript, recording) in recordings {
            draft.bless(transcript, recording.clone())?;
        }
        let new = edited(&old, &draft.edits);
        if new == last_tried {
            continue;
        }
        // After a failure, less detail must not let an answer that varies pass by luck.
        let runs = if draft.has_info || outcome.is_err() { RUNS_OF_INFO } else { 1 };
        outcome = try_out(path, &new, runs, subject);
        if outcome.is_ok() {
            return Ok(write_atomically(path, |out| out.write_all(&new))?);
        }
        last_tried = new;
    }
    outcome
}

/// Replays the new text so many times. That keeps a crash, a hang or an answer that varies from
/// being blessed.
fn try_out(path: &Path, text: &[u8], runs: usize, subject: &Subject) -> anyhow::Result<()> {
    for transcript in parse(path, &lines_of(text))? {
        for _ in 0..runs {
            if let Err(error) = replay(&transcript, subject, Mode::Strict) {
                let failure: TestFailure = error.downcast()?;
                let cause = format!("not blessed, since it would still fail: {}", failure.cause);
                bail!(TestFailure { line: None, cause, ..failure });
            }
        }
    }
    Ok(())
}
