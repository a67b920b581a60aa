//! What an engine's author or a student of the game needs, built on the other wings.

// Each module uses only those above it.
pub(crate) mod positions;

pub(crate) mod check;

pub(crate) mod tune;

pub(crate) mod analysis;

pub(crate) mod labels;

#[cfg(feature = "python")]
pub(crate) mod batch;

pub(crate) mod play;

pub(crate) mod starter;

#[cfg(feature = "train")]
pub(crate) mod train;
