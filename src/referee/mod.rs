//! What plays other programs against each other, and says who won.

// Each module uses only those above it.
pub(crate) mod process;

pub(crate) mod openings;

pub(crate) mod stats;

pub(crate) mod formats;

pub(crate) mod settings;

pub(crate) mod client;

pub(crate) mod records;

pub(crate) mod tournament;

pub(crate) mod arena;

pub(crate) mod report;

pub(crate) mod languages;

pub(crate) mod contest;
