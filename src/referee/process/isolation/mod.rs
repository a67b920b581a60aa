//! Makes a sandbox with bubblewrap: what it shows, what it hides, and what it forbids.

mod bubblewrap;
mod check;
mod filter;
mod folder;
mod hidden;
mod inheritance;
mod invocation;
mod start;
mod toolchain;
mod unprivileged;
mod view;

pub(super) use start::launch;
