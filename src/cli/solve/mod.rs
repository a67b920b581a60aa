//! `gobeta solve`: exact values.

mod command;
mod progress;

pub(super) use command::{Args, run};
