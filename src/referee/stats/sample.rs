//! One engine's results, and how much less they are worth than as many independent ones.
//!
//! Copies of a game are one observation, and results from one opening are a cluster.

use std::collections::HashMap;

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::elo::{Rating, Z, games_in};
use super::hypotheses::Sprt;

/// A game, as the statistics see it.
#[derive(Clone, Copy)]
pub(crate) struct Observation {
    /// p1 and p2.
    pub(super) engines: [usize; 2],
    /// From 0, and the same for games from the same position.
    pub(super) opening: usize,
    /// From 0, and the same for games that went and ended alike, whoever played them.
    pub(super) line: usize,
    /// p1's half points.
    pub(super) halves: usize,
    pub(super) is_forfeit: bool,
}

impl Observation {
    /// The half points that one of its two engines took.
    pub(super) fn halves_of(&self, engine: usize) -> usize {
        if self.engines[0] == engine { self.halves } else { 2 - self.halves }
    }

    /// A number that games share if they went alike, move for move, with `engine` on the same side.
    pub(super) fn key(&self, engine: usize) -> usize {
        let is_p1 = self.engines[0] == engine;
        if is_p1 { 2 * self.line + 1 } else { 2 * self.line }
    }
}

/// Results of `N` kinds: three for single games, five for pairs. Each figure takes constant time.
pub(super) struct ResultSample<const N: usize> {
    /// From the worst result to the best.
    pub(super) counts: [u64; N],
    /// How often each game came, and the sum of the squares of that.
    copies: HashMap<usize, u32>,
    squared_copies: f64,
    openings: HashMap<usize, Cluster>,
    /// The sum over the openings of `Cluster::products`.
    products: [f64; 3],
}

/// The results from one opening.
#[derive(Clone, Copy, Default)]
struct Cluster {
    results: f64,
    halves: f64,
}

impl Cluster {
    /// Its terms in the three running sums from which `widening_by_openings` finds the spread
    /// between openings: results², results × halves and halves².
    fn products(self) -> [f64; 3] {
        [self.results * self.results, self.results * self.halves, self.halves * self.halves]
    }
}

impl<const N: usize> Default for ResultSample<N> {
    fn default() -> ResultSample<N> {
        ResultSample {
            counts: [0; N],
            copies: HashMap::new(),
            squared_copies: 0.0,
            openings: HashMap::new(),
            products: [0.0; 3],
        }
    }
}

impl<const N: usize> ResultSample<N> {
    /// Adds the one result that `games`, all from one opening, gave `engine`.
    pub(super) fn add(&mut self, engine: usize, games: &[Observation]) {
        let halves: usize = games.iter().map(|game| game.halves_of(engine)).sum();
        self.counts[halves] += 1;
        for game in games {
            let copies = self.copies.entry(game.key(engine)).or_default();
            // From n² to (n + 1)².
            self.squared_copies += 2.0 * f64::from(*copies) + 1.0;
            *copies += 1;
        }
        let cluster = self.openings.entry(games[0].opening).or_default();
        let before = cluster.products();
        cluster.results += 1.0;
        cluster.halves += halves as f64;
        let after = cluster.products();
        for (place, total) in self.products.iter_mut().enumerate() {
            *total += after[place] - before[place];
        }
    }

    /// How many different openings the results are from.
    pub(super) fn openings(&self) -> u64 {
        self.openings.len() as u64
    }

