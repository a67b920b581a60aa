//! The report page, in real browsers, and the analysis that it shows.

mod analyse_match;
#[cfg(unix)]
mod analysis_page;
#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod chromium;
#[cfg(unix)]
mod cup;
#[cfg(unix)]
mod event_page;
#[cfg(unix)]
mod firefox;
#[cfg(unix)]
mod formats_page;
#[cfg(unix)]
mod large_page;
#[cfg(unix)]
mod links_page;
#[cfg(unix)]
mod live_page;
mod report;
#[cfg(unix)]
mod whole;
