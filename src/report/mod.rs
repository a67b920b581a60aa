//! A match's results for people: as text, and as a web page.

mod figures;
mod history;
mod page;
mod replays;
mod selection;
mod text;

pub(crate) use page::Page;
pub(crate) use selection::Selection;
