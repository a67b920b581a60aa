//! What a program that is not trusted is held to.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::Deserialize;

use super::sandbox::{MAX_TASKS, Sandbox};
use crate::io::expected;

/// The cores that Linux's set of them has room for.
const MAX_CORES: usize = 1024;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ProcessLimits {
    /// For it and all that it starts, in MiB.
    pub(crate) memory: Option<u64>,
    /// It may be frozen.
    pub(crate) freeze: bool,
    pub(crate) cores: Option<Cores>,
    pub(crate) sandbox: Option<Sandbox>,
    /// It runs in a copy of its folder, which is thrown away when it ends. A sandbox needs none,
    /// since it never lets the folder change.
    pub(crate) scratch_copy: bool,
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
    /// In MiB.
    #[error("wrote over {0} MiB in one folder")]
    Written(u64),
}

impl ProcessLimits {
    /// Whether the watchdog must look at the program from time to time.
    pub(super) fn are_watched(&self) -> bool {
        self.memory.is_some() || self.sandbox.is_some() || self.freeze
    }
}

/// Cores by number, in rising order. They are written as `taskset` takes them: `0,2,4-7`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Cores(pub(crate) Vec<usize>);

impl FromStr for Cores {
    type Err = String;

    fn from_str(text: &str) -> Result<Cores, String> {
        let mut cores = BTreeSet::new();
        for part in text.split(',') {
            let range = core_range(part).ok_or_else(|| expected("cores such as 0,2,4-7", text))?;
            cores.extend(range);
        }
        Ok(Cores(Vec::from_iter(cores)))
    }
}

impl TryFrom<String> for Cores {
    type Error = String;

    fn try_from(text: String) -> Result<Cores, String> {
        text.parse()
    }
}

/// `4-7`, or `4` alone.
fn core_range(text: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let first = first.trim().parse().ok()?;
    let last = last.trim().parse().ok()?;
    if first <= last && last < MAX_CORES { Some(first..=last) } else { None }
}
