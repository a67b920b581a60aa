//! What a match and its engines are set to.
//!
//! Flags, a TOML file and `KEY=VALUE` words are all read into the same structs, whose fields are
//! optional. A `Config` lays those over each other, and resolves them into `MatchSettings`.

mod config;
mod cores;
mod difference;
mod engine_settings;
mod engine_spec;
mod entry;
mod flags;
mod game_settings;
mod keys;
mod match_settings;
mod names;
mod options;
mod other_runners;
mod plan;
mod rules;
mod schedule_settings;
mod scoring;
mod shared;
mod time_control;
mod value;

pub(crate) use config::{Config, read_toml};
pub(crate) use difference::{difference, differences};
pub(crate) use engine_settings::{EngineSettings, LimitSettings};
pub(crate) use engine_spec::EngineSpec;
pub(crate) use entry::{Entry, Limit, OptionTypes, Role};
pub(crate) use flags::{EngineFlags, GameFlags, MatchFlags};
pub(crate) use game_settings::{Affinity, GameSettings};
pub(crate) use keys::{Keys, keys_of};
pub(crate) use match_settings::MatchSettings;
pub(crate) use other_runners::our_form;
pub(crate) use plan::Plan;
pub(crate) use rules::RulesFlags;
pub(crate) use schedule_settings::MatchBudget;
pub(crate) use scoring::{Anchor, Scoring};
pub(crate) use shared::SharedSettings;
pub(crate) use time_control::MAX_MILLIS;
pub(crate) use value::{Switch, Within, Written};
