//! The engine to test, and how long to wait for it.

use std::time::Duration;

use anyhow::{anyhow, bail};

use crate::game::Rules;
use crate::io::Stop;
use crate::referee::client::{Client, Failure};
use crate::referee::report::TestFailure;
use crate::referee::settings::{EngineSettings, EngineSpec, Entry, Within};

#[derive(Clone)]
pub(crate) struct Subject {
    pub(super) engine: Entry,
    /// For an answer that has no limit of its own.
    pub(super) timeout: Duration,
    /// Added to each limit of an answer's own.
    pub(super) margin: Duration,
}

impl Subject {
    pub(crate) fn new(
        spec: &EngineSpec,
        timeout: Duration,
        margin: Duration,
    ) -> anyhow::Result<Subject> {
        // An entry must have a limit, though each test sends its own.
        let mut shared = EngineSettings::default();
        shared.limit.depth = Within::new(1).ok();
        let mut engine = spec.to_entry(&shared)?;
        engine.timeout = timeout.as_millis() as u64;
        engine.handshake = engine.timeout;
        // There is no opponent to protect, and a frozen engine could answer no transcript.
        engine.freeze = false;
        Ok(Subject { engine, timeout, margin })
    }

    /// Whether its settings change what the referee sends. A transcript is sent as it is written,
    /// so it cannot heed them.
    pub(crate) fn needs_the_referee(&self) -> bool {
        self.engine.simple || self.engine.show_pick
    }

    /// The same engine with the setting `simple` turned on.
    pub(crate) fn as_simple(&self) -> Subject {
        let mut simple = self.clone();
        simple.engine.simple = true;
        simple
    }

    /// Refuses a program that ends before its `ugiok`. One that hangs fails each file instead.
    pub(crate) fn shake_hands(&self) -> anyhow::Result<()> {
        if let Err(fault) = start(&self.engine)?.ask("ugi", "ugiok", self.timeout)
            && matches!(fault.cause, Failure::Exit { .. } | Failure::Signal { .. })
        {
            bail!("the engine did not get ready: {fault}");
        }
        Ok(())
    }

    /// Refuses options that the engine does not take. Any other fault is for the tests to find.
    pub(crate) fn check_options(&self) -> anyhow::Result<()> {
        if !self.engine.options.is_empty()
            && let Err(fault) = start(&self.engine)?.new_game(Rules::default())
            && let Failure::Setup { why } = fault.cause
        {
            bail!("cannot set the engine's options: {why}");
        }
        Ok(())
    }

    /// A fresh engine for a transcript. If it has options, it has been through a handshake for them.
    pub(super) fn start_with_options(&self) -> anyhow::Result<Client> {
        let mut client = start(&self.engine)?;
        if !self.engine.options.is_empty() {
            client.new_game(Rules::default()).map_err(TestFailure::from)?;
        }
        Ok(client)
    }
}

/// Starts the engine. If it cannot start, the command line is wrong, so the error is a plain one
/// and not a `TestFailure`.
pub(super) fn start(entry: &Entry) -> anyhow::Result<Client> {
    Client::start(entry, &Stop::default()).map_err(|fault| anyhow!("{fault}"))
}
