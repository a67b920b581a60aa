//! An entry's version: a hash of each file that it is made of. Two builds are never rated as one.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::fs::{self, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf, is_separator};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::file_hashes::{FileHashes, hash_of_start};
use super::file_kind::FileKind;
use super::format::is_output;
use super::named_files::named_files;
use super::nearby_files::{EngineFile, nearby_files};
use crate::io::excerpt;
use crate::referee::settings::{Entry, Role};

/// The most that an entry's settings may name.
const MAX_FILES: usize = 20_000;
const MAX_GIB: u64 = 4;
/// How much is hashed of a nearby model or program, and of nearby data, which may be a long log.
const NEARBY_BYTES: u64 = 256 << 20;
const DATA_BYTES: u64 = 1 << 20;
/// A log is written in whole lines, or else in blocks of at least this many bytes.
const LOG_BLOCK: u64 = 4096;
/// What tools keep beside the sources.
const CACHES: [&str; 4] = ["__pycache__", ".git", ".mypy_cache", ".DS_Store"];
/// The key and value by which a version says that it has the nearby files. Older ones have none.
const SEARCHED_KEY: &str = ".";
const SEARCHED_VALUE: &str = "searched";

/// Files go by the paths that the engine has for them, so a whole event may be moved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Version {
    /// Each file's `Fingerprint`, as text.
    pub(super) files: BTreeMap<String, String>,
}

/// What a version stores of one file.
#[derive(Clone, Copy, PartialEq)]
enum Fingerprint<'a> {
    /// The settings name it.
    Named { hash: &'a str },
    /// Code or a model that was found nearby.
    Nearby { size: u64, hash: &'a str },
    /// Another file that was found nearby. It may be a log, so it may come, grow and go.
    Data { size: u64, hash: &'a str },
}

impl<'a> Fingerprint<'a> {
    /// Reads what `Display` wrote: `nearby SIZE HASH`, `data SIZE HASH`, or a hash alone.
    fn from_stored(text: &'a str) -> Fingerprint<'a> {
        let mut words = text.splitn(3, ' ');
        let kind = words.next();
        let size = words.next().and_then(|size| size.parse().ok());
        match (kind, size, words.next()) {
            (Some("nearby"), Some(size), Some(hash)) => Fingerprint::Nearby { size, hash },
            (Some("data"), Some(size), Some(hash)) => Fingerprint::Data { size, hash },
            _ => Fingerprint::Named { hash: text },
        }
    }
}

impl fmt::Display for Fingerprint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fingerprint::Named { hash } => write!(f, "{hash}"),
            Fingerprint::Nearby { size, hash } => write!(f, "nearby {size} {hash}"),
            Fingerprint::Data { size, hash } => write!(f, "data {size} {hash}"),
        }
    }
}

impl Version {
    /// A file that has changed or gone, or else one that has come, as far as the two versions alone
    /// show it.
    pub(super) fn first_change<'a>(&'a self, now: &'a Version) -> Option<&'a str> {
        self.differences(now).find(|file| self.is_sure_change(file, now))
    }

    /// Whether a file that is stored differently in `now` must itself be different.
    fn is_sure_change(&self, file: &str, now: &Version) -> bool {
        use Fingerprint::{Data, Named, Nearby};
        match (self.get(file), now.get(file)) {
            // Two sizes of a log cannot be compared without the log.
            (Some(Data { size, .. }), Some(Data { size: other, .. })) => size == other,
            (Some(Data { .. }), _) | (_, Some(Data { .. })) => false,
            // It was found in two ways. A word that names several files has all their hashes.
            (Some(Named { hash: hashes }), Some(Nearby { hash, .. }))
            | (Some(Nearby { hash, .. }), Some(Named { hash: hashes })) => !hashes.contains(hash),
            (Some(_), Some(_)) => true,
            // Only one has it, which tells nothing if only one looked for nearby files.
            _ => self.is_searched() == now.is_searched(),
        }
    }

