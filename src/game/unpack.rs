//! The packed board as one byte for each hole, several times quicker than hole by hole.

use super::board::{Board, FLAGS, Moves};
use super::hole::SIDE;

impl Board {
    /// The beans in each hole of each side, the mover's first.
    #[inline]
    pub(crate) fn counts(self) -> [[u8; SIDE]; 2] {
        let [mine, theirs] = self.words();
        [unpack(mine & !FLAGS), unpack(theirs & !FLAGS)]
    }

    /// As `counts`, with 1 for a claimed hole and 0 for any other.
    #[inline]
    pub(crate) fn claim_marks(self) -> [[u8; SIDE]; 2] {
        let [mine, theirs] = self.words();
        [unpack_flags(mine), unpack_flags(theirs)]
    }
}

impl Moves {
    /// 1 for each hole of the set, and 0 for the others.
    #[inline]
    pub(crate) fn marks(self) -> [u8; SIDE] {
        unpack_flags(self.flags())
    }
}

/// 1 for each field whose flag is set, and 0 for the others.
#[inline(always)]
fn unpack_flags(word: u64) -> [u8; SIDE] {
    // A flag is bit 6 of its field, so the shift makes it the lowest bit.
    unpack((word & FLAGS) >> 6)
}

/// Widens each of a word's nine 7-bit fields to a byte. The first eight are spread out in three
/// steps: the upper four move up by 4 bits, then the upper two of each four by 2 bits, and then the
/// upper one of each two by 1 bit.
#[inline(always)]
fn unpack(word: u64) -> [u8; SIDE] {
    let halves = (word & 0x0fff_ffff) | (word & 0x00ff_ffff_f000_0000) << 4;
    let quarters = (halves & 0x0000_3fff_0000_3fff) | (halves & 0x0fff_c000_0fff_c000) << 2;
    let eighths = (quarters & 0x007f_007f_007f_007f) | (quarters & 0x3f80_3f80_3f80_3f80) << 1;
    // The ninth field starts at bit 56, and stays in the last byte.
    let mut bytes = [(word >> 56) as u8; SIDE];
    bytes[..8].copy_from_slice(&eighths.to_le_bytes());
    bytes
}
