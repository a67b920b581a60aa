//! An entry's files, held in memory until they are known to be fit to write.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::paths::folder_of;
use super::text::decode;
use crate::io::{create_folder, sync_file};

/// By path. There are no links.
#[derive(Clone, Default)]
pub(crate) struct Files(pub(crate) BTreeMap<String, Vec<u8>>);

impl Files {
    /// The paths of its files, without those of folders.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(path, _)| path)
    }

    /// Each file's path and bytes.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let all = self.0.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()));
        all.filter(|(path, _)| !path.ends_with('/'))
    }

    /// The stored copy of this path, which lives as long as the files do. `None` if there is no
    /// such file.
    pub(crate) fn find(&self, path: &str) -> Option<&str> {
        self.0.get_key_value(path).map(|(path, _)| path.as_str())
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    /// All that is in a folder, at any depth.
    pub(crate) fn under(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let folder = folder.to_owned();
        // The paths are sorted, so those in one folder are side by side.
        let onwards = self.0.range(folder.clone()..).map(|(path, _)| path.as_str());
        onwards.take_while(move |path| path.starts_with(&folder))
    }

    /// All that is in the folder of this name, or the file. `path` has no last `/`.
    pub(crate) fn at_or_under(&self, path: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.under(&format!("{path}/")).chain(self.find(path))
    }

    pub(crate) fn has_folder(&self, folder: &str) -> bool {
        self.under(folder).next().is_some()
    }

    /// A file's text, which is empty if there is no such file.
    pub(crate) fn text(&self, path: &str) -> Cow<'_, str> {
        decode(self.0.get(path).map_or(&[], Vec::as_slice))
    }

    pub(crate) fn put(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.0.insert(path.to_owned(), bytes.into());
    }

    pub(crate) fn rename(&mut self, from: &str, to: &str) {
        if let Some(bytes) = self.0.remove(from) {
            self.put(to, bytes);
        }
    }

    /// Keeps only what is in `folder`, which becomes the top.
    pub(crate) fn enter(&mut self, folder: &str) {
        for (path, bytes) in std::mem::take(&mut self.0) {
            if let Some(inside) = path.strip_prefix(folder).filter(|inside| !inside.is_empty()) {
                self.put(inside, bytes);
            }
        }
    }

    /// A hash that tells one version of an entry from another, however each was packed.
    pub(crate) fn hash(&self) -> String {
        self.hash_with(blake3::Hasher::new_derive_key("gobeta entry, as it was sent"))
    }

    /// The first 16 digits of a hash of every path and its bytes.
    pub(crate) fn hash_with(&self, mut hasher: blake3::Hasher) -> String {
        for (path, bytes) in self.iter() {
            hasher.update(format!("{path}\0{}\0", bytes.len()).as_bytes());
            hasher.update(bytes);
        }
        hasher.finalize().to_hex()[..16].to_owned()
    }

    /// A hash that is the same for files that hold the same, whatever their names and line ends.
    pub(crate) fn contents_hash(&self) -> String {
        let mut hashes = Vec::new();
        for (_, bytes) in self.iter() {
            let hash = match str::from_utf8(bytes) {
                Ok(text) => blake3::hash(text.replace("\r\n", "\n").as_bytes()),
                Err(_) => blake3::hash(bytes),
            };
            hashes.push(*hash.as_bytes());
        }
        hashes.sort_unstable();
        blake3::hash(hashes.as_flattened()).to_hex().to_string()
    }

    /// Replaces `folder` with these files. Each is made executable, since archives and uploads
    /// often lose that permission.
    pub(crate) fn write(&self, folder: &Path) -> io::Result<()> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        create_folder(folder)?;
        for (path, bytes) in &self.0 {
            fs::create_dir_all(folder.join(folder_of(path)))?;
            if path.ends_with('/') {
                continue;
            }
            let mut options = File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
            let mut file = options.write(true).create_new(true).open(folder.join(path))?;
            file.write_all(bytes)?;
            sync_file(&file)?;
        }
        Ok(())
    }
}

/// Whether it is a program or an object file of Linux, macOS or Windows.
pub(crate) fn is_machine_code(bytes: &[u8]) -> bool {
    let marks: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ\x90\0"];
    marks.iter().any(|mark| bytes.starts_with(mark))
}
