//! Plain lines, for a test that says for itself what is to be sent and heard.

use std::process::ExitStatus;
use std::time::Instant;

use super::ugi::Client;
use crate::referee::process::PipeError;

impl Client {
    pub(crate) fn send_line(&mut self, line: &str, deadline: Instant) -> Result<(), PipeError> {
        self.child.send(line, deadline)
    }

    pub(crate) fn receive_line(&mut self, deadline: Instant) -> Result<String, PipeError> {
        self.child.receive(deadline)
    }

    pub(crate) fn close_input(&mut self) {
        self.child.close_input();
    }

    /// How the engine exited, or `None` if it still runs at the deadline.
    pub(crate) fn wait(&mut self, deadline: Instant) -> Option<ExitStatus> {
        self.child.wait(deadline)
    }

    /// The most memory that the engine's own process has held. Only Linux tells.
    pub(crate) fn peak_mebibytes(&self) -> Option<f64> {
        Some(self.child.peak_kibibytes()? as f64 / 1024.0)
    }
}
