//! How a played game ended, which its moves alone need not show.

use std::fmt::{self, Formatter};

use serde::Serialize;

use crate::game::Game;
use crate::game::Outcome;
use crate::io::{as_text, sanitise};
use crate::referee::records::{Record, Termination};

#[derive(Serialize)]
pub(crate) struct Ending {
    #[serde(with = "as_text")]
    result: Outcome,
    termination: Termination,
    /// p1's and p2's beans when play ended.
    score: [u32; 2],
    /// What a forfeit was for.
    detail: Option<String>,
}

impl Ending {
    pub(crate) fn recorded(record: &Record) -> Ending {
        let Record { result, termination, score, .. } = *record;
        let detail = record.fault.as_ref().map(|fault| fault.detail.clone());
        Ending { result, termination, score, detail }
    }

    /// None if the game is not over.
    pub(crate) fn by_the_rules(game: &Game) -> Option<Ending> {
        let result = game.outcome()?;
        let score = game.score();
        Some(Ending { result, termination: Termination::Normal, score, detail: None })
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Ending { result, termination, score: [p1, p2], .. } = *self;
        write!(f, "{result}")?;
        match (termination, result) {
            (Termination::Normal, _) => {}
            (Termination::Adjudicated, _) => write!(f, " by adjudication")?,
            (_, Outcome::Win(winner)) => {
                write!(f, " since {} forfeited ({termination})", winner.opponent())?;
            }
            (_, Outcome::Draw) => write!(f, " after a forfeit ({termination})")?,
        }
        write!(f, ", at {p1} to {p2}")?;
        if let Some(detail) = &self.detail {
            write!(f, ": {}", sanitise(detail))?;
        }
        Ok(())
    }
}
