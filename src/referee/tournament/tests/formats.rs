//! What is particular to each format.

use std::collections::{BTreeSet, HashSet};
use std::time::Instant;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::simulation::{Simulation, entrant};
use crate::referee::formats::{Decider, MeetingScore, by_lot};
use crate::referee::tournament::View;

pub(super) fn stages() -> Value {
    let stage = |format, games, best: Option<u64>| json!({ "format": format, "games": games, "tiebreak_pairs": 1, "best": best });
    json!({ "stages": [stage("swiss", 4, None), stage("round-robin", 2, Some(8)), stage("knockout", 6, Some(4))] })
}

fn games_each(view: &View) -> BTreeSet<u64> {
    view.standings.iter().map(|row| row.games).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 40, failure_persistence: None, ..Default::default() })]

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
            playing = by_lot(count, seed, 0);
            playing.truncate((count * 4 / 5).max(2));
            event.set_playing(&playing);
            event.play(length * count + 1);
        }
        let table = event.finish().stages.remove(0);
        let mut met = HashSet::new();
        for round in &table.rounds {
            let mut seen = HashSet::new();
            for meeting in round {
                // Two whose meeting was never played may be paired again.
                let is_unplayed = meeting.opponent.is_some() && meeting.games == 0;
                let names = BTreeSet::from_iter(meeting.names());
                prop_assert!(is_unplayed || met.insert(names.clone()), "{names:?} again");
                prop_assert!(meeting.names().all(|name| seen.insert(name)) && meeting.games_left == 0);
            }
            prop_assert!(round.iter().filter(|meeting| meeting.opponent.is_none()).count() < 2);
        }
        // By Dirac's theorem, a pairing exists until some have met half of the others.
        prop_assert!(table.rounds.len() >= (rounds as usize).min(playing.len() / 2));
    }
}

