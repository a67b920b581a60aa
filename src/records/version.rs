//! An entry's version: a hash of each file that it is made of. Two builds are never rated as one.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf, is_separator};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::format::is_output;
use super::named_files::named_files;
use crate::io::excerpt;
use crate::settings::Entry;

/// The most that one version may hold.
const MAX_FILES: usize = 20_000;
const MAX_GIB: u64 = 4;
/// What tools keep beside the sources.
const CACHES: [&str; 4] = ["__pycache__", ".git", ".mypy_cache", ".DS_Store"];
/// A file that is newer than this could be written again without a change in its times.
const CLOCK_TICK: Duration = Duration::from_millis(20);

/// Files go by the paths that the engine has for them, so a whole event may be moved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Version(pub(super) BTreeMap<String, String>);

impl Version {
    /// The files that have changed or gone, and then those that have come.
    pub(super) fn changes<'a>(&'a self, now: &'a Version) -> impl Iterator<Item = &'a str> {
        let files = self.0.keys().chain(now.0.keys());
        files.filter(|&file| self.0.get(file) != now.0.get(file)).map(String::as_str)
    }
}

/// Takes versions. It reads a file again only if the system says that it was touched.
#[derive(Default)]
pub(crate) struct Scanner {
    /// Files that we write outside the match's folder.
    outputs: Vec<PathBuf>,
    hashes: Mutex<HashMap<PathBuf, (Stamp, String)>>,
}

/// A file's size, its inode and when it was last touched.
type Stamp = (u64, u64, Option<SystemTime>);

impl Scanner {
    pub(crate) fn new(outputs: impl IntoIterator<Item = PathBuf>) -> Scanner {
        // Our standard output and error may go to files too.
        let streams = ["/dev/stdout", "/dev/stderr"].into_iter().flat_map(fs::canonicalize);
        Scanner { outputs: outputs.into_iter().chain(streams).collect(), ..Scanner::default() }
    }

    pub(crate) fn version(&self, entry: &Entry) -> anyhow::Result<Version> {
        let mut version = Version::default();
        for (name, path, file) in self.files(entry)? {
            let hash = self.hash(&path, &file);
            let hash = hash.with_context(|| format!("cannot read {}", path.display()))?;
            // A word may name both a file here and a program on the PATH.
            let known = version.0.entry(name).or_default();
            if !known.contains(&hash) {
                *known += &hash;
            }
        }
        Ok(version)
    }

    /// A file by which `now` is another version of this entry than `was`.
    pub(crate) fn change(&self, entry: &Entry, was: &Version, now: &Version) -> Option<String> {
        let launch = entry.launch();
        // It may have been declared in `writes` since.
        let counts =
            |&file: &&str| now.0.contains_key(file) || !self.skips(entry, file, &launch.path(file));
        was.changes(now).find(counts).map(|file| file.escape_debug().to_string())
    }

    /// Each file's name in the version and its path. The limits are checked before any is read.
    fn files(&self, entry: &Entry) -> anyhow::Result<Vec<(String, PathBuf, Metadata)>> {
        let launch = entry.launch();
        let program = launch.find(launch.program());
        let program = program.and_then(|path| Some((fs::metadata(&path).ok()?, path)));
        let mut files =
            Vec::from_iter(program.map(|(it, path)| (launch.program().into(), path, it)));
        let mut bytes = 0;
        for (word, root) in named_files(entry) {
            let name = |path: &Path| match path.strip_prefix(&root) {
                Ok(rest) if rest != Path::new("") => {
                    Path::new(&word).join(rest).display().to_string()
                }
                _ => word.clone(),
            };
            let walk = WalkDir::new(&root).follow_links(true).into_iter();
            // What cannot be reached, such as the end of a broken link, is absent.
            for found in walk.filter_entry(|it| !self.skips(entry, &name(it.path()), it.path())) {
                let Some((file, path)) = found.ok().and_then(regular_file) else { continue };
                bytes += file.len();
                ensure!(
                    files.len() < MAX_FILES && bytes <= MAX_GIB << 30,
                    "with {}, {} has over {MAX_FILES} files or {MAX_GIB} GiB; give it a folder of \
                     its own, or leave out what is no part of it with writes=GLOB",
                    excerpt(&root.to_string_lossy()),
                    entry.name
                );
                files.push((name(&path), path, file));
            }
        }
        Ok(files)
    }

    /// Whether a file or a folder is left out: the engine or the match writes it, or it is a cache.
    fn skips(&self, entry: &Entry, name: &str, path: &Path) -> bool {
        let is_declared = |glob: &globset::GlobMatcher| {
            let full = std::path::absolute(path).unwrap_or_default();
            let dir = std::path::absolute(entry.dir.as_deref().unwrap_or(".")).unwrap_or_default();
            let last = Path::new(full.file_name().unwrap_or_default());
            // The folders above the engine's are no part of it, so they must not match `*log*`.
            let start = match full.strip_prefix(dir) {
                _ if Path::new(glob.glob().glob()).is_absolute() => &full,
                Ok(inside) => inside,
                Err(_) => last,
            };
            start.ancestors().any(|it| it != Path::new("") && glob.is_match(it))
        };
        let is_ours = |output: &PathBuf| {
            output.file_name() == path.file_name()
                && fs::canonicalize(output).ok() == fs::canonicalize(path).ok()
        };
        let last = name.rsplit(is_separator).next().unwrap_or_default();
        CACHES.contains(&last)
            || last.starts_with(".gobeta-")
            || entry.writes.iter().any(is_declared)
            || self.outputs.iter().any(is_ours)
            || is_output(path)
    }

    fn hash(&self, path: &Path, file: &Metadata) -> io::Result<String> {
        let hashes = || self.hashes.lock().unwrap_or_else(PoisonError::into_inner);
        let stamp @ (size, _, touched) = stamp(file);
        if let Some((_, hash)) = hashes().get(path).filter(|(known, _)| *known == stamp) {
            return Ok(hash.clone());
        }
        let is_fresh = touched.and_then(|it| it.elapsed().ok()).is_some_and(|age| age < CLOCK_TICK);
        let mut hasher = blake3::Hasher::new();
        // Only up to its size, since a file of the kernel's has none and may never end.
        match File::open(path).and_then(|file| hasher.update_reader(io::Read::take(file, size))) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) =>
            {
                return Ok(format!("{size} bytes that cannot be read"));
            }
            read => drop(read?),
        }
        let hash = hasher.finalize().to_hex()[..32].to_owned();
        if !is_fresh {
            hashes().insert(path.to_owned(), (stamp, hash.clone()));
        }
        Ok(hash)
    }
}

fn regular_file(found: walkdir::DirEntry) -> Option<(Metadata, PathBuf)> {
    Some((fs::metadata(found.path()).ok().filter(Metadata::is_file)?, found.into_path()))
}

/// The time of the last change of status, unlike that of the last write, cannot be set back.
#[cfg(unix)]
fn stamp(file: &Metadata) -> Stamp {
    use std::os::unix::fs::MetadataExt;
    let changed = Duration::new(file.ctime().unsigned_abs(), file.ctime_nsec() as u32);
    (file.len(), file.ino(), SystemTime::UNIX_EPOCH.checked_add(changed))
}

#[cfg(not(unix))]
fn stamp(file: &Metadata) -> Stamp {
    (file.len(), 0, file.modified().ok())
}
