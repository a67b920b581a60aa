//! Puts one sandbox together, and the command that starts a program in it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::{env, fs, io};

use super::bubblewrap::Bubblewrap;
use super::filter::filters;
use super::folder::FolderLayout;
use super::hidden::{Installed, PYTHON_STUB};
use super::inheritance::ResourceLimits;
use super::invocation::{CopyRights, Invocation};
use super::view::SandboxView;
use crate::referee::process::command_line::CommandLine;
use crate::referee::process::heap;
use crate::referee::process::launch::Launch;
use crate::referee::process::limits::ProcessLimits;
use crate::referee::process::sandbox::{FOLDER, HOME, Purpose, Sandbox};

const ISOLATION: &str = "--unshare-all --unshare-user --uid 1000 --gid 1000 --cap-drop ALL \
    --die-with-parent --new-session --hostname sandbox --proc /proc --remount-ro /proc --dev /dev";
/// Some runtimes look their user up.
const PASSWD: &str = "entry:x:1000:1000::/tmp:/bin/sh\n";
/// Python looks here before its packages, so `import gobeta` says why it fails on any machine.
const PYTHON_PATH: &str = "/sandbox/python";

/// The command that has bubblewrap start a program in a sandbox of this kind.
pub(in crate::referee::process) fn launch(
    sandbox: Sandbox,
    line: &CommandLine,
    limits: &ProcessLimits,
) -> io::Result<Launch> {
    // Until it starts, a sandbox may hold hundreds of our open files, of which we may have only 1024.
    static TURN: Mutex<()> = Mutex::new(());
    let bubblewrap = Bubblewrap::installed().ok_or(io::Error::other("bwrap is missing"))?;
    let found = line.runnable()?;
    let mut view = SandboxView::with_tools(&line.tools);
    let program = view.add_program(line, &found)?;
    let resources = ResourceLimits::for_sandbox(sandbox)?;
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);

    let mut builder = SandboxBuilder { invocation: Invocation::new(), bubblewrap, sandbox };
    builder.isolate(limits)?;
    builder.show(&view)?;
    let installed = Installed::find(&view);
    // If the engine's own program is gobeta, then it is the manager who asks for it.
    if !installed.contains(&found) {
        builder.hide(&installed, &view)?;
    }
    let copied_bytes = builder.add_folder(line.dir.as_deref())?;
    builder.set_variables(&view, heap::variables(line, limits))?;

    let mut invocation = builder.invocation;
    invocation.add(["--chdir", FOLDER, "--remount-ro", "/dev", "--remount-ro", "/", "--"]);
    // Where folders have no size, this bounds what one call can write before the watchdog looks.
    let file_size = if bubblewrap.has_sizes() { None } else { Some(sandbox.scratch_bytes()) };
    invocation.add(resources.inside(file_size));
    invocation.add([program]);
    invocation.add(line.arguments());
    let command = invocation.finish(&bubblewrap.program, resources)?;
    Ok(Launch { command, scratch_copy: None, copied_bytes, _turn: Some(turn) })
}

struct SandboxBuilder {
    invocation: Invocation,
    bubblewrap: &'static Bubblewrap,
    sandbox: Sandbox,
}

impl SandboxBuilder {
    /// Adds the namespaces, the filters and the scratch folders.
    fn isolate(&mut self, limits: &ProcessLimits) -> io::Result<()> {
        self.invocation.add(ISOLATION.split_whitespace());
        // The filters forbid that too, which is all that an old bubblewrap has.
        if self.bubblewrap.has_sizes() {
            self.invocation.add(["--disable-userns"]);
        }
        for filter in filters(self.sandbox, limits).map_err(io::Error::other)? {
            self.invocation.add_filter(&filter)?;
        }
        if self.sandbox.purpose == Purpose::Play && limits.memory.is_some() {
            // A map of `/dev/zero` is shared memory without a file. This reads the same, and has no map.
            self.invocation.add(["--dev-bind", "/dev/full", "/dev/zero"]);
            // Terminals have buffers too.
            self.invocation.add(["--tmpfs", "/dev/pts", "--remount-ro", "/dev/pts"]);
        }
        for &folder in self.sandbox.scratch_folders() {
            if folder != FOLDER {
                self.add_scratch(folder, 0);
            }
        }
        Ok(())
    }

