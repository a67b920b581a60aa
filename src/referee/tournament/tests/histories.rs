//! Random histories in each format: the rules that hold whatever happens, and outputs that agree.

use std::collections::{BTreeMap, BTreeSet};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use super::formats::stages;
use super::simulation::{Simulation, entrant};
use crate::game::{Outcome, Player};
use crate::referee::records::RulingSubject;
use crate::referee::settings::{Entry, Role};
use crate::referee::tournament::{Conclusion, Judging, Standing, View};

const HISTORIES: u64 = 120;
const REFERENCE: &str = "reference";

#[test]
fn round_robins() {
    try_histories(json!({ "format": "round-robin", "games": 2 }));
}

#[test]
fn gauntlets() {
    try_histories(json!({ "format": "gauntlet", "games": 4 }));
}

#[test]
fn swisses() {
    try_histories(json!({ "format": "swiss", "games": 4 }));
}

#[test]
fn knockouts() {
    try_histories(json!({ "format": "knockout", "games": 4 }));
}

#[test]
fn ladders() {
    try_histories(json!({ "format": "ladder", "games": 4 }));
}

#[test]
fn several_stages() {
    try_histories(stages());
}

fn try_histories(settings: Value) {
    for seed in 0..HISTORIES {
        let mut random = Pcg64::seed_from_u64(seed);
        let count = random.random_range(3..10);
        let mut engines =
            Vec::from_iter((0..count).map(|player| entrant(format!("e{player}"), player)));
        if seed % 3 == 0 {
            engines.push(Entry { role: Role::Reference, ..entrant(REFERENCE, count) });
        }
        let mut event = Simulation::among(settings.clone(), engines).with_field(300.0, seed);
        let plan = event.manifest.plan.fixed();
        eprintln!("seed {seed}");
        for _ in 0..random.random_range(1..8) {
            let view = event.play(random.random_range(1..25));
            check(&event, &view);
            change(&mut event, &mut random);
            check(&event, &event.read().view(&Judging::default()));
        }
        event.budget = None;
        let view = event.finish();
        check(&event, &view);
        assert!(view.state.is_over, "{view:#}");
        assert_eq!(event.manifest.plan.fixed(), plan);

        let games = event.games.len();
        assert_eq!(json!(event.finish()), json!(view));
        assert_eq!(event.games.len(), games);
    }
}

/// One thing that a manager or an entrant does between two runs.
fn change(event: &mut Simulation, random: &mut Pcg64) {
    let mut engines = event.manifest.plan.engines.clone();
    let entrants =
        Vec::from_iter((0..engines.len()).filter(|&it| engines[it].role == Role::Entrant));
    let chosen = *entrants.choose(random).unwrap();
    let name = engines[chosen].name.clone();
    let player = event.truth.len();
    event.truth.push(random.random_range(-400.0..400.0));
    match random.random_range(0..7) {
        0 => engines.push(entrant(format!("e{player}"), player)),
        1 if entrants.len() > 2 => drop(engines.remove(chosen)),
        2 => engines[chosen] = entrant(name, player),
        3 => {
            let results = [Outcome::Draw, Outcome::Win(Player::P1), Outcome::Win(Player::P2)];
            if let Some(game) = event.games.choose(random) {
                event
                    .rulings
                    .make(RulingSubject::game(game, *results.choose(random).unwrap()), "a test");
            }
        }
        4 if entrants.len() > 3 => {
            let disqualified = !event.rulings.is_disqualified(&name);
            event.rulings.make(RulingSubject::Entrant { entrant: name, disqualified }, "a test");
        }
        5 => event.budget = Some(random.random_range(10..100)),
        _ => {}
    }
    event.set_engines(engines);
}

fn check(event: &Simulation, view: &View) {
    assert_eq!(
        json!(view),
        json!(event.read().view(&Judging::default())),
        "a report differs from the run"
    );
    let numbers = BTreeSet::from_iter(event.games.iter().map(|game| game.game));
    assert_eq!(numbers.len(), event.games.len(), "two games have one number");
    assert!(!view.state.keeps_games || view.games == event.games.len() as u64, "{view:#}");
    check_places(view);
    check_references(view);
    check_outputs(view);
    if view.state.carries_results {
        check_counts(event, view);
    }
}

