//! Holds one game after another: starts the engines, readies them, and writes up how each game ended.

use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use super::adjudicator::Adjudicator;
use super::seat::{Offence, Seat};
use super::table::{PLAYERS, Table};
use crate::io::Stop;
use crate::process::Cores;
use crate::records::{Fault, Fingerprint, Fixture, Logs, Plan, Record, Scanner, Termination};
use crate::rules::{Outcome, Player};

const STRAY: &str = "sent a bestmove that was not asked for; it is ignored";

/// What all the referees of a match go by.
pub(super) struct Terms<'a> {
    pub(super) plan: &'a Plan,
    /// How long an engine has to get ready for each game.
    pub(super) handshake: Duration,
    /// The engines' files as the match found them, if it is stored.
    pub(super) fingerprints: &'a [Fingerprint],
    pub(super) scanner: Scanner,
    pub(super) logs: Option<Logs>,
    /// Kills the engines at once.
    pub(super) stop: &'a Stop,
}

/// Plays one game at a time, and keeps its engines running from game to game.
pub(super) struct Referee<'a> {
    terms: &'a Terms<'a>,
    id: String,
    cores: Option<&'a Cores>,
    warn: &'a dyn Fn(String),
    idle: Vec<Seat<'a>>,
    adjudicator: Option<Adjudicator>,
}

