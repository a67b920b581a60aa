//! Lists a folder or an archive that a stranger sent. Nothing is written, and no link is followed.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;

use super::litter::{Litter, LitterSweep, OF_ENVIRONMENTS, is_system_litter};
use crate::referee::contest::entries::refusal::{AdmissionStep, Refusal, Setback};

/// The most that an entry may hold without its litter, both unpacked and built.
pub(super) const MAX_MIB: u64 = 200;
pub(super) const MAX_FILES: usize = 10_000;
/// The most that is listed of one folder or archive, with its litter.
const MAX_LISTED: usize = 500_000;
const MAX_TAR_MIB: u64 = 1024;
/// In bytes.
pub(super) const MAX_PATH: usize = 1000;
const ARCHIVES: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];

/// A file, a folder or a link, as yet unread.
#[derive(Clone)]
pub(super) struct Item {
    /// As it was written, but with `/` between its parts, and at the end of a folder's.
    pub(super) path: String,
    pub(super) content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    Folder,
    /// A folder on the disk that is still to be listed.
    Tree(PathBuf),
    File(PathBuf),
    /// A whole class may share one archive.
    Zipped(Arc<Mutex<ZipArchive<Box<dyn Source>>>>, usize),
    Bytes(Arc<[u8]>),
    /// It leads on from its own folder.
    SymbolicLink(String),
    /// It leads on from the top.
    HardLink(String),
}

/// How a tar is packed.
#[derive(Clone, Copy)]
enum Compression {
    None,
    Gzip,
}

pub(super) trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

/// The ending by which a file is an archive.
pub(super) fn archive_ending(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    ARCHIVES.into_iter().find(|ending| name.ends_with(ending))
}

impl Item {
    pub(super) fn is_file(&self) -> bool {
        matches!(self.content, Content::File(_) | Content::Zipped(..) | Content::Bytes(_))
    }

    /// A file's bytes, unless there are more than `room`.
    pub(super) fn read(&self, room: u64) -> Result<Vec<u8>, Setback> {
        // A stated size may be wrong, so up to one byte too many is read, for the last check to see.
        let mut bytes = Vec::new();
        match &self.content {
            Content::File(path) => {
                let file = File::open(path).map_err(|error| unreadable(path, error))?;
                check_size(file.metadata().map_or(0, |facts| facts.len()), room)?;
                let read = file.take(room + 1).read_to_end(&mut bytes);
                read.map_err(|error| unreadable(path, error))?;
            }
            Content::Zipped(archive, index) => {
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                let file = archive.by_index(*index).map_err(damaged)?;
                check_size(file.size(), room)?;
                file.take(room + 1).read_to_end(&mut bytes).map_err(damaged)?;
            }
            Content::Bytes(held) => bytes.extend_from_slice(held),
            _ => {}
        }
        check_size(bytes.len() as u64, room)?;
        Ok(bytes)
    }

    /// What an archive holds, by paths from its own top.
    pub(super) fn list_archive(&self, sweep: LitterSweep) -> Result<Vec<Item>, Setback> {
        let mut source: Box<dyn Source> = match &self.content {
            Content::File(path) => {
                let file = File::open(path).map_err(|error| unreadable(path, error))?;
                Box::new(BufReader::new(file))
            }
            _ => Box::new(Cursor::new(self.read(MAX_MIB << 20)?)),
        };
        match archive_ending(&self.path) {
            Some(".zip") => list_zip(source),
            Some(".tar") => list_tar(&mut source, Compression::None, sweep),
            _ => list_tar(&mut source, Compression::Gzip, sweep),
        }
    }
}

/// What a folder holds, by paths that begin with `prefix`.
pub(super) fn list_folder(
    top: &Path,
    prefix: &str,
    sweep: LitterSweep,
) -> Result<Vec<Item>, Setback> {
    let mut items = Vec::new();
    let walk = WalkDir::new(top).min_depth(1).sort_by_file_name().into_iter();
    for found in walk.filter_entry(|found| !is_skipped(found, sweep)) {
        let found = found.map_err(|error| unreadable(top, error))?;
        let inside = found.path().strip_prefix(top).unwrap_or(found.path());
        let path = format!("{prefix}{}", inside.to_string_lossy());
        let kind = found.file_type();
        if kind.is_dir() {
            items.push(item(&format!("{path}/"), Content::Folder));
        } else if kind.is_file() {
            items.push(item(&path, Content::File(found.into_path())));
        } else if kind.is_symlink() {
            let target =
                fs::read_link(found.path()).map_err(|error| unreadable(found.path(), error))?;
            items.push(item(&path, Content::SymbolicLink(target.to_string_lossy().into_owned())));
        }
        check_count(items.len())?;
    }
    Ok(items)
}

/// Whether this is litter that can hold a hundred thousand files, and so is not even listed.
fn is_skipped(found: &DirEntry, sweep: LitterSweep) -> bool {
    let name = found.file_name().to_string_lossy();
    let is_environment = sweep == LitterSweep::Thorough
        && found.file_type().is_dir()
        && OF_ENVIRONMENTS.contains(&name.as_ref())
        && found.path().with_file_name("pyvenv.cfg").exists();
    is_system_litter(&name) || is_environment
}

