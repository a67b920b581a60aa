//! A run, from its settings to its values.

use std::collections::HashMap;
use std::path::Path;
use std::slice;
use std::time::Instant;

use anyhow::ensure;

use super::schedule::Tuner;
use super::spsa::Parameter;
use super::state::TuningState;
use super::wanted::{Wanted, resolve};
use crate::io::{Shard, Stop};
use crate::referee::arena::{
    Contestant, Fixtures, Runner, Venue, Watcher, opening_warnings, shake_hands,
};
use crate::referee::client::Options;
use crate::referee::records::{Manifest, Scanner, lock_folder};
use crate::referee::settings::MatchSettings;

/// Plays what is left of the run in `folder`, or until `stop`, and returns how far it has come.
/// `None` if it was stopped before it began.
pub(crate) fn tune(
    settings: &MatchSettings,
    wanted: &[Wanted],
    folder: &Path,
    stop: &Stop,
    watcher: &mut dyn Watcher,
    progress: &dyn Fn(&TuningState),
) -> anyhow::Result<Option<TuningState>> {
    let plan = &settings.plan;
    let engine = &plan.engines[0];
    let at_once = 1;
    let Some(listed) = shake_hands(slice::from_ref(engine), plan.rules, at_once, stop)?.pop()
    else {
        return Ok(None);
    };
    let parameters = &resolve(wanted, engine, &listed.spins())?;
    let _lock = lock_folder(folder)?;
    let scanner = &Scanner::new([]);
    let manifest = &Manifest::new(plan, Shard::WHOLE, scanner)?;
    let state = TuningState::open(folder, manifest, parameters, scanner)?;

    try_extremes(settings, parameters, &listed, stop)?;
    for warning in opening_warnings(settings) {
        watcher.warn(&warning);
    }

    progress(&state);
    let is_needed = |_| true;
    let mut tuner = Tuner {
        state,
        folder,
        settings,
        fixtures: Fixtures::new(settings, manifest),
        contestants: Contestant::all(manifest, is_needed),
        watcher,
        progress,
        in_play: HashMap::new(),
        saved: Instant::now(),
    };
    let venue = Venue { plan, scanner, logs: None, stop };
    let runner = Runner { venue: &venue, slots: &settings.slots, stop_request: None };
    let played = runner.run(&mut tuner);
    if tuner.state.done > 0 {
        tuner.save()?;
    }
    played?;
    check_forfeits(&tuner.state, tuner.watcher)?;
    Ok(Some(tuner.state))
}

/// Makes sure that the engine takes the least value of every parameter, and the greatest.
fn try_extremes(
    settings: &MatchSettings,
    parameters: &[Parameter],
    listed: &Options,
    stop: &Stop,
) -> anyhow::Result<()> {
    // The plan has two copies of the engine. One gets every minimum, and the other every maximum.
    let mut extremes = settings.plan.engines.clone();
    for parameter in parameters {
        for (entry, value) in extremes.iter_mut().zip([parameter.min, parameter.max]) {
            entry.set_option(&parameter.name, parameter.text(value));
        }
    }
    shake_hands(&extremes, settings.plan.rules, settings.slots.len(), stop)?;
    for entry in &extremes {
        settings.check_load(entry, listed.threads(entry))?;
    }
    Ok(())
}

/// Refuses a run in which most games were forfeited, and warns of any that were lost on time.
fn check_forfeits(state: &TuningState, watcher: &mut dyn Watcher) -> anyhow::Result<()> {
    let TuningState { skipped, late, done, .. } = *state;
    ensure!(2 * skipped <= done, "{skipped} of {done} pairs were forfeited, so nothing is tuned");
    // A pair is two games, so this allows up to half of the games to be lost on time.
    ensure!(
        late <= done.max(1),
        "{late} games in {done} pairs were lost on time, so nothing is tuned; give more time or \
         --margin, and another --out"
    );
    if late > 0 {
        let warning = format!("{late} games were lost on time, which counts against their values");
        watcher.warn(&warning);
    }
    Ok(())
}
