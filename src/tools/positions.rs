//! A file of positions to solve.

use std::path::Path;

use anyhow::{Context, ensure};

use crate::game::{Position, Rules, Start};
use crate::io::read_text;
use crate::referee::openings::parse_game;

/// In MiB.
const MAX_FILE: u64 = 16;

/// Reads a position from each line. Lists of moves are played from `start`.
pub(crate) fn read_positions(
    path: &Path,
    rules: Rules,
    start: Start,
) -> anyhow::Result<Vec<Position>> {
    let name = path.display();
    let mut positions = Vec::new();
    for (line, text) in (1..).zip(read_text(path, MAX_FILE)?) {
        let parsed = parse_game(&text, rules, start).with_context(|| format!("{name}:{line}"))?;
        if let Some(position) = parsed {
            positions.push(position);
        }
    }
    ensure!(!positions.is_empty(), "{name}: expected a position on each line, found none");
    Ok(positions)
}
