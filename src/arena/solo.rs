//! One engine outside a match, which is asked for its moves just as the referee would ask.

use std::io;
use std::time::Duration;

use super::ask::ask;
use super::clock::Clock;
use super::seat::{Offence, Seat};
use crate::io::Stop;
use crate::records::{Entrant, Fault};
use crate::rules::{Game, Hole, Player, Rules};

/// After a `Fault` it is of no more use. Dropping it kills the engine.
pub(crate) struct Solo<'a> {
    seat: Seat<'a>,
    /// Its own clock, and the one that it is shown for its opponent.
    clocks: [Clock<'a>; 2],
    rival: &'a Entrant,
    warn: &'a dyn Fn(String),
}

impl<'a> Solo<'a> {
    /// `warn` hears of doubtful settings.
    pub(crate) fn start(entrant: &'a Entrant, warn: &'a dyn Fn(String)) -> io::Result<Solo<'a>> {
        let (seat, clocks) =
            (Seat::start(entrant, None, false, &Stop::default())?, [entrant; 2].map(Clock::new));
        Ok(Solo { seat, clocks, rival: entrant, warn })
    }

    /// From the next game on, its opponent seems to have `rival`'s clock and not one like its own.
    pub(crate) fn against(self, rival: &'a Entrant) -> Solo<'a> {
        Solo { rival, ..self }
    }

    /// Readies the engine within `limit`, and sets the clocks.
    pub(crate) fn new_game(&mut self, rules: Rules, limit: Duration) -> Result<(), Fault> {
        self.clocks = [self.seat.entrant, self.rival].map(Clock::new);
        let ready = self.seat.new_game(rules, limit, self.warn);
        ready.map_err(|Offence(_, detail)| self.seat.convict(Player::P1, detail))
    }

    /// Has the engine make the next move of `game`.
    pub(crate) fn play(&mut self, game: &mut Game) -> Result<Hole, Fault> {
        let mover = game.position().mover();
        self.clocks.swap(0, mover.index());
        let played = ask(&mut self.seat, &mut self.clocks, game);
        self.clocks.swap(0, mover.index());
        let (hole, ..) = played.map_err(|Offence(_, detail)| self.seat.convict(mover, detail))?;
        Ok(hole)
    }

    /// Lets the engine end by itself.
    pub(crate) fn dismiss(self) {
        self.seat.dismiss(self.warn);
    }
}
