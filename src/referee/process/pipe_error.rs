//! What the pipes of every system have in common.

/// How much unread output is held while a `send` waits, in bytes.
pub(super) const MAX_UNREAD: usize = 1 << 22;

/// Why a line could not be sent or received.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PipeError {
    /// The deadline passed.
    Timeout,
    /// The child closed its end of the pipe, most likely by exiting.
    Closed,
}
