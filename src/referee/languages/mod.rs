//! The languages that entrants write in, and a first bot in each. Those are embedded at build time.

mod language;
mod language_table;

pub(crate) use language::{Language, Starter, is_starter_source};
pub(crate) use language_table::{Blanks, LanguageRow, LanguageTable};
