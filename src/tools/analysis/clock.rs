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

impl ClockUse {
    /// `late` is the losses on time and their points, which are among `all` the points lost.
    pub(super) fn new(
        name: &str,
        games: &[Reviewed],
        plan: Option<&Plan>,
        late: (u64, f64),
        all: f64,
    ) -> ClockUse {
        // By phase, and then at ease or in trouble: the moves, and the points that they cost.
        let mut totals = [[(0, 0.0); 2]; Phase::ALL.len()];
        for (game, player) in games.iter().filter_map(|game| Some((game, game.player(name)?))) {
            let trouble = plan.and_then(|plan| trouble(game, plan)).unwrap_or_default();
            for (annotation, is_short) in game.moves.iter().zip(trouble) {
                if annotation.player == player {
                    let total =
                        &mut totals[Phase::of(&annotation.fen) as usize][usize::from(is_short)];
                    let mistake = Mistake::of(game.record.game, game.record.rules, annotation);
                    *total = (total.0 + 1, total.1 + mistake.map_or(0.0, |it| it.points));
                }
            }
        }
        let excess = |[(moves, points), (hurried, lost)]: [(u64, f64); 2]| {
            lost - points * hurried as f64 / moves.max(1) as f64
        };
        let points = late.1 + totals.into_iter().map(excess).sum::<f64>().max(0.0);
        let entry = plan.and_then(|plan| plan.engines.iter().find(|entry| entry.name == name));
        ClockUse {
            had_clock: entry.map(|entry| entry.limit.clock.is_some()),
            lost_on_time: late.0,
            moves_in_trouble: totals.iter().map(|[_, (moves, _)]| moves).sum(),
            points,
            to_blame: points > BLAME * all,
        }
    }
}

/// Whether each move was made in time trouble, by the clocks as the referee kept them.
fn trouble(Reviewed { record, moves, .. }: &Reviewed, plan: &Plan) -> Option<Vec<bool>> {
    let entry = |player| plan.engines.iter().find(|entry| entry.name == record.name(player));
    let entries = [entry(Player::P1)?, entry(Player::P2)?];
    let mut clocks = Clocks::new(entries);
    let mut is_short = |mover: Player, millis: f64| {
        let left = clocks.go(mover).time[mover.index()];
        // A file may claim any time, and no clock runs for years.
        clocks.spend(mover, Duration::from_micros((millis.clamp(0.0, 1e12) * 1000.0) as u64));
        let clock = entries[mover.index()].limit.clock;
        left.zip(clock)
            .is_some_and(|(left, clock)| (left as f64) < TROUBLE * clock.initial() as f64)
    };
    Some(moves.iter().zip(&record.times).map(|(it, &millis)| is_short(it.player, millis)).collect())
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
        if points > 0.0 { write!(f, " That cost about {points:.1} points.") } else { Ok(()) }
    }
}
