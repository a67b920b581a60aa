//! The rules on which the sources differ, as one value.

use serde::{Deserialize, Serialize};

use super::hole::Move;
use super::position::{IllegalMove, Leftovers, Outcome, Position};
use crate::io::as_text;

/// The rules on which the sources differ. The default is Courlander's game.
///
/// ```
/// use gobeta::{Leftovers, Rules};
///
/// let over = "20*,0,0,0,0,0,0,0,0/19*,0,0,0,0,0,0,0,0 p1 40".parse()?;
/// assert_eq!(Rules::default().score(&over), [19, 20]);
///
/// let over = "20*,2,0,0,0,0,0,0,0/19*,0,0,0,0,0,0,0,0 p2 40".parse()?;
/// assert_eq!(Rules::default().with_leftovers(Leftovers::Owner).score(&over), [21, 20]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// What becomes of the beans in unclaimed holes when the game is over.
    #[serde(with = "as_text")]
    pub leftovers: Leftovers,
}

impl Rules {
    pub(crate) const STANDARD: Rules = Rules { leftovers: Leftovers::Uncounted };
    pub(crate) const OWNER: Rules = Rules::STANDARD.with_leftovers(Leftovers::Owner);

    /// These rules, with this one for leftovers.
    #[must_use]
    pub const fn with_leftovers(mut self, leftovers: Leftovers) -> Rules {
        self.leftovers = leftovers;
        self
    }

    /// The position after a move.
    pub fn play(self, position: &Position, step: Move) -> Result<Position, IllegalMove> {
        position.play(step)
    }

    /// p1's and p2's score. Leftovers count only once the game is over.
    pub fn score(self, position: &Position) -> [u32; 2] {
        position.score(self.leftovers)
    }

    /// How the game came out, if it is over.
    pub fn outcome(self, position: &Position) -> Option<Outcome> {
        position.outcome(self.leftovers)
    }
}
