//! Finds a side's toll in the table, which has a byte for each stretch.
//!
//! A hole `distance` before the claim is one digit of the stretch's number. The digit is its beans,
//! but at most `distance + 1`: all such laps pass the claim alike. The next digit means a claim.

use crate::game::{FLAGS, Rules};

/// The most holes in a stretch, without its claim. Each further one makes the table ten times as large.
pub(crate) const MAX_STRETCH: usize = 6;

/// The tolls where beans may stay, and then those under passing, where every bean must go on.
static TOLLS: &[u8; 2 * STRETCHES] = include_bytes!("tolls.bin");

/// How many stretches there are of each length. That is also the worth of the next hole's digit.
pub(super) const COUNTS: [usize; MAX_STRETCH + 1] = {
    let mut counts = [1; MAX_STRETCH + 1];
    let mut distance = 1;
    while distance <= MAX_STRETCH {
        counts[distance] = counts[distance - 1] * (claim_digit(distance) + 1);
        distance += 1;
    }
    counts
};

/// Where the stretches of each length start in the table, and then where they end.
const STARTS: [usize; MAX_STRETCH + 2] = {
    let mut starts = [0; MAX_STRETCH + 2];
    let mut length = 0;
    while length <= MAX_STRETCH {
        starts[length + 1] = starts[length] + COUNTS[length];
        length += 1;
    }
    starts
};

const STRETCHES: usize = STARTS[MAX_STRETCH + 1];

/// What a hole adds to the number of its stretch, by its distance less one and its field.
static WORTHS: [[u16; 128]; MAX_STRETCH] = {
    let mut worths = [[0; 128]; MAX_STRETCH];
    let mut distance = 1;
    while distance <= MAX_STRETCH {
        let mut field = 0;
        while field < 128 {
            worths[distance - 1][field] = (digit(distance, field) * COUNTS[distance - 1]) as u16;
            field += 1;
        }
        distance += 1;
    }
    worths
};

/// The digit of a hole whose beans, once lifted, pass the claim. It stands for any more beans too.
pub(super) const fn full_digit(distance: usize) -> usize {
    distance + 1
}

/// The digit of a hole that is itself claimed: the next after those that count beans.
pub(super) const fn claim_digit(distance: usize) -> usize {
    full_digit(distance) + 1
}

/// A hole's digit, from its field on a packed board: its beans, plus 64 if it is claimed.
const fn digit(distance: usize, field: usize) -> usize {
    if field >= 64 {
        claim_digit(distance)
    } else if field > full_digit(distance) {
        full_digit(distance)
    } else {
        field
    }
}

/// The least margin, in beans, that a player must lose to the claims on his own packed `side` of
/// the board. It is 0 without a claim.
#[inline(always)]
pub(crate) fn toll(side: u64, rules: Rules) -> i32 {
    // A hole is a field of 7 bits, and the highest flag is the last claim's. With the `| 1`, no
    // claim at all reads as one in the first hole, which has nothing before it.
    let last_claim = (side & FLAGS | 1).ilog2() as usize / 7;
    // This puts the hole before the claim in the top field. Holes that the side lacks are empty.
    let holes = side << (7 * (9 - last_claim));
    let table_start = STRETCHES * usize::from(rules.passing);
    let mut index = table_start + STARTS[last_claim.min(MAX_STRETCH)];
    for distance in 1..=MAX_STRETCH {
        let field = (holes >> (7 * (9 - distance))) & 127;
        index += usize::from(WORTHS[distance - 1][field as usize]);
    }
    TOLLS[index].into()
}
