//! What a match leaves in its folder, and how that is written, resumed and read.

mod archive;
mod file_hashes;
mod file_kind;
mod format;
mod game_set;
mod lock;
mod logs;
mod manifest;
mod mentions;
mod migrate;
mod named_files;
mod nearby_files;
mod pgn;
mod reader;
mod record;
mod resume;
mod roster;
mod rulings;
mod stop_request;
mod store;
mod version;

pub(crate) use archive::Archive;
pub(crate) use format::{from_json, has_games};
pub(crate) use game_set::GameSet;
pub(crate) use lock::lock_folder;
pub(crate) use logs::Logs;
pub(crate) use manifest::{Aliases, Contest, Manifest};
pub(crate) use migrate::rehash;
pub(crate) use pgn::{Pgn, is_pgn};
pub(crate) use record::{Forfeit, Record, Ruling, Slot, Termination};
pub(crate) use resume::{Resume, Resumed};
pub(crate) use rulings::{Disqualification, RulingSubject, Rulings};
pub(crate) use stop_request::StopRequest;
pub(crate) use store::Store;
pub(crate) use version::{Scanner, Version};
