//! Reads a folder, an archive or a file that a stranger sent. Nothing is written, and no link followed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::Path;

use walkdir::WalkDir;

use super::files::{Files, split};
use super::refusal::{Refusal, Step};
use crate::io::excerpt;

/// The most that an entry may hold, both unpacked and built.
const MAX_MIB: u64 = 200;
const MAX_FILES: usize = 10_000;
/// The most bytes of such an entry in `tar`'s form, with its headers.
pub(super) const MAX_TAR: u64 = (MAX_MIB + 32) << 20;
/// In bytes: of a whole path, and of one part.
const MAX_PATH: usize = 1000;
const MAX_NAME: usize = 255;
pub(super) const ARCHIVES: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];
/// What tools leave among people's files.
const LITTER: [&str; 7] =
    ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", "__pycache__", ".mypy_cache"];

pub(super) fn is_litter(name: &str) -> bool {
    LITTER.contains(&name) || name.starts_with("._") || name.ends_with('~')
}

/// The files of one thing in `entries`.
pub(super) fn unpack(path: &Path) -> Result<Files, Refusal> {
    let mut unpacker = Unpacker::default();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match path.symlink_metadata()?.file_type() {
        kind if kind.is_dir() => unpacker.folder(path)?,
        kind if kind.is_file() => {
            unpacker.room_for(path.metadata()?.len())?;
            unpacker.archive_or_file(&name, BufReader::new(File::open(path)?))?;
        }
        _ => {
            return Err(Refusal::new(
                Step::Unpack,
                "it is a link or a device",
                "Send the files themselves.",
            ));
        }
    }
    let mut files = unpacker.finish()?;
    // A course's site hands out a folder for each student, with what he uploaded in it.
    if let [only] = Vec::from_iter(files.paths())[..] {
        let mut unpacker = Unpacker::default();
        unpacker.archive_or_file(only, Cursor::new(&files.0[only]))?;
        files = unpacker.finish()?;
    }
    Ok(files)
}

/// The files that a build gave.
pub(super) fn unpack_tar(bytes: &[u8]) -> Result<Files, Refusal> {
    let mut unpacker = Unpacker::default();
    unpacker.tar(bytes)?;
    unpacker.finish()
}

#[derive(Default)]
struct Unpacker {
    files: Files,
    /// Each link's path, and the path that it leads to.
    links: BTreeMap<String, String>,
    bytes: u64,
}

