//! A node on the search's path: what its moves are known to be worth, and which to try next.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::open_move::OpenMove;
use crate::engine::solver::bounds::Bounds;
use crate::engine::solver::fact::Fact;
use crate::engine::solver::hints::Hint;
use crate::engine::solver::key::Key;
use crate::engine::solver::numbers::{ProofNumbers, smaller};
use crate::engine::solver::tables::Tables;

/// A move is given up for the next best once it looks this many times as hard, and then some.
const SLACK: f32 = 1.05;
const SLACK_NODES: f32 = 10.0;
/// Where missing the goal looks this many times as easy as reaching it, every move will have to be
/// searched, and changing between them mostly wastes time. So they get more slack.
const HOPELESS: f32 = 8.0;
const HOPELESS_SLACK: f32 = 4.0;
/// A visit that would end at once may go on until its numbers have grown by this factor, and then
/// some.
const ROOM: f32 = 1.2;
const ROOM_NODES: f32 = 4.0;

#[derive(Default)]
pub(crate) struct Frame {
    pub(crate) key: Key,
    threshold: i32,
    pub(crate) open: ArrayVec<OpenMove, 9>,
    /// The open move that is being searched.
    pub(crate) current: usize,
    /// The node is put aside when its proof numbers come up to this...
    pub(crate) limit: ProofNumbers,
    /// ...but not before the search has counted this many nodes.
    pub(crate) stay_until: u64,
    pub(crate) entered_at: u64,
    /// About how many nodes went into it on earlier visits.
    pub(super) earlier_nodes: u64,
    /// Whether its fact would be new to the table, and slower to find again than to look up.
    pub(crate) is_worth_storing: bool,
    /// The best that its settled moves are worth.
    best: Bounds,
    /// The move that makes sure of `best.lower`.
    offset: u8,
}

impl Frame {
    /// Makes this the frame of the goal after the move `from`, with none of its moves known.
    #[inline(always)]
    pub(super) fn reset(&mut self, from: &OpenMove) {
        self.key = from.key();
        self.threshold = from.goal.threshold;
        self.open.clear();
        self.earlier_nodes = 0;
        self.is_worth_storing = false;
        self.best = Bounds::exactly(i32::MIN);
    }

    /// Whether this is the frame of the goal after the move `from`, and is not settled.
    #[inline(always)]
    pub(super) fn is_open_after(&self, from: &OpenMove) -> bool {
        self.key == from.key() && self.threshold == from.goal.threshold && !self.open.is_empty()
    }

    /// What the goal's hint is stored under.
    #[inline(always)]
    pub(crate) fn goal_hash(&self) -> u64 {
        self.key.goal_hash(self.threshold)
    }

    /// Raises `best` by a move that is settled, given the bounds on the opponent's margin `after`
    /// it.
    #[inline(always)]
    pub(super) fn count_in(&mut self, offset: u8, gain: i8, after: Bounds) {
        let worth = after.taken_from(gain.into());
        if worth.lower > self.best.lower {
            self.best.lower = worth.lower;
            self.offset = offset;
        }
        self.best.upper = self.best.upper.max(worth.upper);
    }

    /// Whether some settled move makes sure of the threshold.
    #[inline(always)]
    pub(super) fn is_reached(&self) -> bool {
        self.best.lower >= self.threshold
    }

    /// Closes an open move, given the bounds on the opponent's margin `after` it. If it reaches the
    /// goal, the others are not needed, and are closed too.
    #[inline(always)]
    pub(crate) fn settle(&mut self, index: usize, after: Bounds) {
        let OpenMove { offset, gain, .. } = self.open[index];
        self.count_in(offset, gain, after);
        if self.is_reached() {
            self.open.clear();
        } else {
            self.open.swap_remove(index);
        }
    }

    /// Closes every move if the table's fact for the node itself settles it, and says whether it did.
    #[inline(always)]
    pub(super) fn settle_by_own_fact(&mut self, tables: &Tables) -> bool {
        let Some(fact) = tables.table.get(&self.key) else { return false };
        if fact.bounds.reaches(self.threshold).is_none() {
            return false;
        }
        self.best = fact.bounds;
        self.offset = fact.offset as u8;
        self.open.clear();
        true
    }

    /// Closes the moves that the table settles, and returns about how many nodes they had taken.
    #[inline(always)]
    pub(crate) fn settle_from_table(&mut self, tables: &Tables) -> u64 {
        let mut nodes = 0;
        // Backwards, since closing a move puts the last one in its place.
        for index in (0..self.open.len()).rev() {
            let Some(child) = self.open.get(index) else { break };
            if let Some(fact) = tables.table.get(&child.key())
                && fact.bounds.reaches(child.goal.threshold).is_some()
            {
                nodes += fact.nodes();
                self.settle(index, fact.bounds);
            }
        }
        nodes
    }

