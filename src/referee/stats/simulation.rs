//! Simulated matches, to count how often a 95% interval holds the true rating.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::elo::expected_score;
use super::fit::{Fit, FitRequest};
use super::tally::{GameResult, Tally};

/// How a match is played. The first engine is `LEAD` Elo ahead of each of the others.
#[derive(Clone, Copy, Debug)]
struct Design {
    engines: usize,
    is_gauntlet: bool,
    rounds: usize,
    /// They are taken in turn, and wrap round.
    openings: usize,
    /// How far an opening can move the first engine's score, up or down, against everyone.
    affinity: f64,
    /// How far an opening can move p1's score.
    bias: f64,
    /// How many different games two engines have from each side of an opening, if not endless.
    variety: Option<usize>,
    /// The first engine's opponents all play the same games.
    are_copies: bool,
}

const LEAD: f64 = 30.0;
const DUEL: Design = Design {
    engines: 2,
    is_gauntlet: true,
    rounds: 200,
    openings: 200,
    affinity: 0.0,
    bias: 0.15,
    variety: None,
    are_copies: false,
};
const WRAPS: Design = Design { openings: 80, ..DUEL };
const RACE: Design = Design { openings: 1, bias: 0.0, ..DUEL };
const GAUNTLET: Design = Design { engines: 4, rounds: 100, openings: 100, ..DUEL };
const ROUND_ROBIN: Design = Design { engines: 5, is_gauntlet: false, rounds: 50, ..DUEL };

const DESIGNS: [(&str, Design); 10] = [
    ("a new opening for each pair", DUEL),
    ("80 openings, games repeat", Design { variety: Some(1), ..WRAPS }),
    ("80 openings, games differ", Design { affinity: 0.3, ..WRAPS }),
    ("8 openings, games differ", Design { affinity: 0.3, openings: 8, ..DUEL }),
    ("one start, games differ", RACE),
    ("one start, 50 games a side", Design { variety: Some(50), ..RACE }),
    ("gauntlet, shared openings", Design { affinity: 0.3, ..GAUNTLET }),
    ("gauntlet against copies", Design { variety: Some(1), are_copies: true, ..GAUNTLET }),
    ("round robin, shared openings", Design { affinity: 0.3, ..ROUND_ROBIN }),
    ("round robin, openings suit nobody", ROUND_ROBIN),
];

fn play(design: Design, random: &mut Pcg64) -> Tally {
    let Design { engines, rounds, openings, .. } = design;
    let mut tally = Tally::default();
    let mut swing = |most: f64| most * random.random_range(-1.0..1.0);
    let swings =
        Vec::from_iter((0..openings).map(|_| [design.affinity, design.bias].map(&mut swing)));
    let firsts = 0..if design.is_gauntlet { 1 } else { engines };
    let pairings = Vec::from_iter(firsts.flat_map(|a| (a + 1..engines).map(move |b| [a, b])));
    let mut lines = std::collections::HashMap::new();
    for round in 0..rounds {
        let opening = round % openings;
        let [affinity, bias] = swings[opening];
        for (place, &[a, b]) in pairings.iter().enumerate() {
            let score = if a == 0 { expected_score(LEAD) + affinity } else { 0.5 };
            for (engines, score) in [([a, b], score), ([b, a], 1.0 - score)] {
                let variant = design.variety.map_or(round, |count| random.random_range(0..count));
                let players = if design.are_copies { engines.map(|it| it.min(1)) } else { engines };
                let fresh = (lines.len(), 2 * usize::from(random.random_bool(score + bias)));
                let (line, halves) = *lines.entry((players, opening, variant)).or_insert(fresh);
                let pair = (round * pairings.len() + place + 1) as u64;
                let game = GameResult { pair, engines, halves, ..GameResult::default() };
                tally.add(&GameResult { opening: opening as u64, moves: line as u64, ..game });
            }
        }
    }
    tally
}

/// The shares of matches in which the first engine's own margin held, and its fitted one.
fn coverage(design: Design, matches: u32) -> [f64; 2] {
    let mut random = Pcg64::seed_from_u64(1);
    let above_the_mean = LEAD * (1.0 - 1.0 / design.engines as f64);
    let mut held = [0; 2];
    for _ in 0..matches {
        let tally = play(design, &mut random);
        let own = tally.overall_rating(0).unwrap();
        held[0] += u32::from((own.elo - LEAD).abs() <= own.elo_margin);
        let is_listed = &vec![true; design.engines];
        let request =
            FitRequest { tally: &tally, is_listed, anchors: &[], is_paired_by_results: false };
        let fitted = Fit::new(&request).engines[0];
        let fitted = fitted.elo.zip(fitted.elo_margin);
        held[1] += u32::from(fitted.is_some_and(|(elo, it)| (elo - above_the_mean).abs() <= it));
    }
    held.map(|count| f64::from(count) / f64::from(matches))
}

#[test]
fn margins_hold_about_as_often_as_stated() {
    for (name, design) in DESIGNS {
        let shares = coverage(design, 500);
        assert!(shares.iter().all(|share| (0.92..0.98).contains(share)), "{name}: {shares:?}");
    }
}

#[test]
fn margins_from_few_different_games_err_wide() {
    let shares = coverage(Design { variety: Some(1), openings: 12, rounds: 60, ..DUEL }, 4000);
    eprintln!("12 openings, games repeat: {shares:?}");
    assert!(shares.iter().all(|&share| share > 0.95));
}

#[test]
#[ignore = "takes minutes; it gives the figures in docs/statistics.md"]
fn coverage_over_many_matches() {
    for (name, design) in DESIGNS {
        let shares = coverage(design, 10_000);
        eprintln!("{name}: {shares:?}");
        // No margin is less than that of independent pairs, which errs wide where they are so.
        let is_independent = !design.is_gauntlet && design.affinity == 0.0;
        let most = if is_independent { 0.965 } else { 0.96 };
        assert!(shares.iter().all(|share| (0.94..=most).contains(share)));
    }
}
