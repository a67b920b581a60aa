//! Puts a starter in a folder, and replaces nothing there.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::ci;
use super::language::Language;

/// Writes all of the starter's files or none, and returns its instructions.
pub(crate) fn write_starter(
    language: Language,
    folder: &Path,
    with_ci: bool,
) -> anyhow::Result<String> {
    ensure!(!folder.is_file(), "expected a folder, found the file {}", folder.display());
    let starter = language.starter();
    let readme = starter.readme() + if with_ci { ci::README } else { "" };
    let for_ci = with_ci.then(|| ci::files(&starter));
    let mut files: Vec<_> =
        starter.files.iter().map(|&(name, text)| (folder.join(name), text)).collect();
    files.extend(for_ci.iter().flatten().map(|(name, text)| (folder.join(name), &**text)));
    if let Some((path, _)) = files.iter().find(|(path, _)| is_taken(path)) {
        bail!("{} exists already, so nothing was written; give another folder", path.display());
    }
    // A new repository often has a README, and the bot works without ours.
    files.extend(Some((folder.join("README.md"), &*readme)).filter(|(path, _)| !is_taken(path)));

    let mut made = Vec::new();
    for (path, text) in &files {
        let written = create(path).and_then(|mut file| {
            made.push(path);
            file.write_all(text.as_bytes())
        });
        if written.is_err() {
            made.iter().for_each(|path| _ = fs::remove_file(path));
        }
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(readme)
}

/// Even by a link that leads nowhere.
fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn create(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)
}
