//! Who plays whom next. Each format is a `Schedule`, and knows nothing of processes or files.

mod choice;
mod knockout;
mod ladder;
mod round_robin;
mod schedule;
#[cfg(test)]
mod simulation;
mod stages;
mod swiss;
#[cfg(test)]
mod tests;

pub(crate) use choice::schedule;
pub(crate) use round_robin::{RoundRobin, shard_games};
pub(crate) use schedule::{Pair, Schedule, Status};
