//! The checks, in the order in which they are run.

use super::script::Check;
use super::{additions, for_cutegames, for_match, rules, ugi};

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
    pub(crate) checks: Vec<&'static Check>,
}

/// What `runner` relies on, or with none, all of the protocol.
pub(crate) fn groups(runner: Option<Runner>) -> [Group; 3] {
    let group = |title, required, checks: &'static [Check]| Group {
        title,
        required,
        checks: checks.iter().collect(),
    };
    let rules = group("The rules, through plain UGI", true, rules::CHECKS);
    match runner {
        None => [
            group("Plain UGI", true, ugi::CHECKS),
            rules,
            group("gobeta's additions (optional)", false, additions::CHECKS),
        ],
        Some(Runner::Match) => [
            group("What gobeta match sends", true, for_match::PROTOCOL),
            group("The rules, by the moves that it makes", true, for_match::RULES),
            group("The end of a match (optional)", false, for_match::COURTESIES),
        ],
        Some(Runner::Cutegames) => {
            let mut protocol = group("What cutegames sends", true, for_cutegames::PROTOCOL);
            let is_sent = |check: &&Check| for_cutegames::OF_UGI.contains(&check.name);
            protocol.checks.extend(ugi::CHECKS.iter().filter(is_sent));
            [protocol, rules, group("Its openings (optional)", false, for_cutegames::OPENINGS)]
        }
    }
}
