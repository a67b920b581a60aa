//! `gobeta contest`: builds a folder of entries, referees them, and publishes the results.

use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use anyhow::{Context, ensure};
use crossbeam_channel::RecvTimeoutError;

use super::r#match::{Progress, publishing};
use super::output::{self, print, warn};
use super::results::PrintFlags;
use super::verdict::{exit_code, interrupted};
use crate::io::{EXIT_INTERRUPTED, Stop, sanitise, stop_on_signals};
use crate::referee::arena::{MatchRun, Pace, Watcher};
use crate::referee::contest::{
    Admission, Asked, BUILDS, ClassRoster, ContestField, ContestRegister, ContestSettings,
    Decision, ENTRIES, FEEDBACK, PUBLIC, Publisher, Setup, Submitter, VersionsToTry, Watch,
    admit_all, identical_entries,
};
use crate::referee::process::Sandbox;
use crate::referee::records::{
    Record, Resume, Rulings, Scanner, StopRequest, has_games, lock_folder,
};
use crate::referee::report::PageStage;
use crate::referee::settings::MatchFlags;
use crate::referee::tournament::{Judging, Tournament, View};

const POLL: Duration = Duration::from_millis(100);
const AFTER_HELP: &str = "\
Examples:
  gobeta contest cup                  # cup/entries holds what the entrants sent
  gobeta contest cup --references 0,5,10 --games 10
  gobeta contest cup --watch
  gobeta contest mybot.zip --check

DIR/contest.toml takes these flags as keys. A flag overrides it, and the contest remembers the flag.

It exits as match does. With --check, it exits with 1 if an entry is left out, and with 2 if
one is waiting for the manager.";

/// Run a contest from a folder of entries: build them, play in a sandbox, publish, and give feedback
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct ContestArgs {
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
    own: ContestSettings,

    /// Play again the games of an engine from --engine whose files have changed
    #[arg(long)]
    extend: bool,

    /// Keep the games of an engine from --engine whose files have changed
    #[arg(long)]
    same_engines: bool,

    #[command(flatten)]
    printed: PrintFlags,

    #[command(flatten)]
    settings: MatchFlags,
}

/// A contest that is being run.
struct Running<'a> {
    args: &'a ContestArgs,
    setup: Setup,
    stop: Stop,
    request: StopRequest,
}

/// A match's progress, which also looks out for new entries.
struct ContestProgress<'a> {
    progress: Progress,
    setup: &'a Setup,
    watch: Option<&'a mut Watch>,
}

pub(super) fn run(args: &ContestArgs) -> anyhow::Result<ExitCode> {
    let folder = &args.folder;
    let entries = folder.join(ENTRIES);
    if args.check && !entries.is_dir() {
        ensure!(folder.exists(), "there is no file or folder {}", folder.display());
        return check_one(args);
    }
    ensure!(entries.is_dir(), "there is no folder {}; put the entries in it", entries.display());
    let setup = Setup::new(folder, args.asked(), args.trust)?;
    if !args.trust && !setup.terms.template.sandbox {
        say("It goes on with no sandbox, as it began");
    }
    let (request, _running) = StopRequest::listen_throughout(setup.out())?;
    let _builds = lock_folder(&setup.folder().join(BUILDS))
        .with_context(|| format!("cannot run the contest in {}", folder.display()))?;
    let running = Running { args, setup, stop: Stop::default(), request };
    stop_on_signals(running.stop.clone());
    if running.is_watched() { running.run_watching() } else { running.run_once() }
}

impl ContestArgs {
    /// The settings that the command line gives for the contest.
    fn asked(&self) -> Asked {
        let (engine, shared) = self.settings.parts();
        Asked { shared, own: self.own.clone(), engine }
    }
}

