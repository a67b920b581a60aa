//! Finds a program on the PATH, by the name that it has on this system.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// What Windows calls the programs that the manual and the table of languages name.
const WINDOWS_NAMES: [(&str, &[&str]); 5] = [
    ("python3", &["python", "py"]),
    ("python", &["py"]),
    ("cc", &["gcc", "clang"]),
    ("c++", &["g++", "clang++"]),
    ("make", &["mingw32-make"]),
];

/// The program of this name on our own PATH.
pub(crate) fn find_installed(name: &str) -> Option<PathBuf> {
    find_on(name, &env::var_os("PATH")?)
}

/// The program of exactly this name on our PATH, unless its folder there is relative.
pub(super) fn on_path(name: &str) -> Option<PathBuf> {
    // A relative folder on the PATH could be an entry's.
    which::which_global(name).ok().filter(|path| path.is_absolute())
}

/// The name by which a person starts this program here.
pub(crate) fn local_name(name: &str) -> String {
    let path = env::var_os("PATH").unwrap_or_default();
    match search(name, &path) {
        Some((found, _)) => found.to_owned(),
        None => other_names(name).first().unwrap_or(&name).to_string(),
    }
}

/// The program of this name in the folders of `path`.
pub(super) fn find_on(name: &str, path: &OsStr) -> Option<PathBuf> {
    let (_, file) = search(name, path)?;
    Some(file)
}

/// Looks on `path` for a program, by each name that it may have here. Returns the name that was
/// found, and its file. An alias of Windows's app store is taken only if there is nothing else.
fn search<'a>(name: &'a str, path: &OsStr) -> Option<(&'a str, PathBuf)> {
    let here = env::current_dir().ok()?;
    let mut alias = None;
    for &candidate in [name].iter().chain(other_names(name)) {
        let Ok(file) = which::which_in(candidate, Some(path), &here) else { continue };
        if !is_store_alias(&file) {
            return Some((candidate, file));
        }
        alias.get_or_insert((candidate, file));
    }
    alias
}

/// What else this system may call a program.
fn other_names(name: &str) -> &'static [&'static str] {
    match WINDOWS_NAMES.iter().find(|(usual, _)| *usual == name) {
        Some((_, others)) if cfg!(windows) => others,
        _ => &[],
    }
}

/// Windows comes with a `python3` and a `python` there, which may only point to its app store.
fn is_store_alias(file: &Path) -> bool {
    cfg!(windows) && file.parent().is_some_and(|folder| folder.ends_with("WindowsApps"))
}

#[cfg(all(test, windows))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn python3_is_the_installed_python_and_the_stores_only_if_there_is_no_other() {
        let root = tempfile::tempdir().unwrap();
        let folders = ["WindowsApps", "bin"].map(|name| root.path().join(name));
        let path = env::join_paths(&folders).unwrap();
        assert_eq!(find_on("python3", &path), None);
        for file in [r"WindowsApps\python3.exe", r"bin\py.exe", r"bin\python.exe"] {
            let file = root.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(&file, "").unwrap();
            assert_eq!(find_on("python3", &path), Some(file));
        }
    }
}