    pub(super) fn len(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// Whether a copy of this game, with `engine` on the same side, is in already.
    pub(super) fn has(&self, engine: usize, game: &Observation) -> bool {
        self.copies.contains_key(&game.key(engine))
    }

    /// The rating, with margins that allow for copies and shared openings. `None` without results.
    pub(super) fn rating(&self) -> Option<Rating> {
        Rating::new(&self.counts, self.copies(), self.widening())
    }

    /// The log-likelihood ratio of H1 to H0, scaled down to what independent results would give.
    pub(super) fn llr(&self, sprt: &Sprt) -> f64 {
        sprt.llr(&self.counts) / self.design_effect()
    }

    /// How many independent results would give the same margin.
    pub(super) fn effective_size(&self) -> f64 {
        self.len() as f64 / self.design_effect()
    }

    /// How many of these results are worth one that is independent.
    fn design_effect(&self) -> f64 {
        self.copies() * self.widening().powi(2)
    }

    /// How often a game comes, on average over the games: Kish's design effect.
    fn copies(&self) -> f64 {
        (self.squared_copies / self.games()).max(1.0)
    }

    fn games(&self) -> f64 {
        self.len() as f64 * games_in::<N>()
    }

    /// The factor by which the margin must still grow once the counts are divided by `copies`: for
    /// having few different games, or for sharing openings, whichever asks more.
    fn widening(&self) -> f64 {
        let copies = self.copies();
        let by_games = if copies > 1.0 { student_factor(self.games() / copies) } else { 1.0 };
        match self.widening_by_openings() {
            Some(by_openings) => by_games.max(by_openings),
            None => by_games,
        }
    }

    /// The factor by which the margin grows if each opening, and not each result, is taken as one
    /// independent unit. `None` if there is a single opening, if each result has its own, or if all
    /// results are alike.
    fn widening_by_openings(&self) -> Option<f64> {
        // One start is the whole of what is measured, and no sample of the openings.
        if self.openings() < 2 || self.openings() == self.len() {
            return None;
        }
        let size = self.len() as f64;
        let mut all_halves = 0.0;
        for (halves, &count) in self.counts.iter().enumerate() {
            all_halves += halves as f64 * count as f64;
        }
        let mean = all_halves / size;
        let mut spread = 0.0;
        for (halves, &count) in self.counts.iter().enumerate() {
            spread += (halves as f64 - mean).powi(2) * count as f64;
        }
        if spread == 0.0 {
            return None;
        }
        // The sum over the openings of (halves - mean × results)², multiplied out.
        let [results_squared, mixed, halves_squared] = self.products;
        let clustered =
            (halves_squared - 2.0 * mean * mixed + mean * mean * results_squared).max(0.0);
        let effective_openings = size * size / results_squared;
        Some((clustered / spread / self.copies()).sqrt() * student_factor(effective_openings))
    }
}

/// The pairs, which cancel an opening's bias, and single games only until a pair ends.
#[derive(Default)]
pub(super) struct Samples {
    pairs: ResultSample<5>,
    games: ResultSample<3>,
}

impl Samples {
    /// Counts a game of `engine`. It has a `partner` if it completes a pair.
    pub(super) fn add(&mut self, engine: usize, game: Observation, partner: Option<Observation>) {
        match partner {
            Some(partner) => self.pairs.add(engine, &[game, partner]),
            None if self.pairs.len() == 0 => self.games.add(engine, &[game]),
            None => {}
        }
    }

    /// The rating by the pairs, or by single games while no pair has ended.
    pub(super) fn rating(&self) -> Option<Rating> {
        self.pairs.rating().or_else(|| self.games.rating())
    }

    pub(super) fn llr(&self, sprt: &Sprt) -> f64 {
        if self.pairs.len() == 0 { self.games.llr(sprt) } else { self.pairs.llr(sprt) }
    }
}

/// How much wider a 95% margin is when its spread is estimated from only so many independent units.
/// Student's quantile takes the place of the normal one, and Bessel's correction is applied.
pub(super) fn student_factor(units: f64) -> f64 {
    // Past this the factor is 1 to three places, and the quantile is slow to find.
    let freedom = (units - 1.0).clamp(1.0, 10_000.0);
    let quantile = StudentsT::new(0.0, 1.0, freedom).map_or(Z, |t| t.inverse_cdf(0.975));
    quantile / Z * (1.0 + 1.0 / freedom).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_factor_is_that_of_students_table() {
        for (units, quantile) in [(2.0, 12.706), (5.0, 2.776), (31.0, 2.042), (1e9, 1.960)] {
            let expected = quantile / Z * f64::sqrt(units / (units - 1.0));
            assert!((student_factor(units) - expected).abs() < 1e-3, "{units}");
        }
    }
}
