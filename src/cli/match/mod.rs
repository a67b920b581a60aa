//! `gobeta match`, and what `contest` shares with it.

mod command;
mod live;
mod progress;

pub(super) use command::{MatchArgs, run};
pub(super) use live::publishing;
pub(super) use progress::Progress;
