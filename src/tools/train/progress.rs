//! A progress bar for a long step.

use indicatif::{ProgressBar, ProgressStyle};

/// A bar of `length` steps, which shows the task and the time left.
pub(super) fn progress(task: String, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {eta}");
    let bar = ProgressBar::new(length as u64).with_message(task);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
