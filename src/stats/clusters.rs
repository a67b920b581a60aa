//! The margin of a fitted rating, when games repeat or share an opening, in or across pairings.

use super::elo::Z;
use super::sample::{Game, student_factor};

pub(super) struct Clusters {
    /// Each with p1's score as the fit expects it.
    games: Vec<(Game, f64)>,
    lines: usize,
    openings: usize,
    /// There are several openings, and one has more than a pair.
    shares_openings: bool,
}

impl Clusters {
    pub(super) fn new(games: Vec<(Game, f64)>) -> Clusters {
        let count = |id: fn(&Game) -> usize| games.iter().map(|(game, _)| id(game) + 1).max();
        let lines = count(|game| game.line).unwrap_or(0);
        let openings = count(|game| game.opening).unwrap_or(0);
        let mut sizes = vec![0; openings];
        games.iter().for_each(|(game, _)| sizes[game.opening] += 1);
        let shares_openings = sizes.iter().any(|&size| 2 < size && size < games.len());
        Clusters { games, lines, openings, shares_openings }
    }

    /// The 95% margin of a rating that would have this `variance` if all pairs were independent.
    ///
    /// One more point to an engine moves the rating by that engine's `influence`.
    pub(super) fn margin(&self, influence: &[f64], variance: f64) -> f64 {
        // Copies that pull opposite ways are kept apart, so that they cannot narrow the margin.
        let mut lines = vec![[0.0; 2]; self.lines];
        let (mut errors, mut weights) = (vec![0.0; self.openings], vec![0.0; self.openings]);
        let mut independent = 0.0;
        for (game, expected) in &self.games {
            let pull = influence[game.engines[0]] - influence[game.engines[1]];
            let weight = pull.abs() * (expected * (1.0 - expected)).sqrt();
            independent += weight * weight;
            lines[game.line][usize::from(pull > 0.0)] += weight;
            errors[game.opening] += pull * (game.halves as f64 / 2.0 - expected);
            weights[game.opening] += weight;
        }
        let total: f64 = weights.iter().sum();
        let repeated = sum_of_squares(lines.as_flattened());
        let mut deviation = variance.sqrt();
        if repeated > independent * (1.0 + 1e-9) {
            let games = total * total / repeated;
            deviation *= (repeated / independent).sqrt() * student_factor(games);
        }
        if self.shares_openings && total > 0.0 {
            let openings = total * total / sum_of_squares(&weights);
            deviation = deviation.max(sum_of_squares(&errors).sqrt() * student_factor(openings));
        }
        Z * deviation
    }
}

fn sum_of_squares(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum()
}
