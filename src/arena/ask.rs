//! One move of a game: what the engine is told, and whether its answer stands.

use std::time::Duration;

use super::clock::{Clock, go, spend};
use super::seat::{Offence, Seat};
use crate::protocol::{Command, Info, Origin};
use crate::records::{Entrant, Termination};
use crate::rules::{Game, Hole, Move, Turn};

/// Has `seat` make the next move of `game`, on the mover's clock of these two.
pub(super) fn ask(
    seat: &mut Seat<'_>,
    clocks: &mut [Clock<'_>; 2],
    game: &mut Game,
) -> Result<(Hole, Duration, Info), Offence> {
    let (now, mover) = (game.position(), game.position().mover());
    let (position, mut go) = (as_told(game, seat.entrant), go(clocks, mover));
    if seat.entrant.simple {
        go.searchmoves = now.moves().collect();
    }
    let allowance = clocks[mover.index()].allowance();
    let answer = seat.think(&position, &go, allowance, |hole| now.check(hole).is_ok())?;
    spend(clocks, mover, answer.time);
    let illegal = |mut detail: String| {
        if let Some(stray) = &seat.stray {
            detail += &format!("; it had also sent 'bestmove {stray}', which was not asked for");
        }
        Offence(Termination::IllegalMove, detail)
    };
    let hole = answer.hole.map_err(|word| {
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_glued = rest != word && ["bestmove", "info"].contains(&rest);
        let hint = if is_glued { "; two lines are glued, with no newline between" } else { "" };
        illegal(format!("expected a hole after bestmove, found '{word}'{hint}"))
    })?;
    game.play(hole.into()).map_err(|why| illegal(format!("played {hole}, but {why}")))?;
    Ok((hole, answer.time, answer.info))
}

/// The `position` for the mover. It never says `startpos`, on which engines may disagree.
fn as_told(game: &Game, entrant: &Entrant) -> Command {
    let (mut start, mut moves) = match entrant.simple {
        true => (game.position(), Vec::new()),
        false => (game.start(), Vec::from_iter(game.moves())),
    };
    if matches!(game.position().turn(), Turn::SecondPick(_)) && !entrant.show_pick {
        match moves.first_mut() {
            Some(pick) => *pick = Move::Sealed,
            None => start = start.sealed(),
        }
    }
    Command::Position(Origin::Fen(start), moves.into())
}
