//! Counts move paths, to check the rules and to time the kernel. Every move is played.

use std::hint::black_box;

use super::board::Board;
use super::position::{MAX_TURNS_UNCLAIMED, Position};
use super::ruleset::Rules;

/// The most boards that a kernel is given at once.
pub(crate) const BATCH: usize = 96;

/// Room for the boards after all their moves, and for a vector that is written past the last.
pub(crate) type BoardBatch = [Board; 9 * BATCH + 4];

/// Plays every move of some boards, and returns the boards that follow, in any order.
pub(crate) type Kernel = dyn for<'a> FnMut(&[Board], &'a mut BoardBatch) -> &'a mut [Board];

/// The number of ways to play `depth` moves, or `None` if `stopped` said so first.
pub(crate) fn perft(
    rules: Rules,
    position: &Position,
    depth: u32,
    kernel: &mut Kernel,
    stopped: &dyn Fn() -> bool,
) -> Option<u64> {
    if depth == 0 {
        return Some(1);
    }
    // The kernels know neither the race, the first turn nor the limit on turns.
    let limit_in_reach = position.played().saturating_add(depth) > MAX_TURNS_UNCLAIMED
        && !position.board().has_claims();
    let needs_full_rules = position.is_race()
        || limit_in_reach
        || rules.bars_claims(position.board(), position.played());
    if !needs_full_rules {
        let mut levels = vec![[Board::default(); _]; depth as usize];
        return count_with_kernel(rules, &[position.board()], &mut levels, kernel, stopped);
    }
    let mut paths = 0;
    for hole in position.moves() {
        let Ok(after) = rules.play(position, hole.into()) else { continue };
        if stopped() {
            return None;
        }
        paths += perft(rules, &after, depth - 1, kernel, stopped)?;
    }
    Some(paths)
}

/// Counts the paths from up to `BATCH` boards. `levels` has one buffer for each move still to go,
/// which receives the boards after that move. `None` if `stopped` said so first.
fn count_with_kernel(
    rules: Rules,
    boards: &[Board],
    levels: &mut [BoardBatch],
    kernel: &mut Kernel,
    stopped: &dyn Fn() -> bool,
) -> Option<u64> {
    let (level, deeper) = levels.split_first_mut()?;
    // So that the last moves are really played, though only their number is used.
    let after = black_box(kernel(boards, level));
    if deeper.is_empty() {
        return Some(after.len() as u64);
    }
    if rules.passing {
        // A player with no move passes, so the board goes to his opponent.
        for board in after.iter_mut().filter(|board| board.moves().is_empty()) {
            *board = board.flipped();
        }
    }
    let mut paths = 0;
    for batch in after.chunks(BATCH) {
        if stopped() {
            return None;
        }
        paths += count_with_kernel(rules, batch, deeper, kernel, stopped)?;
    }
    Some(paths)
}
