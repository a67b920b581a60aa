//! Who has entered, and the files that each one sent.

mod downloads;
mod entrant;
mod gradescope;
mod listing;
mod litter;
mod names;
mod reading;
mod register;
#[cfg(test)]
mod tests;
mod thing;
mod unpack;

pub(crate) use entrant::Submitter;
pub(super) use unpack::{MAX_BUILT_TAR, read_built_folder, read_built_tar};
