//! The manual: its links lead somewhere, its examples print what it shows, and its reference is
//! the program's help.

#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

#[path = "../common/mod.rs"]
mod common;
// Some examples use limits that only Linux has.
#[cfg(target_os = "linux")]
mod examples;
mod flags;
mod help;
mod links;
mod page;
#[cfg(target_os = "linux")]
mod pattern;
// On Windows the help calls the program `gobeta.exe`.
#[cfg(all(unix, feature = "train"))]
mod reference;
