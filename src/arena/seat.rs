//! The referee's side of the talk with one engine: the handshake, a new game, a move.

use std::io;
use std::process::ExitStatus;
use std::thread;
use std::time::{Duration, Instant};

use super::options::Options;
use super::turn::{Answer, Turn, is_ready};
use crate::io::{Stop, Stopwatch, sanitise};
use crate::process::{Child, Cores, Limits, LogLine, PipeError};
use crate::protocol::{Command, Go, Reply, parse_reply};
use crate::records::{Entrant, Fault, Termination};
use crate::rules::{Hole, Player, Rules};

/// How long an engine gets to exit once it has closed a pipe, and its helpers once it has exited.
const FAREWELL: Duration = Duration::from_millis(500);
/// The most complaints about its options that are passed on from one handshake.
const MAX_COMPLAINTS: usize = 5;
/// Room for a list of the options that it does know.
const COMPLAINT_CHARS: usize = 300;

/// Why an engine loses the game, in a word and in a sentence.
pub(super) struct Offence(pub(super) Termination, pub(super) String);

/// A running engine.
pub(super) struct Seat<'a> {
    pub(super) entrant: &'a Entrant,
    child: Child,
    pub(super) greeted: bool,
    /// It has got ready for the present game.
    is_ready: bool,
    last_move: Option<Hole>,
    /// It has ever sent a `bestmove` that was not asked for.
    strays: bool,
    /// The last such move in this game.
    pub(super) stray: Option<String>,
    /// The first error with which it answered its options.
    pub(super) refusal: Option<String>,
}

