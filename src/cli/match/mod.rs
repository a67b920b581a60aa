//! `gobeta match`: referees games between engines, and says who is stronger.

mod command;
mod engines;
mod flags;
mod live;
mod progress;

pub(super) use command::run;
pub(super) use engines::{EngineFlags, SharedFlags, engine_settings};
pub(super) use flags::Args;
