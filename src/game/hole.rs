//! Players, holes and moves.

use std::fmt;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The holes on one player's side.
pub(crate) const SIDE: usize = 9;
/// The holes on the board.
pub(crate) const HOLES: usize = 2 * SIDE;

/// One of the two players. p1's side is holes 1 to 9, and p2's is 10 to 18.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// Picks first in the race, and moves first in the alternating start.
    P1,
    /// The other player.
    P2,
}

impl Player {
    /// p1 and p2, in that order.
    pub(crate) const BOTH: [Player; 2] = [Player::P1, Player::P2];

    /// The other player.
    #[must_use]
    pub fn opponent(self) -> Player {
        match self {
            Player::P1 => Player::P2,
            Player::P2 => Player::P1,
        }
    }

    /// This player's place in a `[p1, p2]` pair.
    pub(crate) fn index(self) -> usize {
        self as usize
    }
}

/// A hole, numbered 1 to 18 in the order of sowing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hole(u8);

impl Hole {
    /// The hole with this number, if it is from 1 to 18.
    pub fn new(number: u8) -> Option<Hole> {
        if (1..=HOLES as u8).contains(&number) { Some(Hole(number - 1)) } else { None }
    }

    /// The hole's number, from 1 to 18.
    pub fn number(self) -> u8 {
        self.0 + 1
    }

    /// The player on whose side the hole lies.
    pub fn side(self) -> Player {
        if self.index() < SIDE { Player::P1 } else { Player::P2 }
    }

    /// All holes, in the order of sowing.
    pub(crate) fn all() -> impl Iterator<Item = Hole> {
        (0..HOLES as u8).map(Hole)
    }

    /// The hole that lies `offset` steps after the first hole of `player`'s side.
    pub(crate) fn seen_by(player: Player, offset: usize) -> Hole {
        Hole(((player.index() * SIDE + offset) % HOLES) as u8)
    }

    /// The hole's place on the board, from 0 to 17.
    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The hole's place on its own side, from 0 to 8.
    pub(crate) fn offset(self) -> usize {
        self.index() % SIDE
    }
}

impl fmt::Display for Hole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// A turn, or a pick in the race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Lift this hole.
    Hole(Hole),
    /// A first pick that the referee keeps secret, written `?`.
    Sealed,
}

impl From<Hole> for Move {
    fn from(hole: Hole) -> Move {
        Move::Hole(hole)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Hole(hole) => hole.fmt(f),
            Move::Sealed => f.pad("?"),
        }
    }
}

impl Serialize for Hole {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.number().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Hole {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Hole, D::Error> {
        Hole::new(u8::deserialize(from)?)
            .ok_or_else(|| Error::custom("expected holes from 1 to 18"))
    }
}
