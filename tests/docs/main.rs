//! The manual: its links lead somewhere, its examples print what it shows, and its reference is
//! the program's help.

#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod examples;
mod flags;
mod help;
mod links;
mod page;
#[cfg(unix)]
mod pattern;
#[cfg(feature = "train")]
mod reference;