impl<'a> Seat<'a> {
    /// It runs on `cores`, unless it has cores of its own.
    pub(super) fn start(
        entrant: &'a Entrant,
        cores: Option<&Cores>,
        logged: bool,
        stop: &Stop,
    ) -> io::Result<Seat<'a>> {
        let cores = entrant.local.cores.as_ref().or(cores).cloned();
        let limits = Limits { memory: entrant.memory, freeze: entrant.freeze, cores };
        let child = Child::spawn_with(&entrant.launch(), &limits, logged)?.until(stop);
        Ok(Seat {
            entrant,
            child,
            greeted: false,
            is_ready: false,
            last_move: None,
            strays: false,
            stray: None,
            refusal: None,
        })
    }

    /// Readies the engine for a game, within `limit`. `warn` hears of what is wrong with its options.
    pub(super) fn new_game(
        &mut self,
        rules: Rules,
        limit: Duration,
        warn: &dyn Fn(String),
    ) -> Result<(), Offence> {
        self.thaw();
        (self.is_ready, self.stray) = (false, None);
        let watch = &mut Stopwatch::start(limit);
        let late = |word| {
            Offence(Termination::Handshake, format!("no {word} in {} ms", limit.as_millis()))
        };
        let first = !std::mem::replace(&mut self.greeted, true);
        let mut commands = Vec::new();
        if first {
            let options = self.greet(rules, watch).map_err(|why| self.blame(why, late("ugiok")))?;
            commands = options.commands(warn);
        }
        commands.extend([Command::NewGame, Command::IsReady]);
        let complaints =
            self.get_ready(&commands, watch).map_err(|why| self.blame(why, late("readyok")))?;
        for complaint in complaints.into_iter().filter(|_| first) {
            warn(format!("{} answered its options with '{complaint}'", self.entrant.name));
            self.refusal.get_or_insert(complaint);
        }
        self.is_ready = true;
        self.freeze();
        Ok(())
    }

    fn greet(&mut self, rules: Rules, watch: &mut Stopwatch) -> Result<Options<'a>, PipeError> {
        let mut options = Options::new(self.entrant, rules);
        self.child.send_timed(&Command::Ugi.to_string(), watch)?;
        loop {
            match parse_reply(&self.child.receive_timed(watch)?) {
                Ok(Reply::UgiOk) => return Ok(options),
                Ok(Reply::Option { name, kind }) => options.hear(name, kind),
                _ => {}
            }
        }
    }

    /// Sends commands that end in `isready`, and returns the errors that come before `readyok`.
    fn get_ready(
        &mut self,
        commands: &[Command],
        watch: &mut Stopwatch,
    ) -> Result<Vec<String>, PipeError> {
        let lines: Vec<String> = commands.iter().map(Command::to_string).collect();
        self.child.send_timed(&lines.join("\n"), watch)?;
        let mut complaints = Vec::new();
        loop {
            let line = self.child.receive_timed(watch)?;
            match parse_reply(&line) {
                _ if is_ready(&line) => return Ok(complaints),
                Ok(Reply::Text(text)) if text.starts_with("error") => {
                    complaints
                        .push(sanitise(String::from_iter(text.chars().take(COMPLAINT_CHARS))));
                    complaints.truncate(MAX_COMPLAINTS);
                }
                _ => {}
            }
        }
    }

    /// Asks for a move, and waits no longer than `allowance`.
    pub(super) fn think(
        &mut self,
        position: &Command,
        go: &Go,
        allowance: Duration,
        is_legal: impl Fn(Hole) -> bool,
    ) -> Result<Answer, Offence> {
        self.thaw();
        // A wait for a second answer would be time to think, which a frozen engine must not have.
        let waits = |has_just_strayed| (self.strays || has_just_strayed) && !self.entrant.freeze;
        let mut turn = Turn::new(&mut self.child, allowance);
        let answer = turn.ask(position, go, self.last_move, waits, is_legal);
        if let Some(stray) = &turn.stray {
            self.stray = Some(stray.as_ref().map_or_else(String::clone, Hole::to_string));
            self.strays = true;
        }
        let answer = match answer {
            Ok(answer) => answer,
            Err(why) => {
                let flagged = turn.awaited.is_some() && self.entrant.limit.is_timed();
                let kind = if flagged { Termination::Time } else { Termination::Hang };
                let what = turn.awaited.map_or("input not read".into(), |it| format!("no {it}"));
                let hint = turn.hint().map_or(String::new(), |hint| format!("; {hint}"));
                let detail = format!("{what} in {} ms{hint}", allowance.as_millis());
                return Err(self.blame(why, Offence(kind, detail)));
            }
        };
        self.last_move = answer.hole.as_ref().ok().copied();
        self.freeze();
        Ok(answer)
    }

    fn freeze(&self) {
        if self.entrant.freeze {
            self.child.freeze();
        }
    }

    fn thaw(&self) {
        if self.entrant.freeze {
            self.child.wake();
        }
    }

    pub(super) fn check_memory(&self) -> Result<(), Offence> {
        let Some((used, limit)) = self.child.memory_excess().zip(self.entrant.memory) else {
            return Ok(());
        };
        Err(Offence(Termination::Memory, format!("used {used} MiB, over its limit of {limit}")))
    }

    /// The offence behind a silence: `late`, unless the engine is gone.
    fn blame(&mut self, why: PipeError, late: Offence) -> Offence {
        if let Err(offence) = self.check_memory() {
            return offence;
        }
        // A helper of an engine that has died may be holding its pipes open.
        if why == PipeError::Timeout && self.child.wait(Instant::now()).is_none() {
            return late;
        }
        let status = self.await_exit(FAREWELL);
        if status.is_some_and(was_told_to_stop) {
            // A scheduler signals us and the engines at once. Ours must arrive before a loss counts.
            thread::sleep(FAREWELL);
        }
        let detail = status.map_or("closed a pipe".into(), |status| format!("ended with {status}"));
        Offence(Termination::Crash, detail)
    }

    fn await_exit(&mut self, limit: Duration) -> Option<ExitStatus> {
        let (mut watch, mut status) = (Stopwatch::start(limit), None);
        loop {
            let until = watch.next_look();
            let silence = loop {
                if let Err(silence) = self.child.receive(until) {
                    break silence;
                }
            };
            if status.is_none() {
                status = self.child.wait(until).inspect(|_| watch.shorten(FAREWELL));
            }
            let has_ended = status.is_some() && silence == PipeError::Closed;
            if has_ended || watch.has_run_out() || self.child.is_stopped() {
                return status;
            }
        }
    }

    /// Kills this engine, which plays as `player`, and returns the evidence against it.
    pub(super) fn convict(&mut self, player: Player, detail: String) -> Fault {
        self.child.kill();
        let (traffic, stderr) = (self.child.traffic(), self.child.stderr());
        let ready = Some(self.is_ready);
        Fault { player: player.to_string(), detail, traffic, stderr, ready, both: false }
    }

    pub(super) fn take_journal(&mut self) -> Vec<LogLine> {
        self.child.take_journal()
    }

    /// Lets the engine end by itself, as it may have files to save. Dropping a seat kills it.
    pub(super) fn dismiss(mut self, warn: &dyn Fn(String)) {
        self.thaw();
        let _ = self.child.send(Command::Quit, Instant::now());
        self.child.close_input();
        let (name, grace) = (&self.entrant.name, self.entrant.local.grace);
        if self.await_exit(Duration::from_millis(grace)).is_none() && !self.child.is_stopped() {
            warn(format!(
                "{name} was killed {grace} ms after quit; if it needs longer, raise --grace"
            ));
        }
    }
}

/// Whether SIGHUP, SIGINT or SIGTERM ended it, or ended the program under a shell.
fn was_told_to_stop(status: ExitStatus) -> bool {
    #[cfg(unix)]
    let signal = std::os::unix::process::ExitStatusExt::signal(&status);
    #[cfg(not(unix))]
    let signal = None;
    matches!(signal, Some(1 | 2 | 15)) || matches!(status.code(), Some(129 | 130 | 143))
}
