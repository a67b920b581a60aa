//! The openings that are kept for tests, which no training game may reach.

use std::collections::BTreeSet;

use crate::game::{Node, Position};

/// Boards as the net sees them, so a mirrored position is excluded too.
#[derive(Default)]
pub(crate) struct Excluded {
    boards: BTreeSet<[u64; 2]>,
}

impl Excluded {
    pub(crate) fn new(positions: impl IntoIterator<Item = Position>) -> Excluded {
        Excluded { boards: positions.into_iter().map(|position| key(&position)).collect() }
    }

    pub(crate) fn contains(&self, position: &Position) -> bool {
        self.boards.contains(&key(position))
    }

    /// A CRC of the boards. `None` if nothing is excluded.
    pub(super) fn checksum(&self) -> Option<u32> {
        let boards = Vec::from_iter(self.boards.iter().copied());
        if boards.is_empty() {
            return None;
        }
        Some(crc32fast::hash(bytemuck::cast_slice(&boards)))
    }
}

/// The board as the net sees it: from the mover's side.
fn key(position: &Position) -> [u64; 2] {
    Node::of(position).board.words()
}
