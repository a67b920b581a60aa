//! The built-in suite that says whether an engine is fit for a tournament.

mod additions;
mod for_cutegames;
mod for_match;
mod groups;
mod rules;
mod script;
mod trial;
mod ugi;

pub(crate) use groups::{Runner, groups};
pub(crate) use script::Check;
