//! What any program needs of its system: text, files, signals and memory. It knows nothing of the game.

#[cfg(feature = "referee")]
mod advice;
pub(crate) mod as_text;
#[cfg(feature = "referee")]
mod atomic;
#[cfg(feature = "referee")]
mod cells;
#[cfg(target_os = "linux")]
mod cgroup;
mod fingerprint;
mod lines;
#[cfg(feature = "referee")]
mod lock;
mod memory;
#[cfg(feature = "referee")]
mod output_file;
mod sanitise;
mod seed;
mod shard;
#[cfg(feature = "referee")]
mod signals;
mod stop;
mod stopwatch;
mod text_file;

#[cfg(feature = "referee")]
pub(crate) use advice::{advice_for, with_advice};
#[cfg(feature = "referee")]
pub(crate) use atomic::sync_file;
#[cfg(feature = "referee")]
pub(crate) use atomic::{check_writable, create_folder, write_atomically};
#[cfg(feature = "referee")]
pub(crate) use cells::cells;
pub(crate) use fingerprint::fingerprint;
pub(crate) use lines::{LineBuffer, LineReader, MAX_LINE, TextLine};
#[cfg(feature = "referee")]
pub(crate) use lock::{Lock, try_lock};
pub(crate) use memory::{OutOfMemory, Words, check_fits, place_of_hash, prefetch};
#[cfg(feature = "referee")]
pub(crate) use output_file::OutputFile;
pub(crate) use sanitise::{escape_xml, excerpt, expected, sanitise};
pub(crate) use seed::random_seed;
pub(crate) use shard::Shard;
#[cfg(feature = "referee")]
pub(crate) use signals::{EXIT_INTERRUPTED, on_signals, stop_on_signals};
pub use stop::Stop;
pub(crate) use stopwatch::Stopwatch;
pub(crate) use text_file::{is_padding, read_text, text_lines};
