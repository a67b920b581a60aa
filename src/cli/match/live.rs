//! Keeps the page of a running match up to date, on a thread of its own.
//!
//! Each page is made from the folder, as `gobeta report` would make it, so the two always agree.

use std::io::{self, Write};
use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use crate::cli::html::PageFile;
use crate::io::sanitise;
use crate::records::Archive;
use crate::report::Stage;
use crate::stats::Summary;

const MIN_PAUSE: Duration = Duration::from_secs(2);
/// A pause is this many times as long as the work before it, to leave the cores to the engines.
const REST: u32 = 30;

pub(super) struct LivePage {
    folder: PathBuf,
    news: Sender<()>,
    /// Dropped to end the thread.
    running: Sender<()>,
    thread: io::Result<JoinHandle<PageFile>>,
}

impl LivePage {
    pub(super) fn start(mut file: PageFile, folder: PathBuf) -> LivePage {
        let ((news, heard), (running, ended)) = (bounded(1), bounded(0));
        let folders = [folder.clone()];
        let thread = thread::Builder::new().name("page".into()).spawn(move || {
            // A pipe or a device cannot be replaced, so it gets only the last page.
            if file.path().is_file() || !file.path().exists() {
                update(&mut file, &folders, &heard, &ended);
            }
            file
        });
        LivePage { folder, news, running, thread }
    }

    /// Takes word that more games are on disk. It must be dropped before `finish`.
    pub(super) fn news(&self) -> Sender<()> {
        self.news.clone()
    }

    /// Writes the last page. There is no `summary` if the match failed.
    pub(super) fn finish(self, summary: Option<&Summary>) -> anyhow::Result<()> {
        drop((self.news, self.running));
        let thread = self.thread.context("cannot start a thread for the page")?;
        let mut file = thread.join().map_err(|_| anyhow!("the page's thread failed"))?;
        let archive = Archive::open(&[self.folder])?;
        file.write(&archive, summary.map(Summary::forfeits), Stage::Ended).map(drop)
    }
}

/// A page that cannot be written is no reason to stop the games. It is tried again.
fn update(file: &mut PageFile, folders: &[PathBuf], news: &Receiver<()>, ended: &Receiver<()>) {
    let mut was_written = true;
    loop {
        let start = Instant::now();
        let written = Archive::open(folders).and_then(|it| file.write(&it, None, Stage::Running));
        if was_written && let Err(error) = &written {
            let cause = sanitise(format!("{error:#}"));
            let _ = writeln!(io::stderr(), "warning: the page is out of date: {cause}");
        }
        was_written = written.is_ok();
        let pause = MIN_PAUSE.max(written.unwrap_or_else(|_| start.elapsed()) * REST);
        if ended.recv_timeout(pause) != Err(RecvTimeoutError::Timeout)
            || was_written && news.recv().is_err()
        {
            return;
        }
    }
}
