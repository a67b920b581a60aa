//! What is asked before any sandbox is used: whether it works here, and whether it would show a secret.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::LazyLock;

use super::bubblewrap::{Bubblewrap, OLDEST};
use super::inheritance::ResourceLimits;
use super::start::launch;
use super::view::SandboxView;
use crate::io::with_advice;
use crate::referee::process::command_line::CommandLine;
use crate::referee::process::limits::ProcessLimits;
use crate::referee::process::sandbox::Sandbox;

const APPARMOR_SWITCH: &str = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";
/// What bubblewrap says when it has a user namespace, but AppArmor leaves it no rights there.
const APPARMOR_SIGNS: [&str; 2] = ["Failed RTM_NEWADDR", "setting up uid map: Permission denied"];
const APPARMOR_ADVICE: &str =
    "AppArmor keeps bubblewrap from using user namespaces, as it does on \
Ubuntu 24.04. These commands allow it:
  sudo apt install apparmor-profiles
  sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict
The change lasts through a reboot";
const GENERAL_ADVICE: &str =
    "It needs Linux 5.14 or later, and user namespaces, which a container may forbid";

impl Sandbox {
    /// Whether sandboxes work on this machine. The error says how to get them.
    pub(crate) fn check() -> anyhow::Result<()> {
        static OUTCOME: LazyLock<Result<(), String>> = LazyLock::new(try_sandbox);
        match &*OUTCOME {
            Ok(()) => Ok(()),
            Err(why) => anyhow::bail!("the sandbox does not work here: {why}"),
        }
    }

    /// The first of `secrets` that `command` could read in a sandbox, and the folder that holds it.
    pub(crate) fn exposed<'a>(
        command: &CommandLine,
        secrets: &'a [PathBuf],
    ) -> Option<(&'a Path, PathBuf)> {
        let mut view = SandboxView::with_tools(&command.tools);
        if let Some(program) = command.find(command.program()) {
            // A program that cannot be shown is reported when it is started.
            let _ = view.add_program(command, &program);
        }
        let paths = view.paths.iter().chain(&command.dir);
        let shown = Vec::from_iter(paths.filter_map(|path| path.canonicalize().ok()));
        for secret in secrets {
            let Some(real) = nearest_real_path(secret) else { continue };
            if let Some(folder) = shown.iter().find(|folder| real.starts_with(folder)) {
                return Some((secret, folder.clone()));
            }
        }
        None
    }
}

/// The real path of `path` or, if that does not exist yet, of the nearest folder above it that
/// does.
fn nearest_real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|ancestor| ancestor.canonicalize().ok())
}

/// Checks bubblewrap's version and our limits, and starts one sandbox. The error says what to mend.
fn try_sandbox() -> Result<(), String> {
    let Some(bubblewrap) = Bubblewrap::installed() else {
        return Err("bwrap is missing. Install it with 'apt install bubblewrap'".to_owned());
    };
    let name = match bubblewrap.version {
        Some(version) if version < OLDEST => {
            return Err(format!(
                "bubblewrap {version} is too old. It needs {OLDEST} or later, \
                 which Ubuntu has had since 22.04 and Debian since 12"
            ));
        }
        Some(version) => format!("bubblewrap {version}"),
        None => "bubblewrap".to_owned(),
    };
    ResourceLimits::for_sandbox(Sandbox::FOR_PLAY).map_err(|error| with_advice(&error))?;
    match run_nothing() {
        Ok(()) => Ok(()),
        Err(fault) => Err(format!("{name} failed ({fault}). {}", advice(&fault))),
    }
}

/// Runs a command that does nothing in a sandbox. The error is what went wrong.
fn run_nothing() -> Result<(), String> {
    let nothing = CommandLine::new("/bin/sh", ["-c", ":"]);
    let mut launch = launch(Sandbox::FOR_PLAY, &nothing, &ProcessLimits::default())
        .map_err(|error| with_advice(&error))?;
    let ran = launch.command.stdin(Stdio::null()).output().map_err(|error| with_advice(&error))?;
    if !ran.status.success() {
        return Err(String::from_utf8_lossy(&ran.stderr).trim().to_owned());
    }
    Ok(())
}

/// What to do about bubblewrap's `fault`, of which it tells only in words.
fn advice(fault: &str) -> &'static str {
    let is_restricted =
        fs::read_to_string(APPARMOR_SWITCH).is_ok_and(|switch| switch.trim() == "1");
    let has_sign = APPARMOR_SIGNS.iter().any(|sign| fault.contains(sign));
    if has_sign || (is_restricted && fault.contains("namespace")) {
        APPARMOR_ADVICE
    } else {
        GENERAL_ADVICE
    }
}
