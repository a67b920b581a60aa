//! `tune.json`: how far a run has come, and what it was started with.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::spsa::{Parameter, Probe};
use crate::io::{read_text, write_atomically};
use crate::records::{Fingerprint, from_json};

const FILE: &str = "tune.json";
/// The largest file that is read, in MiB.
const MAX_FILE: u64 = 16;
/// About how many points of each parameter's path are kept.
const POINTS: u64 = 200;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct State {
    version: u32,
    /// A hash of the engine's settings, the rules and the openings.
    id: String,
    #[serde(default)]
    pub(super) files: Fingerprint,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) pairs: u64,
    pub(crate) done: u64,
    pub(crate) values: Vec<f64>,
    /// The pairs done, and the values then.
    pub(super) history: Vec<(u64, Vec<f64>)>,
}

impl State {
    /// The run in `folder`, which must be this one, or else a new one.
    pub(super) fn open(
        folder: &Path,
        id: String,
        files: &Fingerprint,
        parameters: Vec<Parameter>,
        pairs: u64,
    ) -> anyhow::Result<State> {
        let (path, values) =
            (folder.join(FILE), Vec::from_iter(parameters.iter().map(|it| it.start)));
        if !path.exists() {
            return Ok(State {
                version: 1,
                id,
                files: files.clone(),
                parameters,
                pairs,
                done: 0,
                history: vec![(0, values.clone())],
                values,
            });
        }
        let (text, name) = (read_text(&path, MAX_FILE)?.join("\n"), path.display());
        let old = from_json(&text, |it: &State| (it.version, 1))
            .with_context(|| format!("cannot read {name}"))?;
        // JSON may change a number's last digit, so ours go through it too.
        let ours: Vec<Parameter> = serde_json::from_str(&serde_json::to_string(&parameters)?)?;
        ensure!(
            (&old.id, &old.parameters, old.pairs) == (&id, &ours, pairs),
            "{name} is of another engine, other settings or other parameters; repeat its command to resume, or use another --out"
        );
        if let Some(file) = old.files.change(files) {
            bail!("{file} has changed since {name} was saved; put it back, or use another --out");
        }
        let lists = || old.history.iter().map(|point| &point.1).chain([&old.values]);
        ensure!(
            lists().all(|list| list.len() == values.len()),
            "{name} is damaged: expected a value for each parameter"
        );
        Ok(old)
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
