//! The checks, in the order in which they are run.

use super::script::Check;
use super::{additions, rules, ugi};

pub(crate) struct Group {
    pub(crate) title: &'static str,
    /// An engine that fails one of these is not fit to enter.
    pub(crate) required: bool,
    pub(crate) checks: &'static [Check],
}

pub(crate) const GROUPS: [Group; 3] = [
    Group { title: "Plain UGI", required: true, checks: ugi::CHECKS },
    Group { title: "The rules, through plain UGI", required: true, checks: rules::CHECKS },
    Group { title: "gobeta's additions (optional)", required: false, checks: additions::CHECKS },
];
