//! `tune.json`: how far a run has come, and what it was started with.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::migrate;
use super::spsa::{Parameter, Probe};
use crate::io::{read_text, write_atomically};
use crate::records::{Manifest, Scanner, Version, from_json, rehash};
use crate::settings::{Plan, difference};

const VERSION: u32 = 2;
const FILE: &str = "tune.json";
pub(super) const PLOT: &str = "tune.svg";
/// The largest file that is read, in MiB.
const MAX_FILE: u64 = 256;
/// About how many points of each parameter's path are kept.
const POINTS: u64 = 200;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct State {
    version: u32,
    /// Absent if the file does not say, and they are not today's.
    pub(super) settings: Option<Plan>,
    #[serde(default)]
    files: Version,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) pairs: u64,
    pub(crate) done: u64,
    /// Of those, the pairs that were forfeited and moved nothing.
    #[serde(default)]
    pub(super) skipped: u64,
    /// The games that were lost on time.
    #[serde(default)]
    pub(super) late: u64,
    pub(crate) values: Vec<f64>,
    /// The pairs done, and the values then.
    pub(super) history: Vec<(u64, Vec<f64>)>,
}

impl State {
    /// The run in `folder`, which must be this one, or else a new one.
    pub(super) fn open(
        folder: &Path,
        manifest: &Manifest,
        parameters: &[Parameter],
        scanner: &Scanner,
    ) -> anyhow::Result<State> {
        let (path, plan, files) = (folder.join(FILE), &manifest.plan, manifest.roster.version(0));
        let values = Vec::from_iter(parameters.iter().map(|it| it.start));
        let new = State {
            version: VERSION,
            settings: Some(plan.clone()),
            files: files.clone(),
            parameters: parameters.to_vec(),
            pairs: plan.games.unwrap_or_default().div_ceil(2),
            done: 0,
            skipped: 0,
            late: 0,
            history: vec![(0, values.clone())],
            values,
        };
        if !path.exists() {
            let plot = folder.join(PLOT);
            ensure!(
                !plot.exists(),
                "a new run would replace {}; use another --out",
                plot.display()
            );
            return Ok(new);
        }
        let (text, name) = (read_text(&path, MAX_FILE)?.join("\n"), path.display());
        let mut old: State = from_json(&text, VERSION, |it| migrate::state(it, plan))
            .with_context(|| format!("cannot read {name}"))?;
        // JSON may change a number's last digit, so ours go through it too.
        let ours: Vec<Parameter> = serde_json::from_str(&serde_json::to_string(parameters)?)?;
        let fixed = |it: &State| it.settings.clone().map(|plan| Plan { games: None, ..plan });
        ensure!(
            difference(&fixed(&old), &fixed(&new)).is_none()
                && (&old.parameters, old.pairs) == (&ours, new.pairs),
            "{name} is of another engine, other settings or other parameters; repeat its command \
             to resume, or use another --out"
        );
        rehash(&mut old.files, &plan.engines[0], files);
        if let Some(file) = scanner.change(&plan.engines[0], &old.files, files) {
            bail!(
                "{file} has changed since {name} was saved; put it back, give writes=GLOB if the \
                 engine writes it, or use another --out"
            );
        }
        let lists = || old.history.iter().map(|point| &point.1).chain([&old.values]);
        ensure!(
            lists().all(|list| list.len() == ours.len()),
            "{name} is damaged: expected a value for each parameter"
        );
        Ok(State { files: new.files, ..old })
    }

    /// Takes in a pair in which the first engine won `lead` more games than it lost.
    pub(super) fn update(&mut self, probes: &[Probe], lead: i32) {
        for ((value, parameter), probe) in self.values.iter_mut().zip(&self.parameters).zip(probes)
        {
            *value = parameter.clamp(*value + probe.step * f64::from(lead));
        }
        self.done += 1;
        if self.done.is_multiple_of(self.pairs.div_ceil(POINTS)) || self.done == self.pairs {
            self.history.push((self.done, self.values.clone()));
        }
    }

    pub(super) fn save(&self, folder: &Path) -> std::io::Result<()> {
        write_atomically(&folder.join(FILE), |out| Ok(serde_json::to_writer_pretty(out, self)?))
    }
}
