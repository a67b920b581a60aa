//! How long a match's games take, and how many more its budget will hold.

use std::time::{Duration, Instant, SystemTime};

use crate::referee::records::Record;
use crate::referee::settings::{Entry, Plan};

/// One side's moves in a game between good engines.
const MOVES: u64 = 40;

pub(crate) struct Pace {
    /// How many games are played at once.
    slots: usize,
    budget: Option<Duration>,
    /// The time in which earlier runs had a game in play.
    spent: Duration,
    /// When the last game of those runs ended.
    last_end: SystemTime,
    start: Instant,
    earlier_runs: TimedGames,
    this_run: TimedGames,
}

#[derive(Default)]
struct TimedGames {
    games: u32,
    time: Duration,
}

impl TimedGames {
    fn add(&mut self, time: Duration) {
        self.games = self.games.saturating_add(1);
        self.time += time;
    }

    /// The mean time of a game, or `None` before the first.
    fn per_game(&self) -> Option<Duration> {
        self.time.checked_div(self.games)
    }
}

impl Pace {
    pub(super) fn new(slots: usize, budget: Option<Duration>) -> Pace {
        Pace {
            slots,
            budget,
            spent: Duration::ZERO,
            last_end: SystemTime::UNIX_EPOCH,
            start: Instant::now(),
            earlier_runs: TimedGames::default(),
            this_run: TimedGames::default(),
        }
    }

    /// Takes in a game of an earlier run. They come in the order in which they ended.
    pub(super) fn add_stored(&mut self, record: &Record) {
        let (Some(started), Some(millis)) = (&record.started, record.duration) else { return };
        let Ok(start) = humantime::parse_rfc3339(started) else { return };
        let time = Duration::from_millis(millis.into());
        let end = start + time;
        // Games overlap, so only the time since the last one ended is new.
        let new_since = start.max(self.last_end);
        self.spent += end.duration_since(new_since).unwrap_or_default();
        self.last_end = self.last_end.max(end);
        self.earlier_runs.add(time);
    }

    /// Starts this run's clock, from which the budget is charged.
    pub(super) fn begin(&mut self) {
        self.start = Instant::now();
    }

    /// Takes in a game of this run. Its `time` includes starting the engines and winding up.
    pub(super) fn add(&mut self, time: Duration) {
        self.this_run.add(time);
    }

    /// Counts the whole budget, if there is one, as spent.
    pub(super) fn use_up_budget(&mut self) {
        self.spent = self.budget.unwrap_or(self.spent);
    }

    /// The mean time of a game. This run's games are preferred, as their times include the set-up.
    fn per_game(&self) -> Option<Duration> {
        self.this_run.per_game().or(self.earlier_runs.per_game())
    }

    fn budget_left(&self) -> Option<Duration> {
        Some(self.budget?.saturating_sub(self.spent + self.start.elapsed()))
    }

    /// How many more games the budget is expected to hold, besides those `in_play`. `None` if there
    /// is no budget.
    pub(super) fn room(&self, in_play: usize) -> Option<u64> {
        let left = self.budget_left()?;
        let games_of_a_slot = match self.per_game() {
            Some(game) => left.as_micros() / game.as_micros().max(1),
            None if left.is_zero() => 0,
            // One pair will show the pace.
            None => 2,
        };
        let games = games_of_a_slot.min(u32::MAX.into()) as u64 * self.slots as u64;
        Some(games.saturating_sub(in_play as u64))
    }

    /// The time that so many more `games` will take, but no more than is left of the budget. If
    /// their number or their pace is unknown, it is the rest of the budget, or `None` without one.
    pub(crate) fn time_left(&self, games: Option<u64>) -> Option<Duration> {
        let (Some(games), Some(per_game)) = (games, self.per_game()) else {
            return self.budget_left();
        };
        let needed = self.time_for(games, per_game);
        Some(self.budget_left().map_or(needed, |left| left.min(needed)))
    }

    /// The time that so many games take, when all the slots play at once.
    fn time_for(&self, games: u64, per_game: Duration) -> Duration {
        let games_of_a_slot = games.div_ceil(self.slots as u64);
        per_game.saturating_mul(games_of_a_slot.try_into().unwrap_or(u32::MAX))
    }

    /// What is to come, in words. So many `games` are left, if that is known.
    pub(super) fn announce(&self, plan: &Plan, games: Option<u64>, is_exact: bool) -> String {
        let budget = self.budget_left().map(rounded);
        let Some(games) = games else {
            let end = budget.map_or("until it is stopped".into(), |time| format!("for {time}"));
            return format!("To play: games {end}, {} at a time", self.slots);
        };
        let count = if plan.sprt.is_some() || budget.is_some() {
            format!("at most {games}")
        } else if is_exact {
            games.to_string()
        } else {
            format!("about {games}")
        };
        let time = if let Some(per_game) = self.per_game() {
            format!(", in about {}", rounded(self.time_for(games, per_game)))
        } else if let Some(per_game) = longest_game(plan) {
            format!(", in up to about {}", rounded(self.time_for(games, per_game)))
        } else {
            String::new()
        };
        let cut = budget.map_or(String::new(), |time| format!(", cut to fit {time}"));
        format!("To play: {count} games, {} at a time{time}{cut}", self.slots)
    }
}

/// The time that the limits allow for a game between two average engines, if all are timed.
fn longest_game(plan: &Plan) -> Option<Duration> {
    let mut all_engines = Duration::ZERO;
    for entry in &plan.engines {
        all_engines += time_allowed(entry)?;
    }
    Some(all_engines * 2 / plan.engines.len() as u32)
}

/// The time that an engine's limits give it for a game of `MOVES` moves. `None` if it is limited
/// only by depth or nodes.
fn time_allowed(entry: &Entry) -> Option<Duration> {
    let by_clock = entry.limit.clock.map(|clock| {
        let periods = clock.moves.map_or(1, |moves| MOVES.div_ceil(moves.get().into()));
        clock.base * periods + clock.increment * MOVES
    });
    let by_movetime = entry.limit.movetime.map(|millis| millis * MOVES);
    let millis = [by_clock, by_movetime].into_iter().flatten().min()?;
    Some(Duration::from_millis(millis))
}

/// A time in its two largest units, as in `3h 20m`.
pub(crate) fn rounded(time: Duration) -> String {
    let seconds = time.as_secs_f64().ceil() as u64;
    let minutes = seconds / 60;
    let hours = minutes / 60;
    match (hours, minutes) {
        (48.., _) => format!("{}d {}h", hours / 24, hours % 24),
        (1.., _) => format!("{hours}h {}m", minutes % 60),
        (_, 1..) => format!("{minutes}m {}s", seconds % 60),
        _ => format!("{seconds}s"),
    }
}
