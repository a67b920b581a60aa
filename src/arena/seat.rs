//! The referee's side of the talk with one engine: the handshake, a new game, a move.

use std::io;
use std::process::ExitStatus;
use std::thread;
use std::time::{Duration, Instant};

use crate::io::{Stop, excerpt};
use crate::process::{Child, Silence};
use crate::protocol::{
    BadReply, Command, Go, Info, Reply, option_key, parse_reply, variant_options,
};
use crate::records::{Entrant, Fault, Termination};
use crate::rules::{Hole, Player, Rules};

/// How long an engine gets to exit, once it has been told to or has closed a pipe.
const FAREWELL: Duration = Duration::from_millis(500);
/// The most complaints about its options that are passed on from one handshake.
const MAX_COMPLAINTS: usize = 5;

/// Why an engine loses the game, in a word and in a sentence.
pub(super) struct Offence(pub(super) Termination, pub(super) String);

/// A move, not yet checked.
pub(super) struct Answer {
    pub(super) hole: Hole,
    pub(super) time: Duration,
    /// The last word on the depth, the score and the nodes of the best line.
    pub(super) info: Info,
}

/// A running engine.
pub(super) struct Seat<'a> {
    pub(super) entrant: &'a Entrant,
    child: Child,
    greeted: bool,
}

impl<'a> Seat<'a> {
    pub(super) fn start(entrant: &'a Entrant, stop: &Stop) -> io::Result<Seat<'a>> {
        Ok(Seat { entrant, child: Child::spawn(&entrant.command)?.until(stop), greeted: false })
    }

    /// Readies the engine for a game, within `limit`. `warn` hears of doubts about its options.
    pub(super) fn new_game(
        &mut self,
        rules: Rules,
        limit: Duration,
        warn: &dyn Fn(String),
    ) -> Result<(), Offence> {
        let deadline = Instant::now() + limit;
        let late = |word| {
            Offence(Termination::Handshake, format!("no {word} in {} ms", limit.as_millis()))
        };
        let first = !std::mem::replace(&mut self.greeted, true);
        let mut commands = Vec::new();
        if first {
            let listed = self.greet(deadline).map_err(|why| self.blame(why, late("ugiok")))?;
            commands = self.options(&listed, rules, warn);
        }
        commands.extend([Command::NewGame, Command::IsReady]);
        let complaints =
            self.get_ready(&commands, deadline).map_err(|why| self.blame(why, late("readyok")))?;
        for complaint in complaints.iter().filter(|_| first) {
            warn(format!("{} answered its options with '{complaint}'", self.entrant.name));
        }
        Ok(())
    }

    /// Returns which of the options that we may set the engine lists.
    fn greet(&mut self, deadline: Instant) -> Result<Vec<&'a str>, Silence> {
        let mut unlisted: Vec<&str> = self.entrant.options.keys().map(String::as_str).collect();
        unlisted.extend(["Leftovers", "Passing", "FirstTurnClaims"]);
        let mut listed = Vec::new();
        self.child.send(Command::Ugi, deadline)?;
        loop {
            match parse_reply(&self.child.receive(deadline)?) {
                Ok(Reply::UgiOk) => return Ok(listed),
                Ok(Reply::Option { name, .. }) => {
                    listed.extend(
                        unlisted.extract_if(.., |ours| option_key(ours) == option_key(&name)),
                    );
                }
                _ => {}
            }
        }
    }

    /// An option is sent even if it is not listed, since many engines list none.
    fn options(&self, listed: &[&str], rules: Rules, warn: &dyn Fn(String)) -> Vec<Command> {
        let mut options = self.entrant.options.clone();
        options
            .extend(variant_options(rules).map(|(name, value)| (name.into(), value.to_string())));
        if rules.leftovers != Rules::default().leftovers || listed.contains(&"Leftovers") {
            options.insert("Leftovers".to_owned(), rules.leftovers.to_string());
        }
        for name in options.keys().filter(|name| !listed.contains(&name.as_str())) {
            warn(format!(
                "{} does not list the option {name}; it is sent anyway",
                self.entrant.name
            ));
        }
        options.into_iter().map(|(name, value)| Command::SetOption { name, value }).collect()
    }

