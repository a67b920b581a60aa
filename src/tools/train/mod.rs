//! Makes the net, from nothing: each generation plays itself, and the next learns from its games.

mod adam;
mod book;
mod example;
mod excluded;
mod folder;
mod guide;
mod layers;
mod learn;
mod model;
mod pass;
mod play_example;
mod progress;
mod recipe;
mod run;
mod sample;
mod selfplay;
mod settings;
mod step;
mod wdl;

pub(crate) use book::{book, proved};
pub(crate) use guide::train_guide;
pub(crate) use run::train;
pub(crate) use settings::TrainingSettings;
pub(crate) use wdl::fit_wdl;
