//! Confirms a proof by playing it out. It shares only the rules with the solver.
//!
//! It tries every move of the opponent, and asks an adviser for the prover's. It trusts no advice. A
//! line ends only when the game does, when the prover could lose every live bean and still have his
//! margin, at a toll or in an endgame table that it has confirmed, or at a lemma. Every game is
//! finite, so a walk that meets no other end is a proof, and no lemma can rest on itself.

use super::confirmed::{Confirmed, Unconfirmed};
use super::lemma::{Lemma, Promise};
use super::lemmas::Lemmas;
use super::tolls::{WrongToll, confirmed_toll};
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
    /// An endgame table or a toll is wrong, at or after this position.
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
    /// All that follows the prover's move has been confirmed.
    Leave(OpenLemma),
}

/// One of the prover's positions, while what follows his move is being confirmed.
struct OpenLemma {
    lemma: Lemma,
    /// The walk's work, and its count of finished lemmas, before it came here.
    work_before: u64,
    finished_before: usize,
}

/// The check of one promise, depth first.
struct ProofWalk<'a> {
    checker: &'a mut Checker,
    promise: Promise,
    lemmas: &'a mut Lemmas,
    advise: &'a mut dyn FnMut(&Position) -> Option<Hole>,
    visited: Visited,
    to_do: Vec<CheckStep>,
    tally: CheckCounts,
    /// The positions visited, and an allowance for each lemma at the top that was taken as given.
    work: u64,
    /// The lemmas that are confirmed, and go to the file if the one above them proves too costly.
    finished: Vec<Lemma>,
    /// The lemma about the start, unless the score there settles the promise.
    first: Option<Lemma>,
}

