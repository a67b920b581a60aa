//! Asks an engine for one move, and makes sure that what comes back answers this very `go`.

use std::time::Duration;

use crate::io::{Stopwatch, sanitise};
use crate::process::{Child, PipeError};
use crate::protocol::{BadReply, Command, Go, Info, Reply, parse_reply};
use crate::rules::Hole;

/// How long to wait for the real answer behind one that may be an echo of the last.
const SECOND_ANSWER: Duration = Duration::from_millis(500);

/// A move, not yet checked.
pub(super) struct Answer {
    /// Or the word in its place.
    pub(super) hole: Result<Hole, String>,
    pub(super) time: Duration,
    /// The last word on the depth, the score and the nodes of the best line.
    pub(super) info: Info,
}

pub(super) struct Turn<'a> {
    child: &'a mut Child,
    watch: Stopwatch,
    /// What we are waiting for. It is `None` while the engine is to read.
    pub(super) awaited: Option<&'static str>,
    /// The last `bestmove` that no `go` had asked for.
    pub(super) stray: Option<Result<Hole, String>>,
    /// The last line that had `bestmove` in the wrong place.
    glued: Option<String>,
}

impl<'a> Turn<'a> {
    /// The clock runs from `position` on, since that is when an engine can start to think.
    pub(super) fn new(child: &'a mut Child, allowance: Duration) -> Turn<'a> {
        let watch = Stopwatch::start(allowance);
        Turn { child, watch, awaited: None, stray: None, glued: None }
    }

    /// `last` is its last move, which may come again. `waits` says whether to wait for the answer
    /// behind a legal repeat, given whether a stray move has come in this turn.
    pub(super) fn ask(
        &mut self,
        position: &Command,
        go: &Go,
        last: Option<Hole>,
        waits: impl Fn(bool) -> bool,
        is_legal: impl Fn(Hole) -> bool,
    ) -> Result<Answer, PipeError> {
        self.send(&format!("{position}\n{}", Command::IsReady), "readyok")?;
        // Whatever comes before `readyok` is from an earlier turn.
        loop {
            let line = self.child.receive_timed(&mut self.watch)?;
            self.stray = best_move(&parse_reply(&line)).or(self.stray.take());
            if is_ready(&line) {
                break;
            }
        }
        self.send(&go.to_string(), "bestmove")?;
        let first = self.hear_move()?;
        // A move that was dropped may be the one that the engine takes for its last.
        let dropped = self.stray.clone().and_then(Result::ok);
        let repeat = [last, dropped].into_iter().flatten().find(|&it| first.hole == Ok(it));
        let Some(hole) = repeat else { return Ok(first) };
        // Mostly the same hole is simply played twice, so only what has come already is looked at.
        let is_suspect = waits(self.stray.is_some()) || !is_legal(hole);
        self.watch.shorten(if is_suspect { SECOND_ANSWER } else { Duration::ZERO });
        let Ok(second) = self.hear_move() else { return Ok(first) };
        let is_real = second.hole.as_ref().is_ok_and(|&it| it != hole && is_legal(it));
        let (answer, stray) = if is_real { (second, first) } else { (first, second) };
        self.stray = Some(stray.hole);
        Ok(answer)
    }

    fn send(&mut self, lines: &str, awaited: &'static str) -> Result<(), PipeError> {
        self.awaited = None;
        self.child.send_timed(lines, &mut self.watch)?;
        self.awaited = Some(awaited);
        Ok(())
    }

    fn hear_move(&mut self) -> Result<Answer, PipeError> {
        let mut info = Info::default();
        loop {
            let line = self.child.receive_timed(&mut self.watch)?;
            let reply = parse_reply(&line);
            if let Some(hole) = best_move(&reply) {
                return Ok(Answer { hole, time: self.watch.elapsed(), info });
            }
            if let Ok(Reply::Info(line)) = &reply {
                info.update(line);
            }
            if line.contains("bestmove") {
                self.glued = Some(line);
            }
        }
    }

    /// Why no answer was heard, if the engine seems to have meant to give one.
    pub(super) fn hint(&self) -> Option<String> {
        const SHOWN: usize = 60;
        let end = |line: &str| {
            sanitise(&line[line.ceil_char_boundary(line.len().saturating_sub(SHOWN))..])
        };
        let unfinished = self.child.unfinished_line();
        if unfinished.contains(self.awaited?) {
            Some(format!("its line '{}' is unfinished, with no newline", end(&unfinished)))
        } else if let Some(line) = &self.glued {
            Some(format!(
                "its bestmove is glued to an unfinished line, with no newline between: '{}'",
                end(line)
            ))
        } else {
            self.stray.is_some().then(|| "it sent a bestmove before it was sent go".to_owned())
        }
    }
}

/// Whether a line is `readyok`, which may be glued to one that the engine never finished.
pub(super) fn is_ready(line: &str) -> bool {
    line.trim_end().ends_with("readyok") || parse_reply(line) == Ok(Reply::ReadyOk)
}

fn best_move(reply: &Result<Reply, BadReply>) -> Option<Result<Hole, String>> {
    match reply {
        Ok(Reply::BestMove(hole)) => Some(hole.ok_or_else(|| "none".into())),
        Err(BadReply::Move(word)) => Some(Err(word.clone())),
        _ => None,
    }
}
