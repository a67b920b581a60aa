//! Sets a frame up: plays a node's moves, settles those that it can, and gives the rest numbers.
//!
//! Most of the search's time goes here, and most of that to the guide. So the smaller a goal's proof
//! looks, the less is found out about its moves before one is tried.

use arrayvec::ArrayVec;

use super::open_move::OpenMove;
use super::state::Frame;
use crate::engine::solver::bounds::Bounds;
use crate::engine::solver::guide::{Guess, Guide};
use crate::engine::solver::numbers::{ProofNumbers, rough_exp2};
use crate::engine::solver::policy::MoveTraits;
use crate::engine::solver::tablebase::Tablebase;
use crate::engine::solver::tables::Tables;
use crate::game::Child;

/// From this size on, the tables are asked about each move, and not only about the node itself.
const LOOK_UP_SIZE: f32 = 300.0;
/// Under this size, the guess about a goal may stand in for a guess about each of its moves. In an
/// ending a poor choice costs less.
const SMALL_SIZE: f32 = 100.0;
const ENDING_SMALL_SIZE: f32 = 200.0;

/// A move whose margin is in an endgame table. It is read later, so that the reads overlap.
struct TabledMove<'a> {
    offset: u8,
    gain: i8,
    margin: &'a i8,
}

impl Frame {
    /// Sets this frame up for the goal after the move `from`, and returns the count of moves that
    /// it played. The moves that nothing settles are left open, each with its proof numbers.
    #[inline(always)]
    pub(crate) fn start(&mut self, from: &OpenMove, tables: &Tables, endings: &Tablebase) -> u64 {
        self.reset(from);
        tables.table.prefetch(&self.key);
        let children = from.goal.play_all();
        let mut played = children.len() as u64;

        self.open_moves(from, &children, endings);
        if self.open.is_empty() || self.settle_by_own_fact(tables) {
            return played;
        }
        self.is_worth_storing = true;

        if from.was_searched() || from.numbers.least() >= LOOK_UP_SIZE {
            self.look_up_moves(tables);
            if self.open.iter().all(OpenMove::was_searched) {
                return played;
            }
        }
        let ProofNumbers { proof, disproof } = from.numbers;
        let is_small = looks_small(from);
        if is_small && let [only] = self.open.as_mut_slice() {
            // The goal is reached just if the opponent misses his.
            only.numbers = ProofNumbers { proof: disproof, disproof: proof };
        } else if is_small && proof < disproof {
            let guess = match from.guess {
                Some(guess) => guess,
                None => Guide::built_in().guess(&from.goal, &children),
            };
            self.rank_moves(from, &guess);
        } else {
            played += self.guess_moves(from);
        }
        played
    }

    /// Sorts the node's moves. Those that their bounds or an endgame table settle are counted in,
    /// and the others go into `open`. None is left open if a settled move reaches the goal.
    #[inline(always)]
    fn open_moves(&mut self, from: &OpenMove, children: &[Child], endings: &Tablebase) {
        let mut tabled = ArrayVec::<TabledMove, 9>::new();
        for &Child { node, offset, gain, .. } in children {
            let goal = from.goal.reply(node, gain.into());
            if goal.trivial().is_some() {
                self.count_in(offset, gain, goal.bounds);
                if self.is_reached() {
                    return self.open.clear();
                }
            } else if let Some(margin) = endings.entry(node, goal.rules) {
                tabled.push(TabledMove { offset, gain, margin });
            } else {
                self.open.push(OpenMove::new(goal, offset, gain));
            }
        }
        for TabledMove { offset, gain, margin } in tabled {
            self.count_in(offset, gain, Bounds::exactly((*margin).into()));
        }
        if self.is_reached() {
            self.open.clear();
        }
    }

    /// Takes in the facts and the hints that the tables have of the open moves.
    #[inline(always)]
    fn look_up_moves(&mut self, tables: &Tables) {
        // In a large table each of these waits for its page to be found. Side by side, they overlap.
        for child in &self.open {
            tables.table.prefetch(&child.key());
            tables.hints.prefetch(child.goal_hash());
        }
        let settled_nodes = self.settle_from_table(tables);
        self.recall_hints(tables);
        let open_nodes: u64 = self.open.iter().map(|child| child.nodes).sum();
        self.earlier_nodes = settled_nodes + open_nodes;
    }

    /// Gives numbers to the moves that have not been searched, from the one `guess` about the node.
    ///
    /// The move with the highest score gets the node's own proof, and the others larger ones. To
    /// disprove the node every move must fail, so each gets an equal part of that work.
    #[inline(always)]
    fn rank_moves(&mut self, from: &OpenMove, guess: &Guess) {
        let outputs = guess.outputs();
        let mut scores = [0.0; 9];
        let mut highest = f32::MIN;
        for (score, child) in scores.iter_mut().zip(&self.open) {
            *score = MoveTraits::new(&from.goal, child.offset.into(), &child.goal).score(&outputs);
            highest = highest.max(*score);
        }
        let own = ProofNumbers::damped(guess.bits(), from.goal.is_ending());
        let part = own.disproof / self.open.len() as f32;
        for (score, child) in scores.into_iter().zip(&mut self.open) {
            if !child.was_searched() {
                let disproof = own.proof * rough_exp2(highest - score);
                child.numbers = ProofNumbers { proof: part, disproof };
            }
        }
    }

    /// Asks the guide about the goal after each move that has not been searched. The guide needs the
    /// replies, so where the goal looks out of reach, a move that one of them refutes is closed
    /// instead. Returns the count of the replies to such moves.
    #[inline(always)]
    fn guess_moves(&mut self, from: &OpenMove) -> u64 {
        // Where the goal looks within reach, a move is seldom refuted so soon.
        let expects_refutations = from.numbers.disproof <= from.numbers.proof;
        let mut played = 0;
        // Backwards, since closing a move puts the last one in its place.
        for index in (0..self.open.len()).rev() {
            let child = &mut self.open[index];
            if child.was_searched() {
                continue;
            }
            let goal = &child.goal;
            let replies = goal.play_all();
            let lower =
                if expects_refutations { goal.sure_margin(&replies) } else { goal.bounds.lower };
            if lower >= goal.threshold {
                played += replies.len() as u64;
                let after = Bounds { lower, ..goal.bounds };
                self.settle(index, after);
                continue;
            }
            let guess = Guide::built_in().guess(goal, &replies);
            child.numbers = ProofNumbers::damped(guess.bits(), goal.is_ending());
            child.guess = Some(guess);
        }
        played
    }
}

/// Whether the goal after a move looks so quick to settle that one guess about it may do.
#[inline(always)]
fn looks_small(from: &OpenMove) -> bool {
    let most = if from.goal.is_ending() { ENDING_SMALL_SIZE } else { SMALL_SIZE };
    from.numbers.least() < most
}
