//! Confirms a proof by playing it out. It shares only the rules with the solver.
//!
//! It tries every move of the opponent, and asks an adviser for the prover's. It trusts no advice:
//! a line ends only when the game does, or when the prover could lose every live bean and still
//! have his margin. Every game is finite, so a walk that meets no other end is a proof.

use super::taken_on::{Key, TakenOn};
use crate::rules::{Hole, Player, Position, Rules};

/// That `player` can end a game at least `margin` beans ahead, whatever his opponent does.
#[derive(Clone, Copy)]
pub(super) struct Promise {
    pub(super) player: Player,
    pub(super) margin: i32,
    pub(super) rules: Rules,
}

#[derive(Debug, PartialEq)]
pub(super) enum Failure {
    /// The adviser gave up.
    NoAdvice,
    NoMemory,
    /// The advice was illegal here, or the margin is out of reach from here.
    Broken(Position),
}

/// Checks a promise from a position after the race, and returns how many positions it visited.
/// To save time it remembers those that it has taken on, in up to `memory` bytes.
pub(super) fn check(
    start: Position,
    promise: Promise,
    memory: u64,
    advise: &mut dyn FnMut(&Position) -> Option<Hole>,
) -> Result<u64, Failure> {
    let mut taken_on = TakenOn::new(memory).or(Err(Failure::NoMemory))?;
    let (mut to_do, mut visited) = (vec![start], 0);
    while let Some(position) = to_do.pop() {
        visited += 1;
        let [p1, p2] = promise.rules.score(&position).map(u32::cast_signed);
        let spare = if promise.player == Player::P1 { p1 - p2 } else { p2 - p1 } - promise.margin;
        let key = Key::new(&position);
        let at_stake = if position.is_over() { 0 } else { key.live() };
        if spare < -at_stake {
            return Err(Failure::Broken(position));
        }
        if spare >= at_stake {
            continue;
        }
        let play = |hole: Hole| {
            promise.rules.play(&position, hole.into()).or(Err(Failure::Broken(position)))
        };
        if position.mover() == promise.player {
            to_do.push(play(advise(&position).ok_or(Failure::NoAdvice)?)?);
        } else if taken_on.insert(key, spare) {
            for hole in position.moves() {
                to_do.push(play(hole)?);
            }
        }
    }
    Ok(visited)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Node;
    use crate::solver::Solver;

    /// Best play ends 4 beans up for p1.
    const POSITION: &str = "20*,0,0,1,0,0,0,0,2/1,0,9*,17*,1,0,0,2,1 p2 37";

    fn run(
        player: Player,
        margin: i32,
        advise: &mut dyn FnMut(&Position) -> Option<Hole>,
    ) -> Result<u64, Failure> {
        let promise = Promise { player, margin, rules: Rules::STANDARD };
        check(POSITION.parse().unwrap(), promise, 4096, advise)
    }

    /// Advises the move that leaves the opponent the least, or with a `sign` of -1 the most.
    fn adviser(sign: i32) -> impl FnMut(&Position) -> Option<Hole> {
        let solver = Solver::with_bytes(1 << 20).unwrap();
        move |position| {
            position.moves().min_by_key(|&hole| {
                let (node, lead) = Node::new(&position.play(hole.into()).unwrap());
                let solution = solver.find_margin(node, Rules::STANDARD, 0, &mut |_| true);
                sign * (lead + solution.bounds.lower)
            })
        }
    }

    #[test]
    fn perfect_advice_confirms_what_is_true_and_not_a_bean_more() {
        for (player, margin) in [(Player::P1, 4), (Player::P2, -4)] {
            assert!(run(player, margin, &mut adviser(1)).is_ok());
            assert!(matches!(run(player, margin + 1, &mut adviser(1)), Err(Failure::Broken(_))));
        }
    }

    #[test]
    fn poor_illegal_or_missing_advice_confirms_nothing() {
        assert!(matches!(run(Player::P2, -4, &mut adviser(-1)), Err(Failure::Broken(_))));
        assert!(matches!(run(Player::P1, 4, &mut |_| Hole::new(1)), Err(Failure::Broken(_))));
        assert_eq!(run(Player::P1, 4, &mut |_| None), Err(Failure::NoAdvice));
    }
}
