//! Counts results as they come.

use std::collections::{BTreeMap, HashMap};

use super::elo::Rating;
use super::hypotheses::Sprt;
use super::results::Results;
use super::sample::{Observation, Samples};

/// What is counted of one game. Each array has p1's value and then p2's.
#[derive(Clone, Copy, Default)]
pub(crate) struct GameResult {
    /// The number that it shares with the other game of its pair.
    pub(crate) pair: u64,
    pub(crate) engines: [usize; 2],
    /// p1's half points.
    pub(crate) halves: usize,
    /// A hash of the position that it began from.
    pub(crate) opening: u64,
    /// A hash of its moves.
    pub(crate) moves: u64,
    pub(crate) forfeited: [bool; 2],
    /// Whether the player forfeited, and no ruling has set that aside.
    pub(crate) forfeit_stands: [bool; 2],
}

#[derive(Default)]
pub(crate) struct Tally {
    engines: Vec<EngineCounts>,
    /// What each pairing's margins rest on, from the side of its lower engine.
    pairings: HashMap<[usize; 2], Samples>,
    games: Vec<Observation>,
    /// The numbers of the openings and of the lines of play, by their hashes.
    openings: HashMap<u64, usize>,
    lines: HashMap<LineKey, usize>,
    /// The games whose partner has not come, by their pair and their engines.
    unpaired: HashMap<(u64, [usize; 2]), Observation>,
}

/// What games share if they went and ended alike.
#[derive(PartialEq, Eq, Hash)]
struct LineKey {
    opening: usize,
    moves: u64,
    halves: usize,
    is_forfeit: bool,
}

#[derive(Default)]
struct EngineCounts {
    overall: Results,
    by_opponent: BTreeMap<usize, Results>,
    samples: Samples,
}

impl Tally {
    /// Counts a game. If that completes a pair, it returns the pair.
    pub(crate) fn add(&mut self, result: &GameResult) -> Option<[Observation; 2]> {
        let game = self.observe(result);
        let [p1, p2] = game.engines;
        let partner = self.unpaired.remove(&(result.pair, [p2, p1]));
        if partner.is_none() {
            self.unpaired.insert((result.pair, [p1, p2]), game);
        }
        if self.engines.len() <= p1.max(p2) {
            self.engines.resize_with(p1.max(p2) + 1, EngineCounts::default);
        }
        for (side, [engine, opponent]) in [[p1, p2], [p2, p1]].into_iter().enumerate() {
            let mut added = Results::default();
            added.games[game.halves_of(engine)] = 1;
            if let Some(partner) = partner {
                added.pairs[game.halves_of(engine) + partner.halves_of(engine)] = 1;
            }
            added.forfeits = result.forfeited[side].into();
            added.upheld_forfeits = result.forfeit_stands[side].into();

            let counts = &mut self.engines[engine];
            counts.overall += added;
            *counts.by_opponent.entry(opponent).or_default() += added;
            counts.samples.add(engine, game, partner);
            if engine < opponent {
                self.pairings.entry([engine, opponent]).or_default().add(engine, game, partner);
            }
        }
        self.games.push(game);
        partner.map(|partner| [partner, game])
    }

    /// The game as the statistics see it. Its opening and its line of play are each given the next
    /// free number, if they have not come before.
    fn observe(&mut self, result: &GameResult) -> Observation {
        let is_forfeit = result.forfeited.contains(&true);
        let next_opening = self.openings.len();
        let opening = *self.openings.entry(result.opening).or_insert(next_opening);
        let next_line = self.lines.len();
        let key = LineKey { opening, moves: result.moves, halves: result.halves, is_forfeit };
        let line = *self.lines.entry(key).or_insert(next_line);
        Observation { engines: result.engines, opening, line, halves: result.halves, is_forfeit }
    }

    pub(crate) fn games(&self) -> u64 {
        self.games.len() as u64
    }

    /// The games in the order in which they were counted.
    pub(super) fn observations(&self) -> &[Observation] {
        &self.games
    }

    /// An engine's results against all that it met.
    pub(crate) fn overall(&self, engine: usize) -> Results {
        self.engines.get(engine).map(|counts| counts.overall).unwrap_or_default()
    }

    pub(crate) fn between(&self, engine: usize, opponent: usize) -> Results {
        let results = self.engines.get(engine).and_then(|counts| counts.by_opponent.get(&opponent));
        results.copied().unwrap_or_default()
    }

    /// Each engine that this one has met, with this one's results against it.
    pub(crate) fn opponents(&self, engine: usize) -> impl Iterator<Item = (usize, Results)> {
        let met = self.engines.get(engine).into_iter().flat_map(|counts| &counts.by_opponent);
        met.map(|(&opponent, &results)| (opponent, results))
    }

    /// The engines that have met, each two once and the lower first.
    pub(crate) fn pairings(&self) -> impl Iterator<Item = [usize; 2]> {
        let mut pairings = Vec::new();
        for (engine, counts) in self.engines.iter().enumerate() {
            for &opponent in counts.by_opponent.keys() {
                if engine < opponent {
                    pairings.push([engine, opponent]);
                }
            }
        }
        pairings.into_iter()
    }

    /// The rating of a pairing's first engine, which is the lower, against its second.
    pub(crate) fn rating(&self, pairing: [usize; 2]) -> Option<Rating> {
        self.pairings.get(&pairing)?.rating()
    }

    /// An engine's rating against all that it met.
    pub(crate) fn overall_rating(&self, engine: usize) -> Option<Rating> {
        self.engines.get(engine)?.samples.rating()
    }

    /// The log-likelihood ratio of H1 to H0 for a pairing, the lower engine first. It is 0 if they
    /// never met.
    pub(crate) fn llr(&self, pairing: [usize; 2], sprt: &Sprt) -> f64 {
        self.pairings.get(&pairing).map_or(0.0, |samples| samples.llr(sprt))
    }
}
