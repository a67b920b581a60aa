//! `match.json`: the plan, the roster and the decisions that a folder's games were played under.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::format::{MANIFEST, from_json};
use super::migrate;
use super::record::{Record, Slot};
use super::roster::Roster;
use super::version::Scanner;
use crate::io::{Shard, as_text, fingerprint, read_text, write_atomically};
use crate::referee::formats::Decisions;
use crate::referee::settings::{Anchor, OptionTypes, Plan};

const VERSION: u32 = 5;
/// The largest file that is read, in MiB.
const MAX_FILE: u64 = 1024;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    version: u32,
    /// Given once, so that games which have left their folders can still be told apart.
    #[serde(rename = "match")]
    pub(crate) id: String,
    #[serde(with = "as_text")]
    pub(crate) shard: Shard,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) title: Option<String>,
    #[serde(default, skip_serializing_if = "Contest::is_none")]
    pub(crate) contest: Contest,
    /// With the engines that are playing now.
    #[serde(rename = "settings")]
    pub(crate) plan: Plan,
    pub(crate) roster: Roster,
    #[serde(default, skip_serializing_if = "Decisions::is_empty")]
    pub(crate) decisions: Decisions,
    #[serde(default)]
    pub(crate) option_types: OptionTypes,
}

/// What a contest adds to the standings of its match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Contest {
    /// The entrants that do not play, each with a reason that may be published.
    pub(crate) left_out: BTreeMap<String, String>,
    /// The entrants that keep their places, but play nothing until the manager has mended something.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) waiting: BTreeSet<String>,
    /// The engines that every entrant is marked against.
    pub(crate) references: Vec<String>,
    /// Fixes the ratings, unless a report asks for another.
    pub(crate) anchor: Option<Anchor>,
}

/// The name that each entrant is published under, by its own.
pub(crate) type Aliases = BTreeMap<String, String>;

impl Contest {
    pub(crate) fn is_none(&self) -> bool {
        *self == Contest::default()
    }
}

impl Manifest {
    /// A match that begins now, with the engines' files as they are.
    pub(crate) fn new(plan: &Plan, shard: Shard, scanner: &Scanner) -> anyhow::Result<Manifest> {
        let roster = Roster::new(&plan.engines, scanner)?;
        // Shards never talk, so each must come to the same id.
        let id = fingerprint([plan.fixed().to_string(), serde_json::to_string(&roster)?]);
        Ok(Manifest { id, shard, plan: plan.clone(), roster, ..Manifest::blank() })
    }

    /// Stands in for the manifest of games that are away from their folder.
    pub(crate) fn blank() -> Manifest {
        Manifest {
            version: VERSION,
            id: String::new(),
            shard: Shard::WHOLE,
            title: None,
            contest: Contest::default(),
            plan: Plan::default(),
            roster: Roster::default(),
            decisions: Decisions::default(),
            option_types: OptionTypes::new(),
        }
    }

    /// The manifest of a folder, if it has one.
    pub(crate) fn read(folder: &Path) -> anyhow::Result<Option<Manifest>> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        let text = read_text(&path, MAX_FILE)?.join("\n");
        let manifest = Manifest::parse(&text);
        Ok(Some(manifest.with_context(|| format!("cannot read {}", path.display()))?))
    }

    /// Reads a manifest of any version, and refuses one whose parts do not fit together.
    fn parse(text: &str) -> anyhow::Result<Manifest> {
        let manifest: Manifest = from_json(text, VERSION, migrate::manifest)?;
        let Manifest { plan, roster, decisions, .. } = &manifest;
        ensure!(
            roster.fits(&plan.engines),
            "expected the engines of its roster in its settings, found others"
        );
        for (place, stage) in plan.stages.iter().enumerate() {
            let is_first = place == 0;
            stage.check_for_rounds(is_first)?;
        }
        ensure!(
            decisions.fit(plan.stages_by_rounds()),
            "expected rounds that fit its settings, found others"
        );
        Ok(manifest)
    }

    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        write_atomically(&folder.join(MANIFEST), |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })
    }

    /// A game's place in the schedule. It is worked out for an older record that has none, and is
    /// `None` if that cannot be done.
    pub(crate) fn slot_of(&self, record: &Record) -> Option<Slot> {
        if record.slot.is_some() {
            return record.slot;
        }
        // With one game to a meeting, a match has as many games as a round has meetings.
        let one_game_each = Plan { engines: Vec::new(), games: Some(1), ..self.plan.clone() };
        let meetings = one_game_each.schedule().size(self.roster.first_entries().len())?;
        self.roster.first_slot(record, meetings)
    }

    /// Every entrant's name that it holds, whether or not the entrant plays.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        let entries = self.roster.entries().iter().map(|entry| &entry.engine.name);
        entries.chain(self.contest.left_out.keys()).chain(&self.contest.waiting)
    }

    /// Puts each entrant's alias wherever it has the name.
    pub(super) fn rename(&mut self, aliases: &Aliases) {
        let renamed = |name: String| aliases.get(&name).cloned().unwrap_or(name);
        let rename = |name: &mut String| *name = renamed(name.clone());
        for engine in &mut self.plan.engines {
            rename(&mut engine.name);
        }
        self.roster.rename(rename);
        for round in &mut self.decisions.rounds {
            round.rename(rename);
        }
        let left_out = std::mem::take(&mut self.contest.left_out).into_iter();
        self.contest.left_out = left_out.map(|(name, why)| (renamed(name), why)).collect();
        let waiting = std::mem::take(&mut self.contest.waiting).into_iter();
        self.contest.waiting = waiting.map(renamed).collect();
        let types = std::mem::take(&mut self.option_types).into_iter();
        self.option_types = types.map(|(name, types)| (renamed(name), types)).collect();
    }
}
