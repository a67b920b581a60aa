//! `gobeta contest`: builds a folder of entries, referees them, and publishes the results.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::r#match::{conclude, referee};
use super::output::print;
use super::results::ResultFlags;
use crate::contest::{
    Admission, BUILDS, ClassRoster, ContestFlags, Decision, ENTRIES, Entrant, FEEDBACK, Setup,
    Watch, admit_all, identical_entries, write_feedback,
};
use crate::io::{EXIT_INTERRUPTED, Stop, create_folder, sanitise, stop_on_signals};
use crate::records::{Resume, StopRequest, lock_folder};
use crate::settings::MatchFlags;

const POLL: Duration = Duration::from_millis(100);
const PUBLIC: &str = "public";
const AFTER_HELP: &str = "\
Examples:
  gobeta contest cup                  # cup/entries holds what the entrants sent
  gobeta contest cup --references 0,5,10 --games 10
  gobeta contest cup --watch
  gobeta contest mybot.zip --check

The flags override DIR/contest.toml, which has the same keys. The defaults that differ from a match's:
  --games 4 --clock 10+0.1 --memory 512 --freeze --restart --affinity --fresh-openings,
  a secret --seed, and a --concurrency to suit the machine.

It exits as match does. With --check, it exits with 1 if an entry is left out, and with 2 if
one is waiting for the manager.";

/// Run a contest from a folder of entries: build them, play in a sandbox, publish, and give feedback
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Args {
    /// Has a folder, archive or source file for each entrant in DIR/entries. The same command resumes
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Only build and try each entry, and write the feedback. DIR may then be one entry
    #[arg(long)]
    check: bool,

    /// Use no sandbox. Every entry can then do all that you can
    #[arg(long)]
    trust: bool,

    #[command(flatten)]
    own: ContestFlags,

    /// Keep the games after an update of an interpreter, or of gobeta itself
    #[arg(long)]
    same_engines: bool,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    settings: MatchFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (folder, name) = (&args.folder, args.folder.display());
    if args.check && folder.exists() && !folder.join(ENTRIES).is_dir() {
        return check_one(args);
    }
    let entries = folder.join(ENTRIES);
    ensure!(entries.is_dir(), "there is no folder {}; put the entries in it", entries.display());
    let setup = Setup::new(folder, &args.settings, &args.own, args.trust)?;
    let (request, _running) = StopRequest::listen_throughout(setup.out())?;
    let _builds = lock_folder(&setup.folder().join(BUILDS))
        .with_context(|| format!("cannot run the contest in {name}"))?;
    let stop = Stop::default();
    stop_on_signals(stop.clone());
    let is_stopped = || stop.is_set() || request.is_made();
    loop {
        let mut watch = (setup.is_watched && !args.check).then(|| Watch::start(setup.folder()));
        let roster = ClassRoster::read(setup.folder())?;
        let entrants = Entrant::all(setup.folder(), roster.as_ref())?;
        ensure!(
            watch.is_some() || !entrants.is_empty(),
            "{} is empty; put the entries in it",
            entries.display()
        );
        let admissions = unless(&is_stopped, || admit(&setup, &entrants, args))?;
        if args.check {
            return Ok(check_code(&admissions));
        }
        let Some(watch) = &mut watch else { return play(&setup, &admissions, args, &stop, None) };
        if setup.has_field(&admissions) {
            let code = play(&setup, &admissions, args, &stop, Some(watch))?;
            if stop.is_set() {
                return Ok(code);
            }
        }
        if !watch.has_news() {
            say("Waiting for entries");
        }
        unless(&is_stopped, || {
            while !watch.has_news() {
                thread::sleep(POLL);
            }
        });
    }
}

/// Exits in the middle of `work` once it `is_stopped`. A build or a trial is safe to kill.
fn unless<T>(is_stopped: &(dyn Fn() -> bool + Sync), work: impl FnOnce() -> T) -> T {
    let (working, ended) = crossbeam_channel::bounded::<()>(0);
    thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(POLL).is_err_and(|error| error.is_timeout()) {
                if is_stopped() {
                    say("Interrupted. The same command resumes.");
                    std::process::exit(EXIT_INTERRUPTED.into());
                }
            }
        });
        let _working = working;
        work()
    })
}

fn admit(setup: &Setup, entrants: &[Entrant], args: &Args) -> anyhow::Result<Vec<Admission>> {
    say(&format!("Building and trying what is new of {} entries", entrants.len()));
    let admissions = admit_all(&setup.terms, entrants, args.check, &tell)?;
    write_feedback(&admissions, setup.out())?;
    for names in identical_entries(&admissions) {
        say(&format!("These sent identical files: {}", names.join(", ")));
    }
    let fit = admissions.iter().filter_map(Admission::entry).count();
    let is_waiting = |it: &&Admission| matches!(it.decision, Decision::Waiting(_));
    let waiting = admissions.iter().filter(is_waiting).count();
    let mut counts = format!("{fit} fit to play, {} left out", admissions.len() - fit - waiting);
    if waiting > 0 {
        counts += &format!(", {waiting} waiting for you");
    }
    say(&format!("{counts}. Each has a file in {}", setup.out().join(FEEDBACK).display()));
    Ok(admissions)
}

/// With a `watch`, it ends once there are new entries and the games in play are over.
fn play(
    setup: &Setup,
    admissions: &[Admission],
    args: &Args,
    stop: &Stop,
    watch: Option<&mut Watch>,
) -> anyhow::Result<ExitCode> {
    let settings = setup.field(admissions)?;
    let public = setup.out().join(PUBLIC);
    create_folder(&public)?;
    say(&format!("The results are kept up to date in {}", public.display()));
    let resume = Resume { extend: true, same_engines: args.same_engines };
    let (results, is_watched) = (ResultFlags::public(&public), watch.is_some());
    let summary = referee(&settings, resume, &results, args.json, stop, watch);
    let written = write_feedback(admissions, setup.out());
    let summary = summary.and_then(|it| written.map(|()| it))?;
    // A field with no result may yet get one.
    if is_watched && !stop.is_set() {
        Ok(ExitCode::SUCCESS)
    } else {
        conclude(&summary, &settings, stop)
    }
}

fn check_code(admissions: &[Admission]) -> ExitCode {
    let code = |admission: &Admission| match admission.decision {
        Decision::Fit(_) => 0,
        Decision::LeftOut(_) => 1,
        Decision::Waiting(_) => 2,
    };
    ExitCode::from(admissions.iter().map(code).max().unwrap_or(0))
}

/// An entrant's own check. It leaves nothing behind.
fn check_one(args: &Args) -> anyhow::Result<ExitCode> {
    let entrant = Entrant::of(args.folder.canonicalize()?);
    let folder = tempfile::tempdir()?;
    let setup = Setup::new(folder.path(), &args.settings, &args.own, args.trust)?;
    let admissions = admit_all(&setup.terms, &[entrant], true, &|_| ())?;
    for admission in &admissions {
        print(&admission.to_string())?;
    }
    Ok(check_code(&admissions))
}

fn tell(Admission { name, decision, notes, .. }: &Admission) {
    match decision {
        Decision::Fit(_) => say(&format!("  {name}: fit to play")),
        Decision::LeftOut(refusal) => say(&format!("  {name}: left out: {}", refusal.reason)),
        Decision::Waiting(reason) => say(&format!("  {name}: waiting: {reason}")),
    }
    for note in notes {
        say(&format!("  {name}: {note}"));
    }
}

/// A closed standard error is no reason to stop.
fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{}", sanitise(line));
}
