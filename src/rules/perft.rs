//! Counts move paths, to check the rules and to time the kernel. Every move is played.

use std::hint::black_box;

use super::board::{Board, MAX_LAPS, Relay};
use super::position::{MAX_TURNS_UNCLAIMED, Position};

/// The most boards whose moves are sown side by side.
const BATCH: usize = 48;
/// Room for all their moves. A power of two, to spare the bounds checks.
const SLOTS: usize = 512;

/// The number of ways to play `depth` moves, or `None` if `stopped` said so first.
pub(crate) fn perft(position: &Position, depth: u32, stopped: &dyn Fn() -> bool) -> Option<u64> {
    if depth == 0 {
        return Some(1);
    }
    // The batches know neither the race nor the limit on turns.
    let limit_in_reach = position.played().saturating_add(depth) > MAX_TURNS_UNCLAIMED
        && !position.board().has_claims();
    if !position.is_race() && !limit_in_reach {
        let mut levels = vec![[Relay::default(); SLOTS]; depth as usize + 1];
        let (moving, levels) = levels.split_first_mut()?;
        return count(&[position.board()], moving, levels, stopped);
    }
    let after = position.moves().filter_map(|hole| position.play(hole.into()).ok());
    after.map(|next| if stopped() { None } else { perft(&next, depth - 1, stopped) }).sum()
}

/// Counts the paths from up to `BATCH` boards, with one of `levels` for each move to go.
fn count(
    boards: &[Board],
    moving: &mut [Relay; SLOTS],
    levels: &mut [[Relay; SLOTS]],
    stopped: &dyn Fn() -> bool,
) -> Option<u64> {
    let (ended, deeper) = levels.split_first_mut()?;
    let ended = sow_all(boards, moving, ended);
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
        paths += count(&boards[..batch.len()], moving, deeper, stopped)?;
    }
    Some(paths)
}

/// Sows every move of every board, a lap of each in turn.
///
/// The processor cannot guess when a relay ends. So each one is written to both lists and only the
/// right list grows: nothing branches, and the laps of different moves overlap.
fn sow_all<'a>(
    boards: &[Board],
    moving: &mut [Relay; SLOTS],
    ended: &'a mut [Relay; SLOTS],
) -> &'a [Relay] {
    let (mut in_motion, mut done) = (0, 0);
    for &board in boards {
        for hole in 0..9 {
            moving[in_motion % SLOTS] = Relay::new(board, hole);
            in_motion += usize::from(board.moves().contains(hole));
        }
    }
    for lap in 1..=MAX_LAPS {
        if in_motion == 0 {
            break;
        }
        let mut kept = 0;
        for slot in 0..in_motion {
            let mut relay = moving[slot % SLOTS];
            let goes_on = usize::from(relay.sow_lap() & (lap < MAX_LAPS));
            moving[kept % SLOTS] = relay;
            ended[done % SLOTS] = relay;
            kept += goes_on;
            done += 1 - goes_on;
        }
        in_motion = kept;
    }
    &ended[..done]
}
