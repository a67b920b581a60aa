//! Sowing in AVX2: a turn in each of a vector's four lanes.

use std::arch::x86_64::*;
use std::array::from_fn;

use bytemuck::{Zeroable, cast};

use crate::game::{BATCH, Board, BoardBatch, Children, MAX_LAPS, Node, ONES};

const SIDE_BITS: u64 = 63;
const SLOTS: usize = 9 * BATCH + 4;

/// A vector with this value in every lane.
#[inline(always)]
fn all(value: u64) -> __m256i {
    cast([value; 4])
}

/// Four turns, each between two of its laps.
#[derive(Clone, Copy)]
struct Relays {
    /// The top bit of a word takes what falls off its end, and means nothing.
    sides: [__m256i; 2],
    place: __m256i,
    /// The field at `place`.
    beans: __m256i,
}

impl Relays {
    /// Sows one lap in each lane, and makes the claims that it earns. Returns all ones in each lane
    /// whose relay goes on, and zero in the others.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn sow_lap(&mut self) -> __m256i {
        let Relays { sides: [mine, theirs], place, beans } = *self;
        // Where the last bean falls, after how many whole rounds of the board. A hole is 7 bits.
        let end = _mm256_add_epi64(place, _mm256_mullo_epi16(beans, all(7)));
        // Multiplying by 521/65536 divides such a number by 126.
        let rounds = _mm256_mulhi_epu16(end, all(521));
        let last = _mm256_sub_epi64(end, _mm256_mullo_epi16(rounds, all(2 * SIDE_BITS)));

        // Each round puts a bean in every hole. `ONES * rounds` is looked up in 32-bit halves: the
        // low ones are at 0 to 3 of `multiples`, and the high ones at 4 to 7.
        let halves = _mm256_or_si256(_mm256_shuffle_epi32::<0xA0>(rounds), all(4 << 32));
        let multiples: [u32; 8] = from_fn(|at| ((ONES * (at as u64 % 4)) >> (at / 4 * 32)) as u32);
        let each = _mm256_permutevar8x32_epi32(cast(multiples), halves);

        // Lift the beans, add one to every hole after the first place, and take one from every hole
        // after the last. A shift past 63 gives zero, so each place acts only on its own side.
        let far_place = _mm256_sub_epi64(place, all(SIDE_BITS));
        let far_last = _mm256_sub_epi64(last, all(SIDE_BITS));
        let far_after =
            |place| _mm256_sllv_epi64(all(ONES), _mm256_subs_epu16(place, all(SIDE_BITS - 7)));
        let near_sown = _mm256_sllv_epi64(_mm256_sub_epi64(all(ONES << 7), beans), place);
        let near_change = _mm256_sub_epi64(near_sown, _mm256_sllv_epi64(all(ONES << 7), last));
        let far_sown = _mm256_sub_epi64(far_after(place), _mm256_sllv_epi64(beans, far_place));
        let mine = _mm256_add_epi64(_mm256_add_epi64(mine, near_change), each);
        let theirs = _mm256_add_epi64(_mm256_add_epi64(theirs, far_sown), each);
        let theirs = _mm256_sub_epi64(theirs, far_after(last));

        // Read the last hole's field. The side that it is not on gives zero.
        let from_last = _mm256_srlv_epi64(_mm256_and_si256(mine, all(u64::MAX >> 1)), last);
        let near_field = _mm256_and_si256(from_last, all(127));
        let far_field = _mm256_and_si256(_mm256_srlv_epi64(theirs, far_last), all(127));
        let field = _mm256_or_si256(near_field, far_field);

        // Four on the far side is a claim.
        let claims = _mm256_cmpeq_epi64(far_field, all(4));
        let flag = _mm256_sllv_epi64(_mm256_and_si256(claims, all(64)), far_last);
        *self = Relays { sides: [mine, _mm256_or_si256(theirs, flag)], place: last, beans: field };

        // Any other field from 2 to 63 goes on. Doubling a claimed one sets the sign of its byte,
        // so one comparison does, and its result is then copied to the whole lane.
        let doubled = _mm256_add_epi8(field, field);
        let goes_on = _mm256_shuffle_epi8(
            _mm256_cmpgt_epi8(doubled, all(2)),
            cast([0, 8, 0, 8].map(|at: u64| at * 0x0101_0101_0101_0101)),
        );
        _mm256_andnot_si256(claims, goes_on)
    }

    /// The boards as the opponent sees them.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn finish(self) -> [Board; 4] {
        let [mine, theirs] = self.sides.map(|side| _mm256_and_si256(side, all(u64::MAX >> 1)));
        // Unpacking pairs up the two sides of lanes 0 and 2, and those of lanes 1 and 3.
        let even: [[u64; 2]; 2] = cast(_mm256_unpacklo_epi64(theirs, mine));
        let odd: [[u64; 2]; 2] = cast(_mm256_unpackhi_epi64(theirs, mine));
        [even[0], odd[0], even[1], odd[1]].map(Board::from_words)
    }

    /// Moves the lanes in `mask` to the front, and the others to the back in falling order.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn partition(self, mask: usize) -> Relays {
        let order = |lanes| _mm256_permutevar8x32_epi32(lanes, cast(PARTITIONS[mask % 16]));
        let Relays { sides: [mine, theirs], place, beans } = self;
        Relays { sides: [order(mine), order(theirs)], place: order(place), beans: order(beans) }
    }
}

