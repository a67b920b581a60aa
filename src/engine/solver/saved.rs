//! The records in which the solver's tables are saved. Checkpoints hold these, so their meaning
//! must not change.

use super::hints::{SIZES_BITS, pack, unpack};
use super::numbers::ProofNumbers;

/// A record as it is saved.
pub(crate) type Saved = [u64; 3];

/// The last word of a hint. That of a fact has only 21 bits.
const HINT: u64 = 1 << 63;
/// Marks a hint's numbers as damped. In older files they are in nodes.
const DAMPED: u64 = 1 << SIZES_BITS;

#[derive(Debug, PartialEq)]
pub(super) enum SavedEntry {
    /// A key and a packed fact.
    Fact([u64; 3]),
    /// A goal's hash, and its numbers.
    Hint(u64, ProofNumbers),
}

impl From<SavedEntry> for Saved {
    fn from(record: SavedEntry) -> Saved {
        match record {
            SavedEntry::Fact(words) => words,
            SavedEntry::Hint(hash, numbers) => [hash, DAMPED | pack(numbers), HINT],
        }
    }
}

impl From<Saved> for SavedEntry {
    fn from(saved: Saved) -> SavedEntry {
        match saved {
            [hash, sizes, HINT] if sizes & DAMPED != 0 => SavedEntry::Hint(hash, unpack(sizes)),
            [hash, sizes, HINT] => {
                SavedEntry::Hint(hash, ProofNumbers::damped(unpack(sizes).bits(), false))
            }
            words => SavedEntry::Fact(words),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_in_nodes_is_damped_once() {
        let old = [7, pack(ProofNumbers::from_bits([20.0, 40.0])), HINT];
        let damped = SavedEntry::Hint(7, ProofNumbers::from_bits([17.0, 26.0]));
        assert_eq!(SavedEntry::from(old), damped);
        assert_eq!(SavedEntry::from(Saved::from(SavedEntry::from(old))), damped);
    }
}
