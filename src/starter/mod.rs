//! The bots that entrants start from. Their sources are in `bots`, and are embedded at build time.

mod ci;
mod language;
mod language_table;
mod write;

pub(crate) use language::{Language, is_starter_source};
pub(crate) use language_table::{Blanks, LanguageRow, LanguageTable};
pub(crate) use write::write_starter;
