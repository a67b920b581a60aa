//! The records in which the solver's tables are saved. Checkpoints hold these, so their meaning
//! must not change.

use super::hints::{Hint, MOST_WORK, WORK_SHIFT, pack_numbers, unpack_numbers};
use super::numbers::ProofNumbers;

/// A record as it is saved.
pub(crate) type Saved = [u64; 3];

/// The last word of a hint. That of a fact has only 21 bits.
const HINT: u64 = 1 << 63;
/// Marks a hint's numbers as damped. In older files they are in nodes.
const DAMPED: u64 = 1 << WORK_SHIFT;
/// A hint's work lies above that mark. In older files it is 0.
const SAVED_WORK_SHIFT: u32 = WORK_SHIFT + 1;

#[derive(Debug, PartialEq)]
pub(super) enum SavedEntry {
    /// A key and a packed fact.
    Fact([u64; 3]),
    /// A goal's hash, and its hint.
    Hint(u64, Hint),
}

impl From<SavedEntry> for Saved {
    fn from(record: SavedEntry) -> Saved {
        match record {
            SavedEntry::Fact(words) => words,
            SavedEntry::Hint(hash, Hint { numbers, work }) => {
                let packed = (u64::from(work) << SAVED_WORK_SHIFT) | DAMPED | pack_numbers(numbers);
                [hash, packed, HINT]
            }
        }
    }
}

impl From<Saved> for SavedEntry {
    fn from(saved: Saved) -> SavedEntry {
        let [hash, packed, HINT] = saved else { return SavedEntry::Fact(saved) };
        let mut numbers = unpack_numbers(packed);
        if packed & DAMPED == 0 {
            // The file does not say whether the goal was in an ending.
            let is_ending = false;
            numbers = ProofNumbers::damped(numbers.bits(), is_ending);
        }
        let work = (packed >> SAVED_WORK_SHIFT) as u32 & MOST_WORK;
        SavedEntry::Hint(hash, Hint { numbers, work })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_in_nodes_is_damped_once() {
        let read = |saved: Saved| match SavedEntry::from(saved) {
            SavedEntry::Hint(hash, hint) => (hash, hint.numbers.bits().map(f32::round), hint.work),
            SavedEntry::Fact(_) => panic!("a hint came back as a fact"),
        };
        let old = [7, pack_numbers(ProofNumbers::from_bits([20.0, 41.0])), HINT];
        assert_eq!(read(old), (7, [16.0, 29.0], 0));
        assert_eq!(read(SavedEntry::from(old).into()), (7, [16.0, 29.0], 0));
    }

    #[test]
    fn a_hint_keeps_its_work() {
        let hint = || SavedEntry::Hint(7, Hint::new(ProofNumbers::from_bits([3.0, 9.0]), u64::MAX));
        assert_eq!(SavedEntry::from(Saved::from(hint())), hint());
    }
}
