//! Tournaments among simulated players. The ignored tests give the figures in `docs/formats.md`.

mod formats;
mod histories;
mod ratings;
mod simulation;
mod toy_format;
