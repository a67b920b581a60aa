//! What a tournament wants played next. The games against references come before the event's.

use std::time::Duration;

use super::state::Tournament;
use crate::referee::formats::{End, Load, NextStep, Pair, Round, Status};
use crate::referee::records::{Manifest, Slot};

/// What is to happen next.
pub(crate) enum Upcoming {
    Games(Vec<Assignment>),
    /// The manifest has changed, and must be stored before the tournament is asked again.
    /// If a round was paired, this is its heading.
    Decision(Option<String>),
    /// Nothing until a game ends. If none is in play, the run is over.
    Nothing,
}

/// A game to be played. Each array has p1's value and then p2's.
pub(crate) struct Assignment {
    pub(crate) game: u64,
    pub(crate) slot: Slot,
    /// Places among the plan's engines.
    pub(crate) engines: [usize; 2],
    /// Where half of the pairs begin with a race, whether this one does.
    pub(crate) has_race: bool,
}

impl Tournament {
    /// What is stored of a match that is being played.
    pub(crate) fn stored(&self) -> &Manifest {
        &self.history.manifest
    }

    /// Drops the last rounds if they have no game yet, so that they are paired again by the roster
    /// and the rulings as they now are.
    ///
    /// Call it once the stored games are in, and before the first new one.
    pub(crate) fn prepare(&mut self) {
        let ledger = &self.history.ledger;
        let has_game = |round: &Round| {
            let mut numbers = round.pairs().into_iter().flat_map(|(_meeting, numbers)| numbers);
            numbers.any(|pair| ledger.pair(pair).iter().any(Option::is_some))
        };
        let decisions = &mut self.history.manifest.decisions;
        if decisions.end.is_none() {
            let begun = decisions.rounds.iter().rposition(has_game).map_or(0, |last| last + 1);
            decisions.rounds.truncate(begun);
        }
    }

    /// Refuses an event that the present field could not play to its end. One that has begun goes
    /// on for as long as it can.
    pub(crate) fn check(&self) -> anyhow::Result<()> {
        if !self.stored().decisions.is_empty() {
            return Ok(());
        }
        self.schedule.check(&self.history.situation())
    }

    /// The games of all shards together, if the plan alone fixes their number.
    pub(crate) fn fixed_size(&self) -> Option<u64> {
        let is_fixed = self.schedule.is_dealt() && !self.field().has_references();
        if is_fixed { self.schedule.size(self.stored().plan.engines.len()) } else { None }
    }

    /// Whether no game can be played without the plan's engine at this place.
    pub(crate) fn needs(&self, engine: usize) -> bool {
        self.needed.contains(&engine)
    }

    /// Whether the plan's engine at this place may have a game to play.
    pub(crate) fn can_play(&self, engine: usize) -> bool {
        self.field().entrants()[engine].status == Status::Playing
    }

    /// Whether an earlier run ended it with this very budget, and with these games.
    pub(crate) fn has_spent(&self, budget: Option<Duration>) -> bool {
        self.stored().decisions.end == Some(self.end(budget))
    }

    /// What would be stored if the match ended now, under this budget.
    fn end(&self, budget: Option<Duration>) -> End {
        End { games: self.games(), budget: budget.map(|budget| budget.as_secs_f64()) }
    }

    /// What is to happen next, if `slots` games are played at once.
    /// With a `budget`, there is `room` for so many more.
    pub(crate) fn next(
        &mut self,
        slots: usize,
        budget: Option<Duration>,
        room: Option<u64>,
    ) -> Upcoming {
        if let Some(pair) = self.next_mark() {
            return Upcoming::Games(self.hand_out(pair));
        }
        let budget = budget.map(|budget| budget.as_secs_f64());
        let load = Load { in_play: &self.in_play, slots, budget, room };
        let step = self.schedule.next(&self.history.situation(), &load);
        let decisions = &mut self.history.manifest.decisions;
        match step {
            NextStep::Play(pair) => {
                decisions.end = None;
                Upcoming::Games(self.hand_out(pair))
            }
            NextStep::Decide(rounds) => {
                let heading = rounds.get(decisions.rounds.len()).map(heading);
                decisions.rounds = rounds;
                decisions.end = None;
                Upcoming::Decision(heading)
            }
            NextStep::Wait => Upcoming::Nothing,
        }
    }

    /// The next pair against a reference, while any is left.
    fn next_mark(&mut self) -> Option<Pair> {
        if self.marks_due.is_none() {
            self.marks_due = Some(self.marks_left().into_iter().rev().collect());
        }
        self.marks_due.as_mut()?.pop()
    }

    /// The first free number for a pair. Shard K of N has the numbers K, K + N, K + 2N and so on.
    fn free_pair_of_shard(&self) -> u64 {
        let shard = self.history.manifest.shard;
        let free = self.history.situation().free_pair;
        // How far it is from there to the next number that is this shard's.
        let of_other_shards = (shard.number + shard.count - free % shard.count) % shard.count;
        free + of_other_shards
    }

    /// Turns a pair into the games that are due, and notes that they are in play. A pair without a
    /// number gets the next free one.
    fn hand_out(&mut self, pair: Pair) -> Vec<Assignment> {
        let number = pair.number.unwrap_or_else(|| self.free_pair_of_shard());
        let history = &mut self.history;
        history.last_pair = history.last_pair.max(number);
        let stored_game = history.ledger.pair(number).into_iter().flatten().next();
        let has_race = stored_game.map_or(pair.has_race, |game| game.has_race);

        let [first, second] = pair.engines;
        let games = [(2 * number - 1, [first, second]), (2 * number, [second, first])];
        let mut assignments = Vec::new();
        for ((game, engines), is_due) in games.into_iter().zip(pair.is_due) {
            if is_due {
                self.in_play.insert(game, engines);
                let entries = engines.map(|engine| history.lineup.entry(engine));
                assignments.push(Assignment {
                    game,
                    slot: Slot {
                        round: pair.round,
                        entries,
                        changes: history.manifest.roster.changes,
                    },
                    engines: engines.map(|engine| history.lineup.field.place_of_owner(engine)),
                    has_race,
                });
            }
        }
        assignments
    }

    /// Notes in the manifest that the match has ended, unless the plan alone shows that, or a
    /// waiting entrant still has games to play. Returns whether the manifest has changed.
    ///
    /// Call it when a run has nothing more to play.
    pub(crate) fn close(&mut self, budget: Option<Duration>) -> bool {
        let is_anyone_waiting =
            self.field().competitors().any(|entrant| entrant.status == Status::Waiting);
        let is_held_up = is_anyone_waiting && self.outlook().planned != Some(self.games());
        let does_plan_show_end = self.schedule.is_dealt() && budget.is_none();
        if is_held_up || does_plan_show_end {
            return false;
        }
        let end = Some(self.end(budget));
        let has_changed = self.history.manifest.decisions.end != end;
        self.history.manifest.decisions.end = end;
        has_changed
    }
}

fn heading(round: &Round) -> String {
    let Round { stage, number, .. } = round;
    if *stage == 1 { format!("Round {number}") } else { format!("Stage {stage}, round {number}") }
}
