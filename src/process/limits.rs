//! What a program that is not trusted is held to.

use std::env;
use std::process::Command;
use std::str::FromStr;

use serde::Deserialize;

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
}

impl Limits {
    /// Tells the program its memory limit. Some runtimes would otherwise size their heap from the
    /// whole machine, and go over the limit with nothing but garbage.
    pub(super) fn announce(&self, command: &mut Command) {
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
            let set = command.get_envs().find_map(|(key, value)| value.filter(|_| key == name));
            match set.map(ToOwned::to_owned).or_else(|| env::var_os(name)) {
                None => command.env(name, ours),
                // Of two flags the later wins, so the user's come last.
                Some(own) if name.ends_with("_OPTIONS") => {
                    command.env(name, format!("{ours} {}", own.display()))
                }
                Some(_) => continue,
            };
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
