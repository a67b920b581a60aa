//! The ratings under which a group's results are most likely, with a draw as half a win.
//!
//! Inside this file a rating is in natural units: a gap is the logarithm of the odds.

use std::f64::consts::LN_10;

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::clusters::Clusters;
use super::sample::Game;
use super::tally::Results;

const ELO: f64 = 400.0 / LN_10;
/// A fit takes about ten.
const MAX_STEPS: usize = 200;

/// The first engine's results against the second, which is later in the group.
pub(super) struct Meeting {
    pub(super) engines: [usize; 2],
    pub(super) results: Results,
}

impl Meeting {
    fn gap(&self, values: &[f64]) -> f64 {
        values[self.engines[0]] - values[self.engines[1]]
    }

    fn expected(&self, ratings: &[f64]) -> f64 {
        expected(self.engines, ratings)
    }

    /// The variance of the points, as the pairs show it, since a pair's games are not independent.
    ///
    /// The fit has bent towards these results by their leverage, and so hidden that share of one
    /// pair's spread. It is put back at the model's value, which is also used for unpaired games.
    fn variance(&self, expected: f64, resistance: f64) -> f64 {
        let (games, spread) = (self.results.count() as f64, expected * (1.0 - expected));
        let (mut seen, mut unpaired) = (0.0, games);
        for (halves, count) in self.results.pairs.into_iter().enumerate() {
            seen += count as f64 * (halves as f64 / 2.0 - 2.0 * expected).powi(2);
            unpaired -= 2.0 * count as f64;
        }
        let leverage = (games - unpaired) * spread * resistance;
        seen + (unpaired + 2.0 * leverage) * spread
    }
}

fn expected([first, second]: [usize; 2], ratings: &[f64]) -> f64 {
    1.0 / (1.0 + (ratings[second] - ratings[first]).exp())
}

/// Each engine's Elo and its margin, relative to `anchor` or else to the mean.
///
/// The maximum exists only if every part of the group has taken points from the rest. It is
/// `None` if the results are too lopsided to compute it.
pub(super) fn rate(
    size: usize,
    meetings: &[Meeting],
    games: impl Iterator<Item = Game>,
    anchor: Option<usize>,
) -> Option<Vec<[f64; 2]>> {
    let ratings = maximise(size, meetings)?;
    let information = information(&ratings, meetings)?;
    let clusters = Clusters::new(games.map(|it| (it, expected(it.engines, &ratings))).collect());
    let origin = |place| anchor.map_or(1.0 / size as f64, |anchor| f64::from(place == anchor));
    // How far each rating moves for one more point to each engine.
    let influences: Vec<Vec<f64>> = (0..size)
        .map(|engine| (0..size).map(|place| f64::from(place == engine) - origin(place)).collect())
        .map(|contrast| solve(&information, contrast))
        .collect();
    let variance = |meeting: &Meeting| {
        let [first, second] = meeting.engines.map(|engine| meeting.gap(&influences[engine]));
        meeting.variance(meeting.expected(&ratings), first - second)
    };
    let variances: Vec<f64> = meetings.iter().map(variance).collect();
    let zero: f64 = ratings.iter().enumerate().map(|(place, rating)| origin(place) * rating).sum();
    let rated = |(rating, influence): (&f64, &Vec<f64>)| {
        let parts = meetings.iter().zip(&variances);
        let total: f64 = parts.map(|(it, variance)| variance * it.gap(influence).powi(2)).sum();
        // The last digits depend on the order of the games, which shards do not keep.
        let margin = (ELO * clusters.margin(influence, total) * 1e6).round() / 1e6;
        [ELO * (rating - zero), margin]
    };
    Some(ratings.iter().zip(&influences).map(rated).collect())
}

/// Newton's method.
fn maximise(size: usize, meetings: &[Meeting]) -> Option<Vec<f64>> {
    let mut ratings = vec![0.0; size];
    for _ in 0..MAX_STEPS {
        let mut gradient = vec![0.0; size];
        for meeting @ Meeting { engines: [first, second], results } in meetings {
            let surplus = results.points() - results.count() as f64 * meeting.expected(&ratings);
            gradient[*first] += surplus;
            gradient[*second] -= surplus;
        }
        let step = solve(&information(&ratings, meetings)?, gradient);
        let longest = meetings.iter().map(|meeting| meeting.gap(&step).abs()).fold(0.0, f64::max);
        if longest < 1e-10 {
            break;
        }
        // The curvature changes by at most e^x over a gap of x, so this share never overshoots.
        let share = longest.ln_1p() / longest;
        ratings.iter_mut().zip(step).for_each(|(rating, step)| *rating += share * step);
    }
    Some(ratings)
}

