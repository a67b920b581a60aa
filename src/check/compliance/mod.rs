//! The built-in suite that says whether an engine is fit for a tournament. Each check is a transcript.

mod additions;
mod groups;
mod rules;
mod script;
mod ugi;

pub(crate) use groups::GROUPS;
pub(crate) use script::Check;