impl ProofWalk<'_> {
    /// Takes steps until none is left, which confirms the promise, and then saves the start's lemma
    /// if there is a file for it.
    fn run(mut self) -> Result<CheckCounts, CheckFailure> {
        while let Some(step) = self.to_do.pop() {
            match step {
                CheckStep::Visit(position) => self.visit(position)?,
                CheckStep::Leave(open) => self.leave(open)?,
            }
        }
        if let Some(first) = self.first
            && self.lemmas.has_file()
        {
            self.save_top(first, 0)?;
        }
        Ok(self.tally)
    }

    /// Ends the line at this position if it may, and otherwise queues what follows.
    fn visit(&mut self, position: Position) -> Result<(), CheckFailure> {
        self.tally.visited += 1;
        self.work += 1;
        let promise = self.promise;
        let key = VisitedKey::new(&position);
        let spare = self.beans_to_spare(&position);
        let at_stake = if position.is_over() { 0 } else { key.live() };
        if spare < -at_stake {
            return Err(CheckFailure::Broken(position));
        }
        if spare >= at_stake {
            return Ok(());
        }
        // The start may rest on no toll, table or lemma, since its move is part of what is checked.
        if self.is_at_start() {
            self.first = Some(Lemma { position, promise, hole: None, cost: None });
        } else if spare >= at_stake - self.opponents_toll(&position)?
            || self.checker.is_in_table(&position, key, promise, spare)?
        {
            return Ok(());
        }
        if position.mover() == promise.player {
            return self.make_provers_move(position);
        }
        if self.visited.insert(key, spare) {
            for hole in position.moves() {
                self.queue_move(&position, hole)?;
            }
        }
        Ok(())
    }

    /// Whether the position that is being visited is the first of the walk.
    fn is_at_start(&self) -> bool {
        self.tally.visited == 1
    }

    /// By how much the prover's lead is more than he promised.
    fn beans_to_spare(&self, position: &Position) -> i32 {
        let Promise { player, margin } = self.promise;
        let score = self.checker.rules.score(position).map(u32::cast_signed);
        score[player.index()] - score[player.opponent().index()] - margin
    }

    /// By how much the opponent must fall short of gaining every live bean.
    fn opponents_toll(&self, position: &Position) -> Result<i32, CheckFailure> {
        confirmed_toll(position, self.promise.player.opponent(), self.checker.rules)
            .map_err(|WrongToll| CheckFailure::WrongTable(*position))
    }

    /// Takes a lemma as given, or else queues the adviser's move.
    fn make_provers_move(&mut self, position: Position) -> Result<(), CheckFailure> {
        let promise = self.promise;
        if !self.is_at_start()
            && let Some(lemma) = self.lemmas.find(&position, promise)
        {
            self.tally.lemmas += 1;
            // What leads to the top of a proof is at the top too.
            if lemma.cost.is_none() {
                self.work += self.lemmas.most_cost().unwrap_or(0);
            }
            return Ok(());
        }
        let hole = (self.advise)(&position).ok_or(CheckFailure::NoAdvice(position))?;
        let lemma = Lemma { position, promise, hole: Some(hole), cost: None };
        if self.is_at_start() {
            self.first = Some(lemma);
        } else if self.lemmas.has_file() {
            // The visit to this position is counted already, and belongs to its lemma.
            let work_before = self.work - 1;
            let finished_before = self.finished.len();
            self.to_do.push(CheckStep::Leave(OpenLemma { lemma, work_before, finished_before }));
        }
        self.queue_move(&position, hole)
    }

    /// Queues a visit to the position after a move. It is an error if the move is illegal.
    fn queue_move(&mut self, position: &Position, hole: Hole) -> Result<(), CheckFailure> {
        let Ok(after) = self.checker.rules.play(position, hole.into()) else {
            return Err(CheckFailure::Broken(*position));
        };
        self.to_do.push(CheckStep::Visit(after));
        Ok(())
    }

    /// Finishes a lemma, now that all after it is confirmed. One that took more work than a lemma
    /// may is saved as part of the proof's top. A cheaper one takes the place of the lemmas under
    /// it.
    fn leave(&mut self, open: OpenLemma) -> Result<(), CheckFailure> {
        let cost = self.work - open.work_before;
        if self.lemmas.most_cost().is_some_and(|most| cost > most) {
            return self.save_top(open.lemma, open.finished_before);
        }
        self.finished.truncate(open.finished_before);
        self.finished.push(Lemma { cost: Some(cost), ..open.lemma });
        Ok(())
    }

    /// Saves a lemma at the top of the proof, after those under it: `finished[first_under..]`.
    fn save_top(&mut self, top: Lemma, first_under: usize) -> Result<(), CheckFailure> {
        for under in self.finished.drain(first_under..) {
            self.lemmas.add(under);
        }
        self.lemmas.add(top);
        self.lemmas.save().map_err(CheckFailure::Unsaved)
    }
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
        let visited = Visited::new(self.memory).map_err(|_| CheckFailure::NoMemory)?;
        let walk = ProofWalk {
            checker: self,
            promise,
            lemmas,
            advise,
            visited,
            to_do: vec![CheckStep::Visit(start)],
            tally: CheckCounts::default(),
            work: 0,
            finished: Vec::new(),
            first: None,
        };
        walk.run()
    }

    /// Whether a confirmed endgame table shows that the prover loses no more than he has to
    /// `spare`. `false` if no such table has the position. It is an error if the table shows that
    /// he loses more, or is itself wrong.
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
        let for_mover = match self.tables.margin(Node::of(position)) {
            Ok(margin) => margin,
            Err(Unconfirmed::Missing) => return Ok(false),
            Err(Unconfirmed::Wrong) => return Err(CheckFailure::WrongTable(*position)),
        };
        let for_prover = if position.mover() == promise.player { for_mover } else { -for_mover };
        if spare + for_prover < 0 {
            return Err(CheckFailure::Broken(*position));
        }
        Ok(true)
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
        let tables = Confirmed::new(Tablebase::new(1 << 20), rules, Stop::default());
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
