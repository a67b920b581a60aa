//! The schedule that a match's settings ask for.

use super::ladder::Ladder;
use super::round_robin::RoundRobin;
use super::schedule::Schedule;
use super::stages::Stages;
use crate::records::Manifest;
use crate::settings::Format;

/// The match has so many `openings`.
pub(crate) fn schedule(manifest: &Manifest, openings: u64, has_budget: bool) -> Box<dyn Schedule> {
    let plan = &manifest.settings;
    match plan.format {
        _ if !plan.stages.is_empty() => Box::new(Stages::new(plan)),
        Format::RoundRobin | Format::Gauntlet => {
            Box::new(RoundRobin::new(manifest, openings, has_budget))
        }
        Format::Swiss | Format::Knockout => Box::new(Stages::new(plan)),
        Format::Ladder => Box::new(Ladder::new(plan)),
    }
}
