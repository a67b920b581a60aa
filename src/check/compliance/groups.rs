//! The checks, in the order in which they are run.

use super::check::Check;
use super::{for_match, random_games};

/// The checks of plain UGI that hold nothing but what cutegames sends.
const SENT_BY_CUTEGAMES: [&str; 7] =
    ["queries", "position", "depth", "nodes", "movetime", "clock", "increment"];

/// A program that an engine is to play under.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Runner {
    Match,
    Cutegames,
}

pub(crate) struct Group {
    pub(crate) title: &'static str,
    /// An engine that fails one of these is not fit to enter.
    pub(crate) required: bool,
    pub(crate) checks: Vec<Check>,
}

/// What `runner` relies on, or with none, all of the protocol.
pub(crate) fn groups(runner: Option<Runner>) -> [Group; 3] {
    let group =
        |title, required, checks: &[Check]| Group { title, required, checks: checks.into() };
    let ugi = Check::read_all(include_str!("ugi.ugi"));
    let rules = group("The rules, through plain UGI", true, random_games::RULES);
    match runner {
        None => {
            let mut additions = Check::read_all(include_str!("additions.ugi"));
            // The queries follow the three ways to set a position.
            additions.splice(3..3, random_games::QUERIES.iter().copied());
            let additions = group("gobeta's additions (optional)", false, &additions);
            [group("Plain UGI", true, &ugi), rules, additions]
        }
        Some(Runner::Match) => [
            group("What gobeta match sends", true, for_match::PROTOCOL),
            group("The rules, by the moves that it makes", true, for_match::RULES),
            group("The end of a match (optional)", false, for_match::EXIT),
        ],
        Some(Runner::Cutegames) => {
            let mut sent = Check::read_all(include_str!("cutegames.ugi"));
            let openings = group("Its openings (optional)", false, sent.pop().as_slice());
            sent.extend(ugi.iter().filter(|check| SENT_BY_CUTEGAMES.contains(&check.name)));
            [group("What cutegames sends", true, &sent), rules, openings]
        }
    }
}
