//! What a sequential test rests on: the pairs of games between two engines, each counted once.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::records::{Record, Termination};
use crate::rules::Player;

#[derive(Default)]
pub(crate) struct Evidence {
    /// The first engine's pentanomial counts.
    pub(crate) pairs: [u64; 5],
    /// Pairs of two games that were both played before, and how many came since the last new game.
    pub(crate) repeats: u64,
    pub(crate) repeats_in_a_row: u64,
    /// Whether both engines have got ready for any game.
    pub(crate) has_played: bool,
    /// Whether each has answered a `go`, even with an illegal move.
    has_moved: [bool; 2],
    /// Each game whose partner has not come.
    unpaired: HashMap<(u64, usize), Game>,
    seen: HashSet<u64>,
}

struct Game {
    hash: u64,
    /// The first engine's half points.
    halves: usize,
    /// A forfeit or a ruling decided it, so its moves do not tell it from another.
    is_irregular: bool,
}

impl Evidence {
    /// Takes a game in which engine `p1`, 0 or 1, was p1 and got `halves`.
    pub(super) fn add(&mut self, record: &Record, p1: usize, halves: usize) {
        self.has_played |= record.absentee().is_none();
        for (player, engine) in [(Player::P1, p1), (Player::P2, 1 - p1)] {
            let was_illegal =
                record.termination == Termination::IllegalMove && record.has_forfeited(player);
            self.has_moved[engine] |=
                was_illegal || record.moves.iter().any(|hole| hole.side() == player);
        }
        let mut hasher = DefaultHasher::new();
        (p1, record.fen, &record.moves).hash(&mut hasher);
        let game = Game {
            hash: hasher.finish(),
            halves: if p1 == 0 { halves } else { 2 - halves },
            is_irregular: record.termination.is_forfeit() || record.ruling.is_some(),
        };
        let pair = record.game.div_ceil(2);
        let Some(other) = self.unpaired.remove(&(pair, 1 - p1)) else {
            self.unpaired.insert((pair, p1), game);
            return;
        };
        // A few games make many pairs, so it is the games that must be new.
        let is_new = self.seen.insert(game.hash) | self.seen.insert(other.hash);
        if is_new {
            self.repeats_in_a_row = 0;
        }
        if is_new || game.is_irregular || other.is_irregular {
            self.pairs[game.halves + other.halves] += 1;
        } else {
            self.repeats += 1;
            self.repeats_in_a_row += 1;
        }
    }

    pub(crate) fn both_have_moved(&self) -> bool {
        self.has_moved == [true; 2]
    }

    /// Whether both engines have really played, and any pair is whole.
    pub(crate) fn can_decide(&self) -> bool {
        self.both_have_moved() && self.pairs != [0; 5]
    }
}
