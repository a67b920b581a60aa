//! A match's results for people: as text, as CSV, and as a web page.

mod event;
mod figures;
mod history;
mod notes;
mod page;
mod privacy;
mod replays;
mod selection;
mod spreadsheet;
mod stages;
mod text;

pub(crate) use page::{Pages, Stage, is_page};
pub(crate) use selection::Selection;
pub(crate) use spreadsheet::{is_crosstable, is_standings};
