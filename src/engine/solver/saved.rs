//! The records in which the solver's tables are saved. Checkpoints hold these, so their meaning
//! must not change.

use super::hints::{TAG_SHIFT, pack, unpack};
use super::numbers::ProofNumbers;

/// A record as it is saved.
pub(crate) type Saved = [u64; 3];

/// The last word of a hint. That of a fact has only 21 bits.
const HINT: u64 = 1 << 63;
/// Marks a hint's numbers as damped. In older files they are in nodes.
const DAMPED: u64 = 1 << TAG_SHIFT;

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
        let [hash, packed, HINT] = saved else { return SavedEntry::Fact(saved) };
        let mut numbers = unpack(packed);
        if packed & DAMPED == 0 {
            // The file does not say whether the goal was in an ending.
            let is_ending = false;
            numbers = ProofNumbers::damped(numbers.bits(), is_ending);
        }
        SavedEntry::Hint(hash, numbers)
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