    /// The files that the two versions store differently. One that both have comes twice.
    fn differences<'a>(&'a self, now: &'a Version) -> impl Iterator<Item = &'a str> {
        let files = self.files.keys().chain(now.files.keys()).map(String::as_str);
        files.filter(|&file| file != SEARCHED_KEY && self.files.get(file) != now.files.get(file))
    }

    fn get(&self, file: &str) -> Option<Fingerprint<'_>> {
        self.files.get(file).map(|text| Fingerprint::from_stored(text))
    }

    /// Whether it has the nearby files too.
    fn is_searched(&self) -> bool {
        self.files.contains_key(SEARCHED_KEY)
    }
}

/// Takes versions. It is asked after every game, so it remembers what it has read.
#[derive(Default)]
pub(crate) struct Scanner {
    /// Files that we write outside the match's folder.
    outputs: Vec<PathBuf>,
    hashes: FileHashes,
    searches: Mutex<HashMap<String, Arc<Search>>>,
}

/// What was found near an entry. It holds for as long as the named files stay the same.
struct Search {
    named: Version,
    dir: Option<PathBuf>,
    found: Option<Vec<EngineFile>>,
}

/// A file that the settings name, by itself or by a folder above it.
struct NamedFile {
    file: EngineFile,
    facts: Metadata,
    /// Nothing names it but the entry's `dir`.
    is_only_in_dir: bool,
}

impl Scanner {
    /// A scanner that takes none of these `outputs` of ours for part of an engine.
    pub(crate) fn new(outputs: impl IntoIterator<Item = PathBuf>) -> Scanner {
        // Our standard output and error may go to files too.
        let streams = ["/dev/stdout", "/dev/stderr"].into_iter().flat_map(fs::canonicalize);
        Scanner { outputs: outputs.into_iter().chain(streams).collect(), ..Scanner::default() }
    }

    /// An entry's version, as its files are now.
    pub(crate) fn version(&self, entry: &Entry) -> anyhow::Result<Version> {
        let mut version = Version::default();
        // An update of gobeta or of an interpreter must not make new versions of a contest's engines.
        if entry.role != Role::Engine {
            return Ok(version);
        }
        let named = self.named(entry)?;
        for NamedFile { file, facts, .. } in &named {
            let hash = self.hash(&file.path, facts, u64::MAX)?;
            // A word may name both a file here and a program on the PATH.
            let known = version.files.entry(file.name.clone()).or_default();
            if !known.contains(&hash) {
                *known += &hash;
            }
        }
        // What a program that is not trusted mentions must not make us read anything.
        if entry.sandbox {
            return Ok(version);
        }
        let search = self.search(entry, &named, &version);
        let Some(found) = &search.found else { return Ok(version) };
        version.files.insert(SEARCHED_KEY.to_owned(), SEARCHED_VALUE.to_owned());
        for file in found {
            if let Some(fingerprint) = self.fingerprint(file)? {
                version.files.entry(file.name.clone()).or_insert(fingerprint);
            }
        }
        Ok(version)
    }

    /// The name of a changed file that makes `now` another version of this entry than `was`. `None`
    /// if they count as the same version.
    pub(crate) fn change(&self, entry: &Entry, was: &Version, now: &Version) -> Option<String> {
        if entry.role != Role::Engine {
            return None;
        }
        let file = was.differences(now).find(|file| self.has_changed(entry, file, was, now))?;
        Some(file.escape_debug().to_string())
    }

