//! Positions for games to start from: reading them, and making level ones.

mod file;
mod fresh;
mod level;

pub(crate) use file::{
    BUILT_IN, Opening, Openings, is_list, parse_game, parse_opening, write_list,
};
pub(crate) use fresh::{fresh_opening, fresh_race};
pub(crate) use level::LevelSearch;
