//! Holds a game between two engines: checks each move, keeps the clocks and decides the result.

use std::io;
use std::time::Duration;

use super::adjudicator::Adjudicator;
use super::clock::{Clock, go};
use super::seat::{Offence, Seat};
use crate::io::Stop;
use crate::protocol::{Command, Origin};
use crate::records::{Fixture, Plan, Record, Termination};
use crate::rules::{Game, Move, Outcome, Player, Turn};

const PLAYERS: [Player; 2] = [Player::P1, Player::P2];

/// Plays one game at a time, and keeps its engines running from game to game.
pub(super) struct Referee<'a> {
    plan: &'a Plan,
    id: String,
    handshake: Duration,
    stop: &'a Stop,
    warn: &'a dyn Fn(String),
    idle: Vec<Seat<'a>>,
    adjudicator: Option<Adjudicator>,
}

/// A game in progress.
struct Table<'a> {
    seats: [Seat<'a>; 2],
    clocks: [Clock<'a>; 2],
    game: Game,
    record: Record,
}

impl<'a> Referee<'a> {
    /// An engine has `handshake` to get ready for each game. `warn` hears of doubtful settings.
    pub(super) fn new(
        plan: &'a Plan,
        handshake: Duration,
        stop: &'a Stop,
        warn: &'a dyn Fn(String),
    ) -> io::Result<Referee<'a>> {
        let adjudicator = plan.adjudicate.map(|beans| Adjudicator::new(beans, plan.rules));
        let adjudicator = adjudicator.transpose()?;
        Ok(Referee { plan, id: plan.id(), handshake, stop, warn, idle: Vec::new(), adjudicator })
    }

    /// Plays a game. It is `None` if it was cut short, which is nobody's loss.
    ///
    /// `self.stop` kills the engines at once. `over` lets them finish a move, and then quit.
    pub(super) fn play(&mut self, fixture: &Fixture, over: &Stop) -> io::Result<Option<Record>> {
        let seats = match self.seat(fixture) {
            Err(_) if self.stop.is_set() => return Ok(None),
            seats => seats?,
        };
        let mut table = Table {
            clocks: seats.each_ref().map(|seat| Clock::new(seat.entrant)),
            seats,
            game: Game::new(self.plan.rules, fixture.opening.position),
            record: Record::new(&self.id, self.plan, fixture),
        };
        let forfeit = self.conduct(&mut table, over).err();
        let Table { seats, game, mut record, .. } = table;
        record.score = game.score();
        let offender = forfeit.as_ref().map(|&(player, _)| player);
        if let Some((player, Offence(termination, detail))) = forfeit {
            record.result = Outcome::Win(player.opponent());
            record.termination = termination;
            record.fault = Some(seats[player.index()].fault(player, detail));
        }
        // The offender is dropped, which kills it, and is started anew for its next game.
        let sound = PLAYERS.into_iter().zip(seats).filter(|&(player, _)| Some(player) != offender);
        self.idle.extend(sound.map(|(_, seat)| seat));
        Ok((!over.is_set() && !self.stop.is_set()).then_some(record))
    }

    fn seat(&mut self, fixture: &Fixture) -> io::Result<[Seat<'a>; 2]> {
        let entrants = fixture.engines.map(|place| &self.plan.engines[place]);
        let [p1, p2] = entrants.map(|entrant| {
            let place = self.idle.iter().position(|seat| seat.entrant.name == entrant.name);
            place.map(|place| self.idle.swap_remove(place))
        });
        self.idle.drain(..).for_each(Seat::dismiss);
        let running = |seat: Option<Seat<'a>>, entrant| {
            seat.map_or_else(|| Seat::start(entrant, self.stop), Ok)
        };
        Ok([running(p1, entrants[0])?, running(p2, entrants[1])?])
    }

    /// Plays until the result is in the record, `over` is set or a player forfeits.
    fn conduct(&self, table: &mut Table<'a>, over: &Stop) -> Result<(), (Player, Offence)> {
        for (player, seat) in PLAYERS.into_iter().zip(&mut table.seats) {
            let ready = seat.new_game(self.plan.rules, self.handshake, self.warn);
            ready.map_err(|offence| (player, offence))?;
        }
        while !over.is_set() {
            if let Some(outcome) = table.game.outcome() {
                table.record.result = outcome;
                break;
            }
            let proved = self
                .adjudicator
                .as_ref()
                .and_then(|adjudicator| adjudicator.prove(&table.game.position()));
            if let Some((outcome, bounds)) = proved {
                (table.record.result, table.record.proof) = (outcome, Some(bounds));
                table.record.termination = Termination::Adjudicated;
                break;
            }
            let mover = table.game.position().mover();
            table.seats[mover.index()].drop_stray_lines(self.warn);
            table.take_turn(mover).map_err(|offence| (mover, table.advise(offence)))?;
        }
        Ok(())
    }
}

impl Drop for Referee<'_> {
    fn drop(&mut self) {
        self.idle.drain(..).for_each(Seat::dismiss);
    }
}

impl Table<'_> {
    fn take_turn(&mut self, mover: Player) -> Result<(), Offence> {
        let (position, mut go) = (self.as_told(), go(&self.clocks, mover));
        if self.seats[mover.index()].entrant.simple {
            go.searchmoves = self.game.position().moves().collect();
        }
        let clock = &mut self.clocks[mover.index()];
        let answer = self.seats[mover.index()].think(&position, &go, clock.allowance())?;
        clock.spend(answer.time);
        self.game.play(answer.hole.into()).map_err(|why| {
            Offence(Termination::IllegalMove, format!("played {}, but {why}", answer.hole))
        })?;
        self.record.push(answer.hole, answer.time, &answer.info);
        Ok(())
    }

    fn advise(&self, Offence(termination, mut detail): Offence) -> Offence {
        if matches!(self.game.position().turn(), Turn::SecondPick(_)) && !self.record.pick_shown {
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
