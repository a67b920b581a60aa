//! Writes the folder that an entrant starts from: a bot, its README and its CI.

mod ci;
mod write;

pub(crate) use write::write_starter;
