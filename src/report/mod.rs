//! A match's results for people: as text, as CSV, and as a web page.

mod event;
mod figures;
mod history;
mod notes;
mod page;
mod replays;
mod selection;
mod spreadsheet;
mod text;

pub(crate) use page::{Pages, Stage};
pub(crate) use selection::Selection;
