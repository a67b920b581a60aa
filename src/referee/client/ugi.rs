//! One running engine: the handshake, a new game, a move, and its end.

use std::io::{self, ErrorKind};
use std::process::ExitStatus;
use std::thread;
use std::time::{Duration, Instant};

use super::clock::Clocks;
use super::failure::{Awaited, Deadline, Failure, Fault, Hint};
use super::options::Options;
use crate::engine::protocol::{BadReply, Command, Info, Origin, Reply, is_error, parse_reply};
use crate::game::{Game, Hole, Move, Rules, Turn};
use crate::io::{Stop, Stopwatch, excerpt, sanitise, with_advice};
use crate::referee::process::{ChildProcess, Excess, LogLine, PipeError};
use crate::referee::settings::Entry;

/// How long an engine gets to exit once it has closed a pipe, and its helpers once it has exited.
const EXIT_WAIT: Duration = Duration::from_millis(500);
/// Of an engine's error, there is room for a list of the options that it does know.
const ERROR_CHARS: usize = 300;

/// After a `Fault` it is of no more use. Dropping it kills the engine.
pub(crate) struct Client {
    pub(crate) entry: Entry,
    pub(super) child: ChildProcess,
    /// Known after the handshake.
    options: Option<Options>,
    has_failed: bool,
}

/// A legal move.
pub(crate) struct PlayedMove {
    pub(crate) hole: Hole,
    pub(crate) time: Duration,
    /// The last word on the depth, the score and the nodes of the best line.
    pub(crate) info: Info,
}

/// The commands and replies that share one deadline.
struct Exchange {
    watch: Stopwatch,
    deadline: Deadline,
    limit: Duration,
    awaited: Awaited,
    hint: Option<Hint>,
}

impl Exchange {
    fn start(deadline: Deadline, limit: Duration) -> Exchange {
        let watch = Stopwatch::start(limit);
        Exchange { watch, deadline, limit, awaited: Awaited::Read, hint: None }
    }
}

/// The failure for a program that did not start. One that is missing or cannot run is the entry's
/// fault, and any other error is the machine's.
fn failure_to_start(error: io::Error) -> Failure {
    let why = with_advice(&error);
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::PermissionDenied | ErrorKind::InvalidData => {
            Failure::Start { why }
        }
        _ => Failure::Setup { why },
    }
}

/// The words of an engine's error, without `info string`, cut short and safe to print.
fn error_text(line: &str) -> String {
    let text = match parse_reply(line) {
        Ok(Reply::Text(text)) => text,
        _ => line.to_owned(),
    };
    sanitise(String::from_iter(text.chars().take(ERROR_CHARS)))
}

impl Client {
    /// Starts the engine's process, and sends it nothing yet. Once `stop` is set, every wait fails.
    pub(crate) fn start(entry: &Entry, stop: &Stop) -> Result<Client, Fault> {
        let logged = false;
        Client::start_with(entry, logged, stop)
    }

    /// As `start`. With `logged`, all its lines are kept for `take_log`.
    pub(crate) fn start_with(entry: &Entry, logged: bool, stop: &Stop) -> Result<Client, Fault> {
        let limits = entry.limits();
        let child =
            ChildProcess::spawn_with(&entry.launch(), &limits, logged).map_err(failure_to_start)?;
        Ok(Client {
            entry: entry.clone(),
            child: child.until(stop),
            options: None,
            has_failed: false,
        })
    }

    /// Readies the engine for a game. The first time, that begins with the handshake.
    pub(crate) fn new_game(&mut self, rules: Rules) -> Result<(), Fault> {
        self.thaw();
        let limit = Duration::from_millis(self.entry.handshake);
        let exchange = &mut Exchange::start(Deadline::Handshake, limit);
        if self.options.is_some() {
            self.get_ready(vec![Command::NewGame], exchange)?;
        } else {
            self.options = Some(self.handshake(rules, exchange)?);
        }
        self.freeze();
        Ok(())
    }

    /// The options that it listed.
    pub(crate) fn options(&self) -> Options {
        self.options.clone().unwrap_or_default()
    }

    /// Learns the engine's options, sets those of the entry and the rules, and begins a game.
    fn handshake(&mut self, rules: Rules, exchange: &mut Exchange) -> Result<Options, Fault> {
        let mut options = Options::default();
        self.send(&[Command::Ugi], Awaited::UgiOk, exchange)?;
        loop {
            match parse_reply(&self.receive(exchange)?) {
                Ok(Reply::UgiOk) => break,
                Ok(Reply::Option { name, kind }) => options.add(name, kind),
                _ => {}
            }
        }
        let commands =
            options.commands(&self.entry, rules).map_err(|why| Failure::Setup { why })?;
        // An error counts against the options only if some were sent.
        let has_options = !commands.is_empty();
        let refusal =
            |error| Failure::Setup { why: format!("it answered its options with '{error}'") };
        if let Some(error) = self.get_ready(commands, exchange)?
            && has_options
        {
            return Err(refusal(error).into());
        }
        // Some act on an option, such as a net's path, only once a game begins.
        if let Some(error) = self.get_ready(vec![Command::NewGame], exchange)?
            && has_options
            && !error.to_ascii_lowercase().contains("unknown command")
        {
            return Err(refusal(error).into());
        }
        Ok(options)
    }

