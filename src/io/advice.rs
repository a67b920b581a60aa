//! Advice for errors of the system that can strike anywhere.
//!
//! It goes by the error's number, which is lost once the error is put into words. So whatever does
//! that adds the advice.

use std::error::Error;
use std::io;

use super::text_file::TextError;

/// An error's text, with what to do if it tells of running out of file descriptors.
pub(crate) fn with_advice(error: &io::Error) -> String {
    format!("{error}{}", advice_for(error))
}

/// What to add to the text of an error and its causes. For most errors it is empty.
pub(crate) fn advice_for(error: &(dyn Error + 'static)) -> &'static str {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    if causes.filter_map(as_io_error).any(is_out_of_descriptors) {
        "; raise the limit with ulimit -n, or run less at once"
    } else {
        ""
    }
}

/// The I/O error that `error` is, or that it wraps as a `TextError`.
fn as_io_error<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a io::Error> {
    match error.downcast_ref::<TextError>() {
        Some(TextError::Unreadable(_, cause)) => Some(cause),
        _ => error.downcast_ref(),
    }
}

#[cfg(unix)]
fn is_out_of_descriptors(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::EMFILE)
}

#[cfg(not(unix))]
fn is_out_of_descriptors(_: &io::Error) -> bool {
    false
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn running_out_of_descriptors_is_found_among_the_causes_and_advised_on_once() {
        let out = || io::Error::from_raw_os_error(libc::EMFILE);
        let is_advised = |error: anyhow::Error| advice_for(error.as_ref()).contains("ulimit");
        assert!(is_advised(out().into()));
        assert!(is_advised(anyhow::Error::from(out()).context("cannot open the log")));
        assert!(is_advised(TextError::Unreadable("openings.txt".into(), out()).into()));
        assert!(with_advice(&out()).contains("ulimit"));
        assert!(!is_advised(io::Error::other(with_advice(&out())).into()));
        assert!(!is_advised(io::Error::from_raw_os_error(libc::ENOENT).into()));
    }
}
