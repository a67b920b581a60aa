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
        let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
        text.split_once('/')
            .and_then(|(part, count)| Some(Shard { number: number(part)?, count: number(count)? }))
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or_else(|| expected("I/N, with I from 1 to N", text))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
