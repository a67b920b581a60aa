//! Hears how a match goes.

use super::pace::Pace;
use crate::referee::records::Record;
use crate::referee::tournament::Tournament;

pub(crate) trait Watcher {
    /// The folder is open, and holds this much. It comes before any game, and again after a ruling.
    fn opened(&mut self, _tournament: &Tournament) {}

    /// These games are now on disk, and in the tournament.
    fn played(&mut self, _games: &[Record], _tournament: &Tournament, _pace: &Pace) {}

    /// Something that the user should hear, such as a change of roster or a new round.
    fn tell(&mut self, _news: &str) {}

    fn warn(&mut self, warning: &str) {
        log::warn!("{warning}");
    }

    /// Whether the run is to end once the games in progress have.
    fn wants_finish(&mut self) -> bool {
        false
    }
}

/// A watcher that only logs the warnings.
pub(super) struct WarningLogger;

impl Watcher for WarningLogger {}
