//! Where a program on our PATH really lives, so that a sandbox can show it and little else.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::referee::process::programs::on_path;

/// Prints the environment's folder and that of the Python it was made from. If the user has
/// packages of his own, their base and their folder follow.
const PYTHON_QUESTION: &str = "import site, sys
print(sys.prefix, sys.base_prefix, sep='\\n')
if site.ENABLE_USER_SITE: print(site.getuserbase(), site.getusersitepackages(), sep='\\n')";
/// Linux follows no more links than this in a row.
const MAX_LINKS: usize = 40;

pub(super) struct Toolchain {
    /// Its other programs are beside this one.
    pub(super) program: PathBuf,
    /// The files and folders that it needs.
    pub(super) paths: Vec<PathBuf>,
    pub(super) variables: BTreeMap<String, OsString>,
}

impl Toolchain {
    /// The toolchain of the program that has this name on our PATH, if there is one. That program
    /// may be run, with no sandbox, to ask where it lives.
    pub(super) fn named(name: &str) -> Option<Toolchain> {
        let program = on_path(name)?;
        // These are often a shim, as pyenv's and rustup's are, so they are asked where they live.
        let question: &[&str] = match name {
            "python3" => return Toolchain::of_python(&program),
            "rustc" => &["--print", "sysroot"],
            "node" => &["-p", "path.resolve(process.execPath, '../..')"],
            _ => return Toolchain::of(&program),
        };
        let answer = ask(&program, question)?;
        let prefix = answer.first()?;
        Some(Toolchain::in_prefix(prefix, name))
    }

    /// The toolchain that holds this program, judged by its path alone. `None` if it does not
    /// exist.
    pub(super) fn of(program: &Path) -> Option<Toolchain> {
        let program = program.canonicalize().ok()?;
        let paths = installation(&program);
        Some(Toolchain { program, paths, variables: BTreeMap::new() })
    }

    /// As `of`, for a language's tool. Some, such as .NET and Zig, have no `bin` but a folder by
    /// their name, which is then shown whole.
    pub(super) fn of_tool(name: &str, program: &Path) -> Option<Toolchain> {
        let mut toolchain = Toolchain::of(program)?;
        let folder = toolchain.program.parent()?;
        let folder_name = folder.file_name()?.to_string_lossy();
        if folder_name.trim_start_matches('.').starts_with(name) && !is_shared(folder) {
            toolchain.paths = vec![folder.to_owned()];
        }
        Some(toolchain)
    }

    /// The toolchain whose program is `PREFIX/bin/NAME`.
    fn in_prefix(prefix: &Path, name: &str) -> Toolchain {
        let program = prefix.join("bin").join(name);
        Toolchain { paths: installation(&program), program, variables: BTreeMap::new() }
    }

    /// Asks a Python where its environment, its base and the user's own packages are.
    fn of_python(program: &Path) -> Option<Toolchain> {
        let answer = ask(program, &["-E", "-c", PYTHON_QUESTION])?;
        let mut python = Toolchain::in_prefix(answer.first()?, "python3");
        if let Some(base) = answer.get(1) {
            python.paths.extend(Toolchain::in_prefix(base, "python3").paths);
        }
        if let [_, _, user_base, user_packages] = &answer[..]
            && user_packages.is_dir()
        {
            python.paths.push(user_packages.clone());
            python.variables.insert("PYTHONUSERBASE".to_owned(), user_base.into());
        }
        // A virtual environment's link may reach its Python by way of other folders.
        let mut step = python.program.clone();
        for _ in 0..MAX_LINKS {
            let Ok(target) = fs::read_link(&step) else { break };
            let is_elsewhere = target.is_absolute();
            step = step.parent()?.join(target);
            if is_elsewhere {
                python.paths.extend(installation(&step));
            }
        }
        Some(python)
    }
}

/// The paths that a program prints, one on each line.
fn ask(program: &Path, question: &[&str]) -> Option<Vec<PathBuf>> {
    let mut command = Command::new(program);
    // In another folder, a file such as `.python-version` could choose the answer.
    command.args(question).current_dir("/").stdin(Stdio::null());
    let answer = String::from_utf8(command.output().ok()?.stdout).ok()?;
    Some(answer.lines().map(PathBuf::from).filter(|path| path.is_absolute()).collect())
}

/// The paths that a sandbox must show for a program to run. For `PREFIX/bin/NAME` with a
/// `PREFIX/lib`, that is all of `PREFIX`, or only the program and `lib` if the user's own files may
/// be there too. For any other, it is the program alone.
fn installation(program: &Path) -> Vec<PathBuf> {
    let bin = program.parent().filter(|folder| folder.ends_with("bin"));
    let Some(prefix) = bin.and_then(Path::parent) else { return vec![program.to_owned()] };
    let lib = prefix.join("lib");
    if !lib.is_dir() {
        vec![program.to_owned()]
    } else if is_shared(prefix) {
        vec![program.to_owned(), lib]
    } else {
        vec![prefix.to_owned()]
    }
}

/// Whether a folder may hold the user's own files: it holds his home, or is a `.local`.
fn is_shared(folder: &Path) -> bool {
    let home = env::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or_default();
    home.starts_with(folder) || folder.ends_with(".local")
}