impl Unpacker {
    fn folder(&mut self, top: &Path) -> Result<(), Refusal> {
        let walk = WalkDir::new(top).min_depth(1).sort_by_file_name().into_iter();
        for found in walk.filter_entry(|it| !is_litter(&it.file_name().to_string_lossy())) {
            let found = found.map_err(io::Error::from)?;
            let path = found.path().strip_prefix(top).unwrap_or(found.path()).to_string_lossy();
            match found.file_type() {
                kind if kind.is_dir() => self.add(&format!("{path}/"), io::empty())?,
                kind if kind.is_file() => self.add(&path, File::open(found.path())?)?,
                kind if kind.is_symlink() => {
                    self.link(&path, &fs::read_link(found.path())?.to_string_lossy(), true)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn archive_or_file(&mut self, name: &str, source: impl Read + Seek) -> Result<(), Refusal> {
        match ARCHIVES.into_iter().find(|ending| name.to_lowercase().ends_with(ending)) {
            Some(".zip") => self.zip(source),
            Some(".tar") => self.tar(source),
            Some(_) => self.tar(flate2::read::MultiGzDecoder::new(source)),
            None => self.add(name, source),
        }
    }

    fn zip(&mut self, source: impl Read + Seek) -> Result<(), Refusal> {
        let mut archive = zip::ZipArchive::new(source).map_err(io::Error::other)?;
        for index in 0..archive.len() {
            let file = archive.by_index(index).map_err(io::Error::other)?;
            let path = file.name().map_err(io::Error::other)?.into_owned();
            if file.is_symlink() {
                self.link(&path, &io::read_to_string(file.take(MAX_PATH as u64))?, true)?;
            } else {
                self.room_for(file.size())?;
                self.add(&path, file)?;
            }
        }
        Ok(())
    }

    fn tar(&mut self, source: impl Read) -> Result<(), Refusal> {
        for file in tar::Archive::new(source.take(MAX_TAR)).entries()? {
            let file = file?;
            let path = String::from_utf8_lossy(&file.path_bytes()).into_owned();
            match file.header().entry_type() {
                kind if kind.is_dir() => self.add(&format!("{path}/"), io::empty())?,
                kind if kind.is_file() || kind.is_gnu_sparse() => {
                    self.room_for(file.size())?;
                    self.add(&path, file)?;
                }
                kind if kind.is_symlink() || kind.is_hard_link() => {
                    let target = file.link_name_bytes().unwrap_or_default();
                    self.link(&path, &String::from_utf8_lossy(&target), kind.is_symlink())?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add(&mut self, written: &str, source: impl Read) -> Result<(), Refusal> {
        let Some(mut path) = checked(written)? else { return Ok(()) };
        let mut bytes = Vec::new();
        source.take((MAX_MIB << 20) - self.bytes + 1).read_to_end(&mut bytes)?;
        self.room_for(bytes.len() as u64)?;
        self.bytes += bytes.len() as u64;
        path.extend(written.ends_with(['/', '\\']).then_some('/'));
        self.files.0.insert(path, bytes);
        Ok(())
    }

    /// A symbolic link's `target` is relative to the link's folder, and a hard one's to the top.
    fn link(&mut self, written: &str, target: &str, is_symbolic: bool) -> Result<(), Refusal> {
        let Some(path) = checked(written)? else { return Ok(()) };
        let Some(target) = resolve(if is_symbolic { split(&path).0 } else { "" }, target) else {
            let reason = format!("the link {} leads out of it", excerpt(&path));
            return Err(Refusal::new(
                Step::Unpack,
                reason,
                "Leave the link out, or send the file itself.",
            ));
        };
        self.room_for(0)?;
        self.links.insert(path, target);
        Ok(())
    }

    fn room_for(&self, bytes: u64) -> Result<(), Refusal> {
        if bytes <= (MAX_MIB << 20) - self.bytes
            && self.files.0.len() + self.links.len() < MAX_FILES
        {
            return Ok(());
        }
        let reason = format!("it is over {MAX_MIB} MiB or {MAX_FILES} files");
        Err(Refusal::new(
            Step::Unpack,
            reason,
            "Leave out what the bot does not need, such as earlier builds.",
        ))
    }

    /// Each link becomes a copy of what it leads to, if that is there.
    fn finish(mut self) -> Result<Files, Refusal> {
        let links = std::mem::take(&mut self.links);
        for (path, target) in &links {
            let chain = std::iter::successors(Some(target), |it| links.get(*it));
            let target = chain.take(16).last().unwrap_or(target);
            let from = self.files.0.range(target.clone()..).map(|(it, _)| it);
            let rests = from.map_while(|it| Some(it.strip_prefix(target)?.to_owned()));
            for rest in Vec::from_iter(rests.filter(|it| it.is_empty() || it.starts_with('/'))) {
                let bytes = self.files.0[&format!("{target}{rest}")].clone();
                self.add(&format!("{path}{rest}"), &bytes[..])?;
            }
        }
        let has_more = |path: &&str| {
            let folder = format!("{path}/");
            self.files.0.range(folder.clone()..).next().is_some_and(|it| it.0.starts_with(&folder))
        };
        if let Some(path) = self.files.paths().find(has_more) {
            let reason = format!("{} is both a file and a folder", excerpt(path));
            return Err(Refusal::new(Step::Unpack, reason, "Pack it again."));
        }
        Ok(self.files)
    }
}

/// A path in its plain form, or `None` for the top and for litter.
fn checked(written: &str) -> Result<Option<String>, Refusal> {
    let refuse = |fault| {
        let reason = format!("the path {} {fault}", excerpt(written));
        Refusal::new(Step::Unpack, reason, "Pack the bot's own folder again, with plain names.")
    };
    let path = resolve("", written).ok_or_else(|| refuse("leads out of it"))?;
    if path.len() > MAX_PATH || path.split('/').any(|it| it.len() > MAX_NAME) || path.contains('\0')
    {
        return Err(refuse("is too long, or is no name"));
    }
    Ok(Some(path).filter(|path| !path.is_empty() && !path.split('/').any(is_litter)))
}

/// Where `path` leads from `folder`, unless that is outside the top. Windows writes `\` in zips.
fn resolve(folder: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || cfg!(windows) && path.contains(':') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Refusal {
        let advice = "Send it again, as a folder, a plain .zip with no password, or a .tar.gz.";
        Refusal::new(Step::Unpack, "it cannot be read", format!("{error}\n{advice}"))
    }
}
