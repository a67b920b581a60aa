//! The games that count, as far as pairings rest on them.

use std::collections::{BTreeMap, HashMap, HashSet};

/// A game that counts. Each array has p1's value and then p2's.
#[derive(Clone, Copy)]
pub(crate) struct CountedGame {
    pub(crate) engines: [usize; 2],
    /// From 1. It decided the opening.
    pub(crate) round: u64,
    /// p1's half points.
    pub(crate) halves: usize,
    /// p1's lead in beans.
    pub(crate) beans: i64,
    /// A player that forfeits before its first move has not started.
    pub(crate) started: [bool; 2],
    /// It began with the race.
    pub(crate) has_race: bool,
    /// It is against a reference, and so no part of the event.
    pub(crate) is_mark: bool,
}

/// Games are known by their numbers. Games 2N - 1 and 2N are pair N.
#[derive(Default)]
pub(crate) struct Ledger {
    games: BTreeMap<u64, CountedGame>,
    /// Each game's number, by its round and its engines.
    numbers: HashMap<(u64, [usize; 2]), u64>,
    /// The engines that have started a game of the event.
    started: HashSet<usize>,
}

impl Ledger {
    /// Records the game of this number.
    pub(crate) fn add(&mut self, number: u64, game: CountedGame) {
        self.games.insert(number, game);
        self.numbers.entry((game.round, game.engines)).or_insert(number);
        for (engine, started) in game.engines.into_iter().zip(game.started) {
            if started && !game.is_mark {
                self.started.insert(engine);
            }
        }
    }

    pub(crate) fn len(&self) -> u64 {
        self.games.len() as u64
    }

    pub(crate) fn game(&self, number: u64) -> Option<CountedGame> {
        self.games.get(&number).copied()
    }

    /// The games in the order of their numbers.
    pub(crate) fn games(&self) -> impl DoubleEndedIterator<Item = (u64, CountedGame)> {
        self.games.iter().map(|(&number, &game)| (number, game))
    }

    /// The first and the second game of a pair.
    pub(crate) fn pair(&self, pair: u64) -> [Option<CountedGame>; 2] {
        [2 * pair - 1, 2 * pair].map(|number| self.game(number))
    }

    /// The number of the game that this p1 and p2 played in a round.
    pub(super) fn number_of(&self, round: u64, engines: [usize; 2]) -> Option<u64> {
        self.numbers.get(&(round, engines)).copied()
    }

    /// Whether the engine has started a game of the event. A forfeit before its first move is no
    /// start.
    pub(super) fn has_started(&self, engine: usize) -> bool {
        self.started.contains(&engine)
    }
}
