//! The packed board, and sowing on it.
//!
//! A side is one `u64` of nine 7-bit fields, each a 6-bit count under a claim flag. No count passes
//! 54, so fields never carry into each other, and a lap is one table look-up and two additions.

use std::hint::select_unpredictable;

use super::hole::{HOLES, SIDE};

/// The most beans that a board may hold.
pub(crate) const MAX_BEANS: u32 = 54;
/// Endless relays exist, so a turn ends after this many laps.
pub(crate) const MAX_LAPS: u32 = 1000;

pub(crate) const FIELD_BITS: usize = 7;
/// The claim flag of the lowest field.
pub(crate) const CLAIMED: u64 = 64;
/// All the bits of the lowest field.
pub(crate) const FIELD: u64 = 127;
/// The low bit of every field.
pub(crate) const ONES: u64 = 0x0102_0408_1020_4081;
/// The claim flag of every field.
pub(crate) const FLAGS: u64 = ONES * CLAIMED;

/// The rows that each hole has in `LAPS`: one for every value of its field, and some spare ones so
/// that the busy rows of different holes do not compete for the same lines of the cache.
const ROWS: usize = 142;

/// What follows when a hole's field has some value: the lap that lifts it, or the end of the turn.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct LapEffect {
    /// What the lap adds to each word.
    added: [u64; 2],
    /// The flag that ending here sets on the opponent's side.
    claim: u64,
    /// Where the last bean falls: the hole's first row, its word, and its shift in the word.
    next: u16,
    side: u8,
    shift: u8,
    /// A relay that has just made the field this value goes on.
    goes_on: bool,
}

/// Indexed by `ROWS * hole + field`. The length is a power of two to spare a bounds check.
static LAPS: [LapEffect; 4096] = {
    let blank = LapEffect { added: [0; 2], claim: 0, next: 0, side: 0, shift: 0, goes_on: false };
    let mut laps = [blank; 4096];
    let mut row = 0;
    while row < HOLES * ROWS {
        if row % ROWS <= MAX_BEANS as usize {
            laps[row] = LapEffect::new(row / ROWS, row % ROWS);
        }
        row += 1;
    }
    laps
};

impl LapEffect {
    /// The lap that lifts `beans` from the hole `origin`, and what ending on so many there brings.
    const fn new(origin: usize, beans: usize) -> LapEffect {
        let mut added = [0u64; 2];
        // Adding the negative of the beans empties the hole.
        added[origin / SIDE] = ((beans as u64) << shift(origin)).wrapping_neg();
        let mut step = 1;
        while step <= beans {
            let hole = (origin + step) % HOLES;
            added[hole / SIDE] = added[hole / SIDE].wrapping_add(1 << shift(hole));
            step += 1;
        }
        let last = (origin + beans) % HOLES;
        let claims = beans == 4 && origin >= SIDE;
        LapEffect {
            added,
            claim: if claims { CLAIMED << shift(origin) } else { 0 },
            next: (ROWS * last) as u16,
            side: (last / SIDE) as u8,
            shift: shift(last) as u8,
            // A count of 1 means that the hole was empty before the last bean.
            goes_on: beans > 1 && !claims,
        }
    }
}

/// The first bit of a hole's field in its side's word.
const fn shift(hole: usize) -> usize {
    FIELD_BITS * (hole % SIDE)
}

/// The sum of a word's fields, which must be under 128.
pub(crate) fn field_sum(word: u64) -> i32 {
    // The product adds all the fields up in the last one.
    ((word.wrapping_mul(ONES) >> shift(SIDE - 1)) & FIELD) as i32
}

/// The lowest field whose flag is set, or 9 if none is.
fn first_flag(flags: u64) -> usize {
    // A flag is bit 7n + 6, and multiplying by 37/256 divides such a number by seven.
    (flags.trailing_zeros() as usize * 37) >> 8
}

/// A mask of the six count bits of every claimed field in `word`.
fn claimed_counts(word: u64) -> u64 {
    // In each claimed field this is 64 less 1, which is the six bits under the flag.
    let flags = word & FLAGS;
    flags - (flags >> 6)
}