impl Running<'_> {
    /// Admits the entries that are there now, and plays the contest. With `--check` it plays
    /// nothing.
    fn run_once(&self) -> anyhow::Result<ExitCode> {
        let (admissions, mut publisher) = self.admit()?;
        if self.args.check {
            // A roster that is new must not leave real names there.
            if has_games(self.setup.out()) {
                publisher.publish(PageStage::Ended)?;
            }
            return Ok(check_exit_code(&admissions));
        }
        let view = self.play(&self.setup.field(&admissions)?, &mut publisher, None)?;
        let fails_on_forfeit = self.setup.scoring().fails_on_forfeit();
        Ok(if self.stop.is_set() { interrupted() } else { exit_code(&view, fails_on_forfeit) })
    }

    /// Admits entries and plays, then waits for a new entry or ruling, over and over until it is
    /// stopped. A failure to admit ends it only the first time round, and later is a warning.
    fn run_watching(&self) -> anyhow::Result<ExitCode> {
        let out = self.setup.out();
        let mut last_publisher: Option<Publisher> = None;
        while !self.is_stopped() {
            let mut watch = Watch::start(self.setup.folder());
            let rulings = Rulings::stamp(out);
            match self.admit() {
                Ok((admissions, mut publisher)) => {
                    let field = self.setup.field(&admissions)?;
                    if field.can_play() {
                        self.play(&field, &mut publisher, Some(&mut watch))?;
                    } else if has_games(out) {
                        publisher.publish(PageStage::Waiting)?;
                    }
                    last_publisher = Some(publisher);
                }
                // A roster that is being edited must not end the ladder.
                Err(error) if last_publisher.is_some() => warn(sanitise(format!("{error:#}"))),
                Err(error) => return Err(error),
            }
            if !watch.has_news() && !self.is_stopped() {
                say("Waiting for entries");
            }
            while !watch.has_news() && Rulings::stamp(out) == rulings && !self.is_stopped() {
                thread::sleep(POLL);
            }
        }
        if let Some(publisher) = &mut last_publisher
            && has_games(out)
        {
            publisher.publish(PageStage::Ended)?;
        }
        Ok(interrupted())
    }

    /// Whether it goes on, and takes in entries as they come.
    fn is_watched(&self) -> bool {
        self.setup.is_watched && !self.args.check
    }

    fn is_stopped(&self) -> bool {
        self.stop.is_set() || self.request.is_made()
    }

    /// Builds and tries the new entries, and writes the feedback. Returns what was decided for each
    /// entrant, and the publisher of the results.
    fn admit(&self) -> anyhow::Result<(Vec<Admission>, Publisher)> {
        let is_watched = self.is_watched();
        let setup = &self.setup;
        let class = ClassRoster::read(setup.folder())?;
        let entrants = Submitter::all(setup.folder(), class.as_ref())?;
        let entries = self.args.folder.join(ENTRIES);
        ensure!(
            is_watched || !entrants.is_empty(),
            "{} is empty; put the entries in it",
            entries.display()
        );
        say(&format!("Building and trying what is new of {} entries", entrants.len()));
        let to_try =
            if self.args.check { VersionsToTry::NewAndLeftOut } else { VersionsToTry::NewOnly };
        let admit = || admit_all(&setup.terms, &entrants, to_try, &say_decision);
        let admissions = exit_if_stopped_during(&|| self.is_stopped(), admit)?;
        let register = ContestRegister::update(setup, &admissions, class.as_ref())?;
        let mut publisher = Publisher::new(setup.out(), register, is_watched);
        publisher.write_private(PageStage::Running)?;
        sum_up(&admissions, setup);
        Ok((admissions, publisher))
    }

    /// Plays the games of `field`, keeps the results published, and prints and returns the
    /// standings. With a `watch`, it ends once there are new entries and the games in play are
    /// over.
    fn play(
        &self,
        field: &ContestField,
        publisher: &mut Publisher,
        watch: Option<&mut Watch>,
    ) -> anyhow::Result<View> {
        let setup = &self.setup;
        let settings = setup.settings_for(field)?;
        publisher.check()?;
        say(&format!("The results are kept up to date in {}", setup.out().join(PUBLIC).display()));
        let scanner = Scanner::new([]);
        let mut run = MatchRun::new(&settings, &scanner, &self.stop);
        let ContestArgs { extend, same_engines, .. } = *self.args;
        run.resume = Resume { extend, same_engines, is_contest: true };
        run.contest.clone_from(&field.contest);
        let judging = Judging { is_open: watch.is_some(), ..run.judging() };
        let mut has_opened = false;
        let played = publishing(
            || publisher.publish(PageStage::Running),
            |news| {
                let progress = Progress::new(judging.clone(), news);
                let mut watcher = ContestProgress { progress, setup, watch };
                let played = run.play(&mut watcher);
                has_opened = watcher.progress.has_opened;
                played
            },
        )?;
        // Even after an error, the page must not go on saying that the games are running.
        let goes_on = judging.is_open && played.is_ok();
        let stage = if goes_on { PageStage::Waiting } else { PageStage::Ended };
        let publishing_error = if has_opened { publisher.publish(stage).err() } else { None };
        let view = played?.view(&judging);
        self.args.printed.show(&view)?;
        match publishing_error {
            Some(error) => Err(error),
            None => Ok(view),
        }
    }
}

