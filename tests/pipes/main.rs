//! The real binary on real pipes: the engine, and the commands that test engines.

#[path = "../common/mod.rs"]
mod common;

#[cfg(unix)]
mod bless;
#[cfg(unix)]
mod check;
#[cfg(unix)]
mod compliance;
mod engine;
#[cfg(unix)]
mod launch;
mod model;
mod queue;
mod skill;
