//! The margin of a fitted rating, when games repeat or share an opening, in or across pairings.

use super::bradley_terry::{expected, gap};
use super::elo::Z;
use super::sample::{Observation, student_factor};

pub(super) struct Clusters {
    games: Vec<Residual>,
    lines: usize,
    openings: usize,
    /// There are several openings, and one has more than a pair.
    shares_openings: bool,
}

/// A game, beside what the fit expects of it.
struct Residual {
    game: Observation,
    /// p1's points less those expected.
    error: f64,
    /// The expected size of that error.
    deviation: f64,
}

impl Clusters {
    /// Compares each game with what the `ratings` expect, and counts the lines of play and the
    /// openings.
    pub(super) fn new(games: &[Observation], ratings: &[f64]) -> Clusters {
        // Both are numbered from 0, so there is one more than the highest number.
        let lines = games.iter().map(|game| game.line + 1).max().unwrap_or(0);
        let openings = games.iter().map(|game| game.opening + 1).max().unwrap_or(0);
        let mut sizes = vec![0; openings];
        let mut residuals = Vec::new();
        for &game in games {
            sizes[game.opening] += 1;
            let score = expected(game.engines, ratings);
            let error = game.halves as f64 / 2.0 - score;
            residuals.push(Residual { game, error, deviation: (score * (1.0 - score)).sqrt() });
        }
        let shares_openings = sizes.iter().any(|&size| 2 < size && size < games.len());
        Clusters { games: residuals, lines, openings, shares_openings }
    }

    /// The 95% margin of a rating that would have this `variance` if all pairs were independent. It
    /// is widened where games are copies of each other, or where several pairs share an opening.
    ///
    /// One more point to an engine moves the rating by that engine's `influence`.
    pub(super) fn margin(&self, influence: &[f64], variance: f64) -> f64 {
        // Copies that pull opposite ways are kept apart, so that they cannot narrow the margin.
        let mut line_weights = vec![[0.0; 2]; self.lines];
        let mut opening_errors = vec![0.0; self.openings];
        let mut opening_weights = vec![0.0; self.openings];
        let mut independent = 0.0;
        for Residual { game, error, deviation } in &self.games {
            let pull = gap(game.engines, influence);
            let weight = pull.abs() * deviation;
            independent += weight * weight;
            let direction = if pull > 0.0 { 1 } else { 0 };
            line_weights[game.line][direction] += weight;
            opening_errors[game.opening] += pull * error;
            opening_weights[game.opening] += weight;
        }
        let total: f64 = opening_weights.iter().sum();
        let repeated = sum_of_squares(line_weights.as_flattened());
        let mut deviation = variance.sqrt();
        // Without copies, the two sums differ only by rounding.
        let has_copies = repeated > independent * (1.0 + 1e-9);
        if has_copies {
            let effective_games = total * total / repeated;
            deviation *= (repeated / independent).sqrt() * student_factor(effective_games);
        }
        if self.shares_openings && total > 0.0 {
            let effective_openings = total * total / sum_of_squares(&opening_weights);
            let by_openings =
                sum_of_squares(&opening_errors).sqrt() * student_factor(effective_openings);
            deviation = deviation.max(by_openings);
        }
        Z * deviation
    }
}

fn sum_of_squares(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum()
}
