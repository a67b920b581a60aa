//! One game in progress: checks each move, keeps the clocks and decides the result.

use super::adjudicator::Adjudicator;
use super::clock::{Clock, go, spend};
use super::seat::{Offence, Seat};
use crate::io::Stop;
use crate::protocol::{Command, Origin};
use crate::records::{Record, Termination};
use crate::rules::{Game, Move, Player, Turn};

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
        let (position, mut go, now) =
            (self.as_told(), go(&self.clocks, mover), self.game.position());
        let (seat, allowance) =
            (&mut self.seats[mover.index()], self.clocks[mover.index()].allowance());
        if seat.entrant.simple {
            go.searchmoves = now.moves().collect();
        }
        let answer = seat.think(&position, &go, allowance, |hole| now.check(hole).is_ok())?;
        spend(&mut self.clocks, mover, answer.time);
        let illegal = |detail| Offence(Termination::IllegalMove, detail);
        let hole = answer.hole.map_err(|word| {
            let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
            let is_glued = rest != word && ["bestmove", "info"].contains(&rest);
            let hint = if is_glued { "; two lines are glued, with no newline between" } else { "" };
            illegal(format!("expected a hole after bestmove, found '{word}'{hint}"))
        })?;
        self.game.play(hole.into()).map_err(|why| illegal(format!("played {hole}, but {why}")))?;
        self.record.push(hole, answer.time, &answer.info);
        Ok(())
    }

    fn advise(&self, Offence(termination, mut detail): Offence) -> Offence {
        if matches!(self.game.position().turn(), Turn::SecondPick(_))
            && !self.record.pick_shown
            && termination != Termination::Memory
        {
            detail += "; if it cannot read the sealed pick '?', give it show-pick";
        }
        Offence(termination, detail)
    }

    /// The `position` for the mover. It never says `startpos`, on which engines may disagree.
    fn as_told(&mut self) -> Command {
        let now = self.game.position();
        let (mut start, mut moves) = match self.seats[now.mover().index()].entrant.simple {
            true => (now, Vec::new()),
            false => (self.game.start(), Vec::from_iter(self.game.moves())),
        };
        if let Turn::SecondPick(_) = self.game.position().turn() {
            self.record.pick_shown = self.seats[Player::P2.index()].entrant.show_pick;
            match moves.first_mut() {
                _ if self.record.pick_shown => {}
                Some(pick) => *pick = Move::Sealed,
                None => start = start.sealed(),
            }
        }
        Command::Position(Origin::Fen(start), moves.into())
    }
}
