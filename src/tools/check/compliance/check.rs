//! One check, and how it is run.

use super::refereed::Refereed;
use crate::game::{Position, Start};
use crate::referee::report::TestResult;
use crate::tools::check::replay::{Mode, replay};
use crate::tools::check::subject::Subject;
use crate::tools::check::transcript::Transcript;

/// Runners pass over whatever is not an answer, and begin with this handshake.
const PRELUDE: &str = "! skip ...\n! forbid {bestmove|response|readyok|ugiok} ...\n";
const HANDSHAKE: &str =
    "> ugi\n< ugiok\n> isready\n< readyok\n> uginewgame\n> isready\n< readyok\n";

#[derive(Clone, Copy)]
pub(crate) struct Check {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    /// What to do about a failure.
    pub(crate) advice: &'static str,
    pub(super) script: Script,
}

/// A transcript that sends no `ugi` follows the handshake. In it, `START` is the alternating start.
#[derive(Clone, Copy)]
pub(super) enum Script {
    Fixed(&'static str),
    /// Written from our rules, given a seed.
    Generated(fn(u64) -> String),
    Refereed(Refereed),
}

impl Check {
    /// The checks of a file. Each has the lines `## NAME: ABOUT` and `# ADVICE`, and a transcript.
    pub(super) fn read_all(file: &'static str) -> Vec<Check> {
        let read = |section: &'static str| {
            let (name, rest) = section.split_once(": ")?;
            let (about, rest) = rest.split_once("\n# ")?;
            let (advice, script) = rest.split_once('\n')?;
            Some(Check { name, about, advice, script: Script::Fixed(script) })
        };
        file.split("\n## ").skip(1).filter_map(read).collect()
    }

    /// Whether every other check would fail with this one.
    pub(crate) fn is_needed_by_all(&self) -> bool {
        matches!(self.name, "handshake" | "isready")
    }

    /// Runs the check on a fresh engine. A failure is in the result, and an error means that the
    /// check could not be run.
    pub(crate) fn run(&self, subject: &Subject, seed: u64) -> anyhow::Result<TestResult> {
        TestResult::of(format!("{}: {}", self.name, self.about), || match self.script {
            Script::Fixed(script) => run_script(script, subject),
            Script::Generated(write) => run_script(&write(seed), subject),
            Script::Refereed(games) => games.run(subject, seed),
        })
    }
}

/// Completes a script to a transcript, and replays it.
fn run_script(script: &str, subject: &Subject) -> anyhow::Result<()> {
    let handshake = if script.lines().any(|line| line == "> ugi") { "" } else { HANDSHAKE };
    let start = Position::start(Start::Alternating).to_string();
    let text = format!("{PRELUDE}{handshake}{script}").replace("START", &start);
    let lines = Vec::from_iter(text.lines());
    let transcript = Transcript::parse(&lines, 1)?;
    replay(&transcript, subject, Mode::Lenient)
}
