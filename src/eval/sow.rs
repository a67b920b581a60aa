//! Plays all of a node's moves at once, one in each lane of an AVX-512 vector.
//!
//! One move at a time, the end of nearly every relay is a branch that the processor gets wrong.
//! Here a place on the board is a bit's number, 0 to 125, across the two sides' words.

use std::arch::x86_64::*;

use bytemuck::cast;

use crate::rules::{Board, Child, Children, FLAGS, MAX_LAPS, NO_CLAIM, Node, ONES};

const SIDE_BITS: u64 = 63;

/// Whether the processor has the instructions, and a vector has a lane for each move.
#[inline(always)]
pub(crate) fn can_expand(node: Node) -> bool {
    node.board.moves().flags() != FLAGS
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

/// As `Node::expand`, where `can_expand` allows it.
#[target_feature(enable = "avx512bw,avx512dq,bmi2,popcnt")]
pub(crate) fn expand(node: Node, children: &mut Children) {
    let all = |value: u64| cast([value; 8]);
    let multiples = |unit: u64| cast([0, unit, 2 * unit, 3 * unit, 0, 0, 0, 0]);
    let times_seven = |count| _mm512_sub_epi64(_mm512_slli_epi64::<3>(count), count);
    // One bean for each hole after a place, on either side. A shift past 63 gives zero.
    let after = |place| {
        let far = _mm512_subs_epu16(place, all(SIDE_BITS - 7));
        [_mm512_sllv_epi64(all(ONES << 7), place), _mm512_sllv_epi64(all(ONES), far)]
    };

    let moves = _pext_u64(node.board.moves().flags(), FLAGS) as u16;
    let lanes =
        _mm512_maskz_compress_epi32(moves, cast([0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0, 0, 0, 0]));
    let lanes = _mm512_cvtepu32_epi64(_mm512_castsi512_si256(lanes));
    let mut sides = node.board.words().map(all);
    let mut place = times_seven(lanes);
    // Spare lanes play the first hole, which may be a claim.
    let mut beans = _mm512_and_si512(_mm512_srlv_epi64(sides[0], place), all(63));
    let (mut ahead, mut claims) = (after(place), 0);
    for _ in 0..MAX_LAPS {
        let far = _mm512_sub_epi64(place, all(SIDE_BITS));
        let lifted = [_mm512_sllv_epi64(beans, place), _mm512_sllv_epi64(beans, far)];
        let end = _mm512_add_epi64(place, times_seven(beans));
        // Multiplying by 521/65536 divides such a number by 126.
        let rounds = _mm512_mulhi_epu16(end, all(521));
        place = _mm512_sub_epi64(end, _mm512_permutexvar_epi64(rounds, multiples(2 * SIDE_BITS)));
        let (each, beyond) = (_mm512_permutexvar_epi64(rounds, multiples(ONES)), after(place));
        for side in 0..2 {
            let kept = _mm512_add_epi64(_mm512_sub_epi64(sides[side], lifted[side]), ahead[side]);
            sides[side] = _mm512_sub_epi64(_mm512_add_epi64(kept, each), beyond[side]);
        }
        ahead = beyond;

        let is_far = _mm512_cmpge_epu64_mask(place, all(SIDE_BITS));
        let far = _mm512_sub_epi64(place, all(SIDE_BITS));
        let last =
            _mm512_mask_srlv_epi64(_mm512_srlv_epi64(sides[0], place), is_far, sides[1], far);
        let last = _mm512_and_si512(last, all(127));
        claims = _mm512_mask_cmpeq_epu64_mask(is_far, last, all(4));
        let goes_on =
            _mm512_mask_cmplt_epu64_mask(!claims, _mm512_sub_epi64(last, all(2)), all(62));
        if goes_on == 0 {
            break;
        }
        // A turn that has ended sows laps of no beans.
        beans = _mm512_maskz_mov_epi64(goes_on, last);
    }

    let far = _mm512_sub_epi64(place, all(SIDE_BITS));
    sides[1] = _mm512_or_si512(sides[1], _mm512_maskz_sllv_epi64(claims, all(64), far));
    // Multiplying by 9363/65536 divides by seven.
    let claim = _mm512_mulhi_epu16(far, all(9363));
    let claim = _mm512_mask_mov_epi64(all(NO_CLAIM.into()), claims, claim);
    // As in `Board::bank`. The top bit of a word has taken what fell off its end, and is cleared.
    let mut banked = sides;
    for (side, banked) in sides.iter_mut().zip(&mut banked) {
        let flags = _mm512_and_si512(*side, all(FLAGS));
        let beans = _mm512_and_si512(*side, _mm512_sub_epi64(flags, _mm512_srli_epi64::<6>(flags)));
        *side = _mm512_and_si512(_mm512_xor_si512(*side, beans), all(u64::MAX >> 1));
        *banked = _mm512_srli_epi64::<57>(_mm512_mullo_epi64(beans, all(ONES << 1)));
    }
    let gains = _mm512_sub_epi64(banked[1], banked[0]);

    let [mine, theirs, lanes, gains, claim]: [[u64; 8]; 5] =
        cast([sides[0], sides[1], lanes, gains, claim]);
    for index in 0..moves.count_ones().min(8) as usize {
        children.push(Child {
            node: node.followed_by(Board::from_words([theirs[index], mine[index]])),
            offset: lanes[index] as u8,
            gain: gains[index] as i8,
            claim: claim[index] as u8,
        });
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    fn compare(holes: [(u8, bool); 18]) {
        let node = Node { board: Board::new(holes), turns: 0 };
        let (mut at_once, mut in_turn) = (Children::new(), Children::new());
        node.expand(&mut at_once);
        node.expand_in_turn(&mut in_turn);
        assert_eq!(at_once, in_turn, "{holes:?}");
    }

    #[test]
    fn an_endless_relay_is_cut_at_the_same_lap() {
        compare([4, 6, 5, 3, 2, 3, 2, 1, 0, 2, 1, 8, 2, 4, 0, 5, 6, 0].map(|beans| (beans, false)));
    }

    #[test]
    fn all_at_once_is_the_same_as_one_after_another() {
        let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
        for round in 0..30_000 {
            // Few holes make the large piles that go round the board, and no claims the long relays.
            let (mut holes, piles) = ([(0, false); 18], rng.random_range(1..=18));
            let first = rng.random_range(0..18);
            for _ in 0..rng.random_range(1..=54).max(54 * (round % 2)) {
                holes[(first + 7 * rng.random_range(0..piles)) % 18].0 += 1;
            }
            for _ in 0..round % 3 {
                holes[rng.random_range(0..18)] = (0, true);
            }
            compare(holes);
        }
    }
}