/// As `Node::expand`, for up to eight moves. They sow their laps side by side, in two vectors.
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn expand(node: Node, children: &mut Children) {
    let moves = node.board.moves();
    // A field starts six bits under its flag. Spare lanes play the first hole, which may be empty.
    let mut starts = moves.flags() >> 6;
    let places: [u64; 8] = from_fn(|_| {
        let place = starts.trailing_zeros() % 64;
        starts &= starts.wrapping_sub(1);
        place.into()
    });
    let sides = node.board.words().map(all);
    let start = |place| {
        let beans = _mm256_and_si256(_mm256_srlv_epi64(sides[0], place), all(63));
        Relays { sides, place, beans }
    };
    let [first, second]: [__m256i; 2] = cast(places);
    let mut halves = [start(first), start(second)];
    for _ in 0..MAX_LAPS {
        let mut going = all(0);
        for relays in &mut halves {
            let goes_on = relays.sow_lap();
            // A turn that has ended sows laps of no beans.
            relays.beans = _mm256_and_si256(relays.beans, goes_on);
            going = _mm256_or_si256(going, goes_on);
        }
        if mask_of(going) == 0 {
            break;
        }
    }
    let boards = [halves[0].finish(), halves[1].finish()];
    for (offset, &board) in moves.zip(boards.as_flattened()) {
        children.push(node.child(offset, board));
    }
}

/// By a mask of lanes: the 32-bit halves that `Relays::partition` takes, in order.
static PARTITIONS: [[u32; 8]; 16] = {
    let mut table = [[0; 8]; 16];
    let mut mask = 0;
    while mask < 16 {
        let mut lane = 0;
        let mut front = 0;
        while lane < 4 {
            let is_kept = mask >> lane & 1;
            let to = if is_kept == 1 { front } else { 3 - (lane - front) };
            table[mask][2 * to] = 2 * lane as u32;
            table[mask][2 * to + 1] = 2 * lane as u32 + 1;
            lane += 1;
            front += is_kept;
        }
        mask += 1;
    }
    table
};

/// A bit for each lane, which is set if the top bit of that lane is.
#[inline]
#[target_feature(enable = "avx2")]
fn mask_of(lanes: __m256i) -> usize {
    _mm256_movemask_pd(_mm256_castsi256_pd(lanes)) as usize
}

/// The relays that are still going: a list for each vector of `Relays`.
#[derive(Zeroable)]
pub(super) struct RelayQueue([[u64; SLOTS]; 4]);

impl RelayQueue {
    /// The four relays from place `at` on.
    #[inline(always)]
    fn read(&self, at: usize) -> Relays {
        let [mine, theirs, place, beans] = from_fn(|list| {
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(&self.0[list][at..at + 4]))
        });
        Relays { sides: [mine, theirs], place, beans }
    }

    /// Puts four relays at the places from `at` on.
    #[inline(always)]
    fn write(&mut self, at: usize, relays: Relays) {
        let Relays { sides: [mine, theirs], place, beans } = relays;
        for (list, lanes) in self.0.iter_mut().zip([mine, theirs, place, beans]) {
            list[at..at + 4].copy_from_slice(&cast::<_, [u64; 4]>(lanes));
        }
    }
}

/// Plays every move of the boards, and returns the boards that follow. It is a `Kernel`.
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn play_all<'a>(
    queue: &mut RelayQueue,
    boards: &[Board],
    out: &'a mut BoardBatch,
) -> &'a mut [Board] {
    // Queue a relay for each legal move, taking the same hole of four boards at a time.
    let mut going = 0;
    for four in boards.chunks(4) {
        let words =
            |side: usize| from_fn(|lane| four.get(lane).map_or(0, |board| board.words()[side]));
        let sides: [__m256i; 2] = cast::<[[u64; 4]; 2], _>([words(0), words(1)]);
        for place in (0..SIDE_BITS).step_by(7) {
            let beans = _mm256_and_si256(_mm256_srlv_epi64(sides[0], all(place)), all(127));
            let has_beans = _mm256_cmpgt_epi64(beans, all(0));
            // The shift brings a field's claim flag to the top of its lane.
            let legal = mask_of(_mm256_andnot_si256(_mm256_slli_epi64::<57>(beans), has_beans));
            queue.write(going, Relays { sides, place: all(place), beans }.partition(legal));
            going += legal.count_ones() as usize;
        }
    }
    // Each round sows a lap of every relay, and closes the gaps that the ended ones leave.
    // The ended turns are at the back of their vectors, so their list grows downwards.
    let mut first = SLOTS;
    for laps_left in (0..MAX_LAPS).rev() {
        let count = std::mem::take(&mut going);
        for at in (0..count).step_by(4) {
            let mut relays = queue.read(at);
            let used = (count - at).min(4);
            // No lane goes on after the last lap, nor does one past the end of the queue.
            let allowed = if laps_left > 0 { (1 << used) - 1 } else { 0 };
            let goes_on = mask_of(relays.sow_lap()) & allowed;
            let relays = relays.partition(goes_on);
            let kept = goes_on.count_ones() as usize;
            queue.write(going, relays);
            out[first - 4..first].copy_from_slice(&relays.finish());
            going += kept;
            first -= used - kept;
        }
        if going == 0 {
            break;
        }
    }
    &mut out[first..]
}
