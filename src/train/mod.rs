//! Makes the nets, from nothing: each generation plays itself, and the next learns from its games.

mod adam;
mod book;
mod excluded;
mod guide;
mod layers;
mod learn;
mod model;
mod progress;
mod recipe;
mod run;
mod sample;
mod selfplay;
mod step;
mod wdl;

pub(crate) use book::book;
pub(crate) use excluded::Excluded;
pub(crate) use guide::train_guide;
pub(crate) use recipe::{GENERATIONS, adaptation, refinement};
pub(crate) use run::Run;
pub(crate) use wdl::fit_wdl;
