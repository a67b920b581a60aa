//! Where a program on our PATH really lives, so that a sandbox can show it and little else.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// These are often a shim, as pyenv's and rustup's are, so they are asked where they live.
const QUESTIONS: [(&str, &[&str]); 3] = [
    ("python3", &["-I", "-c", "import sys; print(sys.prefix); print(sys.base_prefix)"]),
    ("rustc", &["--print", "sysroot"]),
    ("node", &["-p", "path.resolve(process.execPath, '../..')"]),
];

pub(super) struct Toolchain {
    /// The folder of its programs.
    pub(super) bin: PathBuf,
    /// The files and folders that it needs.
    pub(super) paths: Vec<PathBuf>,
}

impl Toolchain {
    /// The one that a shell of ours would run by this name. That program may be run, with no sandbox.
    pub(super) fn named(name: &str) -> Option<Toolchain> {
        // A relative folder on the PATH could be an entry's.
        let program = which::which_global(name).ok().filter(|path| path.is_absolute())?;
        let Some((_, question)) = QUESTIONS.iter().find(|(known, _)| *known == name) else {
            return Toolchain::of(&program);
        };
        // In another folder, a file such as `.python-version` could choose the answer.
        let mut ask = Command::new(&program);
        let answer = ask.args(*question).current_dir("/").stdin(Stdio::null()).output().ok()?;
        let prefixes = Vec::from_iter(str::from_utf8(&answer.stdout).ok()?.lines().map(Path::new));
        let bin = prefixes.first()?.join("bin");
        let paths = prefixes.into_iter().flat_map(|it| parts(it, &it.join("bin").join(name)));
        Some(Toolchain { bin, paths: paths.collect() })
    }

    /// The one that holds this program, which is not run.
    pub(super) fn of(program: &Path) -> Option<Toolchain> {
        let program = program.canonicalize().ok()?;
        let bin = program.parent()?.to_owned();
        let paths = match bin.parent() {
            Some(prefix) if bin.ends_with("bin") => parts(prefix, &program),
            _ => vec![program],
        };
        Some(Toolchain { bin, paths })
    }
}

/// All of an installation's folder, unless it may hold the user's own files too.
fn parts(prefix: &Path, program: &Path) -> Vec<PathBuf> {
    let home = env::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or_default();
    let is_shared = home.starts_with(prefix) || prefix.ends_with(".local");
    match prefix.join("lib") {
        lib if !lib.is_dir() => vec![program.to_owned()],
        lib if is_shared => vec![program.to_owned(), lib],
        _ => vec![prefix.to_owned()],
    }
}
