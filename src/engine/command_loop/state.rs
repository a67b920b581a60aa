//! The game that the runner has set, and what holds after a `position` or `moves` was refused.

use crate::engine::protocol::MoveList;
use crate::game::{Game, IllegalMove, Move, NotationError, Outcome, Player, Position, Rules, Turn};

/// Why the runner now believes in another position than ours.
#[derive(Clone)]
struct RefusedPosition {
    cause: String,
    /// Who made the illegal move, if that was the fault.
    offender: Option<Player>,
    /// A whole `position` was refused, so later moves have nothing to follow.
    of_position: bool,
}

pub(super) struct GameState {
    position: Position,
    refusal: Option<RefusedPosition>,
}

impl GameState {
    pub(super) fn new(position: Position) -> GameState {
        GameState { position, refusal: None }
    }

    /// The last position that was accepted.
    pub(super) fn position(&self) -> &Position {
        &self.position
    }

    /// The position, unless it is stale. Then the error that made it so.
    pub(super) fn current(&self) -> Result<Position, String> {
        match &self.refusal {
            Some(refusal) => Err(refusal.cause.clone()),
            None => Ok(self.position),
        }
    }

    /// Makes any pass that `rules` now call for.
    pub(super) fn hand_on(&mut self, rules: Rules) {
        self.position = rules.hand_on(&self.position);
    }

    /// Carries out a `position` command.
    pub(super) fn set(
        &mut self,
        rules: Rules,
        start: Result<Position, String>,
        moves: &MoveList,
    ) -> Result<(), String> {
        let played =
            start.map_err(|cause| (cause, None)).and_then(|start| play(rules, start, moves));
        self.settle(played, true)
    }

    /// Carries out a `moves` command.
    pub(super) fn play_on(
        &mut self,
        rules: Rules,
        moves: Result<&MoveList, String>,
    ) -> Result<(), String> {
        if let Some(RefusedPosition { cause, of_position: true, .. }) = &self.refusal {
            return Err(format!("expected 'position', found 'moves' after a refused one: {cause}"));
        }
        let played = moves
            .map_err(|cause| (cause, None))
            .and_then(|moves| play(rules, self.position, moves));
        self.settle(played, false)
    }

    fn settle(&mut self, played: Result<Position, Fault>, of_position: bool) -> Result<(), String> {
        match played {
            Ok(position) => *self = GameState::new(position),
            Err((cause, offender)) => {
                self.refusal = Some(RefusedPosition { cause, offender, of_position })
            }
        }
        self.current().map(|_| ())
    }

    /// Runners never check a move, so a refusal must end the game or they would loop for ever.
    pub(super) fn is_over(&self) -> bool {
        self.refusal.is_some() || self.position.is_over()
    }

    pub(super) fn outcome(&self, rules: Rules) -> Option<Outcome> {
        match &self.refusal {
            Some(refusal) => refusal.offender.map(|player| Outcome::Win(player.opponent())),
            None => rules.outcome(&self.position),
        }
    }
}

/// A cause, and the player who forfeits by it.
type Fault = (String, Option<Player>);

fn play(rules: Rules, start: Position, list: &MoveList) -> Result<Position, Fault> {
    let mut game = Game::new(rules, start);
    let played = game.play_all(list.moves.iter().copied());
    let position = game.position();
    played.map_err(|(step, why)| fault(&position, illegal(&position, step, why)))?;
    match &list.unreadable {
        Some(word) => {
            let cause = NotationError::expected(&expected_move(&position), word);
            Err(fault(&position, cause.to_string()))
        }
        None => Ok(position),
    }
}

fn fault(position: &Position, cause: String) -> Fault {
    let offender = if takes_a_move(position) { Some(position.mover()) } else { None };
    (cause, offender)
}

pub(super) fn is_sealed(position: &Position) -> bool {
    position.turn() == Turn::SecondPick(Move::Sealed)
}

fn takes_a_move(position: &Position) -> bool {
    !position.is_over() && !is_sealed(position)
}

/// The legal moves in rising order, if there are any.
pub(super) fn legal_moves(position: &Position) -> Option<String> {
    let holes: Vec<String> = position.moves().map(|hole| hole.to_string()).collect();
    if holes.is_empty() { None } else { Some(holes.join(" ")) }
}

fn expected_move(position: &Position) -> String {
    match legal_moves(position) {
        Some(holes) if takes_a_move(position) => format!("a legal move ({holes})"),
        _ => "no more moves".to_owned(),
    }
}

pub(super) fn illegal(position: &Position, step: Move, why: IllegalMove) -> String {
    format!("expected {}, found '{step}': {why}", expected_move(position))
}
