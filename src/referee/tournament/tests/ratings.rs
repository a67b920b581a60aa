//! How well the ratings find the true strengths.

use serde_json::{Value, json};

use super::simulation::Simulation;

/// The share of margins that hold the true rating.
fn coverage(event: &Simulation, deviation: f64, events: u64) -> f64 {
    let mut held = 0;
    // The constants of the prior were chosen on the seeds below these.
    for seed in 100..100 + events {
        let mut event = event.with_field(deviation, seed);
        event.bias = (seed % 2) as f64 * 0.8;
        let view = event.finish();
        for [truth, elo, margin] in event.ratings(&view) {
            held += usize::from((elo - truth).abs() <= margin);
        }
    }
    held as f64 / (events as usize * event.truth.len()) as f64
}

fn formats() -> [Value; 7] {
    [
        json!({ "format": "round-robin", "games": 2 }),
        json!({ "format": "gauntlet", "games": 10, "heads": 2 }),
        json!({ "format": "swiss", "games": 2 }),
        json!({ "format": "swiss", "games": 10 }),
        json!({ "format": "knockout", "games": 2 }),
        json!({ "format": "knockout", "games": 10 }),
        json!({ "format": "ladder", "games": 40 }),
    ]
}

#[test]
fn margins_hold_about_as_often_as_stated_in_each_format() {
    for settings in formats() {
        let share = coverage(&Simulation::new(settings.clone(), 16), 300.0, 60);
        // Half of a knockout's field plays one tie, so its margins are mostly the prior's, and wide.
        let most = if settings["format"] == "knockout" { 0.998 } else { 0.98 };
        assert!((0.92..most).contains(&share), "{settings}: {share}");
    }
}

#[test]
#[ignore = "takes a minute"]
fn coverage_over_many_events() {
    for settings in formats() {
        let event = Simulation::new(settings.clone(), 32);
        let shares = [100.0, 200.0, 400.0, 800.0].map(|deviation| coverage(&event, deviation, 300));
        eprintln!("{settings}: {shares:.3?}");
        assert!(shares.iter().all(|share| *share > 0.8));
    }
}

/// Spearman's, between the truth and the standings after so many games, on average.
fn correlation(settings: Value, games: usize, deviation: f64, events: u64) -> f64 {
    let event = Simulation::new(settings, 64);
    let mut sum = 0.0;
    for seed in 0..events {
        let mut event = event.with_field(deviation, seed);
        let view = event.play(games);
        let truth = Vec::from_iter(event.ratings(&view).iter().map(|rating| rating[0]));
        let mut squares = 0.0;
        for (place, own) in truth.iter().enumerate() {
            let true_place = truth.iter().filter(|other| *other > own).count();
            squares += (place as f64 - true_place as f64).powi(2);
        }
        sum += 1.0 - 6.0 * squares / (64.0 * 4095.0);
    }
    sum / events as f64
}

fn ladder() -> Value {
    json!({ "format": "ladder", "games": null })
}

#[test]
fn a_ladder_ranks_a_wide_field_better_than_a_round_robin_with_twice_the_games() {
    let round_robin = correlation(json!({ "games": 2 }), 4032, 800.0, 4);
    assert!(correlation(ladder(), 2016, 800.0, 4) > round_robin);
}

#[test]
#[ignore = "takes minutes"]
fn games_that_a_ladder_needs() {
    for (games, events) in [(2, 40), (10, 12)] {
        for deviation in [200.0, 400.0, 800.0] {
            let all = 2016 * games;
            let target = correlation(json!({ "games": games }), all, deviation, 5 * events);
            let shares = [0.2, 0.33, 0.5, 0.7];
            let found = shares
                .map(|it| correlation(ladder(), (all as f64 * it) as usize, deviation, events));
            eprintln!(
                "{games} games, deviation {deviation}: {target:.5}; at {shares:?}: {found:.5?}"
            );
            assert!(found.is_sorted());
        }
    }
}
