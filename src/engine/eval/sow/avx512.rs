//! Sowing in AVX-512: all of a node's moves at once, one in each lane.

use std::arch::x86_64::*;

use bytemuck::cast;

use crate::game::{Board, Child, Children, FLAGS, MAX_LAPS, NO_CLAIM, Node, ONES};

const SIDE_BITS: u64 = 63;

/// As `Node::expand`, for up to eight moves.
#[target_feature(enable = "avx512bw,avx512dq,bmi2,popcnt")]
pub(super) fn expand(node: Node, children: &mut Children) {
    // A vector with one value in every lane.
    let all = |value: u64| cast([value; 8]);
    // A table to look up 0 to 3 times `unit` in.
    let multiples = |unit: u64| cast([0, unit, 2 * unit, 3 * unit, 0, 0, 0, 0]);
    let times_seven = |count| _mm512_sub_epi64(_mm512_slli_epi64::<3>(count), count);
    // One bean for each hole after a place, on either side. A shift past 63 gives zero.
    let after = |place| {
        let far = _mm512_subs_epu16(place, all(SIDE_BITS - 7));
        [_mm512_sllv_epi64(all(ONES << 7), place), _mm512_sllv_epi64(all(ONES), far)]
    };

    // Give each legal move's offset a lane, from the first lane on.
    let moves = _pext_u64(node.board.moves().flags(), FLAGS) as u16;
    let packed =
        _mm512_maskz_compress_epi32(moves, cast([0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0, 0, 0, 0]));
    let offsets = _mm512_cvtepu32_epi64(_mm512_castsi512_si256(packed));
    let mut sides = node.board.words().map(all);
    let mut place = times_seven(offsets);
    // Spare lanes play the first hole, which may be a claim.
    let mut beans = _mm512_and_si512(_mm512_srlv_epi64(sides[0], place), all(63));
    let mut ahead = after(place);
    let mut claims = 0;
    for _ in 0..MAX_LAPS {
        // Sow a lap: lift the beans, add one to every hole after the old place and one for each
        // whole round of the board, and take one from every hole after the new place.
        let far = _mm512_sub_epi64(place, all(SIDE_BITS));
        let lifted = [_mm512_sllv_epi64(beans, place), _mm512_sllv_epi64(beans, far)];
        let end = _mm512_add_epi64(place, times_seven(beans));
        // Multiplying by 521/65536 divides such a number by 126.
        let rounds = _mm512_mulhi_epu16(end, all(521));
        place = _mm512_sub_epi64(end, _mm512_permutexvar_epi64(rounds, multiples(2 * SIDE_BITS)));
        let each = _mm512_permutexvar_epi64(rounds, multiples(ONES));
        let beyond = after(place);
        for side in 0..2 {
            let kept = _mm512_add_epi64(_mm512_sub_epi64(sides[side], lifted[side]), ahead[side]);
            sides[side] = _mm512_sub_epi64(_mm512_add_epi64(kept, each), beyond[side]);
        }
        ahead = beyond;

        // Read the last hole's field. Four on the far side claims, and any other from 2 to 63
        // goes on.
        let is_far = _mm512_cmpge_epu64_mask(place, all(SIDE_BITS));
        let far = _mm512_sub_epi64(place, all(SIDE_BITS));
        let from_last =
            _mm512_mask_srlv_epi64(_mm512_srlv_epi64(sides[0], place), is_far, sides[1], far);
        let last = _mm512_and_si512(from_last, all(127));
        claims = _mm512_mask_cmpeq_epu64_mask(is_far, last, all(4));
        let goes_on =
            _mm512_mask_cmplt_epu64_mask(!claims, _mm512_sub_epi64(last, all(2)), all(62));
        if goes_on == 0 {
            break;
        }
        // A turn that has ended sows laps of no beans.
        beans = _mm512_maskz_mov_epi64(goes_on, last);
    }

    // Set the flag of each claim, and find its offset.
    let far = _mm512_sub_epi64(place, all(SIDE_BITS));
    sides[1] = _mm512_or_si512(sides[1], _mm512_maskz_sllv_epi64(claims, all(64), far));
    // Multiplying by 9363/65536 divides by seven.
    let far_offset = _mm512_mulhi_epu16(far, all(9363));
    let claim = _mm512_mask_mov_epi64(all(NO_CLAIM.into()), claims, far_offset);

    // Empty the claims and add up their beans, as in `Board::bank`. The top bit of a word has taken
    // what fell off its end, and is cleared.
    let mut banked = sides;
    for (side, banked) in sides.iter_mut().zip(&mut banked) {
        let flags = _mm512_and_si512(*side, all(FLAGS));
        let beans = _mm512_and_si512(*side, _mm512_sub_epi64(flags, _mm512_srli_epi64::<6>(flags)));
        *side = _mm512_and_si512(_mm512_xor_si512(*side, beans), all(u64::MAX >> 1));
        *banked = _mm512_srli_epi64::<57>(_mm512_mullo_epi64(beans, all(ONES << 1)));
    }
    let gains = _mm512_sub_epi64(banked[1], banked[0]);

    let [mine, theirs, offsets, gains, claim]: [[u64; 8]; 5] =
        cast([sides[0], sides[1], offsets, gains, claim]);
    for index in 0..moves.count_ones().min(8) as usize {
        children.push(Child {
            node: node.followed_by(Board::from_words([theirs[index], mine[index]])),
            offset: offsets[index] as u8,
            gain: gains[index] as i8,
            claim: claim[index] as u8,
        });
    }
}
