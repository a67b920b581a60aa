//! Whether each engine has played at all. A match has no result if one that it needs never moved.

use serde::Serialize;

use crate::game::Player;
use crate::io::{excerpt, sanitise};
use crate::referee::formats::Field;
use crate::referee::records::{Record, Termination};

/// What one engine has done.
#[derive(Clone, Default)]
pub(super) struct Activity {
    pub(super) games: u64,
    pub(super) was_ready: bool,
    /// It made a legal move, or a game ended by the rules before its turn came.
    has_moved: bool,
    last_forfeit: Option<LastForfeit>,
}

#[derive(Clone, Serialize)]
struct LastForfeit {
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
    last_forfeit: Option<LastForfeit>,
}

impl Activity {
    /// Takes in a game that the engine played as this `player`.
    pub(super) fn add(&mut self, record: &Record, player: Player) {
        self.games += 1;
        self.was_ready |= record.absentee() != Some(player);
        self.has_moved |= record.termination == Termination::Normal || record.has_moved(player);
        if !self.has_moved
            && record.has_forfeited(player)
            && let Some(forfeit) = &record.fault
        {
            self.last_forfeit = Some(LastForfeit {
                game: record.game,
                termination: record.termination,
                cause: forfeit.fault.cause.public(),
                detail: forfeit.detail.clone(),
            });
        }
    }
}

impl NoResult {
    /// The engine to blame, if the match has no result because engines do not move.
    ///
    /// An engine is idle once it has had so many `games` without a move. There is a result, and
    /// this returns `None`, if at least two of the `engines` are active and none of the `needed` is
    /// idle.
    pub(super) fn find(
        field: &Field,
        activity: &[Activity],
        engines: &[usize],
        needed: &[usize],
        games: u64,
    ) -> Option<NoResult> {
        let is_idle =
            |&engine: &usize| !activity[engine].has_moved && activity[engine].games >= games;
        let idle = Vec::from_iter(engines.iter().copied().filter(is_idle));
        let idle_and_needed = Vec::from_iter(needed.iter().copied().filter(is_idle));
        let active = engines.len() - idle.len();
        if idle_and_needed.is_empty() && active >= 2 {
            return None;
        }
        // An engine whose opponent forfeits at once has had no turn, and is not to blame.
        let suspects = [idle_and_needed, idle].concat();
        let forfeiter = suspects.iter().find(|&&engine| activity[engine].last_forfeit.is_some());
        let engine = *forfeiter.or(suspects.first())?;
        let last_forfeit = activity[engine].last_forfeit.clone();
        Some(NoResult { engine: field.owner(engine).name.clone(), last_forfeit })
    }

    /// Why the match has no result, in words that are fit to publish.
    pub(crate) fn public_note(&self) -> String {
        self.note(|forfeit| &forfeit.cause)
    }

    /// Why the match has no result, in words that may quote the engine.
    pub(crate) fn private_note(&self) -> String {
        self.note(|forfeit| &forfeit.detail)
    }

    /// Why the match has no result. `cause_of` picks the wording of the last forfeit's cause.
    fn note(&self, cause_of: fn(&LastForfeit) -> &str) -> String {
        let name = excerpt(&self.engine);
        let note = format!("{name} never made a move, so the match has no result");
        let Some(forfeit) = &self.last_forfeit else { return note };
        let LastForfeit { game, termination, .. } = forfeit;
        let cause = sanitise(cause_of(forfeit));
        format!("{note}; its last forfeit was game {game} ({termination}): {cause}")
    }
}
