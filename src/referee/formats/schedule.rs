//! What every format must answer. Nothing outside this folder knows a format in any other way.

use super::field::Field;
use super::ranking::{Ranking, rank_by_rating};
use super::round::Round;
use super::situation::{Load, Pair, Situation};
use super::stage_table::StageTable;
use crate::referee::stats::Fit;

/// What is to happen next.
pub(crate) enum NextStep {
    Play(Pair),
    /// These are the rounds from now on. They are stored before any of their games is played.
    Decide(Vec<Round>),
    /// Nothing until a game ends. If none is in play, the run is over.
    Wait,
}

/// How many games an event is to have, and what it lacks.
pub(crate) struct Outlook {
    /// Unknown if only time or the manager will end it.
    pub(crate) planned: Option<u64>,
    /// Whether results can add nothing to that number.
    pub(crate) is_exact: bool,
    /// In words. There is no verdict while anything is missing.
    pub(crate) missing: Option<String>,
}

/// A schedule keeps nothing that it could not work out again, so each run makes a new one.
pub(crate) trait Schedule: Send {
    /// Who meets next. It is asked ahead of results, while games are in play.
    fn next(&mut self, situation: &Situation<'_>, load: &Load<'_>) -> NextStep;

    /// How many games the event is to have, and what it still lacks.
    fn outlook(&self, situation: &Situation<'_>, stages: &[StageTable]) -> Outlook;

    /// The games of a whole event among so many entrants, unless there is no limit.
    fn size(&self, entrants: usize) -> Option<u64>;

    /// The games of the shard that is being played, stored or not, if it can be sharded.
    fn share(&self, _situation: &Situation<'_>) -> Option<u64> {
        None
    }

    /// How it ranks the entrants.
    fn rank(&self, situation: &Situation<'_>, _stages: &[StageTable], fit: &Fit) -> Ranking {
        rank_by_rating(situation, fit)
    }

    /// How each stage that has begun stands, if it is played in rounds.
    fn stages(&self, _situation: &Situation<'_>) -> Vec<StageTable> {
        Vec::new()
    }

    /// Refuses an event that this field could not play to its end.
    fn check(&self, _situation: &Situation<'_>) -> anyhow::Result<()> {
        Ok(())
    }

    /// Whether all its meetings are known in advance. Only then can it be sharded or be a
    /// sequential test, and only then do the games of old versions stop counting.
    fn is_dealt(&self) -> bool {
        false
    }

    /// Whether a new version takes over the results of those before it. The games of a meeting
    /// are then fixed once the event has begun.
    fn carries_results(&self) -> bool {
        false
    }

    /// Whether a game between these engines counts, as the field now is.
    fn counts(&self, _field: &Field, _engines: [usize; 2]) -> bool {
        true
    }

    /// The places in the field of those without whom no game can be played. By default those are
    /// both competitors if there are only two, and otherwise nobody.
    fn needed(&self, field: &Field) -> Vec<usize> {
        let competitors = field.competitors().filter_map(|entrant| field.place_of(&entrant.name));
        let competitors = Vec::from_iter(competitors);
        if competitors.len() == 2 { competitors } else { Vec::new() }
    }

    /// Whether later pairings were made from the result of this pair.
    fn rests_on(&self, situation: &Situation<'_>, pair: u64) -> bool;
}
