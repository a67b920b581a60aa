//! A legal position: whose turn it is, the moves from it, and how the game ends.

use std::cmp::Ordering;
use std::fmt;

use super::board::{Board, Moves};
use super::hole::{Hole, Move, Player};
use super::race::Race;

/// A game with no claim is over after this many turns.
pub(crate) const MAX_TURNS_UNCLAIMED: u32 = 200;

/// How a game opens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Start {
    /// Both players pick a hole in secret and sow at once: the race.
    #[default]
    Simultaneous,
    /// p1 takes the first turn.
    Alternating,
}

/// What becomes of the beans in unclaimed holes when the game is over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Leftovers {
    /// They count for nobody.
    #[default]
    Uncounted,
    /// They go to the player on whose side they lie.
    Owner,
}

/// What happens next in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// p1 picks a hole for the race.
    FirstPick,
    /// p2 picks a hole for the race. p1's pick is not yet lifted.
    SecondPick(Move),
    /// This player takes a turn.
    Play(Player),
}

/// How a finished game came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This player won.
    Win(Player),
    /// The scores were equal.
    Draw,
}

impl Outcome {
    /// The outcome when p1 ends this many beans ahead.
    pub(crate) fn from_margin(margin: i32) -> Outcome {
        match margin.cmp(&0) {
            Ordering::Greater => Outcome::Win(Player::P1),
            Ordering::Less => Outcome::Win(Player::P2),
            Ordering::Equal => Outcome::Draw,
        }
    }
}

/// Why a move cannot be played.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum IllegalMove {
    /// No move is left to make.
    #[error("the game is over")]
    GameOver,
    /// The race cannot be run while a pick is unknown.
    #[error("no move can follow the sealed pick '?'")]
    AfterSealedPick,
    /// `?` stood for something other than p1's pick.
    #[error("only the first pick of the race can be sealed")]
    NotFirstPick,
    /// The hole is not on the side of this player, who is to move.
    #[error("the hole is not on {0}'s side")]
    WrongSide(Player),
    /// Nothing may be lifted from a claim.
    #[error("the hole is claimed")]
    Claimed,
    /// There is nothing to lift.
    #[error("the hole is empty")]
    Empty,
}

/// A position that is known to be legal. It is read and written in the notation of `protocol.md`.
///
/// ```
/// use gobeta::{Leftovers, Position, Start};
///
/// let start = Position::start(Start::Simultaneous);
/// let raced = start.play("1".parse()?)?.play("12".parse()?)?;
/// assert_eq!(raced.to_string(), "1,4,4,0,4,4,4,0,4/4,4,1,4,4,0,4,4,4 p2 0");
/// assert_eq!(raced.moves().count(), 8);
/// assert_eq!(raced.outcome(Leftovers::Uncounted), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    /// As p1 sees it.
    pub(super) board: Board,
    pub(super) turn: Turn,
    pub(super) played: u32,
}

impl Position {
    /// The opening position, with three beans in every hole.
    pub fn start(start: Start) -> Position {
        let turn = match start {
            Start::Simultaneous => Turn::FirstPick,
            Start::Alternating => Turn::Play(Player::P1),
        };
        Position { board: Board::START, turn, played: 0 }
    }

    /// What happens next.
    pub fn turn(&self) -> Turn {
        self.turn
    }

    /// The player to move, or to pick.
    #[inline]
    pub fn mover(&self) -> Player {
        match self.turn {
            Turn::FirstPick => Player::P1,
            Turn::SecondPick(_) => Player::P2,
            Turn::Play(player) => player,
        }
    }

    /// The number of alternating turns played. The race adds none.
    pub fn played(&self) -> u32 {
        self.played
    }

    /// The beans in a hole.
    pub fn beans(&self, hole: Hole) -> u8 {
        self.board.beans(hole.index())
    }

    /// The player who has claimed a hole, if either has.
    pub fn claimant(&self, hole: Hole) -> Option<Player> {
        if self.board.is_claimed(hole.index()) { Some(hole.side().opponent()) } else { None }
    }

