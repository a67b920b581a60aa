//! One game in progress: checks each move, keeps the clocks and decides the result.

use super::adjudicator::Adjudicator;
use super::ask::ask;
use super::clock::Clock;
use super::seat::{Offence, Seat};
use crate::io::Stop;
use crate::records::{Record, Termination};
use crate::rules::{Game, Player, Turn};

pub(super) const PLAYERS: [Player; 2] = [Player::P1, Player::P2];

pub(super) struct Table<'a> {
    pub(super) seats: [Seat<'a>; 2],
    clocks: [Clock<'a>; 2],
    game: Game,
    pub(super) record: Record,
}

impl<'a> Table<'a> {
    pub(super) fn new(seats: [Seat<'a>; 2], record: Record) -> Table<'a> {
        let clocks = seats.each_ref().map(|seat| Clock::new(seat.entrant));
        Table { seats, clocks, game: Game::new(record.rules, record.fen), record }
    }

    pub(super) fn score(&self) -> [u32; 2] {
        self.game.score()
    }

    /// Plays until the result is in the record, `over` is set or a player forfeits.
    pub(super) fn play(
        &mut self,
        adjudicator: Option<&Adjudicator>,
        over: &Stop,
    ) -> Result<(), (Player, Offence)> {
        while !over.is_set() {
            if let Some(outcome) = self.game.outcome() {
                self.record.result = outcome;
                break;
            }
            let position = self.game.position();
            if let Some((outcome, bounds)) = adjudicator.and_then(|it| it.prove(&position)) {
                (self.record.result, self.record.proof) = (outcome, Some(bounds));
                self.record.termination = Termination::Adjudicated;
                break;
            }
            let mover = position.mover();
            self.take_turn(mover).map_err(|offence| (mover, self.advise(offence)))?;
        }
        // An engine may have gone over its limit since its last move.
        let check =
            |player: Player| self.seats[player.index()].check_memory().map_err(|it| (player, it));
        PLAYERS.into_iter().try_for_each(check)
    }

    fn take_turn(&mut self, mover: Player) -> Result<(), Offence> {
        let seat = &mut self.seats[mover.index()];
        if let Turn::SecondPick(_) = self.game.position().turn() {
            self.record.pick_shown = seat.entrant.show_pick;
        }
        let (hole, time, info) = ask(seat, &mut self.clocks, &mut self.game)?;
        self.record.push(hole, time, &info);
        Ok(())
    }

    fn advise(&self, Offence(termination, mut detail): Offence) -> Offence {
        if matches!(self.game.position().turn(), Turn::SecondPick(_))
            && !self.record.pick_shown
            && !self.seats[Player::P2.index()].entrant.simple
            && termination != Termination::Memory
        {
            detail += "; if it cannot read the sealed pick '?', give it show-pick";
        }
        Offence(termination, detail)
    }
}
