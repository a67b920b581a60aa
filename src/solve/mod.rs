//! `gobeta solve`, above the solver: whole positions and races, limits, checkpoints and shards.
//!
//! A `Study` turns a position into goals for its `Crew` of threads, and keeps a `Finding` for each
//! position that it has worked on. An `Answer` is made from findings. The `checker` stands apart.

mod answer;
mod checker;
mod checkpoint;
mod crew;
mod estimate;
mod jobs;
mod race;
mod study;
mod task;
mod text;
mod verify;

pub(crate) use checkpoint::Checkpoint;
pub(crate) use crew::{Limits, Status};
pub(crate) use estimate::estimate;
pub(crate) use jobs::MAX_SHARDS;
pub(crate) use study::{Settings, Study};
pub(crate) use task::Question;