    /// Whether the game is over.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.board().moves().is_empty()
            || (self.played >= MAX_TURNS_UNCLAIMED && !self.board.has_claims())
    }

    /// The holes that the mover may lift or pick, in rising order.
    pub fn moves(&self) -> impl Iterator<Item = Hole> + use<> {
        let mover = self.mover();
        let offsets = if self.is_over() { Moves::NONE } else { self.board().moves() };
        offsets.map(move |offset| Hole::seen_by(mover, offset))
    }

    /// The position after a move under the default rules. [`Rules::play`](crate::Rules::play) knows all.
    #[inline]
    pub fn play(&self, step: Move) -> Result<Position, IllegalMove> {
        if self.is_over() {
            return Err(IllegalMove::GameOver);
        }
        match (self.turn, step) {
            (Turn::SecondPick(Move::Sealed), _) => Err(IllegalMove::AfterSealedPick),
            (Turn::FirstPick, _) => {
                if let Move::Hole(pick) = step {
                    self.check(pick)?;
                }
                Ok(Position { turn: Turn::SecondPick(step), ..*self })
            }
            (_, Move::Sealed) => Err(IllegalMove::NotFirstPick),
            (Turn::SecondPick(Move::Hole(first)), Move::Hole(second)) => {
                self.check(second)?;
                Ok(self.after_race([first, second]))
            }
            (Turn::Play(mover), Move::Hole(hole)) => {
                self.check(hole)?;
                let next = mover.opponent();
                Ok(Position {
                    board: turned_to(next, self.board().play(hole.offset())),
                    turn: Turn::Play(next),
                    played: self.played.saturating_add(1),
                })
            }
        }
    }

    /// p1's and p2's score. Leftovers count only once the game is over.
    pub fn score(&self, leftovers: Leftovers) -> [u32; 2] {
        let counted = leftovers == Leftovers::Owner && self.is_over();
        let left = if counted { self.board.live_beans() } else { [0, 0] };
        let claimed = self.board.claimed_beans();
        [0, 1].map(|player| (claimed[player] + left[player]).unsigned_abs())
    }

    /// How the game came out, if it is over.
    pub fn outcome(&self, leftovers: Leftovers) -> Option<Outcome> {
        if !self.is_over() {
            return None;
        }
        let [p1, p2] = self.score(leftovers);
        Some(Outcome::from_margin(p1 as i32 - p2 as i32))
    }

    /// p1's turn on a board of these counts, which add up to `MAX_BEANS` at most.
    #[cfg(feature = "train")]
    pub(crate) fn from_counts(counts: [u8; super::hole::HOLES]) -> Position {
        Position { board: Board::unclaimed(counts), turn: Turn::Play(Player::P1), played: 0 }
    }

    /// The board as the mover sees it.
    #[inline]
    pub(crate) fn board(&self) -> Board {
        turned_to(self.mover(), self.board)
    }

    /// Whether the players are still picking their holes for the simultaneous start.
    pub(crate) fn is_race(&self) -> bool {
        !matches!(self.turn, Turn::Play(_))
    }

    /// The position as p2 may know it: a pick that p1 has made is hidden.
    pub(crate) fn sealed(&self) -> Position {
        match self.turn {
            Turn::SecondPick(_) => Position { turn: Turn::SecondPick(Move::Sealed), ..*self },
            _ => *self,
        }
    }

    /// The holes that `player` could pick in a race from this board.
    pub(crate) fn picks(&self, player: Player) -> impl Iterator<Item = Hole> + use<> {
        turned_to(player, self.board).moves().map(move |offset| Hole::seen_by(player, offset))
    }

    /// The position after a race between one of each player's `picks`, p1's first.
    pub(crate) fn after_race(&self, picks: [Hole; 2]) -> Position {
        let (board, first) = Race::new(self.board, picks).finish();
        Position { board, turn: Turn::Play(first), played: 0 }
    }

    /// Checks that the mover may lift `hole`. The error says why not.
    #[inline]
    pub(crate) fn check(&self, hole: Hole) -> Result<(), IllegalMove> {
        if hole.side() != self.mover() {
            Err(IllegalMove::WrongSide(self.mover()))
        } else if self.claimant(hole).is_some() {
            Err(IllegalMove::Claimed)
        } else if self.beans(hole) == 0 {
            Err(IllegalMove::Empty)
        } else {
            Ok(())
        }
    }
}

/// Turns p1's view into `player`'s, or `player`'s back into p1's.
pub(super) fn turned_to(player: Player, board: Board) -> Board {
    match player {
        Player::P1 => board,
        Player::P2 => board.flipped(),
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}
