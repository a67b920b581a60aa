//! The game as a model sees it: rows of numbers, and many games that are stepped at once.

mod dataset;
mod games;
mod observation;

pub(crate) use dataset::{LabelColumns, SelfPlayColumns};
pub(crate) use games::{Batch, BatchStep, StepError};
pub(crate) use observation::{ACTIONS, OBSERVATION_SIZE, action_mask, hole_of, observe};
