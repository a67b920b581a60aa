//! Nine holes in a row, packed as a side of a board is: how their beans are ranked and sown.

use crate::game::{FLAGS, ONES, field_sum};

/// All nine fields.
pub(super) const FIELDS: u64 = u64::MAX >> 1;

/// `FEWER[holes][beans]` is the number of ways to put fewer than `beans` into `holes`. Row 0 is
/// left at zero, for the holes that add nothing to a rank.
static FEWER: [[u32; 32]; 16] = {
    let mut ways = [[0; 32]; 16];
    let mut holes = 1;
    while holes < 9 {
        let mut beans = 1;
        while beans < 32 {
            let exactly = if holes == 1 { 1 } else { ways[holes - 1][beans] };
            ways[holes][beans] = ways[holes][beans - 1] + exactly;
            beans += 1;
        }
        holes += 1;
    }
    ways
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
        let holes = 9 - claims.count_ones() as usize;
        let mut rows = [0; 8];
        let free = (0..9).filter(|hole| claims >> (7 * hole) & 64 == 0);
        for (row, hole) in (1..holes).zip(free) {
            rows[hole] = row as u8;
        }
        Half { claims, sides: [first, FIELDS & !first], holes, rows }
    }

    /// The number of ways in which `count` beans can lie here.
    #[inline(always)]
    pub(super) fn ways(&self, count: usize) -> usize {
        match self.holes {
            0 => usize::from(count == 0),
            1 => 1,
            holes => FEWER[(holes - 1) % 16][(count + 1) % 32] as usize,
        }
    }

    /// The count of some beans, and their place among the `ways` for that count.
    ///
    /// This is the combinatorial rank of the running sums, so it falls whenever beans move forwards.
    #[inline(always)]
    pub(super) fn rank(&self, beans: u64) -> (usize, usize) {
        let sums = beans.wrapping_mul(ONES);
        let mut rank = 0;
        for (hole, row) in self.rows.into_iter().enumerate() {
            rank += FEWER[usize::from(row) % 16][(sums >> (7 * hole)) as usize % 32];
        }
        ((sums >> 56) as usize % 32, rank as usize)
    }

    /// Every way in which `count` beans can lie here, in the order of their ranks.
    pub(super) fn all(&self, count: usize) -> Vec<u64> {
        fn fill(free: u64, count: u64, later: u64, all: &mut Vec<u64>) {
            let Some(flag) = free.checked_ilog2() else {
                return all.extend((count == 0).then_some(later));
            };
            let earlier = free ^ 1 << flag;
            for left in 0..=if earlier == 0 { 0 } else { count } {
                fill(earlier, left, later | (count - left) << (flag - 6), all);
            }
        }
        let mut all = Vec::with_capacity(self.ways(count));
        fill(FLAGS & !self.claims, count as u64, 0, &mut all);
        all
    }

    /// The holes here that `player` may lift.
    #[inline(always)]
    pub(super) fn moves(&self, beans: u64, player: usize) -> impl Iterator<Item = usize> + use<> {
        let mut flags = ((beans & self.sides[player]) + (FLAGS - ONES)) & FLAGS;
        std::iter::from_fn(move || {
            if flags == 0 {
                return None;
            }
            let hole = flags.trailing_zeros() as usize / 7;
            flags &= flags - 1;
            Some(hole)
        })
    }

    pub(super) fn has_moves(&self, beans: u64, player: usize) -> bool {
        beans & self.sides[player] != 0
    }

    /// Starts a turn from one of `moves`. None if it makes a claim here.
    #[inline(always)]
    pub(super) fn lift(&self, beans: u64, player: usize, hole: usize) -> Option<Sown> {
        let hand = beans >> (7 * hole) & 127;
        self.sow(beans - (hand << (7 * hole)), player, hole + 1, hand as usize)
    }

    /// Goes on with a turn that drops the first bean of its `hand` into the hole `next`.
    #[inline(always)]
    pub(super) fn sow(
        &self,
        beans: u64,
        player: usize,
        mut next: usize,
        mut hand: usize,
    ) -> Option<Sown> {
        let mut word = beans | self.claims;
        let far = self.sides[1 - player];
        let carry = loop {
            let end = next + hand;
            word += (ONES << (7 * next)) & !(u64::MAX << (7 * end.min(9)));
            if end > 9 {
                break end - 9;
            }
            let shift = 7 * (end - 1);
            let last = word >> shift & 127;
            if !(2..64).contains(&last) {
                break 0;
            }
            if last == 4 && far >> shift & 1 == 1 {
                return None;
            }
            word -= last << shift;
            next = end;
            hand = last as usize;
        };
        let banked = word & (self.claims - (self.claims >> 6));
        let gain = (field_sum(banked & far) - field_sum(banked & !far)) as i8;
        Some(Sown { beans: word & !FLAGS & !banked, gain, carry })
    }
}
