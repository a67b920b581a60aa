//! What a run tells whoever started it.

use std::fmt::Display;
use std::io;

use serde::Serialize;

use super::pool::WorkStatus;

pub(crate) trait Observer {
    /// The work on position `number` of `count` starts.
    fn begin(&self, number: usize, count: usize);
    /// Is called every few hundred nodes.
    fn progress(&self, status: &WorkStatus);
    fn note(&self, line: &str);
    /// Takes a result, and says whether more are wanted.
    fn result(&self, result: &(impl Serialize + Display)) -> io::Result<bool>;
}
