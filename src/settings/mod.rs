//! What a match and its engines are set to. Each setting is one field of `Entry`, `Plan` or `Settings`.
//!
//! The field's `#[arg]` gives its flag, its key, its default, its range and its help. Flags, a TOML
//! file and `KEY=VALUE` words all become `Layer`s, which one parser reads into those fields.

mod config;
mod cores;
mod entry;
mod event;
mod flags;
mod format;
mod layer;
mod other_runners;
mod plan;
mod rules;
mod run;
mod scoring;
mod sprt;
mod time_control;
mod words;

pub(crate) use config::Config;
pub(crate) use entry::{Entry, Limit};
pub(crate) use event::{Contest, Decisions, End, Event, Meeting, OptionTypes, Round};
pub(crate) use flags::{EngineFlags, GameFlags, MatchFlags};
pub(crate) use format::{Format, Stage, stage_meetings};
pub(crate) use layer::Layer;
pub(crate) use other_runners::our_form;
pub(crate) use plan::{ENDLESS, Plan, difference, differences};
pub(crate) use rules::RulesFlags;
pub(crate) use run::Settings;
pub(crate) use scoring::{Anchor, Scoring};
pub(crate) use sprt::{Model, Sprt};
pub(crate) use time_control::MAX_MILLIS;
