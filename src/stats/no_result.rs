//! A match has no result if an engine that it cannot do without never made a move.

use serde::Serialize;

use crate::io::{excerpt, sanitise};
use crate::records::{Record, Termination};
use crate::rules::Player;

/// What one engine has done.
#[derive(Clone, Default)]
pub(super) struct Activity {
    pub(super) games: u64,
    pub(super) was_ready: bool,
    /// It made a legal move, or a game ended by the rules before its turn came.
    has_moved: bool,
    last_forfeit: Option<Forfeit>,
}

#[derive(Clone, Serialize)]
struct Forfeit {
    game: u64,
    termination: Termination,
    /// Fit to publish, as `detail` is not.
    cause: String,
    #[serde(skip)]
    detail: String,
}

/// The engine that never moved.
#[derive(Serialize)]
pub(crate) struct NoResult {
    engine: String,
    last_forfeit: Option<Forfeit>,
}

impl Activity {
    pub(super) fn add(&mut self, record: &Record, player: Player) {
        self.games += 1;
        self.was_ready |= record.absentee() != Some(player);
        self.has_moved |= record.termination == Termination::Normal
            || record.moves.iter().any(|hole| hole.side() == player);
        if !self.has_moved && record.has_forfeited(player) {
            let fault = record.fault.as_ref();
            self.last_forfeit = Some(Forfeit {
                game: record.game,
                termination: record.termination,
                cause: fault.map(|fault| fault.fault.cause.public()).unwrap_or_default(),
                detail: fault.map(|fault| fault.detail.clone()).unwrap_or_default(),
            });
        }
    }
}

impl NoResult {
    /// In words. If it `is_private`, it may quote the engine.
    pub(crate) fn note(&self, is_private: bool) -> String {
        let forfeit = self.last_forfeit.as_ref().map_or(String::new(), |it| {
            let cause = sanitise(if is_private { &it.detail } else { &it.cause });
            format!("; its last forfeit was game {} ({}): {cause}", it.game, it.termination)
        });
        format!("{} never made a move, so the match has no result{forfeit}", excerpt(&self.engine))
    }

    /// Only engines that have had so many `games` are judged. `head` is a gauntlet's first engine.
    pub(super) fn find(
        names: &[String],
        engines: &[Activity],
        head: Option<usize>,
        games: u64,
    ) -> Option<NoResult> {
        let never_moved = |&it: &usize| !engines[it].has_moved && engines[it].games >= games;
        let idle = Vec::from_iter((0..engines.len()).filter(never_moved));
        let head = head.filter(never_moved);
        if head.is_none() && engines.len() - idle.len() >= 2 {
            return None;
        }
        // An engine whose opponent forfeits at once has had no turn, and is not to blame.
        let has_forfeited = |&it: &usize| engines[it].last_forfeit.is_some();
        let mut suspects = head.into_iter().chain(idle);
        let engine = suspects.clone().find(has_forfeited).or(suspects.next())?;
        let last_forfeit = engines[engine].last_forfeit.clone();
        Some(NoResult { engine: names[engine].clone(), last_forfeit })
    }
}