/// The members of a zip. Only its links are read now, and its files when they are needed.
fn list_zip(source: Box<dyn Source>) -> Result<Vec<Item>, Setback> {
    let shared = Arc::new(Mutex::new(ZipArchive::new(source).map_err(damaged)?));
    let mut archive = shared.lock().unwrap_or_else(PoisonError::into_inner);
    check_count(archive.len())?;
    let mut items = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(damaged)?;
        let path = file.name().map_err(damaged)?.into_owned();
        let is_link = file.is_symlink();
        drop(file);
        let content = if is_link {
            let file = archive.by_index(index).map_err(damaged)?;
            let target = io::read_to_string(file.take(MAX_PATH as u64)).map_err(damaged)?;
            Content::SymbolicLink(target)
        } else if path.ends_with(['/', '\\']) {
            Content::Folder
        } else {
            Content::Zipped(shared.clone(), index)
        };
        items.push(item(&path, content));
    }
    Ok(items)
}

/// The members of a tar, without its litter. A tar can only be read in order, so it is read twice:
/// once for the names, which show what is litter, and once for the contents.
fn list_tar(
    source: &mut dyn Source,
    compression: Compression,
    sweep: LitterSweep,
) -> Result<Vec<Item>, Setback> {
    let paths = paths_in_tar(source, compression)?;
    let litter = Litter::among(&Vec::from_iter(paths.iter().map(String::as_str)), sweep);

    let mut items = Vec::new();
    let mut room = MAX_MIB << 20;
    let mut archive = open_tar(source, compression)?;
    for (file, path) in archive.entries().map_err(damaged)?.zip(&paths) {
        let mut file = file.map_err(damaged)?;
        if litter.holds(path) {
            continue;
        }
        let kind = file.header().entry_type();
        let target = String::from_utf8_lossy(&file.link_name_bytes().unwrap_or_default()).into();
        if kind.is_dir() {
            items.push(item(&format!("{}/", path.trim_end_matches('/')), Content::Folder));
        } else if kind.is_file() || kind.is_gnu_sparse() {
            check_size(file.size(), room)?;
            room -= file.size();
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).map_err(damaged)?;
            items.push(item(path, Content::Bytes(bytes.into())));
        } else if kind.is_symlink() {
            items.push(item(path, Content::SymbolicLink(target)));
        } else if kind.is_hard_link() {
            items.push(item(path, Content::HardLink(target)));
        }
    }
    Ok(items)
}

/// The path of each member of a tar, in order.
fn paths_in_tar(source: &mut dyn Source, compression: Compression) -> Result<Vec<String>, Setback> {
    let mut paths = Vec::new();
    for file in open_tar(source, compression)?.entries().map_err(damaged)? {
        let file = file.map_err(damaged)?;
        let end = file.raw_file_position().saturating_add(file.size());
        check_size(end, MAX_TAR_MIB << 20)?;
        paths.push(plain(&String::from_utf8_lossy(&file.path_bytes())));
        check_count(paths.len())?;
    }
    Ok(paths)
}

/// Starts to read a tar from its beginning, up to the limit on its size.
fn open_tar(
    source: &mut dyn Source,
    compression: Compression,
) -> Result<tar::Archive<impl Read>, Setback> {
    source.rewind().map_err(damaged)?;
    let reader: Box<dyn Read> = match compression {
        Compression::None => Box::new(source),
        Compression::Gzip => Box::new(flate2::read::MultiGzDecoder::new(source)),
    };
    Ok(tar::Archive::new(reader.take(MAX_TAR_MIB << 20)))
}

fn item(written: &str, content: Content) -> Item {
    Item { path: plain(written), content }
}

/// A path with `/` between its parts, and no `./` before them.
fn plain(written: &str) -> String {
    let path = written.replace('\\', "/");
    match path.strip_prefix("./") {
        Some("") | None => path,
        Some(inside) => inside.to_owned(),
    }
}

fn check_size(bytes: u64, room: u64) -> Result<(), Setback> {
    if bytes <= room { Ok(()) } else { Err(too_large()) }
}

fn check_count(listed: usize) -> Result<(), Setback> {
    if listed <= MAX_LISTED { Ok(()) } else { Err(too_large()) }
}

/// The refusal of an entry that is over the limits.
pub(super) fn too_large() -> Setback {
    let reason = format!("it is over {MAX_MIB} MiB or {MAX_FILES} files");
    let advice = "Leave out what the bot does not need, such as earlier builds.";
    Refusal::new(AdmissionStep::Unpack, reason, advice).into()
}

/// The refusal of an archive that cannot be read.
fn damaged(error: impl Display) -> Setback {
    let advice = "Send it again, as a folder, a plain .zip with no password, or a .tar.gz.";
    Refusal::new(AdmissionStep::Unpack, "it cannot be read", format!("{error}\n{advice}")).into()
}

/// A wait for the manager, since a file on his own disk cannot be read.
fn unreadable(path: &Path, error: impl Display) -> Setback {
    Setback::Waiting(format!("cannot read {}: {error}", path.display()))
}
