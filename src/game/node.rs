//! A position cut down to what the rest of the game depends on.
//!
//! Beans in claims never move again. A node leaves them out, so its value is the margin still to
//! come for the player to move, and lies within plus or minus its live beans.

use arrayvec::ArrayVec;

use super::board::{Board, FLAGS, Moves, PASS, field_sum};
use super::position::{Leftovers, MAX_TURNS_UNCLAIMED, Position};
use super::ruleset::Rules;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    /// Seen by the mover, with the claims emptied.
    pub(crate) board: Board,
    /// The turns played while no hole is claimed. After a claim they no longer matter, and are 0.
    pub(crate) turns: u32,
}

/// A move, and what comes of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Child {
    pub(crate) node: Node,
    pub(crate) offset: u8,
    /// The beans by which the move improves the mover's lead.
    pub(crate) gain: i8,
    /// The opponent's offset that the move claims, or `NO_CLAIM`.
    pub(crate) claim: u8,
}

pub(crate) const NO_CLAIM: u8 = 9;

pub(crate) type Children = ArrayVec<Child, 9>;

impl Node {
    /// The node of a position after the race, and the mover's lead in claimed beans.
    pub(crate) fn new(position: &Position) -> (Node, i32) {
        let mut board = position.board();
        let lead = board.bank();
        let turns = if board.has_claims() { 0 } else { position.played().min(MAX_TURNS_UNCLAIMED) };
        (Node { board, turns }, lead)
    }

    /// The node of a position after the race.
    pub(crate) fn of(position: &Position) -> Node {
        let (node, _lead) = Node::new(position);
        node
    }

    /// The moves of a node that is not over. A pass is a move here, so that turns always alternate.
    #[inline(always)]
    pub(crate) fn moves(self) -> Moves {
        self.board.moves().or_pass()
    }

    /// The opponent's node after a move, and the beans by which the move improved the mover's lead.
    #[inline(always)]
    pub(crate) fn play(self, rules: Rules, offset: usize) -> (Node, i32) {
        if offset == PASS {
            (Node { board: self.board.flipped(), ..self }, 0)
        } else if rules.bars_claims(self.board, self.turns) {
            (self.followed_by(self.board.play_without_claims(offset)), 0)
        } else {
            let Child { node, gain, .. } = self.sow(offset);
            (node, gain.into())
        }
    }

    /// As `play`, for a move that is no pass and may claim.
    #[inline(always)]
    pub(crate) fn sow(self, offset: usize) -> Child {
        self.child(offset, self.board.play(offset))
    }

    /// The opponent's node, given the board that a move leaves him. It counts the turn only while
    /// no hole is claimed.
    #[inline(always)]
    pub(crate) fn followed_by(self, board: Board) -> Node {
        Node { board, turns: if board.has_claims() { 0 } else { self.turns + 1 } }
    }

    /// Adds a child to `children` for each move. It lets every move claim, so it is not for a turn
    /// on which `Rules::bars_claims`.
    #[inline(always)]
    pub(crate) fn expand(self, children: &mut Children) {
        for offset in self.board.moves() {
            children.push(self.sow(offset));
        }
    }

    /// The child for the move from `offset`, given the board that it leaves the opponent.
    #[inline(always)]
    pub(crate) fn child(self, offset: usize, mut board: Board) -> Child {
        // The board is now seen by the opponent, and so is the lead that it gives.
        let gain = -board.bank() as i8;
        let claim = self.board.claim_made(board) as u8;
        Child { node: self.followed_by(board), offset: offset as u8, gain, claim }
    }

    /// The beans that are in no claim.
    #[inline(always)]
    pub(crate) fn live(self) -> i32 {
        let [mine, theirs] = self.board.words();
        field_sum((mine & !FLAGS) + (theirs & !FLAGS))
    }

    /// What the leftovers add to the mover's margin, in beans. `None` if the game is not over.
    #[inline(always)]
    pub(crate) fn ending(self, rules: Rules) -> Option<i32> {
        // Under passing a player without a move is stuck only if no bean is live.
        let is_stuck = self.board.moves().is_empty() && (!rules.passing || self.live() == 0);
        let is_over = is_stuck || self.turns >= MAX_TURNS_UNCLAIMED;
        if !is_over {
            return None;
        }
        match (rules.leftovers, self.board.live_beans()) {
            (Leftovers::Uncounted, _) => Some(0),
            (Leftovers::Owner, [mine, theirs]) => Some(mine - theirs),
        }
    }

    /// A well-mixed hash. Two nodes may share one.
    #[inline(always)]
    pub(crate) fn hash(self) -> u64 {
        mix(self.board.words(), self.turns)
    }
}

/// Hashes a board's two words and a count.
#[inline(always)]
pub(crate) fn mix(words: [u64; 2], count: u32) -> u64 {
    let [mine, theirs] = words;
    // The constants are only well-mixed bits, such as those of pi and the golden ratio.
    let first = folded_product(mine ^ 0x243F_6A88_85A3_08D3, 0x9E37_79B9_7F4A_7C15);
    folded_product(first.wrapping_add(count.into()) ^ theirs, 0xD6E8_FEB8_6659_FD93)
}

/// The two halves of the 128-bit product, one XORed into the other, as in wyhash.
#[inline(always)]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    (product >> 64) as u64 ^ product as u64
}
