//! A file that a flag writes. It replaces only what gobeta wrote, and nobody has changed since.
//!
//! A list of positions looks the same whoever wrote it, so each file gets a checksum in an extended
//! attribute. A copy loses that and Windows has none, so such a file is judged by its form.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, ensure};

use super::atomic::{check_writable, create_folder, write_atomically};

#[cfg(unix)]
const ATTRIBUTE: &str = "user.gobeta.checksum";

pub(crate) struct OutputFile {
    flag: &'static str,
    /// Whether a file has the form that this flag writes.
    fits: fn(&str) -> bool,
    is_also_handmade: bool,
}

impl OutputFile {
    /// The kind of file that `flag` writes. `fits` says whether a text has the form of that kind.
    pub(crate) const fn new(flag: &'static str, fits: fn(&str) -> bool) -> OutputFile {
        OutputFile { flag, fits, is_also_handmade: false }
    }

    /// Marks a kind of file that people also write by hand. Its form then does not show that gobeta
    /// wrote it, so a file with no checksum is replaced only by the very same text.
    pub(crate) const fn also_handmade(self) -> OutputFile {
        OutputFile { is_also_handmade: true, ..self }
    }

    /// Refuses a path that cannot be written, or that holds something else. Call it before the work.
    ///
    /// The folder is made if it is missing.
    pub(crate) fn check(&self, path: &Path) -> anyhow::Result<()> {
        self.check_for(path, None)
    }

    /// Writes the file in one step, unless something else has been put there meanwhile.
    pub(crate) fn write(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        if self.is_also_handmade {
            let mut new = Vec::new();
            fill(&mut new)?;
            self.check_for(path, Some(&new))?;
            write_atomically(path, |out| out.write_all(&new))?;
        } else {
            self.check(path)?;
            write_atomically(path, fill)?;
        }
        #[cfg(unix)]
        if path.is_file()
            && let Ok(sum) = self.checksum(path)
        {
            // Some file systems have no attributes.
            let _ = xattr::set_deref(path, ATTRIBUTE, &sum);
        }
        Ok(())
    }

    /// As `write`, but with no path it writes to standard output.
    pub(crate) fn write_or_print(
        &self,
        path: Option<&Path>,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        match path {
            Some(path) => self.write(path, fill),
            None => Ok(fill(&mut io::stdout().lock())?),
        }
    }

    /// As `check`. `new` is what will be written, where that is known and matters.
    fn check_for(&self, path: &Path, new: Option<&[u8]>) -> anyhow::Result<()> {
        let flag = self.flag;
        let file = path.display();
        ensure!(
            self.may_replace(path, new).with_context(|| format!("cannot read {file}"))?,
            "{flag} would replace {file}, which is not as {flag} wrote it; give {flag} another \
             file, or delete that one"
        );
        if let Some(folder) = path.parent()
            && folder != Path::new("")
            && !folder.exists()
        {
            create_folder(folder).with_context(|| format!("cannot write {file}"))?;
        }
        Ok(check_writable(path)?)
    }

    /// Whether nothing of value is lost by writing to `path`. A file with a stored checksum must
    /// still match it. Any other must have the right form, and equal `new` if that is given.
    fn may_replace(&self, path: &Path, new: Option<&[u8]>) -> io::Result<bool> {
        if !path.is_file() {
            return Ok(true);
        }
        if fs::metadata(path)?.len() == 0 {
            // `mktemp` makes an empty file to be written to, but a match's records start empty too.
            return Ok(path.extension().is_none_or(|extension| extension != "jsonl"));
        }
        let fits = |old: &[u8]| (self.fits)(&String::from_utf8_lossy(old));
        #[cfg(unix)]
        if let Ok(Some(stored)) = xattr::get_deref(path, ATTRIBUTE) {
            if stored != self.checksum(path)? {
                return Ok(false);
            }
            // The kinds that people write too share one flag, so only the form tells them apart.
            return Ok(!self.is_also_handmade || fits(&fs::read(path)?));
        }
        let old = fs::read(path)?;
        Ok(fits(&old) && new.is_none_or(|new| new == old))
    }

    /// What the attribute holds: this flag, and a CRC of the file's contents.
    #[cfg(unix)]
    fn checksum(&self, path: &Path) -> io::Result<Vec<u8>> {
        use std::io::{BufRead, BufReader};
        let mut file = BufReader::new(fs::File::open(path)?);
        let mut hasher = crc32fast::Hasher::new();
        loop {
            let bytes = file.fill_buf()?;
            if bytes.is_empty() {
                break;
            }
            hasher.update(bytes);
            let length = bytes.len();
            file.consume(length);
        }
        Ok(format!("{} {:08x}", self.flag, hasher.finalize()).into_bytes())
    }
}
