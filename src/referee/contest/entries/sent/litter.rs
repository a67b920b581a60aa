//! What tools leave among people's files. It is no part of an entry, and no fault.

use std::collections::HashSet;

use crate::referee::contest::entries::paths::{ending_of, folder_of, folders_above, name_of};

/// Builds of format 1 are recognised by exactly this list. Add to the next one.
const OF_SYSTEMS: [&str; 7] =
    ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", "__pycache__", ".mypy_cache"];
const OF_TOOLS: [&str; 17] = [
    ".venv",
    ".conda",
    ".ipynb_checkpoints",
    ".pytest_cache",
    ".ruff_cache",
    ".tox",
    ".idea",
    ".vscode",
    ".vs",
    ".history",
    ".gradle",
    ".hg",
    ".svn",
    ".pythonlibs",
    ".cmake",
    "CMakeFiles",
    "CMakeCache.txt",
];
const BACKUP_ENDINGS: [&str; 7] = ["bak", "orig", "rej", "swp", "swo", "crdownload", "save"];
const REPORT_ENDINGS: [&str; 7] = ["pdf", "doc", "docx", "odt", "pages", "ppt", "pptx"];
/// What a virtual environment puts beside its `pyvenv.cfg`.
pub(super) const OF_ENVIRONMENTS: [&str; 10] = [
    "bin",
    "Scripts",
    "lib",
    "lib64",
    "Lib",
    "include",
    "Include",
    "share",
    "pyvenv.cfg",
    ".gitignore",
];
/// A manifest, and the folder beside it that its tool builds in.
const BUILD_FOLDERS: [(&str, &str); 4] = [
    ("Cargo.toml", "target"),
    ("pom.xml", "target"),
    ("build.gradle", "build"),
    ("build.gradle.kts", "build"),
];

/// How much counts as litter.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LitterSweep {
    /// Only what the system and version control leave.
    Light,
    Thorough,
}

/// Whether a file or a folder of this name is left by an operating system, Git or Python.
pub(super) fn is_system_litter(name: &str) -> bool {
    OF_SYSTEMS.contains(&name) || name.starts_with("._")
}

/// Whether a file or a folder is litter by its name alone.
pub(super) fn is_litter(name: &str) -> bool {
    is_system_litter(name)
        || OF_TOOLS.contains(&name)
        || name.ends_with('~')
        || name.ends_with(":Zone.Identifier")
        || name.starts_with(".#")
        || name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
        || BACKUP_ENDINGS.contains(&ending_of(name).as_str())
}

/// Whether a file is a written report, such as a PDF.
pub(super) fn is_report(path: &str) -> bool {
    REPORT_ENDINGS.contains(&ending_of(path).as_str())
}

/// The litter of one entry, some of which is known only by what lies beside it.
pub(super) struct Litter {
    sweep: LitterSweep,
    /// Whole files and folders, without a last `/`.
    marked: HashSet<String>,
    /// The folders of vendored crates. Cargo checks that each of their files is there.
    checked: HashSet<String>,
}

impl Litter {
    /// Finds the litter that the files at these paths give away.
    pub(super) fn among(paths: &[&str], sweep: LitterSweep) -> Litter {
        let mut litter = Litter { sweep, marked: HashSet::new(), checked: HashSet::new() };
        let all = HashSet::<&str>::from_iter(paths.iter().copied());
        for path in paths {
            let folder = folder_of(path);
            let beside = |name: &str| format!("{folder}{name}");
            match name_of(path) {
                ".cargo-checksum.json" => {
                    litter.checked.insert(folder.to_owned());
                }
                "pyvenv.cfg" => litter.marked.extend(OF_ENVIRONMENTS.map(beside)),
                "history" if folder.ends_with("/conda-meta/") => {
                    litter.mark_folder(folder.trim_end_matches("conda-meta/"));
                }
                // CMake built in this folder, and it has no sources.
                "CMakeCache.txt" if !all.contains(beside("CMakeLists.txt").as_str()) => {
                    litter.mark_folder(folder);
                }
                name => {
                    for (manifest, built) in BUILD_FOLDERS {
                        if name == manifest {
                            litter.marked.insert(beside(built));
                        }
                    }
                }
            }
        }
        litter
    }

    /// Marks a whole folder as litter, unless it is the entry's top.
    fn mark_folder(&mut self, folder: &str) {
        if let Some(path) = folder.strip_suffix('/') {
            self.marked.insert(path.to_owned());
        }
    }

    /// Whether the file or folder at this path is litter.
    pub(super) fn holds(&self, path: &str) -> bool {
        if path.split('/').any(is_system_litter) {
            return true;
        }
        if self.sweep == LitterSweep::Light
            || folders_above(path).any(|folder| self.checked.contains(folder))
        {
            return false;
        }
        let is_marked = |path: &str| self.marked.contains(path.trim_end_matches('/'));
        path.split('/').any(is_litter) || is_marked(path) || folders_above(path).any(is_marked)
    }
}
