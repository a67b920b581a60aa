//! The schedule that a match's settings ask for.

use super::ladder::Ladder;
use super::round_robin::RoundRobin;
use super::schedule::Schedule;
use super::stages::Stages;
use crate::records::Manifest;
use crate::settings::Format;

/// The match has so many `openings`.
pub(crate) fn schedule(manifest: &Manifest, openings: u64, has_budget: bool) -> Box<dyn Schedule> {
    match &manifest.settings {
        plan if plan.is_dealt() => Box::new(RoundRobin::new(manifest, openings, has_budget)),
        plan if plan.format == Format::Ladder => Box::new(Ladder::new(plan)),
        plan => Box::new(Stages::new(plan)),
    }
}
