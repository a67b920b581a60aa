//! The formats, among simulated players. The ignored tests give the figures in `docs/formats.md`.

use std::collections::{BTreeSet, HashSet};
use std::time::Instant;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::simulation::Simulation;
use super::swiss;
use crate::stats::{Decider, Summary, Table};

fn stages() -> Value {
    let stage = |format, games, best: Option<u64>| json!({ "format": format, "games": games, "tiebreak_pairs": 1, "best": best });
    let all =
        [stage("swiss", 4, None), stage("round-robin", 2, Some(8)), stage("knockout", 6, Some(4))];
    json!({ "stages": all })
}

fn games_each(summary: &Summary) -> BTreeSet<u64> {
    summary.standings.iter().map(|row| row.games).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 40, ..Default::default() })]

    /// Before each run some of the entrants leave and others come, at any moment of a round.
    #[test]
    fn a_swiss_has_no_repeat_and_no_second_bye(
        count in prop_oneof![2..16usize, 2..=200usize],
        rounds in 1..12u64,
        runs in prop::collection::vec((any::<u64>(), 0..3usize), 1..4),
    ) {
        let settings = json!({ "format": "swiss", "games": 2, "rounds": rounds });
        let mut event = Simulation::new(settings, count).with_field(300.0, rounds);
        let mut playing = Vec::new();
        for (seed, length) in runs {
            playing = super::schedule::by_lot(count, seed, 0);
            playing.truncate((count * 4 / 5).max(2));
            event.set_playing(&playing);
            event.play(length * count + 1);
        }
        let table = Table::all(&event.play(usize::MAX)).remove(0);
        let mut met = HashSet::new();
        for round in &table.rounds {
            let mut seen = HashSet::new();
            for meeting in round {
                prop_assert!(met.insert(BTreeSet::from_iter(meeting.names())), "a repeat");
                prop_assert!(meeting.names().all(|name| seen.insert(name)) && meeting.games_left == 0);
            }
            prop_assert!(round.iter().filter(|meeting| meeting.opponent.is_none()).count() < 2);
        }
        // By Dirac's theorem, a pairing exists until some have met half of the others.
        prop_assert!(table.rounds.len() >= (rounds as usize).min(playing.len() / 2));
    }
}

#[test]
fn a_run_that_is_killed_again_and_again_plays_the_games_of_an_unbroken_one() {
    let formats = ["swiss", "knockout", "ladder"].map(|it| json!({ "format": it, "games": 4 }));
    for settings in formats.into_iter().chain([stages()]) {
        let mut unbroken = Simulation::new(settings.clone(), 13).with_field(150.0, 1);
        let mut broken = unbroken.clone();
        assert!(unbroken.finish().is_complete(), "{settings}");
        (0..50).for_each(|run| _ = broken.play(1 + run % 4));
        broken.finish();
        assert!(broken.games == unbroken.games, "{settings}");
        let numbers = BTreeSet::from_iter(broken.games.iter().map(|game| game.game));
        assert_eq!(numbers.last(), Some(&(numbers.len() as u64)));
    }
}

#[test]
fn top_seeds_get_the_byes_and_meet_last() {
    let mut event = Simulation::new(json!({ "format": "knockout", "games": 2 }), 6);
    event.truth = (0..6).map(|seed| -5000.0 * f64::from(seed)).collect();
    let summary = event.finish();
    let tie = |tie: &crate::stats::Score| Vec::from_iter(tie.names().cloned()).join("-");
    let ties = Vec::from_iter(summary.stages[0].meetings().map(tie));
    assert_eq!(ties, ["0", "3-4", "1", "2-5", "0-3", "1-2", "0-1"]);
    let ranks = Vec::from_iter(summary.ranked().iter().map(|row| row.rank.rank));
    assert_eq!(ranks, [1, 2, 3, 3, 5, 5]);
}

