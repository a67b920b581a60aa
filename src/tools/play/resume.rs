//! The command that takes up a game again, which is printed however the person leaves.

use std::io::{self, Write};
use std::process;
use std::sync::{Arc, Mutex, PoisonError};

use super::saved_game::SavedGame;
use crate::io::{EXIT_INTERRUPTED, on_signals};

#[derive(Clone, Default)]
pub(crate) struct ResumeCommand {
    text: Arc<Mutex<String>>,
}

impl ResumeCommand {
    /// An empty command, with a handler that prints it and exits on a signal such as Ctrl-C. So it
    /// is printed even while laps are being shown or the engine is thinking.
    pub(crate) fn printed_on_signals() -> ResumeCommand {
        let resume = ResumeCommand::default();
        let shared = resume.clone();
        on_signals(move |_| {
            // Standard output may be in the middle of a board, or blocked.
            let _ = write!(io::stderr(), "\n{}", shared.text());
            process::exit(EXIT_INTERRUPTED.into());
        });
        resume
    }

    /// Brings the command up to date with the game. It is empty unless one is under way.
    ///
    /// `external` is the flags that choose another program as the opponent.
    pub(super) fn note(&self, saved: &SavedGame, external: Option<&str>) {
        let SavedGame { person, level, game } = saved;
        let position = game.position();
        let opponent = external.map_or(format!("--level {level}"), str::to_owned);
        let flags = format!("--side {person} {opponent} {}", game.rules().flags());
        let is_under_way = game.len() > 0 && !position.is_race() && !position.is_over();
        let mut text = self.text.lock().unwrap_or_else(PoisonError::into_inner);
        text.clear();
        if is_under_way {
            *text = format!("To go on from here:\n  gobeta play {flags} --position '{position}'\n");
        }
    }

    pub(super) fn text(&self) -> String {
        self.text.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
