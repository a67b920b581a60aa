//! What a `Runner` plays.

use std::time::Duration;

use super::fixture::Fixture;
use crate::referee::records::Record;

pub(crate) trait Agenda {
    /// More games to play, with so many `in_play`. After none, it is asked again when a game has
    /// ended. If none is in play then, the run is over.
    fn next(&mut self, in_play: usize) -> anyhow::Result<Vec<Fixture>>;

    /// Takes in a game, on which its referee spent so much `time`.
    fn add(&mut self, record: Record, time: Duration) -> anyhow::Result<()>;

    /// Comes after the games that ended together, even if taking one of them in has failed.
    fn commit(&mut self) -> anyhow::Result<()> {
        Ok(())
    }

    /// Whether it is over at once. Games in play are then dropped, as they could undo a verdict.
    fn has_ended(&self) -> bool;

    /// Whether the run is to end once the games in progress have.
    fn wants_pause(&mut self) -> bool {
        false
    }

    fn warn(&mut self, warning: &str);
}
