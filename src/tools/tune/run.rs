//! A run, from its settings to its values.

use std::collections::HashMap;
use std::path::Path;
use std::time::Instant;

use anyhow::ensure;

use super::schedule::Tuner;
use super::state::TuningState;
use super::wanted::{Wanted, resolve};
use crate::io::{Shard, Stop};
use crate::referee::arena::{
    Contestant, Fixtures, Runner, Venue, Watcher, opening_warnings, shake_hands,
};
use crate::referee::records::{Manifest, Scanner, lock_folder};
use crate::referee::settings::MatchSettings;

/// Plays what is left of the run in `folder`, or until `stop`. `None` if that came before it began.
pub(crate) fn tune(
    settings: &MatchSettings,
    wanted: &[Wanted],
    folder: &Path,
    stop: &Stop,
    watcher: &mut dyn Watcher,
    progress: &dyn Fn(&TuningState),
) -> anyhow::Result<Option<TuningState>> {
    let plan = &settings.plan;
    let engine = &plan.engines[..1];
    let Some(listed) = shake_hands(engine, plan.rules, 1, |_| true, stop)?.pop().flatten() else {
        return Ok(None);
    };
    let parameters = &resolve(wanted, &engine[0], &listed.spins())?;
    let _lock = lock_folder(folder)?;
    let scanner = &Scanner::new([]);
    let manifest = &Manifest::new(plan, Shard::WHOLE, scanner)?;
    let state = TuningState::open(folder, manifest, parameters, scanner)?;

    // One copy must take the least value of each parameter, and the other the greatest.
    let mut extremes = plan.engines.clone();
    for parameter in parameters {
        for (entry, value) in extremes.iter_mut().zip([parameter.min, parameter.max]) {
            entry.set_option(&parameter.name, parameter.text(value));
        }
    }
    shake_hands(&extremes, plan.rules, settings.slots.len(), |_| true, stop)?;
    for entry in &extremes {
        settings.check_load(entry, listed.threads(entry))?;
    }
    for warning in opening_warnings(settings) {
        watcher.warn(&warning);
    }

    progress(&state);
    let mut tuner = Tuner {
        state,
        folder,
        settings,
        fixtures: Fixtures::new(settings, manifest),
        contestants: Contestant::all(manifest, |_| true),
        watcher,
        progress,
        in_play: HashMap::new(),
        saved: Instant::now(),
    };
    let venue = Venue { plan, scanner, logs: None, stop };
    let played =
        Runner { venue: &venue, slots: &settings.slots, stop_request: None }.run(&mut tuner);
    if tuner.state.done > 0 {
        tuner.save()?;
    }
    played?;
    let TuningState { skipped, late, done, .. } = tuner.state;
    ensure!(2 * skipped <= done, "{skipped} of {done} pairs were forfeited, so nothing is tuned");
    ensure!(
        late <= done.max(1),
        "{late} games in {done} pairs were lost on time, so nothing is tuned; give more time or \
         --margin, and another --out"
    );
    if late > 0 {
        let warning = format!("{late} games were lost on time, which counts against their values");
        tuner.watcher.warn(&warning);
    }
    Ok(Some(tuner.state))
}
