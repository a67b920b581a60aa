//! Matches, reports and contests, through the real binary. The faulty engines need a shell.

#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

#[path = "../common/mod.rs"]
mod common;

mod ci;
#[cfg(target_os = "linux")]
mod contest;
#[cfg(target_os = "linux")]
mod contest_results;
mod disputes;
#[cfg(target_os = "linux")]
mod entries;
mod evidence;
mod fairness;
mod faults;
mod formats;
mod forms;
mod games;
mod library;
#[cfg(target_os = "linux")]
mod limits;
mod margins;
mod nearby;
mod openings;
mod page;
mod positions;
mod publishing;
mod ratings;
mod report;
mod resume;
mod roster;
#[cfg(target_os = "linux")]
mod sandbox;
mod settings;
mod setup;
mod systems;
mod variants;
mod verdicts;
mod versions;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::Value;

use common::place::*;
use common::{GOBETA, Ran};
