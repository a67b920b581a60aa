//! A position as numbers, from one player's side. An *action* is a hole's offset on that side.

use crate::game::{HOLES, Hole, MAX_TURNS_UNCLAIMED, Player, Position, SIDE};

pub(crate) const ACTIONS: usize = SIDE;
pub(crate) const OBSERVATION_SIZE: usize = 2 * HOLES + 2;

/// The position as `player` sees it. It never shows p1's pick. In order, the row has:
///
/// - each hole's beans, from `player`'s first hole on;
/// - whether each hole is claimed;
/// - whether this is the race;
/// - the turns played, up to the most that can matter.
#[inline]
pub(crate) fn observe(position: &Position, player: Player) -> [u8; OBSERVATION_SIZE] {
    let board = position.board();
    let board = if player == position.mover() { board } else { board.flipped() };
    let mut row = [0; OBSERVATION_SIZE];
    row[..HOLES].copy_from_slice(board.counts().as_flattened());
    row[HOLES..2 * HOLES].copy_from_slice(board.claim_marks().as_flattened());
    row[2 * HOLES] = position.is_race().into();
    row[2 * HOLES + 1] = position.played().min(MAX_TURNS_UNCLAIMED) as u8;
    row
}

/// 1 for each action that the mover may take, and 0 for the others.
#[inline]
pub(crate) fn action_mask(position: &Position) -> [u8; ACTIONS] {
    if position.is_over() { [0; ACTIONS] } else { position.board().moves().marks() }
}

/// The hole that an action of the mover lifts, if there is such an action.
#[inline]
pub(crate) fn hole_of(position: &Position, action: i64) -> Option<Hole> {
    let offset = usize::try_from(action).ok().filter(|&offset| offset < ACTIONS)?;
    Some(Hole::seen_by(position.mover(), offset))
}
