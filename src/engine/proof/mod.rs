//! Long proofs, above the solver: whole positions and races, limits, checkpoints, shards and lemmas.
//!
//! A `Driver` turns a position into goals. Its `Work` spends nodes on them, and keeps a `Finding`
//! for each position. An `Answer` is made from findings. The `checker` stands apart.

mod answer;
mod checker;
mod checkpoint;
mod climb;
mod confirmed;
mod driver;
mod guess;
mod headline;
mod jobs;
mod lemma;
mod lemmas;
mod library;
mod observer;
mod pool;
mod race;
mod race_goals;
mod recheck;
mod run;
mod settings;
mod task;
mod text;
mod value;
mod verify;
mod visited;
mod work;

pub use answer::Answer;
#[cfg(feature = "train")]
pub(crate) use lemmas::Lemmas;
pub(crate) use observer::Observer;
pub(crate) use pool::{SolveLimits, WorkStatus};
pub(crate) use recheck::{LemmaSelection, recheck};
pub(crate) use run::{ProofFiles, solve};
pub(crate) use settings::SolveSettings;
pub(crate) use task::{Aim, Question};