/// The board as the player to move sees it: his holes are 0 to 8, and his opponent's 9 to 17.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    mine: u64,
    theirs: u64,
}

impl Board {
    /// Three beans in every hole.
    pub(crate) const START: Board = Board { mine: 3 * ONES, theirs: 3 * ONES };

    /// A board from each hole's count and claim. The counts must add up to `MAX_BEANS` at most.
    pub(crate) fn new(holes: [(u8, bool); HOLES]) -> Board {
        let mut words = [0; 2];
        for (hole, (beans, claimed)) in holes.into_iter().enumerate() {
            let flag = if claimed { CLAIMED } else { 0 };
            words[hole / SIDE] |= (u64::from(beans) + flag) << shift(hole);
        }
        Board { mine: words[0], theirs: words[1] }
    }

    /// A board from each hole's count, with nothing claimed.
    pub(crate) fn unclaimed(counts: [u8; HOLES]) -> Board {
        Board::new(counts.map(|beans| (beans, false)))
    }

    /// The inverse of `words`.
    pub(crate) fn from_words(words: [u64; 2]) -> Board {
        let [mine, theirs] = words;
        Board { mine, theirs }
    }

    /// The packed sides, the mover's first.
    pub(crate) fn words(self) -> [u64; 2] {
        [self.mine, self.theirs]
    }

    /// The same board as the other player sees it.
    #[must_use]
    pub(crate) fn flipped(self) -> Board {
        Board { mine: self.theirs, theirs: self.mine }
    }

    /// A hole's count, plus 64 if it is claimed.
    pub(crate) fn field(self, hole: usize) -> u8 {
        let word = if hole < SIDE { self.mine } else { self.theirs };
        ((word >> shift(hole)) & FIELD) as u8
    }

    pub(crate) fn beans(self, hole: usize) -> u8 {
        self.field(hole) % CLAIMED as u8
    }

    pub(crate) fn is_claimed(self, hole: usize) -> bool {
        self.field(hole) >= CLAIMED as u8
    }

    pub(crate) fn has_claims(self) -> bool {
        (self.mine | self.theirs) & FLAGS != 0
    }

    /// The lowest claimed hole.
    #[inline(always)]
    pub(crate) fn first_claim(self) -> Option<usize> {
        let [mine, theirs] = self.words().map(|word| first_flag(word & FLAGS));
        // `first_flag` gives `SIDE` for a side with no claim.
        let first = if mine < SIDE { mine } else { SIDE + theirs };
        if self.has_claims() { Some(first) } else { None }
    }

    /// The beans in the mover's claims, and in his opponent's.
    pub(crate) fn claimed_beans(self) -> [i32; 2] {
        // A player's claims lie on the other side.
        [self.theirs, self.mine].map(|word| field_sum(word & claimed_counts(word)))
    }

    /// The beans in unclaimed holes on the mover's side, and on his opponent's.
    #[inline(always)]
    pub(crate) fn live_beans(self) -> [i32; 2] {
        self.words().map(|word| field_sum(word & !FLAGS & !claimed_counts(word)))
    }

    /// Empties the claims, whose beans never move again, and returns the mover's lead in them.
    pub(crate) fn bank(&mut self) -> i32 {
        let [mine, theirs] = self.claimed_beans();
        self.mine &= !claimed_counts(self.mine);
        self.theirs &= !claimed_counts(self.theirs);
        mine - theirs
    }

    /// The field of the opponent's side that was claimed on the way to `after`, or 9 if none was.
    pub(crate) fn claim_made(self, after: Board) -> usize {
        // `after` is seen by the opponent, so that side is its `mine`.
        first_flag((self.theirs ^ after.mine) & FLAGS)
    }

    /// The holes that the mover may lift.
    pub(crate) fn moves(self) -> Moves {
        let counts = self.mine & !FLAGS;
        // Adding 63 carries into the flag bit of every field that is not empty.
        let with_beans = (counts + (FLAGS - ONES)) & FLAGS;
        let unclaimed = !self.mine;
        Moves(with_beans & unclaimed)
    }

