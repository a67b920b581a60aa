//! What is played next. Each format of a match is a `Schedule`.

use rand::RngCore;
use rand_pcg::Pcg64;

use crate::records::Record;
use crate::settings::Round;
use crate::stats::Tally;

/// Two games from one opening, with the sides swapped.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pair {
    /// From 1. It decides the opening. Two engines meet at most once in a round.
    pub(crate) round: u64,
    /// Places among the plan's engines. The first is p1 in the first game.
    pub(crate) engines: [usize; 2],
    /// Which of its two games are not to be played.
    pub(crate) skip: [bool; 2],
    /// Its place among all pairs, from 0, if that is fixed. Otherwise it gets the next free one.
    pub(crate) place: Option<u64>,
    /// More options for each engine.
    pub(crate) options: [Vec<(String, String)>; 2],
}

impl Pair {
    /// What is left of the pair that has this number, from 1, and an opening of its own.
    pub(super) fn numbered(number: u64, engines: [usize; 2], tally: &Tally) -> Pair {
        let skip = [2 * number - 1, 2 * number].map(|game| tally.game(game).is_some());
        Pair { round: number, engines, skip, place: Some(number - 1), ..Pair::default() }
    }
}

/// All that a schedule goes by.
#[derive(Clone, Copy)]
pub(crate) struct Status<'a> {
    /// The results so far, and the rounds that have been paired.
    pub(crate) tally: &'a Tally,
    /// The games that were handed out and have not ended.
    pub(crate) in_play: usize,
    /// How many are played at once.
    pub(crate) slots: usize,
    /// How many more games the budget is expected to hold, if there is one.
    pub(crate) room: Option<u64>,
}

impl Status<'_> {
    /// Whether so many more games fit the budget. A match's first are always played.
    pub(super) fn fits(&self, games: u64) -> bool {
        self.room.is_none_or(|room| games <= room) || self.tally.games() == 0 && self.in_play == 0
    }
}

/// A match that resumes makes a new one. The runner first gives it the stored games, and passes
/// over any of those that it then asks for.
pub(crate) trait Schedule {
    /// The next pair. After `None` it is asked again when a game has ended.
    fn next(&mut self, status: &Status<'_>) -> Option<Pair>;

    /// Asked when it has no pair and none is in play: the rounds as they are to be from now on.
    /// They are stored, and then come back in the tally. After `None` the match is over.
    fn decide(&mut self, _status: &Status<'_>) -> Option<Vec<Round>> {
        None
    }

    /// Hears of each game that counts.
    fn add(&mut self, _record: &Record) -> anyhow::Result<()> {
        Ok(())
    }

    /// Whether the match is over at once. Games in play are then dropped, as they could undo a verdict.
    fn has_ended(&self, results: &Tally) -> bool {
        results.has_ended(None, 0)
    }
}

/// The numbers below `count`, in an order that the seed fixes for good, as PCG's numbers are fixed.
pub(super) fn by_lot(count: usize, seed: u64, stream: u64) -> Vec<usize> {
    let mut numbers = Pcg64::new(seed.into(), stream.into());
    let mut keyed = Vec::from_iter((0..count).map(|place| (numbers.next_u64(), place)));
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, place)| place).collect()
}
