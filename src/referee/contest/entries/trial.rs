//! Tries a built entry in a few games against random moves, exactly as the contest will play it.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_pcg::Pcg64;

use super::refusal::{AdmissionStep, Refusal, Setback};
use crate::game::{Game, Player, Position, Rules, Start};
use crate::io::Stop;
use crate::referee::client::{Client, Clocks, Failure, Fault};
use crate::referee::settings::Entry;

/// After so long, the rest of a game is not played. Everyone waits for the slowest trial.
const TIME_FOR_A_GAME: Duration = Duration::from_millis(1500);
/// The random moves that lead to the first position of a game that has no race.
const OPENING_MOVES: usize = 4;
const NO_PYTHON_MODULE: &str = "ModuleNotFoundError";

/// Plays both sides from an opening, and both sides of the race if the contest `has_race`.
pub(super) fn try_entry(entry: &Entry, rules: Rules, has_race: bool) -> Result<(), Setback> {
    let mut trial = Trial { entry, rules, dice: Pcg64::seed_from_u64(1), client: None };
    let first = trial.opening();
    trial.play_both_sides(first)?;
    let second = if has_race { Position::start(Start::Simultaneous) } else { trial.opening() };
    trial.play_both_sides(second)
}

/// Whether Python's own last words in a failed trial were of a module that it could not import.
pub(super) fn lacks_a_python_module(refusal: &Refusal) -> bool {
    refusal.detail.contains(NO_PYTHON_MODULE)
}

struct Trial<'a> {
    entry: &'a Entry,
    rules: Rules,
    dice: Pcg64,
    /// The process of the last game, if the contest keeps one from game to game.
    client: Option<Client>,
}

/// A fault, by when it came.
enum Mishap {
    Starting(Fault),
    GettingReady(Fault),
    Playing(Fault),
}

impl Trial<'_> {
    /// A position a few random moves into a game that has no race.
    fn opening(&mut self) -> Position {
        let mut game = Game::new(self.rules, Position::start(Start::Alternating));
        for _ in 0..OPENING_MOVES {
            self.play_at_random(&mut game);
        }
        game.position()
    }

    /// Plays a random move. Returns whether there was one to play.
    fn play_at_random(&mut self, game: &mut Game) -> bool {
        let hole = game.position().moves().choose(&mut self.dice);
        hole.is_some_and(|hole| game.play(hole.into()).is_ok())
    }

    /// Plays a game from `start` with the entry on each side in turn.
    fn play_both_sides(&mut self, start: Position) -> Result<(), Setback> {
        for side in Player::BOTH {
            let mut played = self.play(start, side);
            // A busy machine can make any one move late.
            if played.as_ref().is_err_and(Mishap::is_late_move) {
                played = self.play(start, side);
            }
            played.map_err(Mishap::setback)?;
        }
        Ok(())
    }

    /// Plays one game, with the entry on this `side`.
    fn play(&mut self, start: Position, side: Player) -> Result<(), Mishap> {
        let mut client = match self.client.take() {
            Some(client) => client,
            None => Client::start(self.entry, &Stop::default()).map_err(Mishap::Starting)?,
        };
        client.new_game(self.rules).map_err(Mishap::GettingReady)?;
        let mut game = Game::new(self.rules, start);
        let mut clocks = Clocks::new([self.entry, self.entry]);
        let started = Instant::now();
        while !game.position().is_over() && started.elapsed() < TIME_FOR_A_GAME {
            if game.position().mover() == side {
                client.play(&mut game, &mut clocks).map_err(Mishap::Playing)?;
            } else if !self.play_at_random(&mut game) {
                break;
            }
        }
        client.check_memory().map_err(Mishap::Playing)?;
        if !self.entry.restart {
            self.client = Some(client);
        }
        Ok(())
    }
}

impl Mishap {
    fn is_late_move(&self) -> bool {
        matches!(self, Mishap::Playing(Fault { cause: Failure::Timeout { .. }, .. }))
    }

    /// The refusal that tells the author what to mend, or a wait if the fault is in our settings.
    fn setback(self) -> Setback {
        let (reason, advice, fault) = match self {
            Mishap::Starting(Fault { cause: Failure::Setup { why }, .. }) => {
                return Setback::Waiting(why);
            }
            Mishap::Starting(fault) => ("it cannot be started", advice(&fault), fault),
            Mishap::GettingReady(fault @ Fault { cause: Failure::Timeout { .. }, .. }) => {
                let advice = "answer 'ugi' with 'ugiok' and 'isready' with 'readyok', and flush \
                              the output after every line";
                ("it does not get ready for a game", advice, fault)
            }
            Mishap::GettingReady(fault) => {
                ("it does not get ready for a game", advice(&fault), fault)
            }
            Mishap::Playing(fault) => ("it forfeits a trial game", advice(&fault), fault),
        };
        let detail = format!("What happened: {fault}\nTo mend: {advice}.");
        Refusal::new(AdmissionStep::Trial, reason, detail).into()
    }
}

/// What the author should do about a fault, in words that follow "To mend:".
fn advice(fault: &Fault) -> &'static str {
    let said = |words: &str| fault.stderr.iter().any(|line| line.contains(words));
    match fault.cause {
        Failure::Setup { .. } => "take the contest's options and rules",
        // 127 is the shell's code for a command that is not found.
        Failure::Start { .. } | Failure::Exit { code: 127 } => {
            "give a command that is there after the build"
        }
        Failure::Exit { .. } if said(NO_PYTHON_MODULE) => {
            "send that module too. If it is a package, name it in a requirements.txt, and the \
             manager will be asked for it"
        }
        Failure::Exit { .. } if said("MODULE_NOT_FOUND") || said("Cannot find module") => {
            "send that module too. If it is a package, send node_modules"
        }
        Failure::Exit { .. } | Failure::Signal { .. } | Failure::ClosedPipe => {
            "stop it from crashing or exiting; its standard error may say where"
        }
        Failure::Timeout { .. } => {
            "answer every 'go' within the time that it gives, and flush the output after every line"
        }
        Failure::NoHole { .. } | Failure::IllegalMove { .. } => {
            "answer 'bestmove' with the number of a legal hole, such as one after 'searchmoves'"
        }
        Failure::Memory { .. } => "use less memory",
        Failure::Other { .. } => "keep within the contest's limits",
    }
}