    /// Gives each open move the numbers that it was last put aside with, if they are kept.
    #[inline(always)]
    pub(crate) fn recall_hints(&mut self, tables: &Tables) {
        for child in &mut self.open {
            if let Some(hint) = tables.hint(child.goal_hash()) {
                child.numbers = hint.numbers;
                child.nodes = hint.nodes();
            }
        }
    }

    /// Records the node's proof numbers and its work so far, in the hints and in its parent, so
    /// that the search can leave it and come back. The search has counted `now` nodes.
    #[inline(always)]
    pub(crate) fn put_aside(&self, tables: &Tables, parent: Option<&mut Frame>, now: u64) {
        let numbers = self.numbers().capped();
        let nodes = self.nodes(now);
        tables.put_hint(self.goal_hash(), Hint::new(numbers, nodes));
        if let Some(parent) = parent {
            let child = &mut parent.open[parent.current];
            child.numbers = numbers;
            child.nodes = nodes;
        }
    }

    /// Ends a visit, when the search has counted `now` nodes. Its nodes become earlier ones.
    #[inline(always)]
    pub(crate) fn end_visit(&mut self, now: u64) {
        self.earlier_nodes = self.nodes(now);
    }

    /// About how many nodes it has taken on all its visits, when the search has counted `now`.
    #[inline(always)]
    fn nodes(&self, now: u64) -> u64 {
        self.earlier_nodes + (now - self.entered_at)
    }

    /// What has been proved, once no move is open.
    #[inline(always)]
    pub(crate) fn fact(&self, now: u64) -> Fact {
        // The moves that were not needed may be worth anything.
        let upper = if self.is_reached() { Bounds::WIDEST.upper } else { self.best.upper };
        let bounds = Bounds { upper, ..self.best }.and(Bounds::WIDEST);
        Fact { bounds, offset: self.offset.into(), cost: Fact::cost_of(self.nodes(now)) }
    }

    /// The node's proof numbers, from those of its open moves.
    #[inline(always)]
    pub(crate) fn numbers(&self) -> ProofNumbers {
        ProofNumbers::of(self.open.iter().map(|child| child.numbers))
    }

    /// Makes the most promising open move current, given the node's own `numbers`. Returns the
    /// limit on that move's numbers, at which its search is to be put aside.
    ///
    /// Where every move will have to be searched, threads with different `salt` start apart. More
    /// bias would put off the replies that show a plan to be wrong, and so waste work on it.
    #[inline(always)]
    pub(crate) fn choose(&mut self, numbers: ProofNumbers, salt: u64) -> ProofNumbers {
        let is_hopeless = numbers.disproof * HOPELESS < numbers.proof;
        let salt = select_unpredictable(is_hopeless, salt, 0);
        let slack = select_unpredictable(is_hopeless, HOPELESS_SLACK, SLACK);
        let runner_up = self.take_easiest(salt);
        let child = &self.open[self.current];

        // The child's disproof is this node's proof. It must stay easier than the runner-up's.
        let overtaken_at = (runner_up * slack + SLACK_NODES) / child.bias(salt);
        // The child's proof is a part of this node's disproof, beside those of the other moves.
        let other_moves = numbers.disproof - child.numbers.proof;
        let limit = ProofNumbers {
            proof: self.limit.disproof - other_moves,
            disproof: smaller(overtaken_at, self.limit.proof),
        };
        // A biased choice, or a stay past this node's limit, must still get some work done.
        if child.numbers.passes(limit) { with_room(limit, child.numbers) } else { limit }
    }

    /// Makes current the open move that looks easiest to succeed with. Returns how hard the next
    /// easiest looks. It has no branch on the numbers, since none could be foreseen.
    #[inline(always)]
    fn take_easiest(&mut self, salt: u64) -> f32 {
        let mut easiest = 0;
        let mut least = f32::INFINITY;
        let mut second = f32::INFINITY;
        for (index, child) in self.open.iter().enumerate() {
            let size = child.numbers.disproof * child.bias(salt);
            let is_least = size < least;
            second = smaller(second, select_unpredictable(is_least, least, size));
            easiest = select_unpredictable(is_least, index, easiest);
            least = smaller(least, size);
        }
        self.current = easiest;
        second
    }
}

/// The limit, raised where it would not let these numbers grow.
#[inline(always)]
fn with_room(limit: ProofNumbers, numbers: ProofNumbers) -> ProofNumbers {
    ProofNumbers {
        proof: limit.proof.max(numbers.proof * ROOM + ROOM_NODES),
        disproof: limit.disproof.max(numbers.disproof * ROOM + ROOM_NODES),
    }
}
