//! One line of the page's list of games, with all that a link needs to pick out the games it counts.

use serde::{Serialize, Serializer};

use crate::game::{Outcome, Player};
use crate::referee::records::{Record, Termination};
use crate::referee::tournament::{Counted, Tournament};

pub(super) struct ListedGame {
    game: u64,
    /// p1's and then p2's.
    sides: [ListedSide; 2],
    result: Outcome,
    termination: Termination,
    score: [u32; 2],
    moves: usize,
    /// Its place in the list of openings.
    opening: Option<usize>,
    /// It is against a reference.
    is_mark: bool,
}

struct ListedSide {
    name: String,
    /// From 1.
    version: usize,
    /// The entrant's row of the standings counts the game.
    is_in_row: bool,
    has_forfeited: bool,
}

impl ListedGame {
    /// The line of a game that the `tournament` has just `counted`. `opening` is its place in the
    /// page's list of openings.
    pub(super) fn new(
        record: &Record,
        counted: Counted,
        tournament: &Tournament,
        opening: Option<usize>,
    ) -> ListedGame {
        let in_rows = tournament.rows_count(counted);
        let side = |player: Player| ListedSide {
            name: record.name(player).to_owned(),
            version: tournament.field().version_number(counted.engines[player.index()]),
            is_in_row: in_rows[player.index()],
            has_forfeited: record.has_forfeited(player),
        };
        ListedGame {
            game: record.game,
            sides: Player::BOTH.map(side),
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
impl Serialize for ListedGame {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let ListedGame { game, sides, result, termination, score, moves, opening, is_mark } = self;
        let result = result.to_string();
        (game, sides, result, termination, score, moves, opening, u8::from(*is_mark)).serialize(to)
    }
}

impl Serialize for ListedSide {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let ListedSide { name, version, is_in_row, has_forfeited } = self;
        (name, version, u8::from(*is_in_row), u8::from(*has_forfeited)).serialize(to)
    }
}
