//! Long proofs, above the solver: whole positions and races, limits, checkpoints, shards and lemmas.
//!
//! A `Driver` turns a position into goals. Its `Work` spends nodes on them, and keeps a `Finding`
//! for each position. An `Answer` is made from findings. The `checker` stands apart.
//! All that reads or writes a file is built only with the feature `tools`.

mod answer;
mod checker;
#[cfg(feature = "tools")]
mod checkpoint;
mod climb;
mod confirmed;
mod driver;
mod guess;
mod headline;
mod jobs;
mod lemma;
#[cfg(feature = "tools")]
mod lemma_file;
mod lemmas;
mod library;
mod observer;
mod pool;
mod race;
mod race_goals;
#[cfg(feature = "tools")]
mod recheck;
#[cfg(feature = "tools")]
mod run;
mod settings;
mod task;
mod text;
mod tolls;
mod value;
mod verify;
mod visited;
mod work;

pub use answer::Answer;
#[cfg(feature = "train")]
pub(crate) use lemmas::Lemmas;
pub(crate) use observer::Observer;
pub(crate) use pool::{SolveLimits, WorkStatus};
#[cfg(feature = "tools")]
pub(crate) use recheck::{LemmaSelection, recheck};
#[cfg(feature = "tools")]
pub(crate) use run::{ProofFiles, solve};
pub(crate) use settings::SolveSettings;
pub(crate) use task::{Aim, Question};