    /// Sends `commands` and `isready`, and waits for `readyok`. Returns the first error that the
    /// engine reported before that, if any.
    fn get_ready(
        &mut self,
        mut commands: Vec<Command>,
        exchange: &mut Exchange,
    ) -> Result<Option<String>, Fault> {
        commands.push(Command::IsReady);
        self.send(&commands, Awaited::ReadyOk, exchange)?;
        let mut error = None;
        loop {
            let line = self.receive(exchange)?;
            match parse_reply(&line) {
                Ok(Reply::ReadyOk) => return Ok(error),
                // It may be glued to a line that the engine never finished.
                _ if line.trim_end().ends_with("readyok") => return Ok(error),
                _ if error.is_none() && is_error(&line) => error = Some(error_text(&line)),
                Ok(Reply::BestMove(_)) => exchange.hint = Some(Hint::Early),
                _ => {}
            }
        }
    }

    /// Has the engine make the next move of `game`: the first `bestmove` after its `go`.
    pub(crate) fn play(
        &mut self,
        game: &mut Game,
        clocks: &mut Clocks,
    ) -> Result<PlayedMove, Fault> {
        let position = game.position();
        let mover = position.mover();
        let mut go = clocks.go(mover);
        if self.entry.simple {
            go.searchmoves = position.moves().collect();
        }
        self.thaw();
        // The clock runs from `position` on, since that is when an engine can start to think.
        let exchange = &mut match clocks.allowance(mover) {
            Some(allowance) => Exchange::start(Deadline::Clock, allowance),
            None => Exchange::start(Deadline::Timeout, Duration::from_millis(self.entry.timeout)),
        };
        self.get_ready(vec![self.position(game)], exchange)?;
        self.send(&[Command::Go(go.into())], Awaited::BestMove, exchange)?;
        let (hole, info) = self.best_move(exchange)?;
        let time = exchange.watch.elapsed();
        self.freeze();
        clocks.spend(mover, time);
        game.play(hole.into()).map_err(|why| self.fail(Failure::IllegalMove { hole, why }))?;
        Ok(PlayedMove { hole, time, info })
    }

    /// The `position` command for a game. It never says `startpos`, on which engines may disagree.
    fn position(&self, game: &Game) -> Command {
        // A simple engine knows no rules, so it gets the position itself and no moves to replay.
        let mut start = game.position();
        let mut moves = Vec::new();
        if !self.entry.simple {
            start = game.start();
            moves.extend(game.moves());
        }
        let is_second_pick = matches!(game.position().turn(), Turn::SecondPick(_));
        if is_second_pick && !self.entry.show_pick {
            // p1's pick is hidden, whether it is the first move or part of the position.
            match moves.first_mut() {
                Some(pick) => *pick = Move::Sealed,
                None => start = start.sealed(),
            }
        }
        Command::Position(Origin::Fen(start), moves.into())
    }

    /// Reads up to `bestmove`. Returns its hole, and what the `info` lines before it came to.
    fn best_move(&mut self, exchange: &mut Exchange) -> Result<(Hole, Info), Fault> {
        let mut info = Info::default();
        let word_in_place_of_hole = loop {
            let line = self.receive(exchange)?;
            match parse_reply(&line) {
                Ok(Reply::BestMove(Some(hole))) => return Ok((hole, info)),
                Ok(Reply::BestMove(None)) => break "none".to_owned(),
                Err(BadReply::Move(word)) => break word,
                _ if line.contains("bestmove") => exchange.hint = Some(Hint::Glued),
                Ok(Reply::Info(newer)) => info.update(&newer),
                _ => {}
            }
        };
        Err(self.fail(Failure::NoHole { word: word_in_place_of_hole }))
    }

    /// Sends `commands`, after which the exchange awaits `answer`.
    fn send(
        &mut self,
        commands: &[Command],
        answer: Awaited,
        exchange: &mut Exchange,
    ) -> Result<(), Fault> {
        let lines = Vec::from_iter(commands.iter().map(Command::to_string)).join("\n");
        exchange.awaited = Awaited::Read;
        self.child
            .send_timed(&lines, &mut exchange.watch)
            .map_err(|error| self.fail_after_pipe_error(error, exchange))?;
        exchange.awaited = answer;
        Ok(())
    }

    fn receive(&mut self, exchange: &mut Exchange) -> Result<String, Fault> {
        self.child
            .receive_timed(&mut exchange.watch)
            .map_err(|error| self.fail_after_pipe_error(error, exchange))
    }

