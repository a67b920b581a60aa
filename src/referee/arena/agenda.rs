//! What a `Runner` plays.

use std::time::Duration;

use super::fixture::Fixture;
use crate::referee::records::Record;

pub(crate) trait Agenda {
    /// More games to play, given that so many are `in_play`. If it returns none, it is asked again
    /// when a game has ended, and if no game is in play, the run is over.
    fn next(&mut self, in_play: usize) -> anyhow::Result<Vec<Fixture>>;

    /// Takes in a game, on which its referee spent so much `time`.
    fn add(&mut self, record: Record, time: Duration) -> anyhow::Result<()>;

    /// Stores the games that were added since the last call. It is called after each batch of games
    /// that ended together, even if adding one of them has failed.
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
