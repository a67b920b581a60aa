//! One check, and how it is run.

use std::time::Instant;

use anyhow::anyhow;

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

/// A transcript in which `START` stands for the position of the alternating start.
pub(super) enum Script {
    /// With a handshake of its own.
    Whole(&'static str),
    Fixed(&'static str),
    /// Written from our rules, given a seed.
    Played(fn(u64) -> String),
}

impl Check {
    pub(crate) fn run(&self, setup: &Setup, seed: u64) -> anyhow::Result<Verdict> {
        let script = match self.script {
            Script::Whole(script) => format!("{PRELUDE}{script}"),
            Script::Fixed(script) => format!("{PRELUDE}{HANDSHAKE}{script}"),
            Script::Played(write) => format!("{PRELUDE}{HANDSHAKE}{}", write(seed)),
        };
        let script = script.replace("START", &Position::start(Start::Alternating).to_string());
        let transcript = Transcript::parse(&script.lines().collect::<Vec<_>>(), 1)
            .map_err(|failure| anyhow!("the check '{}' is faulty: {}", self.name, failure.cause))?;
        let started = Instant::now();
        // Exiting has checks of its own, and must not fail all the others.
        let failure = play(&transcript, setup, Ending::Kill)?;
        let failure = failure.map(|failure| Failure { line: None, ..failure });
        Ok(Verdict {
            name: self.name.into(),
            failure,
            elapsed: started.elapsed(),
            ..Verdict::default()
        })
    }
}
