//! What a program that is not trusted is held to.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::process::Command;
use std::str::FromStr;
use std::{env, io};

use serde::Deserialize;

use super::command_line::CommandLine;
use super::sandbox::{MAX_TASKS, Sandbox};
use crate::io::expected;

/// The cores that Linux's set of them has room for.
const MAX_CORES: usize = 1024;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Limits {
    /// For it and all that it starts, in MiB.
    pub(crate) memory: Option<u64>,
    /// It may be frozen.
    pub(crate) freeze: bool,
    pub(crate) cores: Option<Cores>,
    pub(crate) sandbox: Option<Sandbox>,
}

/// The limit that a program was killed for.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub(crate) enum Excess {
    /// In MiB.
    #[error("used {used} MiB, over its limit of {limit}")]
    Memory { used: u64, limit: u64 },
    #[error("ran over {MAX_TASKS} processes and threads")]
    Tasks,
    #[error("made over {0} files")]
    Files(u64),
}

impl Limits {
    /// The command as it is started under these limits.
    pub(super) fn command(&self, command: &CommandLine) -> io::Result<Command> {
        let mut variables =
            command.env.iter().map(|(name, it)| (name.clone(), it.into())).collect();
        self.announce(&mut variables);
        let Some(sandbox) = self.sandbox else {
            let mut ready = command.to_command()?;
            ready.envs(variables);
            return Ok(ready);
        };
        sandbox.command(command, variables)
    }

    #[cfg(target_os = "linux")]
    pub(super) fn are_measured(&self) -> bool {
        self.memory.is_some() || self.sandbox.is_some()
    }

    /// Tells the program its memory limit. Some runtimes would otherwise size their heap from the
    /// whole machine, and go over the limit with nothing but garbage.
    fn announce(&self, variables: &mut BTreeMap<String, OsString>) {
        let Some(memory) = self.memory else { return };
        // The rest is for the runtime's own code and stacks.
        let heap = memory.saturating_mul(3) / 4;
        for (name, ours) in [
            ("GOBETA_MEMORY", memory.to_string()),
            ("JAVA_TOOL_OPTIONS", format!("-XX:MaxRAM={memory}m -XX:MaxRAMPercentage=75")),
            ("NODE_OPTIONS", format!("--max-old-space-size={heap}")),
            ("GOMEMLIMIT", format!("{heap}MiB")),
            ("DOTNET_GCHeapHardLimit", format!("{:x}", heap << 20)),
        ] {
            let inherited = || env::var_os(name).filter(|_| self.sandbox.is_none());
            let value = match variables.remove(name).or_else(inherited) {
                None => ours.into(),
                // Of two flags the later wins, so the user's come last.
                Some(own) if name.ends_with("_OPTIONS") => {
                    format!("{ours} {}", own.display()).into()
                }
                Some(own) => own,
            };
            variables.insert(name.to_owned(), value);
        }
    }
}

/// Cores by number, in rising order. They are written as `taskset` takes them: `0,2,4-7`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Cores(pub(crate) Vec<usize>);

impl FromStr for Cores {
    type Err = String;

    fn from_str(text: &str) -> Result<Cores, String> {
        let core = |text: &str| text.trim().parse().ok().filter(|&core| core < MAX_CORES);
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            Some(core(first)?..=core(last)?).filter(|range| !range.is_empty())
        };
        let ranges: Option<Vec<_>> = text.split(',').map(range).collect();
        let ranges = ranges.ok_or_else(|| expected("cores such as 0,2,4-7", text))?;
        Ok(Cores((0..MAX_CORES).filter(|core| ranges.iter().any(|it| it.contains(core))).collect()))
    }
}

impl TryFrom<String> for Cores {
    type Error = String;

    fn try_from(text: String) -> Result<Cores, String> {
        text.parse()
    }
}