    /// Sends commands that end in `isready`, and returns the errors that come before `readyok`.
    fn get_ready(
        &mut self,
        commands: &[Command],
        deadline: Instant,
    ) -> Result<Vec<String>, Silence> {
        let lines: Vec<String> = commands.iter().map(Command::to_string).collect();
        self.child.send(lines.join("\n"), deadline)?;
        let mut complaints = Vec::new();
        loop {
            match parse_reply(&self.child.receive(deadline)?) {
                Ok(Reply::ReadyOk) => return Ok(complaints),
                Ok(Reply::Text(text)) if text.starts_with("error") => {
                    complaints.push(excerpt(&text));
                    complaints.truncate(MAX_COMPLAINTS);
                }
                _ => {}
            }
        }
    }

    /// Drops what the engine has said since its last move, lest it be taken for the next one.
    pub(super) fn drop_stray_lines(&mut self, warn: &dyn Fn(String)) {
        let (now, mut moved) = (Instant::now(), false);
        while let Ok(line) = self.child.receive(now) {
            moved |= matches!(parse_reply(&line), Ok(Reply::BestMove(_)) | Err(BadReply::Move(_)));
        }
        if moved {
            let name = &self.entrant.name;
            warn(format!("{name} sent a bestmove that was not asked for; it is ignored"));
        }
    }

    /// Asks for a move, and waits no longer than `allowance`.
    pub(super) fn think(
        &mut self,
        position: &Command,
        go: &Go,
        allowance: Duration,
    ) -> Result<Answer, Offence> {
        let started = Instant::now();
        let deadline = started + allowance;
        let sent = self.child.send(format_args!("{position}\n{go}"), deadline);
        match sent.and_then(|()| self.hear_move(deadline)) {
            Ok((Ok(hole), info)) => Ok(Answer { hole, time: started.elapsed(), info }),
            Ok((Err(word), _)) => {
                let detail = format!("expected a hole after bestmove, found '{word}'");
                Err(Offence(Termination::IllegalMove, detail))
            }
            Err(why) => {
                let flagged = sent.is_ok() && self.entrant.limit.is_timed();
                let kind = if flagged { Termination::Time } else { Termination::Hang };
                let what = if sent.is_ok() { "no bestmove" } else { "input not read" };
                Err(self
                    .blame(why, Offence(kind, format!("{what} in {} ms", allowance.as_millis()))))
            }
        }
    }

    /// The move, or the word in its place.
    fn hear_move(&mut self, deadline: Instant) -> Result<(Result<Hole, String>, Info), Silence> {
        let mut last = Info::default();
        loop {
            match parse_reply(&self.child.receive(deadline)?) {
                Ok(Reply::BestMove(hole)) => return Ok((hole.ok_or_else(|| "none".into()), last)),
                Err(BadReply::Move(word)) => return Ok((Err(word), last)),
                Ok(Reply::Info(info)) if info.multipv.is_none_or(|rank| rank <= 1) => {
                    last.depth = info.depth.or(last.depth);
                    last.score = info.score.or(last.score);
                    last.nodes = info.nodes.or(last.nodes);
                }
                _ => {}
            }
        }
    }

    /// The offence behind a silence: `late`, unless the engine is gone.
    fn blame(&mut self, why: Silence, late: Offence) -> Offence {
        // A helper of an engine that has died may be holding its pipes open.
        if why == Silence::Timeout && self.child.wait(Instant::now()).is_none() {
            return late;
        }
        let status = self.await_exit();
        if status.is_some_and(was_told_to_stop) {
            // A scheduler signals us and the engines at once. Ours must arrive before a loss counts.
            thread::sleep(FAREWELL);
        }
        let detail = status.map_or("closed a pipe".into(), |status| format!("ended with {status}"));
        Offence(Termination::Crash, detail)
    }

    fn await_exit(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + FAREWELL;
        while self.child.receive(deadline).is_ok() {}
        self.child.wait(deadline)
    }

    /// The evidence against this engine, which plays as `player`.
    pub(super) fn fault(&self, player: Player, detail: String) -> Fault {
        let (traffic, stderr) = (self.child.traffic(), self.child.stderr());
        Fault { player: player.to_string(), detail, traffic, stderr }
    }

    /// Lets the engine end by itself, as it may have files to close. Dropping a seat kills it.
    pub(super) fn dismiss(mut self) {
        let _ = self.child.send(Command::Quit, Instant::now());
        self.child.close_input();
        self.await_exit();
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
