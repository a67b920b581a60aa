//! The checks, in the order in which they are run.

use super::check::Check;
use super::{for_match, random_games};

/// The checks of plain UGI that hold nothing but what cutegames sends.
const SENT_BY_CUTEGAMES: [&str; 7] =
    ["queries", "position", "depth", "nodes", "movetime", "clock", "increment"];

/// The checks of plain UGI that need an engine to read its input while it searches.
const DURING_A_SEARCH: [&str; 4] = ["infinite", "stop", "idle-stop", "busy-isready"];

/// A program that an engine is to play under. `Ugi` is any program that may send all of plain UGI.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum TargetRunner {
    Match,
    Cutegames,
    Ugi,
}

pub(crate) struct Group {
    pub(crate) title: &'static str,
    /// An engine that fails one of these is not fit to enter.
    pub(crate) required: bool,
    pub(crate) checks: Vec<Check>,
}

impl Group {
    fn required(title: &'static str, checks: &[Check]) -> Group {
        Group { title, required: true, checks: checks.into() }
    }

    fn optional(title: &'static str, checks: &[Check]) -> Group {
        Group { title, required: false, checks: checks.into() }
    }
}

/// The checks of what the `target` relies on. With no target, all of the protocol is checked, and
/// what no game needs is optional.
pub(crate) fn groups(target: Option<TargetRunner>) -> Vec<Group> {
    let ugi = Check::read_all(include_str!("ugi.ugi"));
    let rules = Group::required("The rules, through plain UGI", random_games::RULES);
    match target {
        None => {
            let (searching, needed): (Vec<Check>, Vec<Check>) =
                ugi.iter().partition(|check| DURING_A_SEARCH.contains(&check.name));
            vec![
                Group::required("Plain UGI", &needed),
                rules,
                Group::optional(
                    "Commands during a search (optional, since no match sends them)",
                    &searching,
                ),
                additions(),
            ]
        }
        Some(TargetRunner::Ugi) => vec![Group::required("Plain UGI", &ugi), rules, additions()],
        Some(TargetRunner::Match) => vec![
            Group::required("What gobeta match sends", for_match::PROTOCOL),
            Group::required("The rules, by the moves that it makes", for_match::RULES),
            Group::optional("The end of a match (optional)", for_match::EXIT),
        ],
        Some(TargetRunner::Cutegames) => {
            let mut sent = Check::read_all(include_str!("cutegames.ugi"));
            // The file's last check is that of the openings.
            let openings = Group::optional("Its openings (optional)", sent.pop().as_slice());
            sent.extend(ugi.iter().filter(|check| SENT_BY_CUTEGAMES.contains(&check.name)));
            vec![Group::required("What cutegames sends", &sent), rules, openings]
        }
    }
}

/// The checks of the commands that gobeta adds to plain UGI.
fn additions() -> Group {
    let mut checks = Check::read_all(include_str!("additions.ugi"));
    // The queries follow the three ways to set a position.
    checks.splice(3..3, random_games::QUERIES.iter().copied());
    Group::optional("gobeta's additions (optional)", &checks)
}
