//! The checkpoint, which is also what a shard leaves. `docs/long-proofs.md` gives the format.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::jobs::MAX_SHARDS;
use super::settings::BYTES_FOR_ENTRY;
use super::task::Finding;
use super::work::Saver;
use crate::engine::solver::{Saved, Solver};
use crate::game::{Position, Rules};
use crate::io::{Lock, Shard, as_text, check_writable, excerpt, fingerprint, write_atomically};

const NAME: &str = "gobeta checkpoint ";
/// Version 1 differs only in that its header names no rule but the one for leftovers.
const VERSION: u32 = 2;
/// The longest first line, in bytes.
const MAX_TITLE: u64 = 64;
/// The longest header, in bytes: room for the findings of the largest file of positions.
const MAX_HEADER: u64 = 1 << 30;
/// No saved entry has these words.
const END: Saved = [u64::MAX; 3];

/// What the work is on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct CheckpointSubject {
    first: String,
    positions: usize,
    fingerprint: String,
    #[serde(flatten)]
    rules: Rules,
}

impl CheckpointSubject {
    pub(super) fn new(positions: &[Position], rules: Rules) -> CheckpointSubject {
        CheckpointSubject {
            first: positions.first().map(Position::to_string).unwrap_or_default(),
            positions: positions.len(),
            fingerprint: fingerprint(positions.iter().map(Position::to_string)),
            rules,
        }
    }

    /// The positions and the rules, in words for an error message.
    fn describe(&self) -> String {
        let CheckpointSubject { first, positions, rules, .. } = self;
        let more =
            if *positions > 1 { format!(" and {} more", positions - 1) } else { String::new() };
        format!("'{}'{more} with {}", excerpt(first), rules.flags())
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    subject: CheckpointSubject,
    #[serde(with = "as_text")]
    pub(super) shard: Shard,
    /// The `--hash` that it was saved with, which some files leave out.
    #[serde(default)]
    hash: Option<u64>,
    pub(super) findings: Vec<Finding>,
    /// How many entries follow it.
    #[serde(skip)]
    entries: u64,
}

impl Header {
    /// Whether a run could have written this.
    fn is_sane(&self) -> bool {
        self.shard.count <= MAX_SHARDS
            && self.findings.iter().all(|finding| finding.is_sane(self.subject.rules))
    }

    /// The least `--hash`, in MiB, that has room for nearly all of the file's entries. It is never
    /// more than the file was saved with.
    fn hash_needed(&self) -> u64 {
        let mebibytes = (self.entries * BYTES_FOR_ENTRY).div_ceil(1 << 20);
        match self.hash {
            Some(saved_with) => mebibytes.min(saved_with),
            None => mebibytes,
        }
    }
}

/// A file that is saved to from time to time.
pub(super) struct Checkpoint {
    path: PathBuf,
    subject: CheckpointSubject,
    shard: Shard,
    /// The run's `--hash`, in MiB.
    hash: u64,
    every: Duration,
    saved: Instant,
    _lock: Lock,
}

impl Checkpoint {
    /// Takes the file for this run. If it cannot be written, that is found out before the work.
    pub(super) fn open(
        path: &Path,
        subject: CheckpointSubject,
        shard: Shard,
        hash: u64,
        every: Duration,
    ) -> anyhow::Result<Checkpoint> {
        check_writable(path)?;
        let lock = Lock::on_file(path)?;
        let path = path.to_owned();
        Ok(Checkpoint { path, subject, shard, hash, every, saved: Instant::now(), _lock: lock })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Loads the file's entries into the solver, and returns its findings. `None` if there is no
    /// file yet. It is an error if it is another shard's, or too large for this run's memory.
    pub(super) fn resume(&self, solver: &Solver) -> anyhow::Result<Option<Vec<Finding>>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let header = load(&self.path, &self.subject, solver)?;
        let path = self.path.display();
        let shard = header.shard;
        let ours = self.shard;
        ensure!(
            shard == ours,
            "{path} is the checkpoint of shard {shard}, not {ours}; give each shard its own \
             --checkpoint, and join them with --merge"
        );
        let hash = self.hash;
        let needed = header.hash_needed();
        ensure!(
            hash >= needed,
            "{path} holds more than --hash {hash} has room for, and the next save would lose the \
             rest; give --hash {needed} or more, or give it to --merge and name a new --checkpoint"
        );
        Ok(Some(header.findings))
    }
}

impl Saver for Checkpoint {
    fn is_due(&self) -> bool {
        self.saved.elapsed() >= self.every
    }