/// The Fisher information. Results say nothing of the mean, so a constant is added to hold it.
fn information(ratings: &[f64], meetings: &[Meeting]) -> Option<Cholesky<f64, Dyn>> {
    let size = ratings.len();
    let mut lower = DMatrix::from_element(size, size, 1.0 / size as f64);
    for meeting @ &Meeting { engines: [first, second], results } in meetings {
        let expected = meeting.expected(ratings);
        let weight = results.count() as f64 * expected * (1.0 - expected);
        lower[(first, first)] += weight;
        lower[(second, second)] += weight;
        lower[(second, first)] -= weight;
    }
    lower.cholesky()
}

fn solve(matrix: &Cholesky<f64, Dyn>, values: Vec<f64>) -> Vec<f64> {
    matrix.solve(&DVector::from_vec(values)).data.into()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::super::elo::{Rating, Z, expected_score};
    use super::*;

    /// Rates games of which none repeats or shares its opening with another pair.
    fn rate(size: usize, meetings: &[Meeting], anchor: Option<usize>) -> Vec<[f64; 2]> {
        super::rate(size, meetings, [].into_iter(), anchor).unwrap()
    }

    fn unpaired(engines: [usize; 2], wins: u64, losses: u64) -> Meeting {
        Meeting { engines, results: Results { games: [losses, 0, wins], ..Results::default() } }
    }

    #[test]
    fn gaps_add_up_along_a_chain_however_steep() {
        let chain: Vec<_> = (0..60).map(|link| unpaired([link, link + 1], 1_000_000, 1)).collect();
        for (place, [elo, margin]) in rate(61, &chain, Some(0)).into_iter().enumerate() {
            assert!((elo + 2400.0 * place as f64).abs() < 1e-3, "{place}: {elo}");
            assert!((margin - ELO * Z * (place as f64).sqrt()).abs() < 0.01, "{place}: {margin}");
        }
    }

    #[test]
    fn two_engines_get_the_figures_of_their_pairing() {
        let pairs = [30, 40, 390, 80, 460];
        let results = Results { games: [490, 120, 1390], pairs, ..Results::default() };
        let [elo, margin] = rate(2, &[Meeting { engines: [0, 1], results }], Some(1))[0];
        let rating = Rating::new(&pairs, 1.0, 1.0).unwrap();
        assert!((elo - rating.elo).abs() < 1e-6 && (margin - rating.elo_margin).abs() < 0.1);
    }

    /// The share of intervals that hold the true rating. An opening is worth `bias` to one side.
    fn coverage(gauntlet: bool, pairs: u32, bias: f64, events: u32) -> f64 {
        let truth = [0.0, -150.0, -90.0, -30.0, 30.0, 90.0, 150.0];
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut held = 0;
        for _ in 0..events {
            let mut meet = |engines: [usize; 2]| {
                let score = expected_score(truth[engines[0]] - truth[engines[1]]);
                let swing = bias * score.min(1.0 - score);
                let mut results = Results::default();
                for _ in 0..pairs {
                    let games =
                        [swing, -swing].map(|by| 2 * usize::from(random.random_bool(score + by)));
                    games.iter().for_each(|&game| results.games[game] += 1);
                    results.pairs[games[0] + games[1]] += 1;
                }
                Meeting { engines, results }
            };
            let firsts = 0..if gauntlet { 1 } else { truth.len() };
            let all = firsts.flat_map(|a| (a + 1..truth.len()).map(move |b| [a, b]));
            let meetings: Vec<_> = all.map(&mut meet).collect();
            let rated = rate(truth.len(), &meetings, None).into_iter().zip(truth);
            held += rated.filter(|([elo, margin], truth)| (elo - truth).abs() <= *margin).count();
        }
        held as f64 / f64::from(events) / truth.len() as f64
    }

    #[test]
    fn margins_hold_the_true_rating_about_as_often_as_stated() {
        for (gauntlet, pairs) in [(false, 5), (true, 50)] {
            for bias in [0.0, 0.8] {
                let share = coverage(gauntlet, pairs, bias, 1000);
                eprintln!("gauntlet {gauntlet}, {pairs} pairs, bias {bias}: {share:.3}");
                assert!((0.935..0.97).contains(&share));
            }
        }
    }
}
