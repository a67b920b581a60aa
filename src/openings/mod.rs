//! Positions for games to start from: reading them, and making level ones.

mod file;
mod fresh;
mod level;
mod rules_line;

pub(crate) use file::{
    BUILT_IN, Opening, Openings, is_list, parse_game, parse_opening, write_list,
};
pub(crate) use fresh::{fresh_opening, fresh_race};
pub(crate) use level::LevelSearch;
pub(crate) use rules_line::{named_rules, rules_line, rules_line_of_results};
