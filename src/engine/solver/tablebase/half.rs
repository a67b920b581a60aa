//! Nine holes in a row, packed as a side of a board is: how their beans are ranked and sown.

use crate::game::{CLAIMED, FIELD, FIELD_BITS, FLAGS, ONES, SIDE, field_sum};

/// All nine fields.
pub(super) const FIELDS: u64 = u64::MAX >> 1;
/// How far a claim flag lies above the low bit of its field.
const FLAG_SHIFT: u32 = CLAIMED.ilog2();

/// The sizes of `FEWER`. An index never reaches them, but is taken modulo these powers of two to
/// spare a bounds check.
const ROWS: usize = 16;
const COLUMNS: usize = 32;

/// `FEWER[holes][beans]` is the number of ways to put fewer than `beans` into `holes`. Row 0 is
/// left at zero, for the holes that add nothing to a rank.
static FEWER: [[u32; COLUMNS]; ROWS] = {
    let mut fewer = [[0; COLUMNS]; ROWS];
    let mut holes = 1;
    while holes < SIDE {
        let mut beans = 1;
        while beans < COLUMNS {
            // For exactly `beans - 1`, the other holes get up to so many, and the last gets the rest.
            let exactly = if holes == 1 { 1 } else { fewer[holes - 1][beans] };
            fewer[holes][beans] = fewer[holes][beans - 1] + exactly;
            beans += 1;
        }
        holes += 1;
    }
    fewer
};

/// A word of *beans* has a count in each unclaimed hole's field, and no flags.
#[derive(Clone, Copy)]
pub(super) struct Half {
    claims: u64,
    /// Each player's own holes, as whole fields.
    sides: [u64; 2],
    /// How many holes are unclaimed.
    pub(super) holes: usize,
    /// The row of `FEWER` for the running sum at each hole.
    rows: [u8; 8],
}

/// Which arrangement of beans a half has.
#[derive(Clone, Copy)]
pub(super) struct HalfIndex {
    /// How many beans there are.
    pub(super) count: usize,
    /// The arrangement's place among the `ways` for that count.
    pub(super) rank: usize,
}

/// How a turn leaves a half, unless it makes a claim there.
#[derive(Clone, Copy)]
pub(super) struct Sown {
    pub(super) beans: u64,
    /// What fell into the mover's claims, less what fell into his opponent's.
    pub(super) gain: i8,
    /// The beans still in hand, which go on into the other half. With none the turn is over.
    pub(super) carry: usize,
}

impl Half {
    /// From the flags of the claimed holes, and the fields of the first player's.
    pub(super) fn new(claims: u64, first: u64) -> Half {
        let holes = SIDE - claims.count_ones() as usize;
        // The nth unclaimed hole gets row n, except the last: its running sum is always the count.
        let mut rows = [0; 8];
        let mut unclaimed_so_far = 0;
        for (hole, row) in rows.iter_mut().enumerate() {
            if field(claims, hole) & CLAIMED == 0 {
                unclaimed_so_far += 1;
                if unclaimed_so_far < holes {
                    *row = unclaimed_so_far as u8;
                }
            }
        }
        Half { claims, sides: [first, FIELDS & !first], holes, rows }
    }

    /// The number of ways in which `count` beans can lie here.
    #[inline(always)]
    pub(super) fn ways(&self, count: usize) -> usize {
        match self.holes {
            0 => usize::from(count == 0),
            1 => 1,
            // The other holes get up to `count`, and the last gets the rest.
            holes => FEWER[(holes - 1) % ROWS][(count + 1) % COLUMNS] as usize,
        }
    }

    /// The count and the rank of some beans.
    ///
    /// This is the combinatorial rank of the running sums, so it falls whenever beans move forwards.
    #[inline(always)]
    pub(super) fn index(&self, beans: u64) -> HalfIndex {
        // In this product, each field holds the beans of its own hole and of all earlier ones.
        let sums = beans.wrapping_mul(ONES);
        let sum_up_to = |hole: usize| (sums >> (FIELD_BITS * hole)) as usize % COLUMNS;
        let mut rank = 0;
        for (hole, row) in self.rows.into_iter().enumerate() {
            rank += FEWER[usize::from(row) % ROWS][sum_up_to(hole)];
        }
        HalfIndex { count: sum_up_to(SIDE - 1), rank: rank as usize }
    }