    fn save(&mut self, mut findings: Vec<Finding>, solver: &Solver) -> anyhow::Result<()> {
        findings.sort_by_cached_key(|finding| finding.position.to_string());
        let shard = self.shard;
        let hash = Some(self.hash);
        let header = Header { subject: self.subject.clone(), shard, hash, findings, entries: 0 };
        let text = format!("{NAME}{VERSION}\n{}\n", serde_json::to_string(&header)?);
        write_atomically(&self.path, |out| write(out, &text, solver))?;
        self.saved = Instant::now();
        Ok(())
    }
}

/// Writes the title and the header, which are in `text`, then the entries and a checksum of all.
fn write(out: &mut dyn Write, text: &str, solver: &Solver) -> io::Result<()> {
    let mut sum = crc32fast::Hasher::new();
    let mut put = |bytes: &[u8]| {
        sum.update(bytes);
        out.write_all(bytes)
    };
    put(text.as_bytes())?;
    for saved in solver.export().chain([END]) {
        put(saved.map(u64::to_le_bytes).as_flattened())?;
    }
    out.write_all(&sum.finalize().to_le_bytes())
}

/// Reads a file's entries into the solver. After an error the solver must not be used.
pub(super) fn load(
    path: &Path,
    subject: &CheckpointSubject,
    solver: &Solver,
) -> anyhow::Result<Header> {
    let name = path.display();
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    let mut source = BufReader::new(file);
    let title = read_line(&mut source, MAX_TITLE).with_context(|| format!("cannot read {name}"))?;
    match version_in(&title) {
        Some(1..=VERSION) => {}
        Some(newer) if newer > VERSION => bail!(
            "{name} is a checkpoint of version {newer}, and this gobeta reads up to {VERSION}; \
             use a newer gobeta"
        ),
        _ => bail!("{name} is not a checkpoint, or is damaged; name another file, or delete it"),
    }
    let header = read_after_title(&mut source, &title, solver)
        .map_err(|cause| anyhow!("{name} is damaged: {cause}; restore a copy, or delete it"))?;
    ensure!(
        header.subject == *subject,
        "{name} is for another position or rule: {}; give what it was made for, or name another file",
        header.subject.describe()
    );
    Ok(header)
}

/// The version that a file's first line names, if it is that of a checkpoint.
fn version_in(title: &[u8]) -> Option<u32> {
    let version = str::from_utf8(title).ok()?.strip_prefix(NAME)?;
    version.trim_end().parse().ok()
}

/// The next line with its line end, or its first `most` bytes.
fn read_line(source: &mut impl BufRead, most: u64) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    source.take(most).read_until(b'\n', &mut line)?;
    Ok(line)
}

/// Reads the header, and the entries into the solver. The checksum covers the `title` too.
fn read_after_title(
    source: &mut impl BufRead,
    title: &[u8],
    solver: &Solver,
) -> anyhow::Result<Header> {
    let json = read_line(source, MAX_HEADER)?;
    let mut sum = crc32fast::Hasher::new();
    sum.update(title);
    sum.update(&json);
    let mut entries = 0;
    let mut are_possible = true;
    loop {
        let mut bytes = [[0; 8]; 3];
        source.read_exact(bytes.as_flattened_mut()).context("it is cut short")?;
        sum.update(bytes.as_flattened());
        let saved = bytes.map(u64::from_le_bytes);
        if saved == END {
            break;
        }
        are_possible &= solver.import(saved);
        entries += 1;
    }
    // One byte more than a checksum has, to notice anything after it.
    let mut tail = Vec::new();
    source.take(5).read_to_end(&mut tail)?;
    ensure!(tail == sum.finalize().to_le_bytes(), "its checksum is wrong");
    ensure!(are_possible, "it holds a fact that cannot be true");
    match serde_json::from_slice::<Header>(&json) {
        Ok(header) if header.is_sane() => Ok(Header { entries, ..header }),
        _ => bail!("its header makes no sense"),
    }
}
