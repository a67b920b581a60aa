//! `tune.json`: how far a run has come, and what it was started with.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::migrate::restore_settings;
use super::spsa::{Parameter, Probe};
use crate::io::{read_text, write_atomically};
use crate::referee::records::{Manifest, Scanner, Version, from_json, rehash};
use crate::referee::settings::{Plan, difference};

const VERSION: u32 = 2;
const FILE: &str = "tune.json";
pub(super) const PLOT: &str = "tune.svg";
/// The largest file that is read, in MiB.
const MAX_FILE: u64 = 256;
/// About how many points of each parameter's path are kept.
const POINTS: u64 = 200;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TuningState {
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

impl TuningState {
    /// Reads the run that is saved in `folder`, or begins a new one if there is none. It refuses a
    /// saved run with other settings, or one whose engine has changed since.
    pub(super) fn open(
        folder: &Path,
        manifest: &Manifest,
        parameters: &[Parameter],
        scanner: &Scanner,
    ) -> anyhow::Result<TuningState> {
        let new = TuningState::new(manifest, parameters);
        let path = folder.join(FILE);
        if !path.exists() {
            let plot = folder.join(PLOT);
            ensure!(
                !plot.exists(),
                "a new run would replace {}; use another --out",
                plot.display()
            );
            return Ok(new);
        }
        let text = read_text(&path, MAX_FILE)?.join("\n");
        let name = path.display();
        let migrate = |json: &mut Value| restore_settings(json, &manifest.plan);
        let mut old: TuningState =
            from_json(&text, VERSION, migrate).with_context(|| format!("cannot read {name}"))?;
        ensure!(
            old.is_same_run(&new)?,
            "{name} is of another engine, other settings or other parameters; repeat its command \
             to resume, or use another --out"
        );
        let engine = &manifest.plan.engines[0];
        rehash(&mut old.files, engine, &new.files);
        if let Some(file) = scanner.change(engine, &old.files, &new.files) {
            bail!(
                "{file} has changed since {name} was saved; put it back, give writes=GLOB if the \
                 engine writes it, or use another --out"
            );
        }
        ensure!(old.has_every_value(), "{name} is damaged: expected a value for each parameter");
        Ok(TuningState { files: new.files, ..old })
    }

    /// A run with no pair played, and each value at its start.
    fn new(manifest: &Manifest, parameters: &[Parameter]) -> TuningState {
        let values = Vec::from_iter(parameters.iter().map(|parameter| parameter.start));
        TuningState {
            version: VERSION,
            settings: Some(manifest.plan.clone()),
            files: manifest.roster.version(0).clone(),
            parameters: parameters.to_vec(),
            pairs: manifest.plan.games.unwrap_or_default().div_ceil(2),
            done: 0,
            skipped: 0,
            late: 0,
            history: vec![(0, values.clone())],
            values,
        }
    }

    /// Whether each parameter has a value, now and at each point of the history.
    fn has_every_value(&self) -> bool {
        let count = self.parameters.len();
        self.values.len() == count && self.history.iter().all(|(_, values)| values.len() == count)
    }

    /// The settings without the number of games, which is compared as `pairs` instead.
    fn settings_but_for_games(&self) -> Option<Plan> {
        let plan = self.settings.clone()?;
        Some(Plan { games: None, ..plan })
    }

    /// Whether this stored run has the settings, the parameters and the length of the `new` one.
    fn is_same_run(&self, new: &TuningState) -> serde_json::Result<bool> {
        // JSON may change a number's last digit, so the new parameters go through it too.
        let stored_form = serde_json::to_string(&new.parameters)?;
        let parameters: Vec<Parameter> = serde_json::from_str(&stored_form)?;
        let has_same_settings =
            difference(&self.settings_but_for_games(), &new.settings_but_for_games()).is_none();
        Ok(has_same_settings && self.parameters == parameters && self.pairs == new.pairs)
    }

    /// Takes in a pair in which the first engine won `lead` more games than it lost.
    pub(super) fn update(&mut self, probes: &[Probe], lead: i32) {
        for (place, probe) in probes.iter().enumerate() {
            let moved = self.values[place] + probe.step * f64::from(lead);
            self.values[place] = self.parameters[place].clamp(moved);
        }
        self.done += 1;
        let pairs_per_point = self.pairs.div_ceil(POINTS);
        if self.done.is_multiple_of(pairs_per_point) || self.done == self.pairs {
            self.history.push((self.done, self.values.clone()));
        }
    }

    pub(super) fn save(&self, folder: &Path) -> std::io::Result<()> {
        write_atomically(&folder.join(FILE), |out| Ok(serde_json::to_writer_pretty(out, self)?))
    }
}
