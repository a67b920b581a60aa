//! Transcripts, suites, tuning, analysis, play, starters and training, through the real binary.

#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

#[path = "../common/mod.rs"]
mod common;

mod analyse;
mod analyse_file;
mod bless;
mod check;
mod compliance;
mod newcomer;
mod play;
mod play_engine;
#[cfg(unix)]
mod starter_ci;
#[cfg(unix)]
mod starters;
mod suite;
#[cfg(feature = "train")]
mod training;
mod tune;
mod tune_lists;

use std::fs;
use std::path::Path;

use serde_json::Value;

use common::place::*;
use common::{GOBETA, Ran};
