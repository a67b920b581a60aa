//! Runs a program under bubblewrap: with its own folder and the system's, read-only, and nothing else of ours.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use super::command_line::CommandLine;
use super::toolchain::Toolchain;

/// The most processes and threads in one sandbox. The watchdog ends a program that has more.
pub(super) const MAX_TASKS: u64 = 256;
/// The folders that can be written. Each is in memory, and is gone when the program ends.
pub(super) const SCRATCH: [&str; 2] = ["/tmp", "/dev/shm"];
/// Where the program's own folder is.
const FOLDER: &str = "/bot";
const SYSTEM: [&str; 5] = ["/usr", "/bin", "/sbin", "/lib", "/lib64"];
/// How the names begin of what runtimes need in `/etc`.
const ETC: [&str; 4] = ["alternatives", "ld.so.", "java", "crypto-policies"];
/// These work in every sandbox, wherever they are installed, since a script may call any of them.
const TOOLCHAINS: [&str; 7] = ["python3", "rustc", "node", "javac", "java", "cc", "go"];
const SHIMS: [&str; 5] = ["python3", "python", "rustc", "cargo", "node"];
const ISOLATION: &str = "--unshare-all --unshare-user --disable-userns --cap-drop ALL \
    --die-with-parent --new-session --hostname sandbox --proc /proc --remount-ro /proc --dev /dev";

/// What every sandbox shows of this machine.
static HOST: LazyLock<Host> = LazyLock::new(Host::find);

struct Host {
    paths: Vec<PathBuf>,
    /// The PATH.
    bins: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sandbox {
    /// The size of each `SCRATCH` folder, in MiB.
    pub(super) scratch: u64,
    /// The most files in each. Even an empty one takes the kernel's memory.
    pub(super) files: u64,
}

impl Sandbox {
    pub(crate) const FOR_PLAY: Sandbox = Sandbox { scratch: 64, files: 10_000 };
    pub(crate) const FOR_BUILDS: Sandbox = Sandbox { scratch: 1024, files: 100_000 };

    /// Whether sandboxes work on this machine. The error says how to get them.
    pub(crate) fn check() -> anyhow::Result<()> {
        static FAULT: LazyLock<Option<String>> = LazyLock::new(|| {
            let empty = CommandLine::new("/bin/sh", ["-c", ":"]);
            let command = Sandbox::FOR_PLAY.command(&empty, BTreeMap::new());
            match command.and_then(|mut it| it.stdin(Stdio::null()).output()) {
                Ok(ran) if ran.status.success() => None,
                Ok(ran) => Some(String::from_utf8_lossy(&ran.stderr).trim().to_owned()),
                Err(error) => Some(error.to_string()),
            }
        });
        let Some(fault) = &*FAULT else { return Ok(()) };
        anyhow::bail!(
            "the sandbox does not work here ({fault}). It needs Linux, bubblewrap 0.8 or later \
             ('apt install bubblewrap') and user namespaces, which a container may forbid"
        )
    }

    /// The first of `secrets` that `command` could read in a sandbox, and the folder that holds it.
    pub(crate) fn exposed<'a>(
        command: &CommandLine,
        secrets: &'a [PathBuf],
    ) -> Option<(&'a Path, PathBuf)> {
        let own = command.find(command.program()).and_then(|it| place(command, &it).ok());
        let own = own.into_iter().flat_map(|(_, paths)| paths).chain(command.dir.clone());
        let shown =
            Vec::from_iter(HOST.paths.iter().cloned().chain(own).flat_map(fs::canonicalize));
        secrets.iter().find_map(|secret| {
            // It may be still to be made.
            let real = std::path::absolute(secret)
                .ok()?
                .ancestors()
                .find_map(|it| it.canonicalize().ok())?;
            Some((secret.as_path(), shown.iter().find(|folder| real.starts_with(folder))?.clone()))
        })
    }