    /// Plays a whole turn from one of `moves`, and returns the board as the opponent sees it.
    #[inline(always)]
    #[must_use]
    pub(crate) fn play(self, hole: usize) -> Board {
        let mut relay = Relay::new(self, hole);
        for _ in 0..MAX_LAPS {
            if !relay.sow_lap() {
                break;
            }
        }
        relay.finish()
    }

    /// As `play`, but a four on the opponent's side is lifted like any other count.
    #[cold]
    pub(crate) fn play_without_claims(self, hole: usize) -> Board {
        let mut relay = Relay::new(self, hole);
        for _ in 0..MAX_LAPS {
            let goes_on = relay.sow_lap() || relay.would_claim();
            if !goes_on {
                break;
            }
        }
        relay.finish_without_claim()
    }
}

/// A turn between two of its laps.
#[derive(Clone, Copy, Default)]
pub(crate) struct Relay {
    board: Board,
    /// The row in `LAPS` of the hole last reached.
    row: usize,
}

impl Relay {
    /// A turn that is about to lift one of the mover's holes.
    #[inline(always)]
    pub(crate) fn new(board: Board, hole: usize) -> Relay {
        let field = (board.mine >> (FIELD_BITS * hole)) & FIELD;
        Relay { board, row: ROWS * hole + field as usize }
    }

    /// What follows from the hole last reached.
    #[inline(always)]
    fn lap(&self) -> &'static LapEffect {
        // The row is always in range. The remainder only spares a bounds check.
        &LAPS[self.row % LAPS.len()]
    }

    /// Sows one lap, and says whether another follows. Free of branches.
    #[inline(always)]
    pub(crate) fn sow_lap(&mut self) -> bool {
        let lap = self.lap();
        self.board.mine = self.board.mine.wrapping_add(lap.added[0]);
        self.board.theirs = self.board.theirs.wrapping_add(lap.added[1]);
        // The hole in which the last bean fell, with what it now holds, gives the next row.
        let word = select_unpredictable(lap.side == 0, self.board.mine, self.board.theirs);
        self.row = usize::from(lap.next) + ((word >> lap.shift) & FIELD) as usize;
        self.lap().goes_on
    }

    /// Whether the last lap made four in an unclaimed hole of the opponent's.
    pub(crate) fn would_claim(&self) -> bool {
        self.lap().claim != 0
    }

    /// Hands the board to the opponent, and claims nothing even if the last lap made a four.
    pub(crate) fn finish_without_claim(self) -> Board {
        self.board.flipped()
    }

    /// Makes the claim that the last lap earned, if any, and hands the board to the opponent.
    #[inline(always)]
    pub(crate) fn finish(self) -> Board {
        Board { mine: self.board.theirs | self.lap().claim, theirs: self.board.mine }
    }
}

/// A set of the mover's holes, which yields them in rising order.
#[derive(Clone, Copy)]
pub(crate) struct Moves(u64);

/// The offset that stands for a pass in a line of play.
pub(crate) const PASS: usize = SIDE;

impl Moves {
    pub(crate) const NONE: Moves = Moves(0);

    /// These moves, or `PASS` if there are none, without a branch. `first_flag` reads the top bit
    /// as a tenth field, and so as `PASS`.
    #[inline(always)]
    pub(crate) fn or_pass(self) -> Moves {
        let pass = u64::from(self.is_empty()) << 63;
        Moves(self.0 | pass)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// How many of these moves are from a hole before this one.
    #[inline(always)]
    pub(crate) fn count_before(self, hole: usize) -> usize {
        Moves(self.0 & ((1 << (FIELD_BITS * hole)) - 1)).len()
    }

    /// The flag of each hole's field.
    #[cfg(any(target_arch = "x86_64", feature = "python"))]
    pub(crate) fn flags(self) -> u64 {
        self.0
    }

    pub(crate) fn contains(self, hole: usize) -> bool {
        self.0 & (CLAIMED << (FIELD_BITS * hole)) != 0
    }
}

impl Iterator for Moves {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let hole = first_flag(self.0);
        // Clears the lowest bit.
        self.0 &= self.0 - 1;
        Some(hole)
    }
}
