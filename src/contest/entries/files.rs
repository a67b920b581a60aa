//! An entry's files, held in memory until they are known to be fit to write.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::io::create_folder;

/// The endings of files that a compiler or a shell reads.
const TEXT: &str = "py js mjs cjs c h cpp cc cxx hpp rs java toml sh mk makefile";

/// By path, with `/` between the parts. A folder's path ends with one. There are no links.
#[derive(Default)]
pub(super) struct Files(pub(super) BTreeMap<String, Vec<u8>>);

impl Files {
    /// Those of files, and not of folders.
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str).filter(|path| !path.ends_with('/'))
    }

    pub(super) fn text(&self, path: &str) -> String {
        String::from_utf8_lossy(self.0.get(path).map_or(&[], Vec::as_slice)).into_owned()
    }

    /// Keeps only what is in `folder`, which becomes the top.
    pub(super) fn enter(&mut self, folder: &str) {
        let inside = std::mem::take(&mut self.0).into_iter().filter_map(|(path, bytes)| {
            Some((path.strip_prefix(folder).filter(|it| !it.is_empty())?.to_owned(), bytes))
        });
        self.0 = inside.collect();
    }

    pub(super) fn rename(&mut self, from: &str, to: &str) {
        if let Some(bytes) = self.0.remove(from) {
            self.0.insert(to.to_owned(), bytes);
        }
    }

    /// Makes sources and scripts UTF-8 with LF. A shell reads no CRLF, and `javac` no byte-order mark.
    pub(super) fn tidy(&mut self) {
        for (path, bytes) in &mut self.0 {
            let ending = path.rsplit(['.', '/']).next().unwrap_or_default().to_lowercase();
            let (text, _, is_other) = encoding_rs::UTF_8.decode(bytes);
            if !is_other && (text.starts_with("#!") || TEXT.split(' ').any(|it| it == ending)) {
                *bytes = text.replace("\r\n", "\n").into_bytes();
            }
        }
    }

    /// It tells one version from another, however each was packed.
    pub(super) fn hash(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for (path, bytes) in self.0.iter().filter(|(path, _)| !path.ends_with('/')) {
            hasher.update(format!("{path}\0{}\0", bytes.len()).as_bytes()).update(bytes);
        }
        hasher.finalize().to_hex()[..16].to_owned()
    }

    /// Replaces `folder`. Every file is read-only, and can be run, since run bits get lost in the post.
    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        create_folder(folder)?;
        for (path, bytes) in &self.0 {
            fs::create_dir_all(folder.join(split(path).0))?;
            if !path.ends_with('/') {
                let mut options = File::options();
                #[cfg(unix)]
                std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o555);
                let mut file = options.write(true).create_new(true).open(folder.join(path))?;
                file.write_all(bytes)?;
                file.sync_all()?;
            }
        }
        Ok(())
    }
}

/// A path's folder, which is empty or ends with `/`, and its file's name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}
