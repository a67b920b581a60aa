//! `match.json`: the settings and the roster that a folder's games were played under.

use std::io;
use std::path::Path;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::format::{MANIFEST, from_json};
use super::migrate;
use super::record::Record;
use super::roster::Roster;
use super::version::Scanner;
use crate::io::{Shard, as_text, fingerprint, read_text, write_atomically};
use crate::settings::{Contest, Decisions, Event, OptionTypes, Plan};

const VERSION: u32 = 4;
/// The largest file that is read, in MiB.
const MAX_FILE: u64 = 1024;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    version: u32,
    /// Given once, so that games which have left their folders can still be told apart.
    #[serde(rename = "match")]
    pub(super) id: String,
    #[serde(with = "as_text")]
    pub(crate) shard: Shard,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) title: Option<String>,
    #[serde(default, skip_serializing_if = "Contest::is_none")]
    contest: Contest,
    /// With the engines that are playing now.
    pub(crate) settings: Plan,
    pub(crate) roster: Roster,
    #[serde(default, skip_serializing_if = "Decisions::is_empty")]
    pub(crate) decisions: Decisions,
    #[serde(default)]
    pub(crate) option_types: OptionTypes,
}

impl Manifest {
    /// A match that begins now, with the engines' files as they are.
    pub(crate) fn new(plan: &Plan, shard: Shard, scanner: &Scanner) -> anyhow::Result<Manifest> {
        let versions = plan.engines.iter().map(|engine| scanner.version(engine));
        let roster = Roster::new(&plan.engines, versions.collect::<anyhow::Result<_>>()?);
        // Shards never talk, so each must come to the same one.
        let id = fingerprint([plan.fixed().to_string(), serde_json::to_string(&roster)?]);
        let manifest = Manifest {
            version: VERSION,
            id,
            shard,
            title: plan.event.title.clone(),
            contest: plan.event.contest.clone(),
            settings: plan.clone(),
            roster,
            decisions: Decisions::default(),
            option_types: OptionTypes::new(),
        };
        Ok(manifest.with_event())
    }

    /// The manifest of a folder, if it has one.
    pub(super) fn read(folder: &Path) -> anyhow::Result<Option<Manifest>> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        let text = read_text(&path, MAX_FILE)?.join("\n");
        let unreadable = || format!("cannot read {}", path.display());
        let manifest: Manifest =
            from_json(&text, VERSION, migrate::manifest).with_context(unreadable)?;
        ensure!(
            manifest.roster.fits(&manifest.settings.engines),
            "{}: expected the engines of its roster in its settings, found others",
            unreadable()
        );
        ensure!(
            manifest.decisions.fit(manifest.settings.stages().len()),
            "{}: expected rounds that fit its settings, found others",
            unreadable()
        );
        Ok(Some(manifest.with_event()))
    }

    /// Tells its settings all else that is known of the match.
    pub(super) fn with_event(mut self) -> Manifest {
        let (mut withdrawn, replaced) = self.roster.withdrawn_and_replaced();
        withdrawn.retain(|name| !self.contest.left_out.contains_key(name));
        self.settings.event = Event {
            id: self.id.clone(),
            title: self.title.clone(),
            withdrawn,
            replaced,
            late: self.roster.late(),
            entries: self.roster.entries(),
            decisions: self.decisions.clone(),
            contest: self.contest.clone(),
            option_types: self.option_types.clone(),
        };
        self
    }

    /// Whether a game counts. Where pairings are dealt, these very versions must be playing now,
    /// and meet. A game that was stored without its slot gets it here.
    pub(super) fn counts(&self, record: &mut Record) -> bool {
        let plan = &self.settings;
        record.slot = record.slot.or_else(|| self.roster.first_slot(record, plan.heads() > 0));
        let places = record.slot.and_then(|slot| self.roster.places(slot));
        !plan.is_dealt() || places.is_some_and(|places| plan.meet(places))
    }

    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        write_atomically(&folder.join(MANIFEST), |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })
    }
}
