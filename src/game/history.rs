//! A position with its history.

use super::hole::{Hole, Move};
use super::position::{IllegalMove, Outcome, Position};
use super::ruleset::Rules;
use super::trace::{Lap, laps};

/// A game under some rules: where it started, and the legal moves since.
///
/// ```
/// use gobeta::{Game, Position, Rules, Start};
///
/// let mut game = Game::new(Rules::default(), Position::start(Start::Alternating));
/// game.play("9".parse()?)?;
/// assert_eq!((game.score(), game.outcome()), ([4, 0], None));
/// assert!(game.play("12".parse()?).is_err(), "p1 has claimed it");
///
/// game.undo();
/// assert_eq!(game.moves().count(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    rules: Rules,
    start: Position,
    /// Each move, with the position that it led to.
    history: Vec<(Move, Position)>,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(rules: Rules, start: Position) -> Game {
        // Under passing, the first mover may have to pass at once.
        Game { rules, start: rules.hand_on(&start), history: Vec::new() }
    }

    /// The rules that it is played under.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The position now.
    pub fn position(&self) -> Position {
        match self.history.last() {
            Some(&(_, after)) => after,
            None => self.start,
        }
    }

    /// The moves so far.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.history.iter().map(|&(step, _)| step)
    }

    /// Makes a move. An illegal one changes nothing.
    pub fn play(&mut self, step: Move) -> Result<(), IllegalMove> {
        let after = self.rules.play(&self.position(), step)?;
        self.history.push((step, after));
        Ok(())
    }

    /// The laps that lifting `hole` would sow now, in the order in which they end. It makes no move.
    ///
    /// The race is sown once both picks are known. So p2's pick has the laps of both players, and
    /// p1's pick, or p2's after a sealed one, has none.
    ///
    /// ```
    /// use gobeta::{Game, Landing, Position, Rules, Start};
    ///
    /// let game = Game::new(Rules::default(), "0,0,0,0,0,0,0,1,2/0,0,3,0,0,0,0,0,1 p1".parse()?);
    /// let laps = game.laps("8".parse()?)?;
    /// assert_eq!(laps.len(), 2);
    /// assert_eq!((laps[0].to.number(), laps[0].landing), (9, Landing::Relay));
    /// assert_eq!((laps[1].beans, laps[1].to.number(), laps[1].landing), (3, 12, Landing::NewClaim));
    /// assert!(game.laps("1".parse()?).is_err(), "it is empty");
    ///
    /// let mut race = Game::new(Rules::default(), Position::start(Start::Simultaneous));
    /// assert!(race.laps("4".parse()?)?.is_empty());
    /// race.play("4".parse()?)?;
    /// let laps = race.laps("18".parse()?)?;
    /// assert_eq!([laps[0].from.number(), laps[1].from.number()], [4, 18]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn laps(&self, hole: Hole) -> Result<Vec<Lap>, IllegalMove> {
        let position = self.position();
        position.check(hole)?;
        Ok(laps(self.rules, &position, hole))
    }

    /// Takes back the last move, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        self.history.pop().map(|(step, _)| step)
    }

    /// p1's and p2's score.
    pub fn score(&self) -> [u32; 2] {
        self.rules.score(&self.position())
    }

    /// How the game came out, if it is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.rules.outcome(&self.position())
    }

    /// Makes moves up to the first illegal one, which it returns with the reason.
    pub(crate) fn play_all(
        &mut self,
        moves: impl IntoIterator<Item = impl Into<Move>>,
    ) -> Result<(), (Move, IllegalMove)> {
        let moves = moves.into_iter().map(Into::into);
        let (at_least, _) = moves.size_hint();
        self.history.reserve(at_least);
        for step in moves {
            self.play(step).map_err(|why| (step, why))?;
        }
        Ok(())
    }

    /// The position before the first move.
    pub(crate) fn start(&self) -> Position {
        self.start
    }

    /// The number of moves so far, the picks of the race among them.
    pub(crate) fn len(&self) -> usize {
        self.history.len()
    }

    /// The holes that were lifted, which is every move but a sealed pick.
    pub(crate) fn holes(&self) -> impl Iterator<Item = Hole> {
        self.moves().filter_map(|step| if let Move::Hole(hole) = step { Some(hole) } else { None })
    }

    /// The position before each move, and then the last one.
    pub(crate) fn positions(&self) -> impl Iterator<Item = Position> {
        [self.start].into_iter().chain(self.history.iter().map(|&(_, after)| after))
    }
}
