//! Advice for errors of the system that can strike anywhere.

/// An error's text, with what to do if it tells of running out of file descriptors.
pub(crate) fn with_advice(text: String) -> String {
    #[cfg(unix)]
    if text.contains(&std::io::Error::from_raw_os_error(libc::EMFILE).to_string())
        && !text.contains("ulimit")
    {
        return text + "; raise the limit with ulimit -n, or run less at once";
    }
    text
}