    /// Whether a file that `was` and `now` store differently makes another version.
    fn has_changed(&self, entry: &Entry, file: &str, was: &Version, now: &Version) -> bool {
        let launch = entry.launch();
        let path = launch.path(file);
        let places = launch.find(file).into_iter().chain([path.clone()]);
        match (was.get(file), now.get(file)) {
            (None, Some(Fingerprint::Named { .. })) => true,
            (None, Some(Fingerprint::Nearby { .. })) => was.is_searched(),
            (None, _) => false,
            // It may have been declared in `writes` since.
            (Some(_), None) if self.skips(entry, file, &path) => false,
            (Some(Fingerprint::Named { .. }), Some(Fingerprint::Named { .. })) => true,
            (Some(Fingerprint::Nearby { .. }), Some(Fingerprint::Nearby { .. })) => true,
            (Some(Fingerprint::Data { size, hash }), _) => is_rewritten(&path, size, hash),
            // It is found in another way than it was, or not at all. The file itself can tell.
            (Some(Fingerprint::Named { hash }), _) => !self.any_has_hash(places, hash, u64::MAX),
            (Some(Fingerprint::Nearby { hash, .. }), _) => {
                !self.any_has_hash(places, hash, NEARBY_BYTES)
            }
        }
    }

    /// Whether any of these files has a hash that occurs in `hashes`. Only the first `most` bytes
    /// of each are hashed.
    fn any_has_hash(
        &self,
        mut paths: impl Iterator<Item = PathBuf>,
        hashes: &str,
        most: u64,
    ) -> bool {
        paths.any(|path| {
            let Some(facts) = regular_file(&path) else { return false };
            self.hash(&path, &facts, most).is_ok_and(|hash| hashes.contains(&hash))
        })
    }

    /// The files that an entry's settings name. The limits are checked before any file is read.
    fn named(&self, entry: &Entry) -> anyhow::Result<Vec<NamedFile>> {
        let launch = entry.launch();
        let mut files = Vec::new();
        if let Some(path) = launch.find(launch.program())
            && let Ok(facts) = fs::metadata(&path)
        {
            let file = EngineFile { name: launch.program().to_owned(), path, kind: FileKind::Code };
            files.push(NamedFile { file, facts, is_only_in_dir: false });
        }
        let mut bytes = 0;
        for (word, root) in named_files(entry) {
            let name = |path: &Path| name_under(&word, &root, path);
            let walk = WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter();
            let walk =
                walk.filter_entry(|found| !self.skips(entry, &name(found.path()), found.path()));
            // What cannot be reached, such as the end of a broken link, is absent.
            for found in walk.flatten() {
                let Some(facts) = regular_file(found.path()) else { continue };
                bytes += facts.len();
                ensure!(
                    files.len() < MAX_FILES && bytes <= MAX_GIB << 30,
                    "with {}, {} has over {MAX_FILES} files or {MAX_GIB} GiB; give it a folder of \
                     its own, or leave out what is no part of it with writes=GLOB",
                    excerpt(&root.to_string_lossy()),
                    entry.name
                );
                let file = EngineFile::new(name(found.path()), found.into_path(), &facts);
                files.push(NamedFile { file, facts, is_only_in_dir: word.is_empty() });
            }
        }
        Ok(files)
    }

    /// The files near an entry that it may load. The last search is used again if the entry's
    /// folder and the `version` of its named files are unchanged.
    fn search(&self, entry: &Entry, named: &[NamedFile], version: &Version) -> Arc<Search> {
        let launch = entry.launch();
        let mut searches = self.searches.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(search) = searches.get(&entry.name)
            && search.named == *version
            && search.dir == launch.dir
        {
            return Arc::clone(search);
        }
        let sources = named.iter().filter(|named| !named.is_only_in_dir);
        let sources = Vec::from_iter(sources.map(|named| named.file.clone()));
        let mut found =
            nearby_files(&launch, &sources, &|name, path| self.skips(entry, name, path));
        if let Some(found) = &mut found {
            remove_known(found, named);
        }
        let search = Arc::new(Search { named: version.clone(), dir: launch.dir, found });
        searches.insert(entry.name.clone(), Arc::clone(&search));
        search
    }

    /// What to store of a nearby file. `None` if it is gone, or is data and empty.
    fn fingerprint(&self, file: &EngineFile) -> anyhow::Result<Option<String>> {
        let Some(facts) = regular_file(&file.path) else { return Ok(None) };
        let size = facts.len();
        if file.kind != FileKind::Data {
            let hash = &self.hash(&file.path, &facts, NEARBY_BYTES)?;
            return Ok(Some(Fingerprint::Nearby { size, hash }.to_string()));
        }
        if size == 0 {
            return Ok(None);
        }
        let hash = &self.hash(&file.path, &facts, DATA_BYTES)?;
        Ok(Some(Fingerprint::Data { size, hash }.to_string()))
    }

