//! Turns a game's record into what the statistics and the formats count of it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use crate::game::{MAX_BEANS, Outcome, Player};
use crate::referee::formats::CountedGame;
use crate::referee::records::{Record, Termination};
use crate::referee::stats::GameResult;

/// p1's half points.
fn halves(result: Outcome) -> usize {
    match result {
        Outcome::Win(Player::P2) => 0,
        Outcome::Draw => 1,
        Outcome::Win(Player::P1) => 2,
    }
}

/// The game as the statistics count it.
pub(super) fn game_result(record: &Record, engines: [usize; 2]) -> GameResult {
    GameResult {
        pair: record.game.div_ceil(2),
        engines,
        halves: halves(record.result),
        opening: hash(record.fen),
        moves: hash(&record.moves),
        forfeited: Player::BOTH.map(|player| record.has_forfeited(player)),
        forfeit_stands: Player::BOTH.map(|player| record.forfeit_stands(player)),
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// The game as the formats count it.
pub(super) fn counted_game(
    record: &Record,
    engines: [usize; 2],
    round: u64,
    is_mark: bool,
) -> CountedGame {
    CountedGame {
        engines,
        round,
        halves: halves(record.result),
        beans: beans(record),
        started: Player::BOTH
            .map(|player| record.has_moved(player) || !record.forfeit_stands(player)),
        has_race: record.fen.is_race(),
        is_mark,
    }
}

/// p1's lead in beans, which decides a knockout meeting that is level on points. A win with no
/// known margin, such as one by a ruling, counts as one bean.
fn beans(record: &Record) -> i64 {
    let sign = match record.result {
        Outcome::Win(Player::P1) => 1,
        Outcome::Draw => 0,
        Outcome::Win(Player::P2) => -1,
    };
    let is_overturned =
        record.ruling.as_ref().is_some_and(|ruling| ruling.original != record.result);
    if is_overturned {
        return sign;
    }
    match (record.termination, record.proof) {
        (Termination::Normal, _) => i64::from(record.score[0]) - i64::from(record.score[1]),
        // The lead that is nearest to 0, of those that the proof allows.
        (Termination::Adjudicated, Some([least, most])) => 0.max(least).min(most).into(),
        (Termination::Adjudicated, None) => sign,
        // A forfeit loses by all the beans, or an engine could limit a loss by crashing.
        _ => sign * i64::from(MAX_BEANS),
    }
}
