//! Plays a schedule among players of known strength, with no process, file or clock.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::Value;

use super::choice::schedule;
use super::schedule::{Pair, Status};
use crate::io::Shard;
use crate::openings::Opening;
use crate::records::{Manifest, Record, Scanner, Slot};
use crate::rules::{Hole, Outcome, Player, Position};
use crate::settings::{Decisions, End, Entry, Plan};
use crate::stats::{Summary, Tally};

#[derive(Clone)]
pub(super) struct Simulation {
    pub(super) manifest: Manifest,
    /// Each entry's Elo.
    pub(super) truth: Vec<f64>,
    pub(super) games: Vec<Record>,
    /// How many games there is time for.
    pub(super) budget: Option<u64>,
    /// How far an opening can move p1's score, as a share of the room that there is.
    pub(super) bias: f64,
}

impl Simulation {
    /// The `settings` are as they are stored. The entrants are called 0, 1 and so on.
    pub(super) fn new(mut settings: Value, count: usize) -> Simulation {
        settings["leftovers"] = "uncounted".into();
        let (mut plan, entry) =
            (serde_json::from_value::<Plan>(settings).unwrap(), Entry::default());
        plan.engines =
            (0..count).map(|it| Entry { name: it.to_string(), ..entry.clone() }).collect();
        let manifest = Manifest::new(&plan, Shard::WHOLE, &Scanner::new([])).unwrap();
        Simulation { manifest, truth: vec![0.0; count], games: Vec::new(), budget: None, bias: 0.0 }
    }

    /// Another event, whose strengths are normal with this `deviation`.
    pub(super) fn with_field(&self, deviation: f64, seed: u64) -> Simulation {
        let (mut copy, mut random) = (self.clone(), Pcg64::seed_from_u64(seed));
        copy.manifest.settings.seed = seed;
        for elo in &mut copy.truth {
            let [radius, turn]: [f64; 2] = random.random();
            *elo = deviation
                * (-2.0 * (1.0 - radius).ln()).sqrt()
                * (std::f64::consts::TAU * turn).cos();
        }
        copy
    }

    /// Makes these entries the ones that play.
    pub(super) fn set_playing(&mut self, playing: &[usize]) {
        let Plan { engines, event, .. } = &mut self.manifest.settings;
        let entry = |&it: &usize| Entry { name: event.entries[it].0.clone(), ..engines[0].clone() };
        *engines = playing.iter().map(entry).collect();
        for (entry, (_, place)) in event.entries.iter_mut().enumerate() {
            *place = playing.iter().position(|&it| it == entry);
        }
        event.decisions.end = None;
    }

    pub(super) fn tally(&self) -> Tally {
        let mut tally = Tally::new(Some(&self.manifest.settings));
        self.games.iter().for_each(|game| assert!(tally.add(game), "a game was played twice"));
        tally
    }

    pub(super) fn finish(&mut self) -> Summary {
        Summary::new(&self.play(usize::MAX), None, None, &[])
    }

    /// One run, which starts from the stored games and is killed after so many `more`.
    pub(super) fn play(&mut self, more: usize) -> Tally {
        let (mut tally, last) = (self.tally(), self.games.len().saturating_add(more));
        let mut schedule = schedule(&self.manifest, 0, self.budget.is_some());
        self.games.iter().for_each(|game| schedule.add(game).unwrap());
        let stored = Vec::from_iter(self.games.iter().map(|game| game.game));
        while self.games.len() < last {
            let room = self.budget.map(|budget| budget.saturating_sub(tally.games()));
            let status = Status { tally: &tally, in_play: 0, slots: 1, room };
            if let Some(pair) = schedule.next(&status) {
                for leg in (0..2).filter(|&leg| !pair.skip[leg]) {
                    let game = self.game(&pair, leg);
                    if self.games.len() < last
                        && !(self.manifest.settings.is_dealt() && stored.contains(&game.game))
                    {
                        assert!(tally.add(&game), "a game was played twice");
                        schedule.add(&game).unwrap();
                        self.games.push(game);
                    }
                }
            } else if let Some(rounds) = schedule.decide(&status) {
                tally.event.decisions = Decisions { rounds, end: None };
            } else {
                tally.event.decisions.end = Some(End { games: tally.games(), budget: None });
                break;
            }
        }
        self.manifest.settings.event.decisions = tally.event.decisions.clone();
        tally
    }

    /// Its result depends only on the seed, its number and who plays it.
    fn game(&self, pair: &Pair, leg: usize) -> Record {
        let (plan, place) = (&self.manifest.settings, pair.place.unwrap());
        let engines = [pair.engines[leg], pair.engines[1 - leg]];
        let entry = |engine| plan.event.entries.iter().position(|it| it.1 == Some(engine)).unwrap();
        let (entries, number) = (engines.map(entry), 2 * place + 1 + leg as u64);
        let mut random = Pcg64::seed_from_u64(plan.seed << 32 | place);
        let (swing, luck): (f64, [f64; 2]) = (random.random_range(-1.0..1.0), random.random());
        let score =
            1.0 / (1.0 + 10f64.powf((self.truth[entries[1]] - self.truth[entries[0]]) / 400.0));
        let is_won = luck[leg] < score + self.bias * swing * score.min(1.0 - score);
        let opening = Opening { line: None, position: Position::start(plan.start) };
        let mut game = Record::new(plan, number, engines, opening);
        game.result = Outcome::Win(if is_won { Player::P1 } else { Player::P2 });
        game.score[usize::from(!is_won)] = 1 + (luck[leg] * 1e4) as u32 % 9;
        // No two games are copies.
        game.moves =
            (0..6).flat_map(|it| Hole::all().nth((number >> (4 * it)) as usize % 16)).collect();
        game.slot = Some(Slot { round: pair.round, entries, changes: 0 });
        game
    }

    /// Each row's true Elo, on a scale that averages 0, with its fitted Elo and margin.
    pub(super) fn ratings(&self, summary: &Summary) -> Vec<[f64; 3]> {
        let mean = self.truth.iter().sum::<f64>() / self.truth.len() as f64;
        let rows = summary.standings.iter().map(|row| {
            let truth = self.truth[row.name.parse::<usize>().unwrap()] - mean;
            [truth, row.fitted.elo.unwrap_or(0.0), row.fitted.elo_margin.unwrap_or(0.0)]
        });
        rows.collect()
    }
}
