//! One part of a piece of work that several machines share.

use std::fmt;
use std::str::FromStr;

use super::sanitise::expected;

/// One of `count` parts of a match, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shard {
    pub(crate) number: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Shard = Shard { number: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        if let Some((number, count)) = text.split_once('/')
            && let Ok(number) = number.trim().parse::<u32>()
            && let Ok(count) = count.trim().parse::<u32>()
            && (1..=count).contains(&number)
        {
            return Ok(Shard { number: number.into(), count: count.into() });
        }
        Err(expected("I/N, with I from 1 to N", text))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
