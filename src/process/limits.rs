//! What a program that is not trusted is held to.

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