    /// Adds a folder in memory, with room for the `copied_bytes` besides what may be written.
    fn add_scratch(&mut self, folder: &str, copied_bytes: u64) {
        if self.bubblewrap.has_sizes() {
            let size = self.sandbox.scratch_bytes() + copied_bytes;
            self.invocation.add(["--size", &size.to_string()]);
        }
        self.invocation.add(["--tmpfs", folder]);
    }

    /// Mounts the view's paths read-only, makes its links, and adds an `/etc/passwd`.
    fn show(&mut self, view: &SandboxView) -> io::Result<()> {
        for path in &view.paths {
            self.invocation.mount(path, path)?;
        }
        for (place, target) in &view.links {
            self.invocation.link(target, place);
        }
        self.invocation.write(PASSWD, Path::new("/etc/passwd"))
    }

    /// Covers gobeta's programs, and puts a stub in place of its Python package.
    fn hide(&mut self, installed: &Installed, view: &SandboxView) -> io::Result<()> {
        self.invocation.write(PYTHON_STUB, &Path::new(PYTHON_PATH).join("gobeta.py"))?;
        for path in installed.paths_in(view) {
            if path.is_dir() {
                self.invocation.add([Path::new("--tmpfs"), &path]);
                self.invocation.write(PYTHON_STUB, &path.join("__init__.py"))?;
                self.invocation.add([Path::new("--remount-ro"), &path]);
            } else {
                // On such a mount a device cannot be opened.
                self.invocation.mount(Path::new("/dev/null"), &path)?;
            }
        }
        Ok(())
    }

    /// Adds the program's own folder. Returns the bytes that are copied into it.
    fn add_folder(&mut self, dir: Option<&Path>) -> io::Result<u64> {
        let inside = Path::new(FOLDER);
        let Some(dir) = dir else {
            match self.sandbox.purpose {
                Purpose::Play => self.add_scratch(FOLDER, 0),
                Purpose::Build => self.invocation.folder(inside),
            }
            return Ok(0);
        };
        let dir = dir.canonicalize()?;
        if self.sandbox.purpose == Purpose::Play
            && let Some(layout) = FolderLayout::of(&dir)?
        {
            self.add_scratch(FOLDER, layout.copied_bytes);
            self.fill_folder(&dir, &layout)?;
            return Ok(layout.copied_bytes);
        }
        self.invocation.mount(&dir, inside)?;
        Ok(0)
    }

    /// Fills the program's folder in the sandbox from the real `dir`, as the `layout` says.
    fn fill_folder(&mut self, dir: &Path, layout: &FolderLayout) -> io::Result<()> {
        let inside = Path::new(FOLDER);
        for path in &layout.folders {
            self.invocation.folder(&inside.join(path));
        }
        for path in &layout.copies {
            let source = dir.join(path);
            match File::options().read(true).custom_flags(libc::O_NOFOLLOW).open(&source) {
                Ok(file) => {
                    let is_executable = file.metadata()?.mode() & 0o111 != 0;
                    let rights =
                        if is_executable { CopyRights::Executable } else { CopyRights::Plain };
                    self.invocation.copy(file, rights, &inside.join(path));
                }
                // The program may never need it.
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                    self.invocation.mount(&source, &inside.join(path))?;
                }
                Err(error) => return Err(error),
            }
        }
        for path in &layout.mounts {
            self.invocation.mount(&dir.join(path), &inside.join(path))?;
        }
        for path in &layout.links {
            self.invocation.link(&fs::read_link(dir.join(path))?, &inside.join(path));
        }
        Ok(())
    }

    /// Sets the variables inside the sandbox. The program's `own` come last, so that they win.
    fn set_variables(
        &mut self,
        view: &SandboxView,
        own: BTreeMap<String, OsString>,
    ) -> io::Result<()> {
        let path = env::join_paths(view.bins()).map_err(io::Error::other)?;
        self.invocation.set_variable("PATH", &path);
        for (name, value) in [("HOME", HOME), ("LANG", "C.UTF-8"), ("PYTHONPATH", PYTHON_PATH)] {
            self.invocation.set_variable(name, value.as_ref());
        }
        if !self.bubblewrap.has_sizes() {
            // Otherwise .NET makes an empty file that is far over the limit on a file's size.
            self.invocation.set_variable("DOTNET_EnableWriteXorExecute", "0".as_ref());
        }
        for (name, value) in view.variables.iter().chain(&own) {
            self.invocation.set_variable(name, value);
        }
        Ok(())
    }
}
