//! Long proofs, above the solver: whole positions and races, limits, checkpoints and shards.
//!
//! A `Driver` turns a position into goals for its `ThreadPool`, and keeps a `Finding` for each
//! position that it has worked on. An `Answer` is made from findings. The `checker` stands apart.

mod answer;
mod checker;
mod checkpoint;
mod driver;
mod estimate;
mod guess;
mod jobs;
mod library;
mod pool;
mod race;
mod race_bounds;
mod taken_on;
mod task;
mod text;
mod value;
mod verify;

pub use answer::Answer;
pub(crate) use checkpoint::Checkpoint;
pub(crate) use driver::{Driver, Settings};
pub(crate) use estimate::estimate;
pub(crate) use jobs::MAX_SHARDS;
pub(crate) use pool::{Limits, Status};
pub(crate) use task::Question;
