//! A match's results for people: as text, as CSV, and as a web page.

mod ci;
mod event;
mod figures;
mod history;
mod markdown;
mod notes;
mod page;
mod positions;
mod privacy;
mod replays;
mod selection;
mod spreadsheet;
mod stages;
mod text;

pub(crate) use markdown::{Markdown, code, is_markdown};
pub(crate) use page::{Pages, Stage, is_page};
pub(crate) use positions::{is_positions, write_positions};
pub(crate) use selection::Selection;
pub(crate) use spreadsheet::{is_crosstable, is_standings};
