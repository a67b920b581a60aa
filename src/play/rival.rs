//! Another program as the opponent.

use std::io;
use std::time::Duration;

use crate::arena::{DEFAULT_HANDSHAKE, Solo};
use crate::check::Failure;
use crate::records::{Entrant, Fault};
use crate::rules::{Game, Hole, Rules};

pub(crate) struct Rival<'a> {
    pub(super) name: &'a str,
    /// The flags that choose this opponent again, quoted for a shell.
    pub(super) flags: String,
    solo: Solo<'a>,
}

impl<'a> Rival<'a> {
    /// Starts the program, and waits until it is ready.
    pub(crate) fn start(
        entrant: &'a Entrant,
        flags: String,
        rules: Rules,
        warn: &'a dyn Fn(String),
    ) -> io::Result<Rival<'a>> {
        let (name, mut solo) = (&entrant.name, Solo::start(entrant, warn)?);
        let ready = solo.new_game(rules, Duration::from_millis(DEFAULT_HANDSHAKE));
        ready.map_err(|fault| explain(name, fault))?;
        Ok(Rival { name, flags, solo })
    }

    /// Makes the next move of `game`. The error is what would forfeit a game of a match.
    pub(super) fn play(&mut self, game: &mut Game) -> io::Result<Hole> {
        self.solo.play(game).map_err(|fault| explain(self.name, fault))
    }

    pub(crate) fn dismiss(self) {
        self.solo.dismiss();
    }
}

fn explain(name: &str, fault: Fault) -> io::Error {
    let failure = Failure::from(fault);
    let advice = "'gobeta compliance --for match' says what to mend";
    io::Error::other(format!("{name} forfeits: {}\n{}{advice}", failure.cause, failure.details()))
}
