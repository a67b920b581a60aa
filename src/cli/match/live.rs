//! Keeps what a running match publishes up to date, on a thread of its own.
//!
//! Each page is made from the folder, as `gobeta report` would make it, so the two always agree.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use crate::cli::output::warn;
use crate::io::sanitise;

const MIN_PAUSE: Duration = Duration::from_secs(2);
/// A pause is this many times as long as the work before it, to leave the cores to the engines.
const REST: u32 = 30;

/// Runs `play`, which is given a way to send news, and calls `publish` now and then after news.
///
/// `publish` returns how long it worked, without the wait for the disk.
pub(crate) fn publishing<T>(
    publish: impl FnMut() -> anyhow::Result<Duration> + Send,
    play: impl FnOnce(Sender<()>) -> T,
) -> anyhow::Result<T> {
    let (news, heard) = bounded(1);
    let (playing, ended) = bounded(0);
    thread::scope(|scope| {
        let thread = thread::Builder::new().name("page".into());
        let started = thread.spawn_scoped(scope, move || keep_up(publish, &heard, &ended));
        started.context("cannot start a thread for the page")?;
        // It is dropped when the play ends, which ends that thread.
        let _playing = playing;
        Ok(play(news))
    })
}

/// Calls `publish` after each piece of `news`, and then rests, until the channel `ended` closes. A
/// page that cannot be written is no reason to stop the games: it gets one warning, and is tried
/// again.
fn keep_up(
    mut publish: impl FnMut() -> anyhow::Result<Duration>,
    news: &Receiver<()>,
    ended: &Receiver<()>,
) {
    let mut must_retry = false;
    while must_retry || news.recv().is_ok() {
        let start = Instant::now();
        let work = match publish() {
            Ok(work) => {
                must_retry = false;
                work
            }
            Err(error) => {
                if !must_retry {
                    warn(format!("the page is out of date: {}", sanitise(format!("{error:#}"))));
                }
                must_retry = true;
                start.elapsed()
            }
        };
        let pause = MIN_PAUSE.max(work * REST);
        let has_ended = ended.recv_timeout(pause) != Err(RecvTimeoutError::Timeout);
        if has_ended {
            return;
        }
    }
}
