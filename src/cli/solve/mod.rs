//! `gobeta solve`: exact values.

mod command;
mod console;
mod flags;

pub(super) use command::run;
pub(super) use flags::SolveArgs;
