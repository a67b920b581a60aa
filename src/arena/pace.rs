//! How long a match's games take, and how many more its budget will hold.

use std::time::{Duration, Instant, SystemTime};

use crate::formats::Status;
use crate::records::Record;
use crate::settings::{Entry, Plan};
use crate::stats::Tally;

/// One side's moves in a game between good engines.
const MOVES: u64 = 40;

#[derive(Clone, Copy)]
pub(crate) struct Pace {
    slots: usize,
    budget: Option<Duration>,
    /// The time in which earlier runs had a game in play, and when the last of those ended.
    spent: Duration,
    last_end: SystemTime,
    start: Instant,
    /// The games of earlier runs and of this one, and the sum of their times.
    timed: [(u32, Duration); 2],
}

impl Pace {
    pub(super) fn new(slots: usize, budget: Option<Duration>) -> Pace {
        let (last_end, start) = (SystemTime::UNIX_EPOCH, Instant::now());
        Pace { slots, budget, spent: Duration::ZERO, last_end, start, timed: Default::default() }
    }

    /// Takes in a game of an earlier run. They come in the order in which they ended.
    pub(super) fn add_stored(&mut self, record: &Record) {
        let start = record.started.as_deref().and_then(|it| humantime::parse_rfc3339(it).ok());
        let Some((start, millis)) = start.zip(record.duration) else { return };
        let time = Duration::from_millis(millis.into());
        self.spent += (start + time).duration_since(start.max(self.last_end)).unwrap_or_default();
        self.last_end = self.last_end.max(start + time);
        self.timed[0] = (self.timed[0].0.saturating_add(1), self.timed[0].1 + time);
    }

    pub(super) fn begin(&mut self) {
        self.start = Instant::now();
    }

    /// A referee took so long over a game, with all that came before and after it.
    pub(super) fn add(&mut self, time: Duration) {
        self.timed[1] = (self.timed[1].0.saturating_add(1), self.timed[1].1 + time);
    }

    pub(super) fn use_up_budget(&mut self) {
        self.spent = self.budget.unwrap_or(self.spent);
    }

    /// This run's games say it best, as they were timed whole.
    fn per_game(&self) -> Option<Duration> {
        self.timed.iter().rev().find_map(|&(games, time)| time.checked_div(games))
    }

    fn budget_left(&self) -> Option<Duration> {
        Some(self.budget?.saturating_sub(self.spent + self.start.elapsed()))
    }

    pub(super) fn status<'a>(&self, tally: &'a Tally, in_play: usize) -> Status<'a> {
        Status { tally, in_play, slots: self.slots, room: self.room(in_play) }
    }

    /// How many games the budget is expected to hold besides those `in_play`.
    fn room(&self, in_play: usize) -> Option<u64> {
        let left = self.budget_left()?;
        let turns = self.per_game().map_or(2 * u128::from(!left.is_zero()), |game| {
            left.as_micros() / game.as_micros().max(1)
        });
        let games = turns.min(u32::MAX.into()) as u64 * self.slots as u64;
        Some(games.saturating_sub(in_play as u64))
    }

    /// The time for so many more games, or for an endless match, if that can be told.
    pub(crate) fn time_left(&self, games: Option<u64>) -> Option<Duration> {
        let needed = games.zip(self.per_game()).map(|(games, game)| self.time_for(games, game));
        needed.into_iter().chain(self.budget_left()).min()
    }

    fn time_for(&self, games: u64, game: Duration) -> Duration {
        game.saturating_mul(games.div_ceil(self.slots as u64).try_into().unwrap_or(u32::MAX))
    }

    /// What is to come, in words, with so many `games` left if that is known.
    pub(super) fn announce(&self, plan: &Plan, games: Option<u64>) -> String {
        let budget = self.budget_left().map(rounded);
        let Some(games) = games else {
            let end = budget.map_or("until it is stopped".into(), |it| format!("for {it}"));
            return format!("To play: games {end}, {} at a time", self.slots);
        };
        let count = match () {
            () if plan.sprt.is_some() || budget.is_some() => format!("at most {games}"),
            () if plan.has_exact_total() => games.to_string(),
            () => format!("about {games}"),
        };
        let longest = plan.engines.iter().map(longest).sum::<Option<Duration>>();
        let longest = longest.map(|all| all * 2 / plan.engines.len() as u32);
        let time = match (self.per_game(), longest) {
            (Some(game), _) => format!("in about {}", rounded(self.time_for(games, game))),
            (_, Some(game)) => format!("in up to about {}", rounded(self.time_for(games, game))),
            _ => "in a time that the first will show".to_owned(),
        };
        let budget = budget.map_or(String::new(), |it| format!(", cut to fit {it}"));
        format!("To play: {count} games, {} at a time, {time}{budget}", self.slots)
    }
}

/// The time that an engine's limits give it for a game. A depth or a count of nodes gives none.
fn longest(Entry { limit, .. }: &Entry) -> Option<Duration> {
    let on_clock = limit.clock.map(|clock| {
        let periods = clock.moves.map_or(1, |moves| MOVES.div_ceil(moves.get().into()));
        clock.base * periods + clock.increment * MOVES
    });
    let times = on_clock.into_iter().chain(limit.movetime.map(|millis| millis * MOVES));
    times.min().map(Duration::from_millis)
}

/// In its two largest units.
pub(crate) fn rounded(time: Duration) -> String {
    let seconds = time.as_secs_f64().ceil() as u64;
    let (minutes, hours) = (seconds / 60, seconds / 3600);
    match (hours, minutes) {
        (48.., _) => format!("{}d {}h", hours / 24, hours % 24),
        (1.., _) => format!("{hours}h {}m", minutes % 60),
        (_, 1..) => format!("{minutes}m {}s", seconds % 60),
        _ => format!("{seconds}s"),
    }
}
