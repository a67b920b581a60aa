//! The bots that entrants start from. Their sources are in `bots`, and are embedded at build time.

mod ci;
mod language;
mod write;

pub(crate) use language::Language;
pub(crate) use write::write_starter;
