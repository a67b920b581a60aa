//! Whether the clock was to blame: losses on time, and what time trouble cost over other moves.

use std::fmt::{self, Formatter};
use std::time::Duration;

use serde::Serialize;

use super::mistake::{Mistake, Phase};
use super::reviewed::Reviewed;
use crate::game::Player;
use crate::referee::client::Clocks;
use crate::referee::settings::Plan;

/// Time trouble is less than this share of the starting time.
const TROUBLE: f64 = 0.1;
/// The clock is to blame from this share of all the points that were lost.
const BLAME: f64 = 0.2;

#[derive(Serialize)]
pub(super) struct ClockUse {
    /// `None` if the games came without their settings.
    had_clock: Option<bool>,
    lost_on_time: u64,
    moves_in_trouble: u64,
    /// What the losses on time cost, and the moves in trouble over as many others of their phases.
    points: f64,
    to_blame: bool,
}

/// Some moves, and the points that they cost.
#[derive(Clone, Copy, Default)]
struct MoveCosts {
    moves: u64,
    points: f64,
}

/// An engine's moves in one phase of the game.
#[derive(Clone, Copy, Default)]
struct PhaseCosts {
    at_ease: MoveCosts,
    in_trouble: MoveCosts,
}

impl PhaseCosts {
    /// How many more points the moves in time trouble cost than as many moves at ease would have.
    fn excess(&self) -> f64 {
        let PhaseCosts { at_ease, in_trouble } = self;
        let usual = at_ease.points * in_trouble.moves as f64 / at_ease.moves.max(1) as f64;
        in_trouble.points - usual
    }
}

impl ClockUse {
    /// Judges how the engine called `name` used its clock. It lost `all_points` in these games. Of
    /// those, `points_on_time` went in the games that it `lost_on_time`.
    pub(super) fn new(
        name: &str,
        games: &[Reviewed],
        plan: Option<&Plan>,
        lost_on_time: u64,
        points_on_time: f64,
        all_points: f64,
    ) -> ClockUse {
        let phases = costs_by_phase(name, games, plan);
        let excess: f64 = phases.iter().map(PhaseCosts::excess).sum();
        let points = points_on_time + excess.max(0.0);
        let entry = plan.and_then(|plan| plan.engines.iter().find(|entry| entry.name == name));
        ClockUse {
            had_clock: entry.map(|entry| entry.limit.clock.is_some()),
            lost_on_time,
            moves_in_trouble: phases.iter().map(|phase| phase.in_trouble.moves).sum(),
            points,
            to_blame: points > BLAME * all_points,
        }
    }
}

/// What an engine's moves cost in each phase, in time trouble and out of it. All is zero without a
/// `plan`, since only that says how much time the engine had.
fn costs_by_phase(
    name: &str,
    games: &[Reviewed],
    plan: Option<&Plan>,
) -> [PhaseCosts; Phase::ALL.len()] {
    let mut phases = [PhaseCosts::default(); Phase::ALL.len()];
    let Some(plan) = plan else { return phases };
    for game in games {
        let Some(player) = game.player(name) else { continue };
        let Some(in_trouble) = trouble_by_move(game, plan) else { continue };
        for (annotation, is_short) in game.moves.iter().zip(in_trouble) {
            if annotation.player != player {
                continue;
            }
            let phase = &mut phases[Phase::of(&annotation.fen) as usize];
            let costs = if is_short { &mut phase.in_trouble } else { &mut phase.at_ease };
            costs.moves += 1;
            if let Some(mistake) = Mistake::of(game.record.game, game.record.rules, annotation) {
                costs.points += mistake.points;
            }
        }
    }
    phases
}

/// Whether each move was made in time trouble, by the clocks as the referee kept them. `None` if
/// the plan lacks one of the game's engines.
fn trouble_by_move(game: &Reviewed, plan: &Plan) -> Option<Vec<bool>> {
    let record = &game.record;
    let entry = |player| plan.engines.iter().find(|entry| entry.name == record.name(player));
    let entries = [entry(Player::P1)?, entry(Player::P2)?];
    let mut clocks = Clocks::new(entries);
    let mut is_short = Vec::new();
    for (annotation, &millis) in game.moves.iter().zip(&record.times) {
        let mover = annotation.player;
        let left = clocks.go(mover).time[mover.index()];
        let clock = entries[mover.index()].limit.clock;
        is_short.push(match (left, clock) {
            (Some(left), Some(clock)) => (left as f64) < TROUBLE * clock.initial() as f64,
            _ => false,
        });
        // A file may claim any time, and no clock runs for years.
        let micros = millis.clamp(0.0, 1e12) * 1000.0;
        clocks.spend(mover, Duration::from_micros(micros as u64));
    }
    Some(is_short)
}

impl fmt::Display for ClockUse {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ClockUse { had_clock, lost_on_time, moves_in_trouble, points, to_blame } = *self;
        let verdict = if to_blame { "was to blame" } else { "was not to blame" };
        write!(f, "The clock {verdict}. Games lost on time: {lost_on_time}. ")?;
        match had_clock {
            Some(true) => {
                write!(f, "Moves with under a tenth of the clock left: {moves_in_trouble}.")?
            }
            Some(false) => write!(f, "It had no clock to run down.")?,
            None => write!(f, "Only the match's folder can show time trouble.")?,
        }
        if points > 0.0 {
            write!(f, " That cost about {points:.1} points.")?;
        }
        Ok(())
    }
}