#[test]
fn a_level_tie_plays_on_and_then_beans_and_seeds_decide() {
    let settings = json!({ "format": "knockout", "games": 2, "tiebreak_pairs": 1 });
    let summary = Simulation::new(settings, 400).with_field(0.0, 1).finish();
    let seed = |name: &String| name.parse::<u32>().unwrap();
    let mut deciders = Vec::new();
    for tie in summary.stages[0].meetings().filter(|tie| tie.opponent.is_some()) {
        let first_won = tie.winner.as_ref() == Some(&tie.engine);
        let is_ahead = match tie.decided_by {
            None => tie.points[0] > tie.points[1],
            Some(Decider::Beans) => tie.beans > 0,
            _ => tie.beans == 0 && seed(&tie.engine) < seed(tie.opponent.as_ref().unwrap()),
        };
        assert_eq!((first_won, tie.games), (is_ahead, 2 + 2 * tie.tiebreak_pairs));
        assert_eq!(tie.decided_by.is_some(), tie.points[0] == tie.points[1]);
        deciders.extend(tie.decided_by.inspect(|_| assert_eq!(tie.tiebreak_pairs, 1)));
    }
    assert!(deciders.contains(&Decider::Beans) && deciders.contains(&Decider::Seed));
}

#[test]
fn each_stage_is_seeded_by_the_one_before() {
    let summary = Simulation::new(stages(), 21).with_field(300.0, 1).finish();
    for (stages, best) in summary.stages.windows(2).zip([8, 4]) {
        assert!(stages[0].standings[..best].iter().map(|it| &it.name).eq(&stages[1].seeds));
    }
    let rounds = Vec::from_iter(summary.stages.iter().map(|stage| stage.rounds.len()));
    assert_eq!(rounds, [5, 1, 2]);
    assert_eq!(Some(&summary.ranked()[0].name), summary.stages[2].rounds[1][0].winner.as_ref());
}

#[test]
fn a_budget_is_used_and_leaves_nobody_short() {
    for (format, count, budgets) in [
        ("round-robin", 9, [40, 100, 1000]),
        ("round-robin", 10, [40, 100, 1000]),
        ("swiss", 16, [40, 100, 1000]),
    ] {
        for budget in budgets {
            let mut event =
                Simulation::new(json!({ "format": format, "games": 1u64 << 30 }), count);
            event.budget = Some(budget);
            event.play(25);
            let summary = event.finish();
            assert!(summary.is_complete() && games_each(&summary).len() == 1, "{format} {budget}");
            // No round of a Swiss outgrows its first, so the time that is left may go unused.
            assert!((budget * 6 / 10..=budget).contains(&summary.games), "{format} {budget}");
            // Time that is short costs a Swiss games in each meeting, before it costs a round.
            assert!(budget < 100 || summary.stages.iter().all(|stage| stage.rounds.len() == 4));
        }
    }
    for (settings, budget, is_whole) in [
        (json!({ "format": "knockout", "games": 1000 }), 400, true),
        (json!({ "format": "knockout", "games": 1000 }), 20, false),
        (stages(), 130, true),
    ] {
        let mut event = Simulation::new(settings, 16).with_field(300.0, 1);
        event.budget = Some(budget);
        let summary = event.finish();
        assert_eq!(summary.is_complete(), is_whole, "{budget}: {summary:#}");
        assert!(!is_whole || summary.games <= budget + 6, "{budget}: {summary:#}");
    }
}

#[test]
fn a_ladder_gives_each_its_games_and_a_new_version_finds_its_place() {
    let mut event = Simulation::new(json!({ "format": "ladder", "games": 40 }), 21);
    event.truth = (0..21).map(|it| 100.0 * f64::from(it)).collect();
    // The last entry is a far better version of the first.
    (event.manifest.settings.event.entries[20].0, event.truth[20]) = ("0".into(), 1250.0);
    event.set_playing(&Vec::from_iter(0..20));
    let before = event.finish();
    assert!(games_each(&before).first() >= Some(&40) && before.games < 440, "{before}");
    event.set_playing(&Vec::from_iter(1..21));
    let after = event.finish();
    let row = after.standings.iter().find(|row| row.name == "0").unwrap();
    assert_eq!((after.games - before.games, row.games, row.versions.len()), (40, 40, 2));
    assert!((5..=12).contains(&row.rank.rank), "{after}");
}

/// The share of margins that hold the true rating.
fn coverage(event: &Simulation, deviation: f64, events: u64) -> f64 {
    // The constants of the prior were chosen on the seeds below these.
    let held = (100..100 + events).flat_map(|seed| {
        let mut event = event.with_field(deviation, seed);
        event.bias = (seed % 2) as f64 * 0.8;
        let summary = event.finish();
        event
            .ratings(&summary)
            .into_iter()
            .map(|[truth, elo, margin]| (elo - truth).abs() <= margin)
    });
    held.filter(|&held| held).count() as f64 / (events as usize * event.truth.len()) as f64
}