#[test]
fn a_swiss_plays_all_its_rounds_or_refuses_before_the_first_game() {
    for count in 2..=12 {
        for rounds in 1..=13 {
            for seed in 0..3 {
                let settings = json!({ "format": "swiss", "games": 2, "rounds": rounds });
                let mut event = Simulation::new(settings, count).with_field(200.0, seed);
                let is_possible = rounds < count + count % 2;
                assert_eq!(event.read().check().is_ok(), is_possible, "{count} in {rounds}");
                if is_possible {
                    assert_eq!(
                        event.finish().stages[0].rounds.len(),
                        rounds,
                        "{count}, seed {seed}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_run_that_is_killed_again_and_again_plays_the_games_of_an_unbroken_one() {
    let formats = ["swiss", "knockout", "ladder"].map(|it| json!({ "format": it, "games": 4 }));
    for settings in formats.into_iter().chain([stages()]) {
        let mut unbroken = Simulation::new(settings.clone(), 13).with_field(150.0, 1);
        let mut broken = unbroken.clone();
        assert!(unbroken.finish().state.is_complete, "{settings}");
        for run in 0..50 {
            broken.play(1 + run % 4);
        }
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
    let view = event.finish();
    let tie = |tie: &MeetingScore| Vec::from_iter(tie.names().cloned()).join("-");
    let ties = Vec::from_iter(view.stages[0].meetings().map(tie));
    assert_eq!(ties, ["0", "3-4", "1", "2-5", "0-3", "1-2", "0-1"]);
    let ranks = Vec::from_iter(view.standings.iter().filter_map(|row| row.rank()));
    assert_eq!(ranks, [1, 2, 3, 3, 5, 5]);
}

#[test]
fn a_level_tie_plays_on_and_then_beans_and_seeds_decide() {
    let settings = json!({ "format": "knockout", "games": 2, "tiebreak_pairs": 1 });
    let view = Simulation::new(settings, 400).with_field(0.0, 1).finish();
    let seed = |name: &String| name.parse::<u32>().unwrap();
    let mut deciders = Vec::new();
    for tie in view.stages[0].meetings().filter(|tie| tie.opponent.is_some()) {
        let is_ahead = match tie.decided_by {
            None => tie.points[0] > tie.points[1],
            Some(Decider::Beans) => tie.beans > 0,
            _ => tie.beans == 0 && seed(&tie.engine) < seed(tie.opponent.as_ref().unwrap()),
        };
        assert_eq!(tie.winner.as_ref() == Some(&tie.engine), is_ahead);
        assert_eq!(tie.games, 2 + 2 * tie.tiebreak_pairs);
        assert_eq!(tie.decided_by.is_some(), tie.points[0] == tie.points[1]);
        assert!(tie.decided_by.is_none() || tie.tiebreak_pairs == 1);
        deciders.extend(tie.decided_by);
    }
    assert!(deciders.contains(&Decider::Beans) && deciders.contains(&Decider::Seed));
}

#[test]
fn each_stage_is_seeded_by_the_one_before() {
    let view = Simulation::new(stages(), 21).with_field(300.0, 1).finish();
    for (stages, best) in view.stages.windows(2).zip([8, 4]) {
        assert!(stages[0].standings[..best].iter().map(|it| &it.name).eq(&stages[1].seeds));
    }
    let rounds = Vec::from_iter(view.stages.iter().map(|stage| stage.rounds.len()));
    assert_eq!(rounds, [5, 1, 2]);
    assert_eq!(view.winner, view.stages[2].rounds[1][0].winner);
}

#[test]
fn a_budget_is_used_and_leaves_nobody_short() {
    for (format, count) in [("round-robin", 9), ("round-robin", 10), ("swiss", 16)] {
        for budget in [100, 1000] {
            let mut event = Simulation::new(json!({ "format": format, "games": null }), count);
            event.budget = Some(budget);
            event.play(25);
            let view = event.finish();
            assert!(view.state.is_complete && games_each(&view).len() == 1, "{format} {budget}");
            // No round of a Swiss outgrows its first, so the time that is left may go unused.
            assert!((budget * 6 / 10..=budget).contains(&view.games), "{format} {budget}");
            assert!(view.stages.iter().all(|stage| stage.rounds.len() == 4));
        }
    }
}

#[test]
fn a_budget_that_is_too_short_costs_no_round() {
    for format in ["swiss", "knockout"] {
        let mut event =
            Simulation::new(json!({ "format": format, "games": 1000 }), 16).with_field(300.0, 1);
        event.budget = Some(20);
        let view = event.finish();
        assert!(view.winner.is_none() || view.stages[0].rounds.len() == 4, "{view:#}");
        event.budget = Some(400);
        let view = event.finish();
        assert!(view.state.is_over && view.stages[0].rounds.len() == 4, "{view:#}");
        assert!(view.games <= 406, "{view:#}");
    }
}

#[test]
fn no_round_of_a_swiss_outweighs_the_first_however_it_is_resumed() {
    for later in [Some(1000), None] {
        let mut event = Simulation::new(json!({ "format": "swiss", "games": 100 }), 6);
        event.budget = Some(100);
        event.play(45);
        event.budget = later;
        event.finish();
        let rounds = &event.manifest.decisions.rounds;
        assert!(
            rounds.len() == 3 && rounds.iter().all(|it| it.games <= rounds[0].games),
            "{rounds:?}"
        );
    }
}

#[test]
fn a_ladder_gives_each_its_games_and_a_new_version_finds_its_place() {
    let mut event = Simulation::new(json!({ "format": "ladder", "games": 40 }), 20);
    event.truth = (0..20).map(|it| 100.0 * f64::from(it)).chain([1250.0]).collect();
    let before = event.finish();
    assert!(games_each(&before).first() >= Some(&40) && before.games < 440, "{before}");
    let mut engines = event.manifest.plan.engines.clone();
    engines[0] = entrant("0", 20);
    event.set_engines(engines);
    let after = event.finish();
    let row = after.row("0").unwrap();
    assert_eq!((after.games - before.games, row.games, row.versions.len()), (40, 40, 2));
    assert!((5..=12).contains(&row.rank().unwrap()), "{after}");
}

#[test]
#[ignore = "a benchmark"]
fn time_to_pair_a_thousand() {
    let settings = json!({ "format": "swiss", "games": 2, "rounds": 20 });
    let mut event = Simulation::new(settings, 1001).with_field(300.0, 1);
    for round in 2..=20 {
        event.play(1000);
        let mut tournament = event.read();
        let start = Instant::now();
        tournament.next(1, None, None);
        eprintln!("round {round}: {:.2?}", start.elapsed());
        assert_eq!(tournament.stored().decisions.rounds[round - 1].meetings.len(), 501);
    }
}
