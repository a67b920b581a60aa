//! Limits rest on Linux's `/proc`. On other systems there is no watchdog, and they are refused.

use std::io;
use std::process::Command;

use super::limits::{Cores, Excess, ProcessLimits};

pub(crate) fn usable_cores() -> Option<Cores> {
    None
}

pub(super) enum Watchdog {}

impl Watchdog {
    pub(super) fn prepare(_: &mut Command, _: Option<u32>, _: &ProcessLimits) {}

    pub(super) fn start(
        _: u32,
        _: u32,
        limits: &ProcessLimits,
        _: u64,
    ) -> io::Result<Option<Watchdog>> {
        if limits.are_watched() || limits.cores.is_some() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        Ok(None)
    }

    pub(super) fn excess(&self) -> Option<Excess> {
        match *self {}
    }

    pub(super) fn peak_kibibytes(_: u32) -> Option<u64> {
        None
    }

    pub(super) fn freeze(&self) {
        match *self {}
    }

    pub(super) fn thaw(&self) {
        match *self {}
    }
}
