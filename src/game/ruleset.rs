//! The rules on which the sources differ, as one value.

use serde::{Deserialize, Serialize};

use super::board::Board;
use super::hole::Move;
use super::position::{IllegalMove, Leftovers, Outcome, Position, Turn, turned_to};
use crate::io::as_text;

// The variants, in the words of the flags.
pub(super) const PASSING: &str = "passing";
pub(super) const NO_FIRST_TURN_CLAIMS: &str = "no-first-turn-claims";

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// What becomes of the beans in unclaimed holes when the game is over.
    #[serde(with = "as_text")]
    pub leftovers: Leftovers,
    /// A player with no legal move is skipped, and the game goes on until neither can move.
    #[serde(default, skip_serializing_if = "is_false")]
    pub passing: bool,
    /// If not, the turn that first disturbs the board claims nothing: a four is lifted and sown on.
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub first_turn_claims: bool,
}

// A file names these two only where they differ from the default, which keeps old ids and readers.
fn is_false(flag: &bool) -> bool {
    !*flag
}

fn is_true(flag: &bool) -> bool {
    *flag
}

/// The default of `first_turn_claims`, for serde.
fn yes() -> bool {
    true
}

impl Default for Rules {
    fn default() -> Rules {
        Rules::STANDARD
    }
}

impl Rules {
    pub(crate) const STANDARD: Rules =
        Rules { leftovers: Leftovers::Uncounted, passing: false, first_turn_claims: true };
    pub(crate) const OWNER: Rules = Rules::STANDARD.with_leftovers(Leftovers::Owner);

    /// These rules, with this one for leftovers.
    #[must_use]
    pub const fn with_leftovers(mut self, leftovers: Leftovers) -> Rules {
        self.leftovers = leftovers;
        self
    }

    /// These rules, with or without passing.
    #[must_use]
    pub const fn with_passing(mut self, passing: bool) -> Rules {
        self.passing = passing;
        self
    }

    /// These rules, with or without claims on the first turn.
    #[must_use]
    pub const fn with_first_turn_claims(mut self, claims: bool) -> Rules {
        self.first_turn_claims = claims;
        self
    }

    /// The position after a move. Its turn is that of whoever really moves next.
    #[inline]
    pub fn play(self, position: &Position, step: Move) -> Result<Position, IllegalMove> {
        let position = self.hand_on(position);
        let mut after = position.play(step)?;
        if let (Turn::Play(mover), Move::Hole(hole)) = (position.turn, step)
            && self.bars_claims(position.board, position.played)
        {
            // `Position::play` may have claimed, so the turn is sown again.
            let sown = position.board().play_without_claims(hole.offset());
            after.board = turned_to(mover.opponent(), sown);
        }
        Ok(self.hand_on(&after))
    }

    /// p1's and p2's score. Leftovers count only once the game is over.
    pub fn score(self, position: &Position) -> [u32; 2] {
        self.hand_on(position).score(self.leftovers)
    }

    /// How the game came out, if it is over.
    pub fn outcome(self, position: &Position) -> Option<Outcome> {
        self.hand_on(position).outcome(self.leftovers)
    }

    /// Gives the turn to the opponent if the mover must pass. `Position` knows no passing, so its
    /// methods are right only about a position that has been through this.
    #[inline]
    pub(crate) fn hand_on(self, position: &Position) -> Position {
        let passed = Position { turn: Turn::Play(position.mover().opponent()), ..*position };
        if self.passing && position.is_over() && !passed.is_over() { passed } else { *position }
    }

    /// Whether claims are forbidden on the turn from this board, after `played` other turns. That
    /// is so only on the very first turn, under rules without first-turn claims.
    #[inline(always)]
    pub(crate) fn bars_claims(self, board: Board, played: u32) -> bool {
        !self.first_turn_claims && played == 0 && board == Board::START
    }

    /// The names of the flags, such as `passing`, by which these rules differ from the default
    /// game. The rule for leftovers is not among them.
    pub(crate) fn variants(self) -> Vec<&'static str> {
        let mut words = Vec::new();
        if self.passing {
            words.push(PASSING);
        }
        if !self.first_turn_claims {
            words.push(NO_FIRST_TURN_CLAIMS);
        }
        words
    }

    /// The flags that ask for these rules.
    pub(crate) fn flags(self) -> String {
        let mut flags = format!("--leftovers {}", self.leftovers);
        for word in self.variants() {
            flags += &format!(" --{word}");
        }
        flags
    }

    /// The name of these rules in the race book. Under passing, leftovers are too rare to count.
    pub(crate) fn book_name(self) -> String {
        if self.passing { "passing".to_owned() } else { self.leftovers.to_string() }
    }
}
