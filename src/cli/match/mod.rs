//! `gobeta match`: referees games between engines, and says who is stronger.

mod command;
mod engines;
mod progress;
mod psyleague;
mod settings;

pub(super) use command::{Args, run};
