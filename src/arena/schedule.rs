//! What is played next. Each format of a match is a `Schedule`.

use crate::records::Record;
use crate::stats::Tally;

/// Two games from one opening, with the sides swapped.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pair {
    /// From 1. It decides the opening. Two engines meet at most once in a round.
    pub(crate) round: u64,
    /// Places among the plan's engines. The first is p1 in the first game.
    pub(crate) engines: [usize; 2],
    /// Only its first game is played, to make an odd number.
    pub(crate) is_single: bool,
    /// Its place among all pairs, from 0, if that is fixed. Otherwise it gets the next free one.
    pub(crate) place: Option<u64>,
    /// More options for each engine.
    pub(crate) options: [Vec<(String, String)>; 2],
}

/// It knows nothing of processes or files. A match that resumes makes a new one, which starts over:
/// the runner first gives it the stored games, and then passes over the pairs that they belong to.
pub(crate) trait Schedule {
    /// The next pair, given the results so far.
    ///
    /// After `None` it is asked again when a game has ended. With none in play, the match is over.
    fn next(&mut self, results: &Tally) -> Option<Pair>;

    /// Hears of each game that counts.
    fn add(&mut self, _record: &Record) -> anyhow::Result<()> {
        Ok(())
    }

    /// Whether the match is over at once. Games in play are then dropped, as they could undo a verdict.
    fn has_ended(&self, _results: &Tally) -> bool {
        false
    }
}
