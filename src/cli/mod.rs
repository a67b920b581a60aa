//! The command line: one small file for each subcommand.

mod analyse;
mod analyse_match;
mod bench;
#[cfg(feature = "train")]
mod book;
mod check;
mod ci;
mod completions;
mod compliance;
mod contest;
mod engine;
mod help;
mod html;
mod latency;
mod main;
mod make_suite;
mod r#match;
mod openings;
mod output;
mod overrule;
mod perft;
mod play;
mod report;
mod results;
mod solve;
mod starter;
mod stop;
mod subject;
mod suite;
#[cfg(feature = "train")]
mod train;
#[cfg(feature = "train")]
mod train_guide;
#[cfg(feature = "train")]
mod train_wdl;
mod tune;
mod verdict;

pub use main::main;
