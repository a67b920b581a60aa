//! Counts move paths, to check the rules and to time the kernel. Every move is played.

use std::hint::black_box;

use super::board::{Board, MAX_LAPS, Relay};
use super::position::{MAX_TURNS_UNCLAIMED, Position};

/// The most boards whose moves are sown side by side.
const BATCH: usize = 28;
/// Room for all their moves. A byte numbers them, which spares the bounds checks.
const SLOTS: usize = 256;

/// The number of ways to play `depth` moves, or `None` if `stopped` said so first.
pub(crate) fn perft(position: &Position, depth: u32, stopped: &dyn Fn() -> bool) -> Option<u64> {
    if depth == 0 {
        return Some(1);
    }
    // The batches know neither the race nor the limit on turns.
    let limit_in_reach = position.played().saturating_add(depth) > MAX_TURNS_UNCLAIMED
        && !position.board().has_claims();
    if !position.is_race() && !limit_in_reach {
        let mut levels = vec![[Relay::default(); SLOTS]; depth as usize];
        return count(&[position.board()], &mut levels, stopped);
    }
    let after = position.moves().filter_map(|hole| position.play(hole.into()).ok());
    after.map(|next| if stopped() { None } else { perft(&next, depth - 1, stopped) }).sum()
}

/// Counts the paths from up to `BATCH` boards, with one of `levels` for each move to go.
fn count(
    boards: &[Board],
    levels: &mut [[Relay; SLOTS]],
    stopped: &dyn Fn() -> bool,
) -> Option<u64> {
    let (relays, deeper) = levels.split_first_mut()?;
    let ended = sow_all(boards, relays);
    if deeper.is_empty() {
        for relay in ended {
            black_box(relay.finish());
        }
        return Some(ended.len() as u64);
    }
    let mut paths = 0;
    for batch in ended.chunks(BATCH) {
        if stopped() {
            return None;
        }
        let mut boards = [Board::default(); BATCH];
        for (board, relay) in boards.iter_mut().zip(batch) {
            *board = relay.finish();
        }
        paths += count(&boards[..batch.len()], deeper, stopped)?;
    }
    Some(paths)
}

/// Sows every move of every board, a lap of each in turn.
///
/// The processor cannot guess when a relay ends. So each is written to a list, which grows only if
/// it belongs there: nothing branches, and the laps of different moves overlap.
fn sow_all<'a>(boards: &[Board], relays: &'a mut [Relay; SLOTS]) -> &'a [Relay] {
    let mut total = 0;
    for &board in boards {
        for hole in 0..9 {
            relays[total % SLOTS] = Relay::new(board, hole);
            total += usize::from(board.moves().contains(hole));
        }
    }
    let (mut moving, mut in_motion) = ([0u8; SLOTS], 0u8);
    for (slot, relay) in (0..).zip(&mut relays[..total]) {
        moving[usize::from(in_motion)] = slot;
        in_motion += u8::from(relay.sow_lap());
    }
    for _ in 1..MAX_LAPS {
        if in_motion == 0 {
            break;
        }
        for index in 0..std::mem::take(&mut in_motion) {
            let slot = moving[usize::from(index)];
            moving[usize::from(in_motion)] = slot;
            in_motion += u8::from(relays[usize::from(slot)].sow_lap());
        }
    }
    &relays[..total]
}
