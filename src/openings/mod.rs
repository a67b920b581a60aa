//! Positions for games to start from: reading them, and making level ones.

mod file;
mod level;
mod rules_line;

pub(crate) use file::{
    BUILT_IN, Opening, Openings, is_list, parse_game, parse_opening, write_list,
};
pub(crate) use level::{LevelSearch, fresh_opening};
pub(crate) use rules_line::{named_rules, rules_line, rules_line_of_results};
