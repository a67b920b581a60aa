//! What the program says of itself.

use crate::common::{Ran, gobeta};

/// The long help of a command, or with no words, of the program. `None` if there is no such command.
pub fn help(words: &[&str]) -> Option<String> {
    let ran =
        Ran::of(gobeta().env_remove("COLUMNS").env("NO_COLOR", "1").args(words).arg("--help"));
    if ran.code == Some(0) { Some(ran.stdout) } else { None }
}