impl Watcher for ContestProgress<'_> {
    fn opened(&mut self, tournament: &Tournament) {
        self.progress.opened(tournament);
        if let Err(error) = self.setup.remember() {
            self.warn(&format!("the next run needs these flags again: {error}"));
        }
    }

    fn played(&mut self, games: &[Record], tournament: &Tournament, pace: &Pace) {
        self.progress.played(games, tournament, pace);
    }

    fn tell(&mut self, news: &str) {
        self.progress.tell(news);
    }

    fn warn(&mut self, warning: &str) {
        self.progress.warn(warning);
    }

    fn wants_finish(&mut self) -> bool {
        self.watch.as_mut().is_some_and(|watch| watch.has_news())
    }
}

/// Runs `work`, while a second thread exits the process as soon as `is_stopped` says so. That is
/// safe for the building and trying of entries.
fn exit_if_stopped_during<T>(
    is_stopped: &(dyn Fn() -> bool + Sync),
    work: impl FnOnce() -> T,
) -> T {
    let (working, ended) = crossbeam_channel::bounded::<()>(0);
    thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                if is_stopped() {
                    say("Interrupted. The same command resumes.");
                    std::process::exit(EXIT_INTERRUPTED.into());
                }
            }
        });
        // It is dropped when the work ends, which ends that thread.
        let _working = working;
        work()
    })
}

/// Says which entries are identical, and how many may play.
fn sum_up(admissions: &[Admission], setup: &Setup) {
    for names in identical_entries(admissions) {
        say(&format!("These sent identical files: {}", names.join(", ")));
    }
    let fit = admissions.iter().filter_map(Admission::entry).count();
    let is_waiting = |admission: &&Admission| matches!(admission.decision, Decision::Waiting(_));
    let waiting = admissions.iter().filter(is_waiting).count();
    let mut counts = format!("{fit} fit to play, {} left out", admissions.len() - fit - waiting);
    if waiting > 0 {
        counts += &format!(", {waiting} waiting for you");
    }
    say(&format!("{counts}. Each has a file in {}", setup.out().join(FEEDBACK).display()));
}

/// The exit code of `--check`: the worst of the entries'.
fn check_exit_code(admissions: &[Admission]) -> ExitCode {
    let code = |admission: &Admission| match admission.decision {
        Decision::Fit(_) => 0,
        Decision::LeftOut(_) => 1,
        Decision::Waiting(_) => 2,
    };
    ExitCode::from(admissions.iter().map(code).max().unwrap_or(0))
}

/// Runs `--check` on a single entry, as an entrant does before sending it, and prints the feedback.
/// It works in a temporary folder, and so leaves nothing behind.
fn check_one(args: &ContestArgs) -> anyhow::Result<ExitCode> {
    let path = args.folder.canonicalize()?;
    // What lies among a contest's entries is a stranger's, and runs in the open only if trusted.
    let is_own = !path.ancestors().skip(1).any(|folder| folder.ends_with(ENTRIES));
    let is_trusted = args.trust || (is_own && Sandbox::check().is_err());
    if is_trusted && !args.trust {
        say("There is no sandbox here, so the entry runs as you, with all your files");
    }
    let entrant = Submitter::of(path);
    let folder = tempfile::tempdir()?;
    let setup = Setup::new(folder.path(), args.asked(), is_trusted)?;
    let admissions = admit_all(&setup.terms, &[entrant], VersionsToTry::NewAndLeftOut, &|_| ())?;
    for admission in &admissions {
        print(&admission.to_string())?;
    }
    let untried = setup.untried();
    if !untried.is_empty() {
        print(&format!("\nThis check could not try:\n  {}\n", untried.join("\n  ")))?;
    }
    Ok(check_exit_code(&admissions))
}

/// Says whether an entry may play, with any notes on it.
fn say_decision(admission: &Admission) {
    let Admission { name, decision, notes, .. } = admission;
    match decision {
        Decision::Fit(_) => say(&format!("  {name}: fit to play")),
        Decision::LeftOut(refusal) => say(&format!("  {name}: left out: {}", refusal.reason)),
        Decision::Waiting(reason) => say(&format!("  {name}: waiting: {reason}")),
    }
    for note in notes {
        say(&format!("  {name}: {note}"));
    }
}

/// A line on standard error, made safe, since it may hold the name of an entrant's file.
fn say(line: &str) {
    output::note(sanitise(line));
}
