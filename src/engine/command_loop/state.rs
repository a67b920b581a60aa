//! The game that the runner has set, and what holds after a `position` or `moves` was refused.

use crate::engine::protocol::MoveList;
use crate::game::{Game, IllegalMove, Move, NotationError, Outcome, Player, Position, Rules, Turn};

/// Why a `position` or `moves` was refused.
struct GameFault {
    cause: String,
    /// Who made the illegal move, if that was the fault.
    offender: Option<Player>,
}

#[derive(Clone, Copy, PartialEq)]
enum GameCommand {
    Position,
    Moves,
}

/// Why the runner now believes in another position than ours.
struct RefusedPosition {
    command: GameCommand,
    fault: GameFault,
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

    /// The position to search. If the last `position` or `moves` was refused, ours is not the
    /// runner's, and this gives the error of that command.
    pub(super) fn current(&self) -> Result<Position, String> {
        match &self.refusal {
            Some(refusal) => Err(refusal.fault.cause.clone()),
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
        start: Position,
        moves: &MoveList,
    ) -> Result<(), String> {
        self.settle(GameCommand::Position, play(rules, start, moves))
    }

    /// Carries out a `moves` command.
    pub(super) fn play_on(&mut self, rules: Rules, moves: &MoveList) -> Result<(), String> {
        self.settle(GameCommand::Moves, play(rules, self.position, moves))
    }

    /// Takes note of a `position` command that could not be read, and gives its error.
    pub(super) fn refuse_position(&mut self, cause: String) -> Result<(), String> {
        self.settle(GameCommand::Position, Err(GameFault { cause, offender: None }))
    }

    /// Takes note of a `moves` command that could not be read, and gives its error.
    pub(super) fn refuse_moves(&mut self, cause: String) -> Result<(), String> {
        self.settle(GameCommand::Moves, Err(GameFault { cause, offender: None }))
    }

    /// Takes the position that a command led to, or else remembers its fault and gives its cause.
    fn settle(
        &mut self,
        command: GameCommand,
        played: Result<Position, GameFault>,
    ) -> Result<(), String> {
        // After a whole `position` was refused, moves have nothing to follow.
        if command == GameCommand::Moves
            && let Some(earlier) = &self.refusal
            && earlier.command == GameCommand::Position
        {
            let cause = &earlier.fault.cause;
            return Err(format!("expected 'position', found 'moves' after a refused one: {cause}"));
        }
        match played {
            Ok(position) => {
                *self = GameState::new(position);
                Ok(())
            }
            Err(fault) => {
                let cause = fault.cause.clone();
                self.refusal = Some(RefusedPosition { command, fault });
                Err(cause)
            }
        }
    }

    /// Whether the game is over, or a command was refused. Runners never check a move, so a refusal
    /// must end the game or they would loop for ever.
    pub(super) fn is_over(&self) -> bool {
        self.refusal.is_some() || self.position.is_over()
    }

    /// How the game came out. An illegal move loses it.
    pub(super) fn outcome(&self, rules: Rules) -> Option<Outcome> {
        match &self.refusal {
            Some(refusal) => refusal.fault.offender.map(|player| Outcome::Win(player.opponent())),
            None => rules.outcome(&self.position),
        }
    }
}

/// The position after the moves of `list`, or the fault of the first that is illegal or unreadable.
fn play(rules: Rules, start: Position, list: &MoveList) -> Result<Position, GameFault> {
    let mut game = Game::new(rules, start);
    let played = game.play_all(list.moves.iter().copied());
    let position = game.position();
    if let Err((step, why)) = played {
        return Err(fault(&position, illegal(&position, step, why)));
    }
    match &list.unreadable {
        Some(word) => {
            let cause = NotationError::expected(&expected_move(&position), word);
            Err(fault(&position, cause.to_string()))
        }
        None => Ok(position),
    }
}

/// A bad move in this position. It is the mover's fault, unless he had no move to make.
fn fault(position: &Position, cause: String) -> GameFault {
    let offender = if takes_a_move(position) { Some(position.mover()) } else { None };
    GameFault { cause, offender }
}

/// Whether p1's pick in the race is hidden as `?`, so that no move can be played from here.
pub(super) fn is_sealed(position: &Position) -> bool {
    position.turn() == Turn::SecondPick(Move::Sealed)
}

/// Whether any move can be played in this position.
fn takes_a_move(position: &Position) -> bool {
    !position.is_over() && !is_sealed(position)
}

/// The legal moves in rising order, if there are any.
pub(super) fn legal_moves(position: &Position) -> Option<String> {
    let holes: Vec<String> = position.moves().map(|hole| hole.to_string()).collect();
    if holes.is_empty() { None } else { Some(holes.join(" ")) }
}

/// What an error says was expected in this position.
fn expected_move(position: &Position) -> String {
    match legal_moves(position) {
        Some(holes) if takes_a_move(position) => format!("a legal move ({holes})"),
        _ => "no more moves".to_owned(),
    }
}

/// The error for an illegal move.
pub(super) fn illegal(position: &Position, step: Move, why: IllegalMove) -> String {
    format!("expected {}, found '{step}': {why}", expected_move(position))
}
