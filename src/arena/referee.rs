//! Holds a game between two engines: checks each move, keeps the clocks and decides the result.

use std::io;
use std::time::Duration;

use super::adjudicator::Adjudicator;
use super::child::is_interrupted;
use super::clock::{Clock, go};
use super::plan::Plan;
use super::records::{Record, Termination};
use super::schedule::Fixture;
use super::seat::{Offence, Seat};
use crate::protocol::{Command, Origin};
use crate::rules::{Move, Outcome, Player, Position, Turn};
use crate::search::Stop;

const PLAYERS: [Player; 2] = [Player::P1, Player::P2];

/// Plays one game at a time, and keeps its engines running from game to game.
pub(crate) struct Referee<'a> {
    plan: &'a Plan,
    id: String,
    handshake: Duration,
    warn: &'a dyn Fn(String),
    idle: Vec<Seat<'a>>,
    adjudicator: Option<Adjudicator>,
}

/// A game in progress.
struct Game<'a> {
    seats: [Seat<'a>; 2],
    clocks: [Clock<'a>; 2],
    position: Position,
    record: Record,
}

impl<'a> Referee<'a> {
    /// An engine has `handshake` to get ready for each game. `warn` hears of doubtful settings.
    pub(crate) fn new(
        plan: &'a Plan,
        handshake: Duration,
        warn: &'a dyn Fn(String),
    ) -> io::Result<Referee<'a>> {
        let adjudicator = plan.adjudicate.map(|beans| Adjudicator::new(beans, plan.leftovers));
        let adjudicator = adjudicator.transpose()?;
        Ok(Referee { plan, id: plan.id(), handshake, warn, idle: Vec::new(), adjudicator })
    }

    /// Plays a game. It is `None` if `stop` or a signal cut it short, which is nobody's loss.
    pub(crate) fn play(&mut self, fixture: &Fixture, stop: &Stop) -> io::Result<Option<Record>> {
        let seats = match self.seat(fixture) {
            Err(_) if is_interrupted() => return Ok(None),
            seats => seats?,
        };
        let mut game = Game {
            clocks: seats.each_ref().map(|seat| Clock::new(seat.entrant)),
            seats,
            position: fixture.opening.position,
            record: Record::new(&self.id, self.plan, fixture),
        };
        let forfeit = self.conduct(&mut game, stop).err();
        let Game { seats, position, mut record, .. } = game;
        record.score = position.score(self.plan.leftovers);
        let offender = forfeit.as_ref().map(|&(player, _)| player);
        if let Some((player, Offence(termination, detail))) = forfeit {
            record.result = Outcome::Win(player.opponent());
            record.termination = termination;
            record.fault = Some(seats[player.index()].fault(player, detail));
        }
        // The offender is dropped, which kills it, and is started anew for its next game.
        let sound = PLAYERS.into_iter().zip(seats).filter(|&(player, _)| Some(player) != offender);
        self.idle.extend(sound.map(|(_, seat)| seat));
        Ok((!stop.is_set() && !is_interrupted()).then_some(record))
    }

    fn seat(&mut self, fixture: &Fixture) -> io::Result<[Seat<'a>; 2]> {
        let entrants = fixture.engines.map(|place| &self.plan.engines[place]);
        let [p1, p2] = entrants.map(|entrant| {
            let place = self.idle.iter().position(|seat| seat.entrant.name == entrant.name);
            place.map(|place| self.idle.swap_remove(place))
        });
        self.idle.drain(..).for_each(Seat::dismiss);
        let running =
            |seat: Option<Seat<'a>>, entrant| seat.map_or_else(|| Seat::start(entrant), Ok);
        Ok([running(p1, entrants[0])?, running(p2, entrants[1])?])
    }

    /// Plays until the result is in the record, `stop` is set or a player forfeits.
    fn conduct(&self, game: &mut Game<'a>, stop: &Stop) -> Result<(), (Player, Offence)> {
        for (player, seat) in PLAYERS.into_iter().zip(&mut game.seats) {
            let ready = seat.new_game(self.plan.leftovers, self.handshake, self.warn);
            ready.map_err(|offence| (player, offence))?;
        }
        while !stop.is_set() {
            if let Some(outcome) = game.position.outcome(self.plan.leftovers) {
                game.record.result = outcome;
                break;
            }
            let proved = self.adjudicator.as_ref().and_then(|judge| judge.prove(&game.position));
            if let Some((outcome, bounds)) = proved {
                (game.record.result, game.record.proof) = (outcome, Some(bounds));
                game.record.termination = Termination::Adjudicated;
                break;
            }
            let mover = game.position.mover();
            game.seats[mover.index()].drop_stray_lines(self.warn);
            game.take_turn(mover).map_err(|offence| (mover, game.advise(offence)))?;
        }
        Ok(())
    }
}

impl Drop for Referee<'_> {
    fn drop(&mut self) {
        self.idle.drain(..).for_each(Seat::dismiss);
    }
}

impl Game<'_> {
    fn take_turn(&mut self, mover: Player) -> Result<(), Offence> {
        let (position, go) = (self.as_told(), go(&self.clocks, mover));
        let clock = &mut self.clocks[mover.index()];
        let answer = self.seats[mover.index()].think(&position, &go, clock.allowance())?;
        clock.spend(answer.time);
        self.position = self.position.play(answer.hole.into()).map_err(|why| {
            Offence(Termination::IllegalMove, format!("played {}, but {why}", answer.hole))
        })?;
        self.record.push(answer.hole, answer.time, &answer.info);
        Ok(())
    }

    fn advise(&self, Offence(termination, mut detail): Offence) -> Offence {
        if matches!(self.position.turn(), Turn::SecondPick(_)) && !self.record.pick_shown {
            detail += "; if it cannot read the sealed pick '?', give it show-pick";
        }
        Offence(termination, detail)
    }

    /// The `position` for the mover. It never says `startpos`, on which engines may disagree.
    fn as_told(&mut self) -> Command {
        let mut start = self.record.fen;
        let mut moves: Vec<Move> = self.record.moves.iter().map(|&hole| hole.into()).collect();
        if let Turn::SecondPick(_) = self.position.turn() {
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
