//! What a run is asked, and what it may use.

use std::path::Path;

use anyhow::bail;

use super::pool::SolveLimits;
use super::task::Question;
use crate::engine::solver::{Saved, Solver};
use crate::game::{Node, Position};
use crate::io::Stop;

/// With this much memory for each saved entry, few find their place in the tables taken.
pub(super) const BYTES_FOR_ENTRY: u64 = 64;

pub(crate) struct SolveSettings {
    pub(crate) question: Question,
    pub(crate) limits: SolveLimits,
    pub(crate) threads: usize,
    /// The most memory for the tables, in bytes.
    pub(crate) memory: u64,
    pub(crate) verify: bool,
    pub(crate) stop: Stop,
}

impl SolveSettings {
    /// A solver no larger than these positions can use, which keeps its hints close together.
    ///
    /// Most of it is for endgame tables, unless the checkpoints that it is to load need the room.
    pub(crate) fn solver<'a>(
        &self,
        positions: &[Position],
        checkpoints: impl IntoIterator<Item = &'a Path>,
    ) -> anyhow::Result<Solver> {
        let useful_bits = positions.iter().map(useful_memory_bits).max().unwrap_or(0);
        // The cap only keeps the shift from overflowing.
        let bytes = self.memory.min(1 << useful_bits.min(62));
        let for_checkpoints = saved_entries(checkpoints).saturating_mul(BYTES_FOR_ENTRY);
        let Ok(solver) = Solver::for_long_proofs(bytes, for_checkpoints) else {
            let hash = self.memory >> 20;
            bail!("{hash} MiB do not fit in the free memory; give a smaller --hash");
        };
        solver.prepare();
        Ok(solver)
    }
}

/// About how many entries these checkpoints hold, going by their sizes. A missing file has none.
fn saved_entries<'a>(checkpoints: impl IntoIterator<Item = &'a Path>) -> u64 {
    let mut bytes: u64 = 0;
    for path in checkpoints {
        if let Ok(metadata) = std::fs::metadata(path) {
            bytes = bytes.saturating_add(metadata.len());
        }
    }
    bytes / size_of::<Saved>() as u64
}

/// The base 2 logarithm of the most bytes that a position's proof is given.
fn useful_memory_bits(position: &Position) -> i32 {
    let node = Node::of(position);
    // Each live bean doubles it, from 16 KiB with a claim on the board and from 4 MiB without.
    let headroom = if node.board.has_claims() { 14 } else { 22 };
    node.live() + headroom
}
