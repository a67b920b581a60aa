//! One line of the page's list of games, with all that a link needs to pick out the games it counts.

use serde::{Serialize, Serializer};

use crate::game::{Outcome, Player};
use crate::referee::records::{Record, Termination};
use crate::referee::tournament::{Counted, Tournament};

pub(super) struct Listing {
    game: u64,
    /// p1's and then p2's.
    seats: [Seat; 2],
    result: Outcome,
    termination: Termination,
    score: [u32; 2],
    moves: usize,
    /// Its place in the list of openings.
    opening: Option<usize>,
    /// It is against a reference.
    is_mark: bool,
}

struct Seat {
    name: String,
    /// From 1.
    version: usize,
    /// The entrant's row of the standings counts the game.
    is_in_row: bool,
    has_forfeited: bool,
}

impl Listing {
    pub(super) fn new(
        record: &Record,
        counted: Counted,
        tournament: &Tournament,
        opening: Option<usize>,
    ) -> Listing {
        let in_rows = tournament.rows_count(counted);
        let seat = |player: Player| Seat {
            name: record.name(player).to_owned(),
            version: tournament.field().version_number(counted.engines[player.index()]),
            is_in_row: in_rows[player.index()],
            has_forfeited: record.has_forfeited(player),
        };
        Listing {
            game: record.game,
            seats: [Player::P1, Player::P2].map(seat),
            result: record.result,
            termination: record.termination,
            score: record.score,
            moves: record.moves.len(),
            opening,
            is_mark: counted.is_mark,
        }
    }
}

/// As an array, since a page has thousands. `games.js` names its parts again.
impl Serialize for Listing {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Listing { game, seats, result, termination, score, moves, opening, is_mark } = self;
        let result = result.to_string();
        (game, seats, result, termination, score, moves, opening, u8::from(*is_mark)).serialize(to)
    }
}

impl Serialize for Seat {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Seat { name, version, is_in_row, has_forfeited } = self;
        (name, version, u8::from(*is_in_row), u8::from(*has_forfeited)).serialize(to)
    }
}