    /// Sends `lines` as they are, and returns the time until a line that starts with `answer`.
    pub(crate) fn ask(
        &mut self,
        lines: &str,
        answer: &str,
        limit: Duration,
    ) -> Result<Duration, Fault> {
        let started = Instant::now();
        let exchange = &mut Exchange::start(Deadline::Timeout, limit);
        self.child
            .send_timed(lines, &mut exchange.watch)
            .map_err(|error| self.fail_after_pipe_error(error, exchange))?;
        self.hear(answer, limit)?;
        Ok(started.elapsed())
    }

    /// Waits for a line that starts with `answer`. An error in its place is a fault.
    pub(crate) fn hear(&mut self, answer: &str, limit: Duration) -> Result<(), Fault> {
        let exchange = &mut Exchange::start(Deadline::Timeout, limit);
        exchange.awaited = Awaited::Answer;
        loop {
            let line = self.receive(exchange)?;
            if line.split_whitespace().next() == Some(answer) {
                return Ok(());
            }
            if is_error(&line) {
                let text = format!("it said '{}'", excerpt(&line));
                return Err(self.fail(Failure::Other { text }));
            }
        }
    }

    /// Kills the engine after a send or a receive has failed, and works out why: it went over a
    /// limit, it was late, or it has ended.
    fn fail_after_pipe_error(&mut self, error: PipeError, exchange: &Exchange) -> Fault {
        if let Err(fault) = self.check_memory() {
            return fault;
        }
        // A helper of an engine that has died may be holding its pipes open.
        if error == PipeError::Timeout && self.child.wait(Instant::now()).is_none() {
            let unfinished = self.child.unfinished_line();
            let is_answer =
                ["ugiok", "readyok", "bestmove"].iter().any(|word| unfinished.contains(word));
            let hint = if is_answer { Some(Hint::Unfinished) } else { exchange.hint };
            let Exchange { awaited, deadline, .. } = *exchange;
            let millis = exchange.limit.as_millis() as u64;
            return self.fail(Failure::Timeout { awaited, deadline, millis, hint });
        }
        let failure = self.await_exit(EXIT_WAIT).map_or(Failure::ClosedPipe, Failure::from);
        if failure.was_told_to_stop() {
            // A scheduler signals us and the engines at once. Ours must arrive before a loss counts.
            thread::sleep(EXIT_WAIT);
        }
        self.fail(failure)
    }

    /// Kills the engine, and gathers the evidence.
    pub(crate) fn fail(&mut self, cause: Failure) -> Fault {
        self.child.kill();
        self.has_failed = true;
        Fault { cause, traffic: self.child.traffic(), stderr: self.child.stderr() }
    }

    /// Returns a fault, with the engine killed, if it has at any time been over its limit of memory
    /// or one of the sandbox's.
    pub(crate) fn check_memory(&mut self) -> Result<(), Fault> {
        match self.child.excess() {
            Some(Excess::Memory { used, limit }) => Err(self.fail(Failure::Memory { used, limit })),
            Some(other) => Err(self.fail(Failure::Other { text: other.to_string() })),
            None => Ok(()),
        }
    }

    /// Whether it has been through the handshake, which comes before its first game.
    pub(crate) fn has_played(&self) -> bool {
        self.options.is_some()
    }

    /// Whether it has not yet been killed for a fault. The process itself is not looked at.
    pub(crate) fn is_running(&self) -> bool {
        !self.has_failed
    }

    pub(crate) fn take_log(&mut self) -> Vec<LogLine> {
        self.child.take_journal()
    }

    /// Sends `quit` and lets the engine end by itself, as it may have files to save. Returns
    /// `false` if its time of grace ran out first.
    pub(crate) fn quit(mut self) -> bool {
        self.thaw();
        let _ = self.child.send(Command::Quit, Instant::now());
        self.child.close_input();
        let grace = Duration::from_millis(self.entry.grace);
        self.await_exit(grace).is_some() || self.child.is_stopped()
    }

    /// Waits for the engine to exit, and then briefly for its helpers to close its output.
    /// `None` if it is still running after `limit`.
    fn await_exit(&mut self, limit: Duration) -> Option<ExitStatus> {
        let mut watch = Stopwatch::start(limit);
        let mut status = None;
        loop {
            let until = watch.next_look();
            let is_output_closed = self.skip_lines(until) == PipeError::Closed;
            if status.is_none() {
                status = self.child.wait(until);
                if status.is_some() {
                    watch.shorten(EXIT_WAIT);
                }
            }
            let has_ended = status.is_some() && is_output_closed;
            if has_ended || watch.has_run_out() || self.child.is_stopped() {
                return status;
            }
        }
    }

    /// Drops what the engine writes up to the time `until`. Returns why there is no more: the time
    /// ran out, or the pipe closed.
    fn skip_lines(&mut self, until: Instant) -> PipeError {
        loop {
            if let Err(error) = self.child.receive(until) {
                return error;
            }
        }
    }

    /// Pauses the engine's processes until `thaw`, if its entry asks for that between its turns.
    fn freeze(&self) {
        if self.entry.freeze {
            self.child.freeze();
        }
    }

    /// Undoes `freeze`.
    fn thaw(&self) {
        if self.entry.freeze {
            self.child.wake();
        }
    }
}
