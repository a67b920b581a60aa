//! The real binary on real pipes: the engine, and the commands that test engines.

#![cfg_attr(not(unix), allow(dead_code, unused_imports))]

#[path = "../common/mod.rs"]
mod common;

mod bless;
mod check;
mod compliance;
mod engine;
#[cfg(unix)]
mod launch;
mod model;
mod queue;
mod skill;
