//! The 95% margins of fitted ratings.

use super::bradley_terry::{HeadToHead, Lopsided, RatingModel, expected, gap, mean, spread};
use super::clusters::Clusters;
use super::elo::{ELO, Z};
use super::sample::Observation;

/// The standard error of the logarithm of the prior's width.
const WIDTH_ERROR: f64 = 0.35;

/// A rating and its margin, in Elo.
#[derive(Clone, Copy)]
pub(super) struct RatingEstimate {
    pub(super) elo: f64,
    pub(super) margin: f64,
}

/// Each engine's rating and margin. Without anchors, the engines that are listed average 0.
///
/// A listed engine gets a sandwich estimate, which takes a pass over all the `games`. The others
/// are old versions, and may be thousands, so they get the model's own variance.
pub(super) fn estimates(
    model: &RatingModel<'_>,
    games: &[Observation],
    is_listed: &[bool],
) -> Result<Vec<RatingEstimate>, Lopsided> {
    let information = model.information()?;
    let covariance = information.covariance();
    let shares = shares_of_origin(model, is_listed);
    let origin = weighted_sum(&shares, &model.ratings);
    let covariance_with_origin = information.solve(shares.clone());
    let variance_of_origin = weighted_sum(&shares, &covariance_with_origin);
    let variances = Vec::from_iter(model.meetings.iter().map(|meeting| {
        let score = expected(meeting.engines, &model.ratings);
        variance_of_points(meeting, score, covariance.variance_of_gap(meeting.engines))
    }));
    let clusters = Clusters::new(games, &model.ratings);

    let mut estimates = Vec::new();
    for (engine, rating) in model.ratings.iter().enumerate() {
        let margin = if is_listed[engine] {
            let mut influence = information.column(engine);
            for (on_rating, on_origin) in influence.iter_mut().zip(&covariance_with_origin) {
                *on_rating -= on_origin;
            }
            clusters.margin(&influence, sandwich(model, &variances, &influence))
        } else {
            let shared = covariance_with_origin[engine];
            Z * (covariance.variance(engine) - 2.0 * shared + variance_of_origin).sqrt()
        };
        // The last digits depend on the order of the games, which shards do not keep.
        let margin = (ELO * margin * 1e6).round() / 1e6;
        estimates.push(RatingEstimate { elo: ELO * (rating - origin), margin });
    }
    Ok(estimates)
}

/// Each engine's share in the average that is taken as 0. With anchors there is no such average.
fn shares_of_origin(model: &RatingModel<'_>, is_listed: &[bool]) -> Vec<f64> {
    let listed = is_listed.iter().filter(|&&is_listed| is_listed).count();
    let share = if model.has_anchors { 0.0 } else { 1.0 / listed as f64 };
    is_listed.iter().map(|&is_listed| if is_listed { share } else { 0.0 }).collect()
}

fn weighted_sum(weights: &[f64], values: &[f64]) -> f64 {
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}

/// The variance of a meeting's points, measured from its pairs, since the two games of a pair are
/// not independent. `expected` is the score that the fit expects of one game.
///
/// The fit has moved towards these very results, so they look less spread than they are. `leverage`
/// is the share of one pair's variance that is hidden so. That share, and the games outside any
/// pair, are counted at the variance that the model expects.
fn variance_of_points(meeting: &HeadToHead, expected: f64, variance_of_gap: f64) -> f64 {
    let per_game = expected * (1.0 - expected);
    let mut seen = 0.0;
    let mut paired = 0.0;
    for (halves, count) in meeting.results.pairs.into_iter().enumerate() {
        seen += count as f64 * (halves as f64 / 2.0 - 2.0 * expected).powi(2);
        paired += 2.0 * count as f64;
    }
    let unpaired = meeting.results.count() as f64 - paired;
    let leverage = paired * per_game * variance_of_gap;
    seen + (unpaired + 2.0 * leverage) * per_game
}

/// The robust ("sandwich") variance of one rating: the sum of what comes from the games, from the
/// prior, and from doubt about the prior's width.
///
/// `variances` has that of each meeting's points. One more point to an engine moves the rating by
/// that engine's `influence`.
fn sandwich(model: &RatingModel<'_>, variances: &[f64], influence: &[f64]) -> f64 {
    let mut by_games = 0.0;
    for (meeting, variance) in model.meetings.iter().zip(variances) {
        by_games += variance * gap(meeting.engines, influence).powi(2);
    }
    let by_prior = model.precision * spread(influence);
    // How far the rating would move if the prior's width were wrong by its likely error.
    let middle = mean(&model.ratings);
    let stretch: f64 =
        influence.iter().zip(&model.ratings).map(|(pull, rating)| pull * (rating - middle)).sum();
    let by_width = (WIDTH_ERROR * 2.0 * model.precision * stretch).powi(2);
    by_games + by_prior + by_width
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::super::bradley_terry::{FixedElo, Prior};
    use super::super::elo::{Rating, expected_score};
    use super::super::results::Results;
    use super::*;

    /// Rates games of which none repeats or shares its opening with another pair.
    fn rate(size: usize, meetings: &[HeadToHead], anchor: Option<usize>) -> Vec<[f64; 2]> {
        let anchor = anchor.map(|engine| FixedElo { engine, elo: 0.0 });
        let model = RatingModel::fit(size, meetings, anchor.as_slice(), Prior::Flat);
        let rated = estimates(&model.unwrap(), &[], &vec![true; size]).unwrap();
        rated.into_iter().map(|RatingEstimate { elo, margin }| [elo, margin]).collect()
    }

    fn unpaired(engines: [usize; 2], wins: u64, losses: u64) -> HeadToHead {
        HeadToHead { engines, results: Results { games: [losses, 0, wins], ..Results::default() } }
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
        let [elo, margin] = rate(2, &[HeadToHead { engines: [0, 1], results }], Some(1))[0];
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
                    for &game in games.iter() {
                        results.games[game] += 1;
                    }
                    results.pairs[games[0] + games[1]] += 1;
                }
                HeadToHead { engines, results }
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
