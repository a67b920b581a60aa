//! Confirms a proof by playing it out. It shares only the rules with the solver.
//!
//! It tries every move of the opponent, and asks an adviser for the prover's. It trusts no advice. A
//! line ends only when the game does, when the prover could lose every live bean and still have his
//! margin, in an endgame table that it has confirmed, or at a lemma. Every game is finite, so a walk
//! that meets no other end is a proof, and no lemma can rest on itself.

use super::confirmed::{Confirmed, Unconfirmed};
use super::lemma::{Lemma, Promise};
use super::lemmas::Lemmas;
use super::visited::{Visited, VisitedKey};
use crate::engine::solver::MAX_LIVE;
use crate::game::{Hole, Node, Position, Rules};

#[derive(Debug)]
pub(super) enum CheckFailure {
    /// The adviser gave up here.
    NoAdvice(Position),
    NoMemory,
    /// The advice was illegal here, or the margin is out of reach from here.
    Broken(Position),
    /// An endgame table is wrong, at or after this position.
    WrongTable(Position),
    Unsaved(std::io::Error),
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CheckCounts {
    pub(super) visited: u64,
    /// The lines that ended at a lemma.
    pub(super) lemmas: u64,
    /// A promise rested on the move that is printed.
    pub(super) has_move: bool,
}

pub(super) struct Checker {
    pub(super) rules: Rules,
    /// The most bytes for the positions that it has visited, which it remembers to save time.
    pub(super) memory: u64,
    pub(super) tables: Confirmed,
}

enum CheckStep {
    Visit(Position),
    /// All that follows the prover's move has been confirmed. It holds the work and the count of
    /// finished lemmas from before that.
    Leave(Lemma, u64, usize),
}

impl Checker {
    /// Checks a promise from a position after the race, and takes the lemmas after it as given.
    ///
    /// If they have a file, it gets the top of the proof: each of the prover's positions that took
    /// more work than a lemma may, and his next positions after those.
    pub(super) fn check(
        &mut self,
        start: Position,
        promise: Promise,
        lemmas: &mut Lemmas,
        advise: &mut dyn FnMut(&Position) -> Option<Hole>,
    ) -> Result<CheckCounts, CheckFailure> {
        let mut visited = Visited::new(self.memory).or(Err(CheckFailure::NoMemory))?;
        let mut to_do = vec![CheckStep::Visit(start)];
        let mut tally = CheckCounts::default();
        let most = lemmas.most_cost();
        let mut work = 0;
        let mut finished = Vec::new();
        let mut first = Lemma { position: start, promise, hole: None, cost: None };
        while let Some(step) = to_do.pop() {
            let position = match step {
                CheckStep::Visit(position) => position,
                CheckStep::Leave(lemma, before, count) if Some(work - before) > most => {
                    for it in finished.drain(count..).chain([lemma]) {
                        lemmas.add(it);
                    }
                    lemmas.save().map_err(CheckFailure::Unsaved)?;
                    continue;
                }
                CheckStep::Leave(lemma, before, count) => {
                    finished.truncate(count);
                    finished.push(Lemma { cost: Some(work - before), ..lemma });
                    continue;
                }
            };
            tally.visited += 1;
            work += 1;
            let key = VisitedKey::new(&position);
            let is_first = tally.visited == 1;
            let score = self.rules.score(&position).map(u32::cast_signed);
            let [own, other] = [promise.player, promise.player.opponent()].map(|it| it.index());
            let spare = score[own] - score[other] - promise.margin;
            let at_stake = if position.is_over() { 0 } else { key.live() };
            if spare < -at_stake {
                return Err(CheckFailure::Broken(position));
            }
            if spare >= at_stake && is_first {
                return Ok(tally);
            }
            if spare >= at_stake || !is_first && self.is_in_table(&position, key, promise, spare)? {
                continue;
            }
            let rules = self.rules;
            let play = |hole: Hole| {
                rules
                    .play(&position, hole.into())
                    .map(CheckStep::Visit)
                    .or(Err(CheckFailure::Broken(position)))
            };
            if position.mover() != promise.player {
                if visited.insert(key, spare) {
                    for hole in position.moves() {
                        to_do.push(play(hole)?);
                    }
                }
            } else if !is_first && let Some(lemma) = lemmas.find(&position, promise) {
                tally.lemmas += 1;
                // What leads to the top of a proof is at the top too.
                if lemma.cost.is_none() {
                    work += most.unwrap_or(0);
                }
            } else {
                let hole = advise(&position).ok_or(CheckFailure::NoAdvice(position))?;
                let lemma = Lemma { position, promise, hole: Some(hole), cost: None };
                if is_first {
                    first = lemma;
                } else if most.is_some() {
                    to_do.push(CheckStep::Leave(lemma, work - 1, finished.len()));
                }
                to_do.push(play(hole)?);
            }
        }
        if most.is_some() {
            for lemma in finished.into_iter().chain([first]) {
                lemmas.add(lemma);
            }
            lemmas.save().map_err(CheckFailure::Unsaved)?;
        }
        Ok(tally)
    }

    /// Whether a confirmed table shows that the prover loses no more than he has to `spare`.
    fn is_in_table(
        &mut self,
        position: &Position,
        key: VisitedKey,
        promise: Promise,
        spare: i32,
    ) -> Result<bool, CheckFailure> {
        if key.live() > MAX_LIVE as i32 {
            return Ok(false);
        }
        let sign = if position.mover() == promise.player { 1 } else { -1 };
        match self.tables.margin(Node::new(position).0) {
            Ok(margin) if spare + sign * margin >= 0 => Ok(true),
            Ok(_) => Err(CheckFailure::Broken(*position)),
            Err(Unconfirmed::Missing) => Ok(false),
            Err(Unconfirmed::Wrong) => Err(CheckFailure::WrongTable(*position)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::solver::{Solver, Tablebase};
    use crate::game::Player;
    use crate::io::Stop;

    /// Best play ends 4 beans up for p1.
    const POSITION: &str = "20*,0,0,1,0,0,0,0,2/1,0,9*,17*,1,0,0,2,1 p2 37";

    fn run(
        player: Player,
        margin: i32,
        advise: &mut dyn FnMut(&Position) -> Option<Hole>,
    ) -> Result<CheckCounts, CheckFailure> {
        let rules = Rules::STANDARD;
        let promise = Promise { player, margin };
        let tables = Confirmed::new(Tablebase::new(1 << 20).into(), rules, Stop::default());
        let mut checker = Checker { rules, memory: 4096, tables };
        checker.check(POSITION.parse().unwrap(), promise, &mut Lemmas::new(rules), advise)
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
            assert!(matches!(
                run(player, margin + 1, &mut adviser(1)),
                Err(CheckFailure::Broken(_))
            ));
        }
    }

    #[test]
    fn poor_illegal_or_missing_advice_confirms_nothing() {
        assert!(matches!(run(Player::P2, -4, &mut adviser(-1)), Err(CheckFailure::Broken(_))));
        assert!(matches!(run(Player::P1, 4, &mut |_| Hole::new(1)), Err(CheckFailure::Broken(_))));
        assert!(matches!(run(Player::P1, 4, &mut |_| None), Err(CheckFailure::NoAdvice(_))));
    }
}
