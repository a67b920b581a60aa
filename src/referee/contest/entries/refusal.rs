//! Why an entry does not play. Neither a refusal nor a wait ever stops the contest.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

/// The steps of admission, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum AdmissionStep {
    Unpack,
    Recognise,
    Build,
    Trial,
}

/// A fault that is the author's to mend.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Refusal {
    pub(crate) step: AdmissionStep,
    /// One line for the author and the manager. It may name the entry's files.
    pub(crate) reason: String,
    /// The evidence and what to change, for the author alone.
    pub(crate) detail: String,
}

impl Refusal {
    pub(crate) fn new(step: AdmissionStep, reason: impl Display, detail: impl Display) -> Refusal {
        Refusal { step, reason: reason.to_string(), detail: detail.to_string() }
    }

    /// The step that failed, in words that hold nothing of the entry.
    pub(crate) fn public(&self) -> &'static str {
        match self.step {
            AdmissionStep::Unpack => "it cannot be unpacked",
            AdmissionStep::Recognise => "it is not clear what to run",
            AdmissionStep::Build => "it does not build",
            AdmissionStep::Trial => "it fails its trial",
        }
    }
}

/// What ends an admission early.
#[derive(Debug)]
pub(crate) enum Setback {
    Refused(Refusal),
    /// What the manager must mend.
    Waiting(String),
}

impl From<Refusal> for Setback {
    fn from(refusal: Refusal) -> Setback {
        Setback::Refused(refusal)
    }
}

/// An error of ours, such as a full disk, is no fault of the entry's.
impl From<anyhow::Error> for Setback {
    fn from(error: anyhow::Error) -> Setback {
        Setback::Waiting(format!("{error:#}"))
    }
}
