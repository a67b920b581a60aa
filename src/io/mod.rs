//! What any program needs of its system: text, files, signals and memory. It knows nothing of the game.

mod advice;
pub(crate) mod as_text;
mod atomic;
mod cells;
#[cfg(target_os = "linux")]
mod cgroup;
mod fingerprint;
mod lines;
mod lock;
mod memory;
mod output_file;
mod sanitise;
mod seed;
mod shard;
mod signals;
mod stop;
mod stopwatch;
mod text_file;

pub(crate) use advice::with_advice;
pub(crate) use atomic::{check_writable, create_folder, write_atomically};
pub(crate) use cells::{cells, is_padding};
pub(crate) use fingerprint::fingerprint;
pub(crate) use lines::{LineBuffer, LineReader, MAX_LINE, TextLine};
pub(crate) use lock::{Lock, try_lock};
pub(crate) use memory::{OutOfMemory, Words, check_fits, prefetch};
pub(crate) use output_file::OutputFile;
pub(crate) use sanitise::{escape_xml, excerpt, expected, sanitise};
pub(crate) use seed::random_seed;
pub(crate) use shard::Shard;
pub(crate) use signals::{EXIT_INTERRUPTED, on_signals, stop_on_signals};
pub use stop::Stop;
pub(crate) use stopwatch::Stopwatch;
pub(crate) use text_file::{read_text, text_lines};