    /// Every way in which `count` beans can lie here, in the order of their ranks.
    pub(super) fn all(&self, count: usize) -> Vec<u64> {
        let mut all = Vec::with_capacity(self.ways(count));
        arrange(FLAGS & !self.claims, count as u64, 0, &mut all);
        all
    }

    /// The holes here that `player` may lift.
    #[inline(always)]
    pub(super) fn moves(&self, beans: u64, player: usize) -> impl Iterator<Item = usize> + use<> {
        let own_beans = beans & self.sides[player];
        // Adding 63 to every field carries into the flag of each that is not empty.
        let mut flags = (own_beans + (FLAGS - ONES)) & FLAGS;
        std::iter::from_fn(move || {
            if flags == 0 {
                return None;
            }
            let hole = flags.trailing_zeros() as usize / FIELD_BITS;
            // Clears that hole's flag, which is the lowest.
            flags &= flags - 1;
            Some(hole)
        })
    }

    /// Whether `player` has a hole here that he may lift.
    pub(super) fn has_moves(&self, beans: u64, player: usize) -> bool {
        beans & self.sides[player] != 0
    }

    /// Starts a turn from one of `moves`. None if it makes a claim here.
    #[inline(always)]
    pub(super) fn lift(&self, beans: u64, player: usize, hole: usize) -> Option<Sown> {
        let hand = field(beans, hole);
        let rest = beans - (hand << (FIELD_BITS * hole));
        self.sow(rest, player, hole + 1, hand as usize)
    }

    /// Goes on with a turn that drops the first bean of its `hand` into the hole `next`.
    /// None if it makes a claim here.
    #[inline(always)]
    pub(super) fn sow(
        &self,
        beans: u64,
        player: usize,
        mut next: usize,
        mut hand: usize,
    ) -> Option<Sown> {
        let mut word = beans | self.claims;
        let far_side = self.sides[1 - player];
        // Each pass is a lap.
        let carry = loop {
            let end = next + hand;
            word += one_in_each(next, end.min(SIDE));
            if end > SIDE {
                break end - SIDE;
            }
            let last_hole = end - 1;
            let last = field(word, last_hole);
            // The turn ends in a hole that was empty, and in a claim.
            if !(2..CLAIMED).contains(&last) {
                break 0;
            }
            // `far_side` has every bit of its fields set, so any one of them tells the hole's side.
            let makes_claim = last == 4 && field(far_side, last_hole) & 1 == 1;
            if makes_claim {
                return None;
            }
            word -= last << (FIELD_BITS * last_hole);
            next = end;
            hand = last as usize;
        };
        Some(self.bank(word, far_side, carry))
    }

    /// Takes out of a sown `word` the beans that fell into claims. The mover's are on the `far_side`.
    #[inline(always)]
    fn bank(&self, word: u64, far_side: u64, carry: usize) -> Sown {
        // In each claimed field this is 64 less 1, which is the six bits under the flag.
        let claimed_counts = self.claims - (self.claims >> FLAG_SHIFT);
        let banked = word & claimed_counts;
        let gain = field_sum(banked & far_side) - field_sum(banked & !far_side);
        Sown { beans: word & !FLAGS & !banked, gain: gain as i8, carry }
    }
}

/// A hole's field of a word.
#[inline(always)]
fn field(word: u64, hole: usize) -> u64 {
    (word >> (FIELD_BITS * hole)) & FIELD
}

/// A word with one bean in each hole from `start` up to, but not including, `end`.
#[inline(always)]
fn one_in_each(start: usize, end: usize) -> u64 {
    let from_start = ONES << (FIELD_BITS * start);
    let before_end = !(u64::MAX << (FIELD_BITS * end));
    from_start & before_end
}

/// Adds to `all`, by rank, each way to add `count` beans to those already `placed`, using the holes
/// whose flags are in `free`.
fn arrange(free: u64, count: u64, placed: u64, all: &mut Vec<u64>) {
    if free == 0 {
        if count == 0 {
            all.push(placed);
        }
        return;
    }
    // The last free hole takes whatever is not left for the earlier ones.
    let last_flag = free.ilog2();
    let earlier = free ^ (1 << last_flag);
    let most_left = if earlier == 0 { 0 } else { count };
    for left in 0..=most_left {
        let in_last = (count - left) << (last_flag - FLAG_SHIFT);
        arrange(earlier, left, placed | in_last, all);
    }
}
