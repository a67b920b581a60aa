//! Puts a starter in a folder, and replaces nothing there.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::ci;
use crate::referee::languages::Language;

/// Writes all of the starter's files or none, and returns its instructions.
pub(crate) fn write_starter(
    language: Language,
    folder: &Path,
    with_ci: bool,
) -> anyhow::Result<String> {
    ensure!(!folder.is_file(), "expected a folder, found the file {}", folder.display());
    let starter = language.starter();
    let readme = starter.readme() + if with_ci { ci::README } else { "" };
    let mut files = Vec::new();
    for &(name, text) in starter.files {
        files.push((folder.join(name), text.to_owned()));
    }
    if with_ci {
        files.extend(ci::files(&starter).map(|(name, text)| (folder.join(name), text)));
    }
    if let Some((path, _)) = files.iter().find(|(path, _)| is_taken(path)) {
        bail!("{} exists already, so nothing was written; give another folder", path.display());
    }
    // A new repository often has these, and the bot works without ours.
    let mut extras = vec![("README.md", readme.clone()), (".gitignore", starter.gitignore())];
    if with_ci {
        extras.push((".gitattributes", ci::GITATTRIBUTES.to_owned()));
    }
    for (name, text) in extras {
        let path = folder.join(name);
        if !is_taken(&path) {
            files.push((path, text));
        }
    }
    write_all_or_none(&files)?;
    Ok(readme)
}

/// Creates each file with its text. If one fails, it removes those that it has made.
fn write_all_or_none(files: &[(PathBuf, String)]) -> anyhow::Result<()> {
    let mut made = Vec::new();
    for (path, text) in files {
        let written = create(path).and_then(|mut file| {
            made.push(path);
            file.write_all(text.as_bytes())
        });
        if let Err(error) = written {
            for made_path in &made {
                let _ = fs::remove_file(made_path);
            }
            return Err(error).with_context(|| format!("cannot write {}", path.display()));
        }
    }
    Ok(())
}

/// Whether anything has this name, even a link that leads nowhere.
fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Creates a file and any folders above it. It fails if the file exists.
fn create(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::create_new(path)
}
