//! Plays a tournament among players of known strength, with no process, file or clock.

use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::Value;

use crate::game::{Hole, Outcome, Player, Position};
use crate::io::Shard;
use crate::referee::openings::Opening;
use crate::referee::records::{Manifest, Record, Resume, Rulings, Scanner};
use crate::referee::settings::{Entry, Plan, Role};
use crate::referee::tournament::{Assignment, Judging, Tournament, Upcoming, View};

/// All that a match's folder would hold, and the players' true strengths.
#[derive(Clone)]
pub(super) struct Simulation {
    pub(super) manifest: Manifest,
    pub(super) rulings: Rulings,
    pub(super) games: Vec<Record>,
    /// Each player's Elo. A player is one version, and is known by its place here.
    pub(super) truth: Vec<f64>,
    /// How many games there is time for.
    pub(super) budget: Option<u64>,
    /// How far an opening can move p1's score, as a share of the room that there is.
    pub(super) bias: f64,
}

/// The engine that is this player, under this name.
pub(super) fn entrant(name: impl ToString, player: usize) -> Entry {
    let dir = Some(player.to_string());
    Entry { name: name.to_string(), is_named: true, dir, role: Role::Entrant, ..Entry::default() }
}

impl Simulation {
    /// The `settings` are as they are stored. The entrants are called 0, 1 and so on.
    pub(super) fn new(settings: Value, count: usize) -> Simulation {
        Simulation::among(settings, (0..count).map(|player| entrant(player, player)).collect())
    }

    pub(super) fn among(mut settings: Value, engines: Vec<Entry>) -> Simulation {
        settings["leftovers"] = "uncounted".into();
        let truth = vec![0.0; engines.len()];
        let plan = Plan { engines, ..serde_json::from_value(settings).unwrap() };
        let manifest = Manifest::new(&plan, Shard::WHOLE, &Scanner::new([])).unwrap();
        Simulation {
            manifest,
            rulings: Rulings::default(),
            games: Vec::new(),
            truth,
            budget: None,
            bias: 0.0,
        }
    }

    /// Another event, whose strengths are normal with this `deviation`.
    pub(super) fn with_field(&self, deviation: f64, seed: u64) -> Simulation {
        let mut copy = self.clone();
        let mut random = Pcg64::seed_from_u64(seed);
        copy.manifest.plan.seed = seed;
        for elo in &mut copy.truth {
            let [radius, turn]: [f64; 2] = random.random();
            *elo = deviation
                * (-2.0 * (1.0 - radius).ln()).sqrt()
                * (std::f64::consts::TAU * turn).cos();
        }
        copy
    }

    /// Makes these engines the ones that play, as a contest would.
    pub(super) fn set_engines(&mut self, engines: Vec<Entry>) {
        let scanner = Scanner::new([]);
        let plan = Plan { engines, ..self.manifest.plan.clone() };
        let mut asked = Manifest::new(&plan, Shard::WHOLE, &scanner).unwrap();
        asked.contest = self.manifest.contest.clone();
        let resume = Resume { is_contest: true, ..Resume::default() };
        self.manifest = resume.carry_on(self.manifest.clone(), asked, &scanner).unwrap().manifest;
    }

    /// The same for the first versions of these entrants.
    pub(super) fn set_playing(&mut self, players: &[usize]) {
        self.set_engines(players.iter().map(|&player| entrant(player, player)).collect());
    }

    /// What a report would read. The manifest goes through its stored form.
    pub(super) fn read(&self) -> Tournament {
        let stored = serde_json::from_value(serde_json::to_value(&self.manifest).unwrap()).unwrap();
        let mut tournament = Tournament::new(Some(stored), self.rulings.clone());
        for game in &self.games {
            tournament.add(&mut game.clone());
        }
        tournament
    }

    pub(super) fn finish(&mut self) -> View {
        self.play(usize::MAX)
    }

    /// One run, which starts from the stored games and is killed after so many `more`.
    pub(super) fn play(&mut self, more: usize) -> View {
        let mut tournament = self.read();
        tournament.prepare();
        let budget = self.budget.map(Duration::from_secs);
        let is_spent = tournament.has_spent(budget);
        let last = self.games.len().saturating_add(more);
        while self.games.len() < last {
            let room = self
                .budget
                .map(|games| if is_spent { 0 } else { games.saturating_sub(tournament.games()) });
            match tournament.next(1, budget, room) {
                Upcoming::Games(assignments) => {
                    for assignment in assignments.iter().take(last - self.games.len()) {
                        let game = self.game(assignment);
                        assert!(self.games.last().is_none_or(|other| other.game != game.game));
                        assert!(
                            tournament.add(&mut game.clone()).is_some(),
                            "game {} does not count",
                            game.game
                        );
                        self.games.push(game);
                    }
                }
                Upcoming::Decision(_) => {}
                Upcoming::Nothing => {
                    tournament.close(budget);
                    break;
                }
            }
        }
        self.manifest.decisions = tournament.stored().decisions.clone();
        tournament.view(&Judging::default())
    }

    /// Its result depends only on the seed, its number and who plays it.
    fn game(&self, Assignment { game: number, slot, engines, .. }: &Assignment) -> Record {
        let plan = &self.manifest.plan;
        let entries = engines.map(|engine| &plan.engines[engine]);
        let [p1, p2] =
            entries.map(|entry| self.truth[entry.dir.as_ref().unwrap().parse::<usize>().unwrap()]);
        let mut random = Pcg64::seed_from_u64((plan.seed << 32) | ((number - 1) / 2));
        let swing: f64 = random.random_range(-1.0..1.0);
        let luck = random.random::<[f64; 2]>()[(number - 1) as usize % 2];
        let score = 1.0 / (1.0 + 10f64.powf((p2 - p1) / 400.0));
        let is_won = luck < score + self.bias * swing * score.min(1.0 - score);
        let opening = Opening { line: None, position: Position::start(plan.start) };
        let mut game =
            Record::new(plan, *number, entries.map(|entry| entry.name.as_str()), opening);
        game.result = Outcome::Win(if is_won { Player::P1 } else { Player::P2 });
        game.score[usize::from(!is_won)] = 1 + (luck * 1e4) as u32 % 9;
        // No two games are copies.
        game.moves = (0..6)
            .flat_map(|digit| Hole::all().nth((number >> (4 * digit)) as usize % 16))
            .collect();
        game.slot = Some(*slot);
        game
    }

    /// Each row's true Elo, on a scale that averages 0, with its fitted Elo and margin.
    pub(super) fn ratings(&self, view: &View) -> Vec<[f64; 3]> {
        let mean = self.truth.iter().sum::<f64>() / self.truth.len() as f64;
        let mut ratings = Vec::new();
        for row in &view.standings {
            let truth = self.truth[row.name.parse::<usize>().unwrap()] - mean;
            ratings.push([
                truth,
                row.fitted.elo.unwrap_or(0.0),
                row.fitted.elo_margin.unwrap_or(0.0),
            ]);
        }
        ratings
    }
}
