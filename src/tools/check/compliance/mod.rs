//! The built-in suite that says whether an engine is fit for a tournament.

mod check;
mod for_match;
mod groups;
mod random_games;
mod refereed;

pub(crate) use check::Check;
pub(crate) use groups::{Group, TargetRunner, groups};