fn formats(count: usize) -> impl Iterator<Item = (Value, Simulation)> {
    let settings = [
        json!({ "format": "round-robin", "games": 2 }),
        json!({ "format": "gauntlet", "games": 10, "heads": 2 }),
        json!({ "format": "swiss", "games": 2 }),
        json!({ "format": "swiss", "games": 10 }),
        json!({ "format": "knockout", "games": 2 }),
        json!({ "format": "knockout", "games": 10 }),
        json!({ "format": "ladder", "games": 40 }),
    ];
    settings.into_iter().map(move |it| (it.clone(), Simulation::new(it, count)))
}

#[test]
fn margins_hold_about_as_often_as_stated_in_each_format() {
    for (settings, event) in formats(16) {
        let share = coverage(&event, 300.0, 60);
        // Half of a knockout's field plays one tie, so its margins are mostly the prior's, and wide.
        let most = if settings["format"] == "knockout" { 0.998 } else { 0.98 };
        assert!((0.92..most).contains(&share), "{settings}: {share}");
    }
}

#[test]
#[ignore = "takes a minute"]
fn coverage_over_many_events() {
    for (settings, event) in formats(32) {
        let shares = [100.0, 200.0, 400.0, 800.0].map(|deviation| coverage(&event, deviation, 300));
        eprintln!("{settings}: {shares:.3?}");
        assert!(shares.iter().all(|share| *share > 0.8));
    }
}

/// Spearman's, between the truth and the ratings after so many games, on average.
fn correlation(settings: Value, games: usize, deviation: f64, events: u64) -> f64 {
    let event = Simulation::new(settings, 64);
    let one = |seed| {
        let mut event = event.with_field(deviation, seed);
        let summary = Summary::new(&event.play(games), None, None, &[]);
        let truth = Vec::from_iter(event.ratings(&summary).iter().map(|it| it[0]));
        let ranks = Vec::from_iter(summary.ranked().iter().map(|row| row.name.clone()));
        let error = |(row, own): (&crate::stats::Standing, &f64)| {
            let found = ranks.iter().position(|name| *name == row.name).unwrap();
            (found as f64 - truth.iter().filter(|other| *other > own).count() as f64).powi(2)
        };
        1.0 - 6.0 * summary.standings.iter().zip(&truth).map(error).sum::<f64>() / (64.0 * 4095.0)
    };
    (0..events).map(one).sum::<f64>() / events as f64
}

fn ladder() -> Value {
    json!({ "format": "ladder", "games": 1u64 << 30 })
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

#[test]
#[ignore = "a benchmark"]
fn time_to_pair_a_thousand() {
    let settings = json!({ "format": "swiss", "games": 10, "rounds": 20 });
    let mut event = Simulation::new(settings, 1001).with_field(300.0, 1);
    for round in 2..=20 {
        let table = Table::all(&event.play(5000)).remove(0);
        let (field, start) =
            (Vec::from_iter(table.seeds.iter().map(String::as_str)), Instant::now());
        assert_eq!(swiss::pair(&field, Some(&table), [1, round]).unwrap().len(), 501);
        eprintln!("round {round}: {:.2?}", start.elapsed());
    }
}

#[test]
fn a_raised_budget_lets_no_round_of_a_swiss_outweigh_the_first() {
    let mut event = Simulation::new(json!({ "format": "swiss", "games": 1u64 << 30 }), 6);
    for budget in [100, 1000] {
        event.budget = Some(budget);
        let rounds = event.play(usize::MAX).event.decisions.rounds;
        assert!(rounds.len() == 3 && rounds.iter().all(|it| it.games <= rounds[0].games));
    }
}

#[test]
fn a_walkover_does_not_grow_with_the_budget_and_a_winner_who_leaves_stays_first() {
    let settings = json!({ "format": "knockout", "games": 1u64 << 30 });
    let mut event = Simulation::new(settings, 3);
    (event.budget, event.truth) = (Some(200), vec![0.0, -5000.0, -9000.0]);
    while event.play(1).event.decisions.rounds.len() < 2 {}
    let mut ended = event.clone();
    event.set_playing(&[1, 2]);
    let rounds = event.play(usize::MAX).event.decisions.rounds;
    assert_eq!((rounds[1].games, &rounds[1].meetings[0].absent[..]), (2, &["0".to_owned()][..]));
    ended.finish();
    ended.set_playing(&[1, 2]);
    assert_eq!(ended.finish().ranked()[0].name, "0");
}
