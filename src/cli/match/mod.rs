//! `gobeta match`: referees games between engines, and says who is stronger.

mod command;
mod live;
mod progress;

pub(super) use command::{Args, conclude, referee, run};