fn check_places(view: &View) {
    let names = BTreeSet::from_iter(view.standings.iter().map(|row| &row.name));
    assert_eq!(names.len(), view.standings.len(), "an entrant has two rows\n{view:#}");
    let is_in = |row: &&Standing| row.status.is_none() && row.games > 0;
    if let Some(winner) = &view.winner {
        assert!(view.state.is_over && view.standings[0].name == *winner, "{view:#}");
        assert!(is_in(&&view.standings[0]), "the winner has left, or never played\n{view:#}");
    }
    // While a match goes on, an entrant may have a bye and no game.
    let last_place = view.standings.iter().filter(is_in).filter_map(Standing::rank).max();
    for row in view
        .standings
        .iter()
        .filter(|row| row.status.is_some() || view.state.is_over && row.games == 0)
    {
        assert!(
            row.rank().is_none_or(|rank| Some(rank) > last_place),
            "{} is too high\n{view:#}",
            row.name
        );
    }
    if view.state.is_over && view.state.keeps_games && !view.state.carries_results {
        let parts = view
            .fit
            .connected
            .iter()
            .filter(|set| set.iter().filter_map(|it| view.row(it)).any(|row| is_in(&row)));
        assert!(parts.count() <= 1, "the ladder is in parts\n{view:#}");
    }
}

fn check_references(view: &View) {
    assert!(view.row(REFERENCE).is_none(), "{view:#}");
    assert!(view.stages.iter().all(|stage| !stage.seeds.iter().any(|name| name == REFERENCE)));
    if view.state.is_over && !view.references.is_empty() {
        for row in view.standings.iter().filter(|row| row.status.is_none()) {
            assert!(row.marks[0].counts.games > 0, "{} has no mark\n{view:#}", row.name);
        }
    }
}

/// Where every game counts, each row has just its entrant's games, as ruled.
fn check_counts(event: &Simulation, view: &View) {
    let mut wins = BTreeMap::<String, u64>::new();
    for mut game in
        event.games.iter().filter(|game| game.p1 != REFERENCE && game.p2 != REFERENCE).cloned()
    {
        event.rulings.apply(&mut game);
        if let Outcome::Win(winner) = game.result {
            *wins.entry(game.name(winner).to_owned()).or_default() += 1;
        }
    }
    for row in &view.standings {
        assert_eq!(row.wins, wins.remove(&row.name).unwrap_or(0), "{view:#}");
    }
    assert!(wins.is_empty(), "{view:#}");
}

fn check_outputs(view: &View) {
    let text = view.to_string();
    let mut csv = Vec::new();
    view.write_standings_csv(&mut csv).unwrap();
    let rows = csv::Reader::from_reader(&csv[..]).into_deserialize::<BTreeMap<String, String>>();
    let rows = Vec::from_iter(rows.map(Result::unwrap));
    let json = json!(view);
    assert!(rows[view.standings.len()..].iter().all(|cells| cells["status"] == "disqualified"));
    for (row, cells) in view.standings.iter().zip(&rows) {
        let object =
            json["standings"].as_array().unwrap().iter().find(|it| it["name"] == row.name).unwrap();
        assert_eq!(cells["name"], row.name);
        for key in ["rank", "games", "wins", "draws", "losses"] {
            assert_eq!(cells[key].parse().ok(), object[key].as_u64(), "{key} of {}", row.name);
        }
        if view.state.is_duel || view.games == 0 {
            continue;
        }
        let line = text
            .lines()
            .find(|line| line.split_whitespace().nth(1) == Some(&row.name) && line.contains("  "));
        let words = Vec::from_iter(line.unwrap().split_whitespace());
        assert_eq!(words[0].trim_matches('-'), cells["rank"], "{text}");
        let counts = ["games", "wins", "draws", "losses"].map(|key| cells[key].as_str());
        assert!(words.windows(4).any(|it| it == counts), "{text}");
        if let Ok(elo) = cells["elo"].parse::<f64>() {
            assert!(words.iter().any(|word| word.parse() == Ok(elo)), "{text}");
        }
    }
    let has_passed = view.conclusion(false) == Conclusion::Passed;
    let markdown = view.markdown(false);
    assert_eq!(view.checks(false)[0].failure.is_none(), has_passed);
    assert_eq!(!markdown.verdict.starts_with("Failed"), has_passed);
    if let Some(winner) = &view.winner {
        assert!(
            text.starts_with(&format!("{winner} "))
                && markdown.verdict.starts_with(&format!("`{winner}` ")),
            "{text}"
        );
    }
}