impl<'a> Referee<'a> {
    /// Its engines run on `cores`. `warn` hears of what is doubtful.
    pub(super) fn new(
        terms: &'a Terms<'a>,
        cores: Option<&'a Cores>,
        warn: &'a dyn Fn(String),
    ) -> io::Result<Referee<'a>> {
        let plan = terms.plan;
        let adjudicator = plan.adjudicate.map(|beans| Adjudicator::new(beans, plan.rules));
        let adjudicator = adjudicator.transpose()?;
        Ok(Referee { terms, id: plan.id(), cores, warn, idle: Vec::new(), adjudicator })
    }

    /// Plays a game. It is `None` if it was cut short, which is nobody's loss.
    ///
    /// `over` lets the engines finish a move, and then quit.
    pub(super) fn play(&mut self, fixture: &Fixture, over: &Stop) -> io::Result<Option<Record>> {
        let Terms { plan, stop, logs, .. } = self.terms;
        if over.is_set() || stop.is_set() {
            return Ok(None);
        }
        let seats = self.seat(fixture);
        let (mut record, start) = (Record::new(&self.id, plan, fixture), Instant::now());
        let (mut lines, mut has_asked_both) = (Vec::new(), false);
        match seats {
            Ok(seats) => {
                let mut table = Table::new(seats, record);
                let ready = self.get_ready(&mut table, fixture)?;
                has_asked_both = !matches!(ready, Err((Player::P1, _)));
                let forfeit =
                    ready.and_then(|()| table.play(self.adjudicator.as_ref(), over)).err();
                table.record.score = table.score();
                let Table { seats, record: played, .. } = table;
                record = played;
                for (player, mut seat) in PLAYERS.into_iter().zip(seats) {
                    if seat.stray.is_some() {
                        record.warnings.push(format!("{player} {STRAY}"));
                        (self.warn)(format!("{} {STRAY}", seat.entrant.name));
                    }
                    let offence = forfeit.as_ref().filter(|(offender, _)| *offender == player);
                    if let Some((_, Offence(termination, detail))) = offence {
                        charge(
                            &mut record,
                            player,
                            *termination,
                            seat.convict(player, detail.clone()),
                        );
                    }
                    lines.extend(seat.take_journal().into_iter().map(|entry| (player, entry)));
                    // The offender is started anew for its next game.
                    self.idle.extend(offence.is_none().then_some(seat));
                }
            }
            Err(_) if stop.is_set() => {}
            // In a tournament the others play on.
            Err((player, error))
                if is_engines_fault(&error)
                    && !plan.plays_every_game(fixture.engines[player.index()]) =>
            {
                let (detail, [traffic, stderr]) = (error.to_string(), Default::default());
                let (ready, both) = (Some(false), false);
                let fault =
                    Fault { player: player.to_string(), detail, traffic, stderr, ready, both };
                charge(&mut record, player, Termination::Crash, fault);
            }
            Err((_, error)) => return Err(error),
        }
        if !has_asked_both && !stop.is_set() {
            self.check_winner(fixture, &mut record)?;
        }
        if over.is_set() || stop.is_set() {
            return Ok(None);
        }
        record.duration = start.elapsed().as_millis().try_into().ok();
        if let Some(Err(error)) = logs.as_ref().map(|logs| logs.write(&record, start, lines)) {
            (self.warn)(format!("{error:#}"));
        }
        Ok(Some(record))
    }

    /// In a tournament, an engine wins by its opponent's absence only if it gets ready itself.
    fn check_winner(&mut self, fixture: &Fixture, record: &mut Record) -> io::Result<()> {
        let Terms { plan, handshake, .. } = self.terms;
        let can_go_on = !fixture.engines.iter().any(|&place| plan.plays_every_game(place));
        let Some(absentee) = record.absentee().filter(|_| can_go_on) else { return Ok(()) };
        let (place, warn) = (fixture.engines[absentee.opponent().index()], self.warn);
        let ready = |mut seat: Seat<'a>| {
            seat.new_game(plan.rules, *handshake, warn).ok()?;
            seat.take_journal();
            Some(seat)
        };
        let idle = self.idle.iter().position(|it| it.entrant.name == plan.engines[place].name);
        let idle = idle.map(|idle| self.idle.swap_remove(idle));
        let is_fresh = idle.as_ref().is_some_and(|seat| !seat.greeted);
        let mut seat = idle.and_then(ready);
        if seat.is_none() && !is_fresh {
            seat = match self.start(place) {
                Err(error) if is_engines_fault(&error) => None,
                started => ready(started?),
            };
        }
        if let (None, Some(fault)) = (&seat, &mut record.fault) {
            (record.result, fault.both) = (Outcome::Draw, true);
            fault.detail += "; its opponent did not get ready either, so neither wins";
        }
        self.idle.extend(seat);
        Ok(())
    }

    fn seat(&mut self, fixture: &Fixture) -> Result<[Seat<'a>; 2], (Player, io::Error)> {
        let [p1, p2] = fixture.engines.map(|place| {
            let entrant = &self.terms.plan.engines[place];
            let place = self.idle.iter().position(|seat| seat.entrant.name == entrant.name);
            place.filter(|_| !entrant.restart).map(|place| self.idle.swap_remove(place))
        });
        self.idle.drain(..).for_each(|seat| seat.dismiss(self.warn));
        let running = |seat: Option<Seat<'a>>, player: Player| {
            let start = || self.start(fixture.engines[player.index()]);
            seat.map_or_else(start, Ok).map_err(|error| (player, error))
        };
        match (running(p1, Player::P1), running(p2, Player::P2)) {
            (Ok(p1), Ok(p2)) => Ok([p1, p2]),
            (Err(failure), other) | (other, Err(failure)) => {
                self.idle.extend(other);
                Err(failure)
            }
        }
    }

    /// Starts an engine, unless it is no longer the one that the match began with.
    fn start(&self, place: usize) -> io::Result<Seat<'a>> {
        let Terms { plan, fingerprints, scanner, logs, stop, .. } = self.terms;
        let entrant = &plan.engines[place];
        if fingerprints.get(place).is_some_and(|was| scanner.has_new_program(entrant, was)) {
            return Err(io::Error::other(format!(
                "the program of {} changed during the match; put it back, or add --extend to \
                 play its games again",
                entrant.name
            )));
        }
        Seat::start(entrant, self.cores, logs.is_some(), stop)
    }

    fn get_ready(
        &self,
        table: &mut Table<'a>,
        fixture: &Fixture,
    ) -> io::Result<Result<(), (Player, Offence)>> {
        let Terms { plan, handshake, stop, .. } = self.terms;
        for (player, seat) in PLAYERS.into_iter().zip(&mut table.seats) {
            let has_played = seat.greeted;
            let mut ready = seat.new_game(plan.rules, *handshake, self.warn);
            // What an engine did after its last game is no part of this one.
            if let Err(Offence(Termination::Crash | Termination::Handshake, detail)) = &ready
                && has_played
                && !stop.is_set()
            {
                let name = &seat.entrant.name;
                (self.warn)(format!("{name} is restarted, as it failed between games: {detail}"));
                *seat = self.start(fixture.engines[player.index()])?;
                ready = seat.new_game(plan.rules, *handshake, self.warn);
            }
            if let Err(offence) = ready {
                return Ok(Err((player, offence)));
            }
        }
        Ok(Ok(()))
    }
}

impl Drop for Referee<'_> {
    fn drop(&mut self) {
        self.idle.drain(..).for_each(|seat| seat.dismiss(self.warn));
    }
}

fn charge(record: &mut Record, offender: Player, termination: Termination, fault: Fault) {
    (record.result, record.termination) = (Outcome::Win(offender.opponent()), termination);
    (record.fault, record.proof) = (Some(fault), None);
}

/// Whether a program could not be started for what it is, and not for what we lack.
fn is_engines_fault(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::NotFound | ErrorKind::PermissionDenied | ErrorKind::InvalidData
    )
}
