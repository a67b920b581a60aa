//! What a sandbox shows of this machine: the system, the toolchains and the program's own installation.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::toolchain::Toolchain;
use super::unprivileged::is_public;
use crate::referee::process::command_line::CommandLine;
use crate::referee::process::programs::on_path;
use crate::referee::process::sandbox::FOLDER;

const SYSTEM: [&str; 5] = ["/usr", "/bin", "/sbin", "/lib", "/lib64"];
const SYSTEM_BINS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// How the names begin of what runtimes need in `/etc`.
const ETC: [&str; 4] = ["alternatives", "ld.so.", "java", "crypto-policies"];
/// Further tools that Debian's packages cannot start without their folder in `/etc`.
const TOOL_SETTINGS: [(&str, &str); 4] =
    [("mvn", "/etc/maven"), ("mono", "/etc/mono"), ("mcs", "/etc/mono"), ("Rscript", "/etc/R")];
/// These work in every sandbox, wherever they are installed, since a script may call any of them.
const TOOLCHAINS: [&str; 7] = ["python3", "rustc", "node", "javac", "java", "cc", "go"];
const SHIMS: [&str; 5] = ["python3", "python", "rustc", "cargo", "node"];
/// Holds a link to each further tool, by the name that it has on our PATH.
const TOOLS_BIN: &str = "/sandbox/bin";

/// What every sandbox shows.
static COMMON: LazyLock<SandboxView> = LazyLock::new(SandboxView::common);

#[derive(Clone, Default)]
pub(super) struct SandboxView {
    /// Files and folders, which have the same paths inside.
    pub(super) paths: Vec<PathBuf>,
    /// The target of each link, by its place.
    pub(super) links: BTreeMap<PathBuf, PathBuf>,
    /// What toolchains need to find their parts.
    pub(super) variables: BTreeMap<String, OsString>,
    bins: Vec<PathBuf>,
}

impl SandboxView {
    /// What every sandbox shows, and these tools too. One that is not on our PATH is left out.
    pub(super) fn with_tools(tools: &[String]) -> SandboxView {
        let mut view = COMMON.clone();
        for name in tools {
            let is_common = TOOLCHAINS.contains(&name.as_str()) || SHIMS.contains(&name.as_str());
            if !is_common
                && !name.contains('/')
                && let Some(program) = on_path(name)
            {
                view.add_tool(name, &program);
            }
        }
        view
    }

    /// What every sandbox shows: the system's folders, a little of `/etc`, and the usual
    /// toolchains.
    fn common() -> SandboxView {
        let mut view = SandboxView::default();
        for path in SYSTEM.map(PathBuf::from) {
            // Each mount takes time, and most of these are links into `/usr`.
            if let Ok(target) = fs::read_link(&path) {
                view.links.insert(path, target);
            } else {
                view.add_path(path);
            }
        }
        for item in fs::read_dir("/etc").into_iter().flatten().flatten() {
            if ETC.iter().any(|start| item.file_name().to_string_lossy().starts_with(start)) {
                view.add_path(item.path());
            }
        }
        for toolchain in TOOLCHAINS.into_iter().filter_map(Toolchain::named) {
            view.add_toolchain(toolchain);
        }
        view
    }

    /// Shows a program that we have `found`, and returns what it is called in the sandbox.
    pub(super) fn add_program(&mut self, line: &CommandLine, found: &Path) -> io::Result<PathBuf> {
        let real = found.canonicalize()?;
        if let Some(dir) = &line.dir
            && let Ok(inside) = real.strip_prefix(dir.canonicalize()?)
        {
            return Ok(Path::new(FOLDER).join(inside));
        }
        // The sandbox's PATH leads past a shim, to the program itself.
        let name = line.program();
        if SHIMS.contains(&name) && self.bins().iter().any(|bin| self.shows(&bin.join(name))) {
            return Ok(name.into());
        }
        // A link's own name can matter, as that of a virtual environment's `python` does.
        let given = std::path::absolute(found)?;
        if self.shows(&given) {
            return Ok(given);
        }
        for path in Toolchain::of(&real).ok_or(ErrorKind::NotFound)?.paths {
            self.add_path(path);
        }
        Ok(real)
    }

    /// The PATH. The system's folders come last, or they would hide a toolchain that the user prefers.
    pub(super) fn bins(&self) -> Vec<PathBuf> {
        self.bins.iter().cloned().chain(SYSTEM_BINS.map(PathBuf::from)).collect()
    }

    /// The paths that not every sandbox shows.
    pub(super) fn own_paths(&self) -> &[PathBuf] {
        &self.paths[COMMON.paths.len()..]
    }

    /// Shows a further tool with its settings, and puts it on the sandbox's PATH by this name.
    fn add_tool(&mut self, name: &str, program: &Path) {
        let Some(toolchain) = Toolchain::of_tool(name, program) else { return };
        self.links.insert(Path::new(TOOLS_BIN).join(name), toolchain.program.clone());
        self.add_bin(TOOLS_BIN.into());
        self.add_toolchain(toolchain);
        for (tool, settings) in TOOL_SETTINGS {
            if tool == name {
                self.add_path(settings.into());
            }
        }
    }

    fn add_toolchain(&mut self, toolchain: Toolchain) {
        for path in toolchain.paths {
            self.add_path(path);
        }
        if let Some(bin) = toolchain.program.parent() {
            self.add_bin(bin.to_owned());
        }
        self.variables.extend(toolchain.variables);
    }

    /// Shows a file or a folder, unless it is missing or is shown already.
    fn add_path(&mut self, path: PathBuf) {
        // The user nobody can read a private folder in `/usr` only by a mount of its own.
        let is_shown = match self.paths.iter().rfind(|shown| path.starts_with(shown)) {
            Some(shown) if shown == Path::new("/usr") => is_public(&path),
            _ => self.covers(&path),
        };
        if path.exists() && !is_shown {
            self.paths.push(path);
        }
    }

    /// Puts a folder on the sandbox's PATH, unless it is there already.
    fn add_bin(&mut self, bin: PathBuf) {
        if !self.bins().contains(&bin) {
            self.bins.push(bin);
        }
    }

    /// Whether a path is inside anything that is shown.
    fn covers(&self, path: &Path) -> bool {
        self.paths.iter().chain(self.links.keys()).any(|shown| path.starts_with(shown))
    }

    /// Whether there is such a file in the sandbox, even if it is a link.
    fn shows(&self, path: &Path) -> bool {
        self.covers(path) && path.canonicalize().is_ok_and(|real| self.covers(&real))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_is_shown_with_its_installation_and_without_its_neighbours() {
        let top = tempfile::tempdir().unwrap();
        let top = top.path().canonicalize().unwrap();
        let mut view = SandboxView::default();
        for (name, program, part) in [
            ("kotlin", "sdk/bin/kotlin", "sdk/lib/stdlib.jar"),
            ("dotnet", ".dotnet/dotnet", ".dotnet/shared/runtime"),
            ("lua", "downloads/lua5.4", "downloads/diary"),
        ] {
            for path in [top.join(program), top.join(part)] {
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, "").unwrap();
            }
            view.add_tool(name, &top.join(program));
            assert_eq!(view.links[&Path::new(TOOLS_BIN).join(name)], top.join(program));
        }
        assert_eq!(view.paths, ["sdk", ".dotnet", "downloads/lua5.4"].map(|it| top.join(it)));
        assert_eq!(view.bins()[0], Path::new(TOOLS_BIN));
    }
}
