//! How one entrant's admission came out, and the part of his feedback that says so.

use std::collections::BTreeMap;
use std::fmt;

use super::class_roster::Student;
use super::refusal::{AdmissionStep, Refusal};
use crate::io::sanitise;
use crate::referee::settings::Entry;

pub(crate) struct Admission {
    pub(crate) name: String,
    /// His row, if there is a `roster.csv` and one row of it is surely his.
    pub(crate) student: Option<Student>,
    pub(crate) decision: Decision,
    /// What the author and the manager should both know, such as a package that is missing.
    pub(crate) notes: Vec<String>,
    pub(super) evidence: AdmissionEvidence,
}

pub(crate) enum Decision {
    Fit(Box<Entry>),
    /// The author must mend it.
    LeftOut(Refusal),
    /// The manager must mend it, for this reason. The reason is not for publishing.
    Waiting(String),
}

/// What was learnt of an entry, as far as it got.
#[derive(Default)]
pub(super) struct AdmissionEvidence {
    /// A hash of what his files hold, whatever they are called.
    pub(super) contents: Option<String>,
    /// The file that plays, by its path in the entry.
    pub(super) main: Option<String>,
    pub(super) build_lines: Vec<String>,
    pub(super) build_output: String,
    pub(super) start_line: Option<String>,
    pub(super) start_folder: String,
}

impl Admission {
    /// His engine, if he is fit to play.
    pub(crate) fn entry(&self) -> Option<&Entry> {
        match &self.decision {
            Decision::Fit(entry) => Some(entry),
            Decision::LeftOut(_) | Decision::Waiting(_) => None,
        }
    }

    /// Whether it is not even clear what he sent, for a reason that is the manager's to mend.
    pub(crate) fn is_muddled(&self) -> bool {
        matches!(self.decision, Decision::Waiting(_)) && self.evidence.contents.is_none()
    }

    /// Whether he is left out because what he sent cannot be unpacked.
    pub(crate) fn is_unreadable(&self) -> bool {
        matches!(&self.decision, Decision::LeftOut(refusal) if refusal.step == AdmissionStep::Unpack)
    }

    /// Why he does not play, in words that may be published.
    pub(crate) fn public_reason(&self) -> Option<&'static str> {
        match &self.decision {
            Decision::Fit(_) => None,
            Decision::LeftOut(refusal) => Some(refusal.public()),
            Decision::Waiting(_) => Some("it is waiting for the manager"),
        }
    }
}

/// The names of each group of two or more entrants who sent identical files.
pub(crate) fn identical_entries(admissions: &[Admission]) -> Vec<Vec<&str>> {
    let mut groups = BTreeMap::<&str, Vec<&str>>::new();
    for admission in admissions {
        if let Some(contents) = &admission.evidence.contents {
            groups.entry(contents).or_default().push(&admission.name);
        }
    }
    let mut groups = Vec::from_iter(groups.into_values().filter(|names| names.len() > 1));
    groups.sort();
    groups
}

impl fmt::Display for Admission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match &self.decision {
            Decision::Fit(_) => writeln!(f, "{name} is fit to play.")?,
            Decision::LeftOut(refusal) => {
                writeln!(f, "{name} is left out: {}.\n", sanitise(&refusal.reason))?;
                write_lines(f, "", &refusal.detail)?;
                writeln!(f, "\nTo try it before you send it again: gobeta contest FILE --check")?;
            }
            Decision::Waiting(reason) => {
                writeln!(f, "{name} is waiting for the manager: {}.", sanitise(reason))?;
            }
        }
        if let Some(student) = &self.student {
            writeln!(f, "In the public results it is called {}.", student.alias)?;
        }
        for note in &self.notes {
            writeln!(f, "\nNote: {}.", sanitise(note))?;
        }
        write!(f, "{}", self.evidence)
    }
}

impl fmt::Display for AdmissionEvidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(main) = &self.main {
            writeln!(f, "\nThe file that plays is {}.", sanitise(main))?;
        }
        if !self.build_lines.is_empty() {
            writeln!(f, "\nIt is built by:")?;
            write_lines(f, "  ", &self.build_lines.join("\n"))?;
        }
        if !self.build_output.is_empty() {
            writeln!(f, "The build's output:")?;
            write_lines(f, "  ", &self.build_output)?;
        }
        if let Some(line) = &self.start_line {
            match self.start_folder.as_str() {
                "" => writeln!(f, "\nIt is started by:")?,
                folder => writeln!(f, "\nIt is started in {} by:", sanitise(folder))?,
            }
            write_lines(f, "  ", line)?;
        }
        Ok(())
    }
}

/// Writes each line indented and sanitised, since an entry's own words could steer a terminal.
pub(crate) fn write_lines(f: &mut fmt::Formatter<'_>, indent: &str, text: &str) -> fmt::Result {
    for line in text.lines() {
        writeln!(f, "{indent}{}", sanitise(line))?;
    }
    Ok(())
}
