//! Plays the pairs on several threads, and keeps the folder up to date.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::plot::write_plot;
use super::spsa::{Parameter, Probe};
use super::state::State;
use crate::arena::Pairs;
use crate::io::{Stop, write_atomically};
use crate::records::{Record, Termination, lock};
use crate::rules::Outcome;

/// A kill loses no more than this, and the pairs in play.
const SAVE_EVERY: Duration = Duration::from_secs(1);

struct Run<'a> {
    pairs: &'a Pairs,
    folder: &'a Path,
    stop: &'a Stop,
    warn: &'a (dyn Fn(String) + Sync),
    progress: &'a (dyn Fn(&State) + Sync),
    shared: Mutex<Shared>,
}

struct Shared {
    state: State,
    /// The pairs that have been handed out.
    begun: u64,
    saved: Instant,
}

/// Plays what is left of the run in `folder`, or until `stop`.
pub(crate) fn tune(
    pairs: &Pairs,
    parameters: Vec<Parameter>,
    folder: &Path,
    stop: &Stop,
    warn: &(dyn Fn(String) + Sync),
    progress: &(dyn Fn(&State) + Sync),
) -> anyhow::Result<State> {
    let (name, plan) = (folder.display(), &pairs.plan);
    crate::io::create_folder(folder).with_context(|| format!("cannot make the folder {name}"))?;
    let _lock = lock(folder, ".lock")?.with_context(|| format!("another run is using {name}"))?;
    let state = State::open(folder, plan.id(), &pairs.files, parameters, plan.games.div_ceil(2))?;
    for end in [|it: &Parameter| it.min, |it: &Parameter| it.max] {
        let option = |it: &Parameter| (it.name.clone(), (end(it) as i64).to_string());
        pairs.try_options(state.parameters.iter().map(option).collect(), stop)?;
    }
    pairs.warnings.iter().cloned().for_each(warn);
    progress(&state);
    let shared = Mutex::new(Shared { begun: state.done, state, saved: Instant::now() });
    let run = Run { pairs, folder, stop, warn, progress, shared };
    let played = thread::scope(|scope| {
        let work = || run.play().inspect_err(|_| run.shared().begun = u64::MAX);
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work);
        let threads: Vec<_> = (0..pairs.concurrency).map(spawn).collect::<Result<_, _>>()?;
        threads.into_iter().try_for_each(|thread| thread.join().ok().context("a game failed")?)
    });
    let mut state = run.shared().state.clone();
    if state.done > 0 {
        run.save(&mut state)?;
    }
    played.map(|()| state)
}

impl Run<'_> {
    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn play(&self) -> anyhow::Result<()> {
        while let Some((round, names, probes)) = self.next() {
            let options = |side: usize| {
                names
                    .iter()
                    .cloned()
                    .zip(probes.iter().map(|probe| probe.values[side].to_string()))
                    .collect()
            };
            let Some(games) = self.pairs.play(round, [0, 1].map(options), self.stop, self.warn)?
            else {
                break;
            };
            let lead = self.lead(&games[0])? + self.lead(&games[1])?;
            let mut shared = self.shared();
            shared.state.update(&probes, lead);
            (self.progress)(&shared.state);
            if shared.saved.elapsed() >= SAVE_EVERY {
                self.save(&mut shared.state)?;
                shared.saved = Instant::now();
            }
        }
        Ok(())
    }

    /// The next pair's number, and each parameter's name and probe.
    fn next(&self) -> Option<(u64, Vec<String>, Vec<Probe>)> {
        let Shared { state, begun, .. } = &mut *self.shared();
        *begun = begun.checked_add(1).filter(|&next| next <= state.pairs)?;
        let rng = &mut Pcg64::seed_from_u64(self.pairs.plan.seed.rotate_left(32) ^ *begun);
        let probe = |(parameter, &value): (&Parameter, _)| {
            (parameter.name.clone(), parameter.probe(value, *begun, state.pairs, rng))
        };
        let (names, probes) = state.parameters.iter().zip(&state.values).map(probe).unzip();
        Some((*begun, names, probes))
    }

    /// 1, 0 or -1 for the first engine. A value may fairly lose on time, but any other forfeit is a bug.
    fn lead(&self, game: &Record) -> anyhow::Result<i32> {
        if let Some(fault) = game.fault.as_ref().filter(|_| game.termination != Termination::Time) {
            let last = fault.stderr.last().map_or(String::new(), |line| format!(" [{line}]"));
            bail!(
                "the engine forfeited ({}): {}{last}; the same command resumes",
                game.termination,
                fault.detail
            );
        }
        if game.termination == Termination::Time {
            (self.warn)("a game was lost on time, which counts against the loser's values".into());
        }
        Ok(match game.result {
            Outcome::Draw => 0,
            Outcome::Win(winner) if game.name(winner) == self.pairs.plan.engines[0].name => 1,
            Outcome::Win(_) => -1,
        })
    }

    fn save(&self, state: &mut State) -> std::io::Result<()> {
        let Pairs { scanner, plan, .. } = self.pairs;
        for (file, is_output) in scanner.changed_files(&plan.engines[0], &state.files) {
            if is_output {
                (self.warn)(format!("{file} changed during the run, and is no longer watched"));
                state.files.forget(&file);
            }
        }
        state.save(self.folder)?;
        write_atomically(&self.folder.join("tune.svg"), |out| write_plot(out, state))
    }
}
