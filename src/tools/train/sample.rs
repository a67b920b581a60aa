//! A position to learn from, and the file that holds many.
//!
//! The file is a header line with the format's version, then 21 bytes for each position.

use crate::game::{Board, MAX_BEANS, Node};

const HEADER: &[u8] = b"gobeta games 1\n";
/// The 18 fields, the best move, and the value.
const SIZE: usize = 21;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sample {
    /// With the claims emptied.
    pub(super) board: Board,
    /// The margin still to come, in hundredths of a bean.
    pub(super) value: i16,
    pub(super) best: u8,
}

impl Sample {
    pub(super) fn node(&self) -> Node {
        Node { board: self.board, turns: 0 }
    }
}

/// The bytes of a file of these samples.
pub(super) fn to_file(samples: &[Sample]) -> Vec<u8> {
    let mut file = HEADER.to_vec();
    for sample in samples {
        file.extend((0..18).map(|hole| sample.board.field(hole)));
        file.push(sample.best);
        file.extend(sample.value.to_le_bytes());
    }
    file
}

/// The samples in a file's bytes. `None` if it is damaged or of another format.
pub(super) fn from_file(file: &[u8]) -> Option<Vec<Sample>> {
    let (records, left_over) = file.strip_prefix(HEADER)?.as_chunks::<SIZE>();
    if !left_over.is_empty() {
        return None;
    }
    records.iter().map(read_sample).collect()
}

/// Reads one position's bytes. `None` if the board has too many beans, or the best move is illegal.
fn read_sample(record: &[u8; SIZE]) -> Option<Sample> {
    let [fields @ .., best, low, high] = *record;
    // A field is a hole's count, plus 64 if it is claimed.
    let beans: u32 = fields.iter().map(|field| u32::from(field % 64)).sum();
    if beans > MAX_BEANS {
        return None;
    }
    let board = Board::new(fields.map(|field| (field % 64, field >= 64)));
    if !board.moves().any(|offset| offset == usize::from(best)) {
        return None;
    }
    Some(Sample { board, value: i16::from_le_bytes([low, high]), best })
}
