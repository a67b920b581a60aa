//! Another program as the opponent.

use std::io;

use crate::game::{Game, Hole, Rules};
use crate::io::Stop;
use crate::referee::client::{Client, Clocks, Fault};
use crate::referee::settings::Entry;

pub(crate) struct ExternalEngine<'a> {
    pub(super) name: &'a str,
    /// The flags that choose this opponent again, quoted for a shell.
    pub(super) flags: String,
    client: Client,
    clocks: Clocks,
}

impl<'a> ExternalEngine<'a> {
    /// Starts the program, and waits until it is ready.
    pub(crate) fn start(
        entry: &'a Entry,
        flags: String,
        rules: Rules,
    ) -> io::Result<ExternalEngine<'a>> {
        let name = &entry.name;
        let mut client =
            Client::start(entry, &Stop::default()).map_err(|fault| explain(name, &fault))?;
        client.new_game(rules).map_err(|fault| explain(name, &fault))?;
        Ok(ExternalEngine { name, flags, client, clocks: Clocks::new([entry; 2]) })
    }

    /// Makes the next move of `game`. The error is what would forfeit a game of a match.
    pub(super) fn play(&mut self, game: &mut Game) -> io::Result<Hole> {
        match self.client.play(game, &mut self.clocks) {
            Ok(answer) => Ok(answer.hole),
            Err(fault) => Err(explain(self.name, &fault)),
        }
    }

    pub(crate) fn quit(self) {
        self.client.quit();
    }
}

/// The error for an engine's fault, with advice on finding its cause.
fn explain(name: &str, fault: &Fault) -> io::Error {
    let advice = "'gobeta compliance --for match' says what to mend";
    io::Error::other(format!("{name} forfeits: {fault}\n{advice}"))
}
