//! Plays the moves of many boards side by side, in ordinary registers.

use crate::game::{Board, BoardBatch, MAX_LAPS, Relay};

/// The most boards whose moves are sown together.
const GROUP: usize = 28;
/// Room for all their moves. A byte numbers them, which spares the bounds checks.
const SLOTS: usize = 256;

/// Plays every move of the boards, and returns the boards that follow. It is a `Kernel`.
pub(super) fn play_all<'a>(boards: &[Board], out: &'a mut BoardBatch) -> &'a mut [Board] {
    let mut relays = [Relay::default(); SLOTS];
    let mut total = 0;
    for group in boards.chunks(GROUP) {
        let ended = sow_all(group, &mut relays);
        for (board, relay) in out[total..].iter_mut().zip(ended) {
            *board = relay.finish();
        }
        total += ended.len();
    }
    &mut out[..total]
}

/// Sows every move of every board to its end, and returns those relays. It sows one lap of each in
/// turn.
///
/// The processor cannot guess when a relay ends. So each is written to a list, whose length grows
/// only if the relay belongs there: nothing branches, and the laps of different moves overlap.
fn sow_all<'a>(boards: &[Board], relays: &'a mut [Relay; SLOTS]) -> &'a [Relay] {
    // List the legal moves. An illegal one is written over by the next.
    let mut total = 0;
    for &board in boards {
        for hole in 0..9 {
            relays[total % SLOTS] = Relay::new(board, hole);
            total += usize::from(board.moves().contains(hole));
        }
    }
    // Sow the first lap of each, and list the slots of those that go on.
    let mut moving = [0u8; SLOTS];
    let mut in_motion = 0u8;
    for (slot, relay) in (0..).zip(&mut relays[..total]) {
        moving[usize::from(in_motion)] = slot;
        in_motion += u8::from(relay.sow_lap());
    }
    // Each further round sows a lap of those, and shortens the list in place.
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
