//! The engine behind the pipes: commands in, replies out.
//!
//! Three threads are joined by channels. The reader parses lines, the worker searches, and the
//! dispatcher between them keeps the order and is the only one that writes.

mod channel;
mod dispatcher;
mod help;
mod output;
mod queue;
mod reader;
pub(crate) mod run;
mod session;
mod state;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use run::run;