    /// Whether a file or a folder is left out: the engine or the match writes it, or it is a cache.
    fn skips(&self, entry: &Entry, name: &str, path: &Path) -> bool {
        let file_name = name.rsplit(is_separator).next().unwrap_or_default();
        CACHES.contains(&file_name)
            || file_name.starts_with(".gobeta-")
            || entry.writes.iter().any(|glob| is_declared(entry, glob, path))
            || self.outputs.iter().any(|output| is_same_file(output, path))
            || is_output(path)
    }

    fn hash(&self, path: &Path, facts: &Metadata, most: u64) -> anyhow::Result<String> {
        self.hashes.of(path, facts, most).with_context(|| format!("cannot read {}", path.display()))
    }
}

/// The engine's own path for the file that we know as `path`. The engine says `word` for our
/// `root`, so that start of the path is exchanged.
fn name_under(word: &str, root: &Path, path: &Path) -> String {
    match path.strip_prefix(root) {
        Ok(rest) if rest != Path::new("") => Path::new(word).join(rest).display().to_string(),
        _ => word.to_owned(),
    }
}

/// Takes out the files that are named as well, and each that has come before by another path.
fn remove_known(found: &mut Vec<EngineFile>, named: &[NamedFile]) {
    let mut known: HashSet<PathBuf> =
        named.iter().flat_map(|named| fs::canonicalize(&named.file.path)).collect();
    found.retain(|file| match fs::canonicalize(&file.path) {
        Ok(real_path) => known.insert(real_path),
        Err(_) => false,
    });
}

/// Whether `glob`, one of an entry's `writes`, matches this file or a folder that it is in.
fn is_declared(entry: &Entry, glob: &globset::GlobMatcher, path: &Path) -> bool {
    let full = std::path::absolute(path).unwrap_or_default();
    let dir = std::path::absolute(entry.dir.as_deref().unwrap_or(".")).unwrap_or_default();
    // The folders above the engine's are no part of it, so they must not match `*log*`.
    let to_match = if Path::new(glob.glob().glob()).is_absolute() {
        &full
    } else if let Ok(inside) = full.strip_prefix(dir) {
        inside
    } else {
        Path::new(full.file_name().unwrap_or_default())
    };
    to_match.ancestors().any(|part| part != Path::new("") && glob.is_match(part))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.file_name() == other.file_name()
        && fs::canonicalize(one).ok() == fs::canonicalize(other).ok()
}

fn regular_file(path: &Path) -> Option<Metadata> {
    fs::metadata(path).ok().filter(Metadata::is_file)
}

/// Whether a data file that had this size and hash now holds something else. It is `false` for what
/// looks like a log: a file that has only been added to, emptied or deleted.
fn is_rewritten(path: &Path, old_size: u64, old_hash: &str) -> bool {
    let size = regular_file(path).map_or(0, |facts| facts.len());
    if size == 0 {
        return false;
    }
    let starts_alike =
        hash_of_start(path, old_size.min(DATA_BYTES)).is_ok_and(|hash| hash == old_hash);
    if size < old_size || !starts_alike {
        return true;
    }
    if size == old_size {
        return false;
    }
    let has_grown_as_log = old_size >= LOG_BLOCK || ends_a_line(path, old_size).unwrap_or(false);
    !has_grown_as_log
}

/// Whether a line ends just before `offset`.
fn ends_a_line(path: &Path, offset: u64) -> io::Result<bool> {
    let mut file = fs::File::open(path)?;
    file.seek(SeekFrom::Start(offset.saturating_sub(1)))?;
    let mut byte = [0];
    file.read_exact(&mut byte)?;
    Ok(byte == *b"\n")
}