    /// `variables` are all that it gets, besides a PATH, a HOME and a LANG.
    pub(super) fn command(
        self,
        command: &CommandLine,
        variables: BTreeMap<String, OsString>,
    ) -> io::Result<Command> {
        let bubblewrap = which::which_global("bwrap");
        let mut ready = Command::new(bubblewrap.or(Err(io::Error::other("bwrap is missing")))?);
        // Its own variables can be read from inside.
        ready.env_clear().args(ISOLATION.split_whitespace());
        for folder in SCRATCH {
            ready.args(["--size", &(self.scratch << 20).to_string(), "--tmpfs", folder]);
        }
        let (program, own) = place(command, &command.runnable()?)?;
        for path in HOST.paths.iter().chain(&own) {
            // Each mount takes time, and most of these are links into `/usr`.
            match fs::read_link(path).ok().filter(|_| SYSTEM.iter().any(|it| path == Path::new(it)))
            {
                Some(target) => ready.arg("--symlink").args([&target, path]),
                None => ready.arg("--ro-bind").args([path, path]),
            };
        }
        match &command.dir {
            Some(dir) => ready.arg("--ro-bind").arg(dir.canonicalize()?).arg(FOLDER),
            None => ready.args(["--dir", FOLDER]),
        };
        ready.args(["--chdir", FOLDER, "--remount-ro", "/dev", "--remount-ro", "/"]);
        let path = env::join_paths(&HOST.bins).map_err(io::Error::other)?;
        let ours = [("PATH", path), ("HOME", SCRATCH[0].into()), ("LANG", "C.UTF-8".into())];
        for (name, value) in
            ours.map(|(name, it)| (name.to_owned(), it)).into_iter().chain(variables)
        {
            ready.args(["--setenv", &name]).arg(value);
        }
        // The kernel stops a flood of forks between two looks of the watchdog. Set outside the
        // sandbox, this limit would count all the user's processes.
        ready.args(["--", "/usr/bin/prlimit", "--core=0", &format!("--nproc={}", 2 * MAX_TASKS)]);
        ready.arg("--").arg(program).args(command.arguments());
        Ok(ready)
    }
}

/// What a program that we have `found` is called in the sandbox, and what more it needs to be shown.
fn place(command: &CommandLine, found: &Path) -> io::Result<(PathBuf, Vec<PathBuf>)> {
    let (name, real) = (command.program(), found.canonicalize()?);
    let dir = command.dir.as_deref().map(Path::canonicalize).transpose()?;
    if let Some(inside) = dir.and_then(|dir| real.strip_prefix(dir).ok()) {
        return Ok((Path::new(FOLDER).join(inside), Vec::new()));
    }
    // The sandbox's PATH leads past a shim, to the program itself.
    if SHIMS.contains(&name) && HOST.bins.iter().any(|bin| HOST.shows(&bin.join(name))) {
        return Ok((name.into(), Vec::new()));
    }
    // A link's own name can matter, as that of a virtual environment's `python` does.
    let given = std::path::absolute(found)?;
    if HOST.shows(&given) {
        return Ok((given, Vec::new()));
    }
    let paths = Toolchain::of(&real).ok_or(ErrorKind::NotFound)?.paths;
    Ok((real, paths.into_iter().filter(|path| !HOST.shows(path)).collect()))
}

impl Host {
    fn find() -> Host {
        let etc = fs::read_dir("/etc").into_iter().flatten().flatten();
        let etc = etc
            .filter(|it| ETC.iter().any(|name| it.file_name().to_string_lossy().starts_with(name)));
        let system = SYSTEM.iter().map(PathBuf::from).chain(etc.map(|it| it.path()));
        let mut host = Host { paths: system.filter(|it| it.exists()).collect(), bins: Vec::new() };
        for Toolchain { bin, paths } in TOOLCHAINS.into_iter().filter_map(Toolchain::named) {
            for path in paths {
                if path.exists() && !host.paths.iter().any(|shown| path.starts_with(shown)) {
                    host.paths.push(path);
                }
            }
            host.bins.push(bin);
        }
        // The system's come last, or they would hide a toolchain that the user prefers.
        let last = ["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from);
        host.bins.retain(|bin| !last.contains(bin));
        host.bins.extend(last);
        host
    }

    /// Whether there is such a file in the sandbox, even if it is a link.
    fn shows(&self, path: &Path) -> bool {
        let is_shown = |path: &Path| self.paths.iter().any(|shown| path.starts_with(shown));
        is_shown(path) && path.canonicalize().is_ok_and(|real| is_shown(&real))
    }
}
