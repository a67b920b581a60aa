//! One check, and how it is run.

use std::time::Instant;

use anyhow::anyhow;

use super::trial::Trial;
use crate::check::conversation::{Ending, Setup, play};
use crate::check::failure::Failure;
use crate::check::files::Verdict;
use crate::check::transcript::Transcript;
use crate::rules::{Position, Start};

/// Runners pass over whatever is not an answer, and begin with this handshake.
const PRELUDE: &str = "! skip ...\n! forbid {bestmove|response|readyok|ugiok} ...\n";
const HANDSHAKE: &str =
    "> ugi\n< ugiok\n> isready\n< readyok\n> uginewgame\n> isready\n< readyok\n";

pub(crate) struct Check {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    /// What to do about a failure.
    pub(crate) advice: &'static str,
    pub(super) script: Script,
}

/// In a transcript, `START` stands for the position of the alternating start.
pub(super) enum Script {
    /// With a handshake of its own.
    Whole(&'static str),
    Fixed(&'static str),
    /// Written from our rules, given a seed.
    Played(fn(u64) -> String),
    Refereed(Trial),
}

impl Check {
    /// `keys` are the settings that the engine will have in a match.
    pub(crate) fn run(&self, setup: &Setup, keys: &[String], seed: u64) -> anyhow::Result<Verdict> {
        let started = Instant::now();
        let failure = match &self.script {
            Script::Whole(script) => self.play(setup, script)?,
            Script::Fixed(script) => self.play(setup, &format!("{HANDSHAKE}{script}"))?,
            Script::Played(write) => self.play(setup, &format!("{HANDSHAKE}{}", write(seed)))?,
            Script::Refereed(trial) => trial.run(setup, keys, seed)?,
        };
        let (name, elapsed) = (self.name.into(), started.elapsed());
        Ok(Verdict { name, failure, elapsed, ..Verdict::default() })
    }

    fn play(&self, setup: &Setup, script: &str) -> anyhow::Result<Option<Failure>> {
        let start = Position::start(Start::Alternating).to_string();
        let script = format!("{PRELUDE}{script}").replace("START", &start);
        let transcript = Transcript::parse(&script.lines().collect::<Vec<_>>(), 1)
            .map_err(|failure| anyhow!("the check '{}' is faulty: {}", self.name, failure.cause))?;
        // Exiting has checks of its own, and must not fail all the others.
        let failure = play(&transcript, setup, Ending::Kill)?;
        Ok(failure.map(|failure| Failure { line: None, ..failure }))
    }
}
