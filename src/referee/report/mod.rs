//! A match's results for people: as text, as CSV, for CI, and as a web page.
//!
//! All of them print one `View`, and work out no result of their own.

mod ci;
mod columns;
mod figures;
mod files;
mod history;
mod junit;
mod listing;
mod markdown;
mod page;
mod page_results;
mod positions;
mod privacy;
mod replays;
mod rounds;
mod selection;
mod spreadsheet;
mod test_result;
mod text;

pub(crate) use files::{CROSSTABLE, MARKDOWN, PAGE, PGN, POSITIONS, STANDINGS, write_pgn};
pub(crate) use junit::{is_junit, write_junit};
pub(crate) use markdown::{Markdown, code, with_section};
pub(crate) use page::{PageStage, Pages};
pub(crate) use positions::write_positions;
pub(crate) use privacy::Audience;
pub(crate) use selection::Selection;
pub(crate) use spreadsheet::{as_text, decimal, mark_heading, or_blank, write_csv};
pub(crate) use test_result::{TestFailure, TestResult, printable};
