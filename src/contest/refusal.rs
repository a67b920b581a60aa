//! Why an entry is left out. It is the entrant's fault, and never stops the contest.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Refusal {
    /// One line for the standings. Of the entry, it quotes at most the names of files.
    pub(crate) reason: String,
    /// The evidence and what to change, for its author alone.
    pub(super) detail: String,
}

impl Refusal {
    pub(super) fn new(reason: impl Display, detail: impl Display) -> Refusal {
        Refusal { reason: reason.to_string(), detail: detail.to_string() }
    }
}
