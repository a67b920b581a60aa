//! A check that is no transcript: the referee's own client asks the engine for moves, and judges them.

use std::time::Duration;

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_pcg::Pcg64;

use crate::engine::protocol::option_key;
use crate::game::{Game, Player};
use crate::referee::client::{Client, Clocks};
use crate::referee::report::TestFailure;
use crate::referee::settings::{Entry, Limit};
use crate::tools::check::subject::{Subject, start};

#[derive(Clone, Copy)]
pub(super) struct Refereed {
    pub(super) terms: MoveTerms,
    pub(super) timing: Timing,
    pub(super) parts: fn() -> Vec<Takeover>,
}

/// How the engine is asked for each move.
#[derive(Clone, Copy)]
pub(super) enum MoveTerms {
    /// A short movetime and a depth of 1, so that an engine that heeds only one is still quick.
    Quick,
    Depth(u64),
    Nodes(u64),
    Movetime(u64),
    /// A time control, written as for `--clock`.
    Clock(&'static str),
    /// A depth of 1, with `Hash` and `Threads` set if the engine lists them.
    WithOptions,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timing {
    /// The engine has the whole timeout for a move.
    Free,
    /// It has the margin, as in a match.
    Strict,
    /// It must be no later after its movetime than after 1 ms, or a longer one would outgrow any margin.
    Steady,
}

/// A game for the engine to take over, against an opponent who moves at random.
#[derive(Clone)]
pub(super) struct Takeover {
    pub(super) game: Game,
    pub(super) side: Player,
    /// The most moves that it is asked for.
    pub(super) moves: usize,
}

impl Refereed {
    /// Starts the engine, and has it play each of the check's games. The error is a `TestFailure`
    /// if the engine is at fault.
    pub(super) fn run(&self, subject: &Subject, seed: u64) -> anyhow::Result<()> {
        let mut client = start(&self.entry(subject))?;
        let mut dice = Pcg64::seed_from_u64(seed);
        if self.timing == Timing::Steady {
            let noise = subject.margin / 5;
            return Ok(self.check_steady(&mut client, noise, &mut dice)?);
        }
        for part in (self.parts)() {
            play(&mut client, part, &mut dice)?;
        }
        Ok(())
    }

    /// Fails if the engine overruns its movetime by more than it overruns one of 1 ms.
    ///
    /// One part within `noise` is enough, since a busy machine can delay any single move.
    fn check_steady(
        &self,
        client: &mut Client,
        noise: Duration,
        dice: &mut Pcg64,
    ) -> Result<(), TestFailure> {
        let movetime = client.entry.limit.movetime.unwrap_or(1);
        let mut growth = Duration::ZERO;
        for part in (self.parts)() {
            let late_when_short = lateness(client, part.clone(), 1, dice)?;
            let late_when_long = lateness(client, part, movetime, dice)?;
            growth = late_when_long.saturating_sub(late_when_short);
            if growth <= noise {
                return Ok(());
            }
        }
        let growth = growth.as_millis();
        Err(TestFailure::new(
            None,
            format!("it is {growth} ms later for movetime {movetime} than for 1"),
        ))
    }

    /// The subject with this check's limit and margin in place of its own.
    fn entry(&self, subject: &Subject) -> Entry {
        let mut entry = subject.engine.clone();
        let none = Limit::default();
        entry.limit = match self.terms {
            MoveTerms::Quick => Limit { movetime: Some(10), depth: Some(1), ..none },
            MoveTerms::Depth(depth) => Limit { depth: Some(depth), ..none },
            MoveTerms::Nodes(nodes) => Limit { nodes: Some(nodes), ..none },
            MoveTerms::Movetime(millis) => Limit { movetime: Some(millis), ..none },
            MoveTerms::Clock(control) => Limit { clock: control.parse().ok(), ..none },
            MoveTerms::WithOptions => Limit { depth: Some(1), ..none },
        };
        if let MoveTerms::WithOptions = self.terms {
            offer_option(&mut entry, "Threads", 1);
            offer_option(&mut entry, "Hash", 16);
        }
        let margin = if self.timing == Timing::Free { subject.timeout } else { subject.margin };
        entry.margin = margin.as_millis() as u64;
        entry
    }
}

/// Sets an option if the engine lists it, unless the user has set it.
fn offer_option(entry: &mut Entry, name: &str, value: u64) {
    let key = option_key(name);
    if entry.options.iter().all(|(given, _)| option_key(given) != key) {
        entry.set_option(name, value.to_string());
        entry.shared_options.insert(key);
    }
}

/// Plays a part at `movetime` ms a move, and returns by how much the last move overran that.
fn lateness(
    client: &mut Client,
    part: Takeover,
    movetime: u64,
    dice: &mut Pcg64,
) -> Result<Duration, TestFailure> {
    client.entry.limit.movetime = Some(movetime);
    let time = play(client, part, dice)?;
    Ok(time.saturating_sub(Duration::from_millis(movetime)))
}

/// Plays the engine against random moves, until the game ends or it has made the moves asked for.
/// Returns the time that its last move took.
fn play(client: &mut Client, part: Takeover, dice: &mut Pcg64) -> Result<Duration, TestFailure> {
    let Takeover { mut game, side, moves: mut moves_left } = part;
    client.new_game(game.rules())?;
    let mut clocks = clocks_against_an_hour(&client.entry, side);
    let mut time = Duration::ZERO;
    loop {
        let position = game.position();
        let Some(random_move) = position.moves().choose(dice) else { break };
        if moves_left == 0 {
            break;
        }
        if position.mover() != side {
            game.play(random_move.into()).map_err(|why| TestFailure::new(None, why))?;
            continue;
        }
        let answer = client.play(&mut game, &mut clocks).map_err(|fault| {
            let cause = format!("{}; the position was {}", fault.cause, position.sealed());
            TestFailure { cause, ..fault.into() }
        })?;
        time = answer.time;
        moves_left -= 1;
    }
    Ok(time)
}

/// The clocks for a game in which the engine is `side`. The opponent has an hour, so an engine that
/// reads the wrong clock takes far too long.
fn clocks_against_an_hour(engine: &Entry, side: Player) -> Clocks {
    let limit = Limit { clock: "3600".parse().ok(), ..Limit::default() };
    let opponent = Entry { limit, ..engine.clone() };
    match side {
        Player::P1 => Clocks::new([engine, &opponent]),
        Player::P2 => Clocks::new([&opponent, engine]),
    }
}
