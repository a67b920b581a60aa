//! The simultaneous start, in which both players sow at once.

use super::board::{Board, MAX_LAPS};
use super::hole::{HOLES, Hole, Player};

/// One player's hand in the race.
#[derive(Clone, Copy)]
pub(super) struct RacingHand {
    /// The hole that it last lifted or dropped a bean in.
    pub(super) at: usize,
    /// None left means that the hand has stopped.
    pub(super) beans: u8,
    pub(super) laps: u32,
}

/// A race between two ticks.
pub(crate) struct Race {
    pub(super) holes: [u8; HOLES],
    hands: [RacingHand; 2],
    first_to_stop: Option<Player>,
}

impl Race {
    /// Lifts both picks from a board without claims, which is seen by p1.
    pub(crate) fn new(board: Board, picks: [Hole; 2]) -> Race {
        let mut holes = std::array::from_fn(|hole| board.beans(hole));
        let hands = picks.map(|pick| {
            let at = pick.index();
            RacingHand { at, beans: std::mem::take(&mut holes[at]), laps: 0 }
        });
        Race { holes, hands, first_to_stop: None }
    }

    pub(super) fn hand(&self, player: Player) -> RacingHand {
        self.hands[player.index()]
    }

    /// Drops one bean from each moving hand, and says whether either still moves. A hand whose last
    /// bean falls in an empty hole stops, and any other lifts that hole for its next lap.
    pub(crate) fn tick(&mut self) -> bool {
        // p1 comes first, and so wins a tie. Moving hands never share a hole.
        for (hand, player) in self.hands.iter_mut().zip(Player::BOTH) {
            if hand.beans == 0 {
                continue;
            }
            hand.at = (hand.at + 1) % HOLES;
            hand.beans -= 1;
            self.holes[hand.at] += 1;
            if hand.beans > 0 {
                continue;
            }
            hand.laps += 1;
            let was_empty = self.holes[hand.at] == 1;
            if was_empty || hand.laps == MAX_LAPS {
                self.first_to_stop.get_or_insert(player);
            } else {
                hand.beans = std::mem::take(&mut self.holes[hand.at]);
            }
        }
        self.hands.iter().any(|hand| hand.beans > 0)
    }

    /// Runs to the end, and returns the board as p1 sees it, with the player who moves first. That
    /// is the one whose hand stopped first.
    pub(crate) fn finish(mut self) -> (Board, Player) {
        while self.tick() {}
        let board = Board::unclaimed(self.holes);
        (board, self.first_to_stop.unwrap_or(Player::P1))
    }
}
