//! A node on the search's path: what its moves are known to be worth, and which to try next.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::bounds::Bounds;
use super::goal::Goal;
use super::guide::Guide;
use super::hints::Hint;
use super::key::Key;
use super::numbers::{ProofNumbers, smaller};
use super::table::Fact;
use super::tablebase::Tablebase;
use super::tables::Tables;
use crate::game::{Child, Children};

/// A move is given up for the next best once it looks this many times as hard, and then some.
const SLACK: f32 = 1.05;
const SLACK_NODES: f32 = 16.0;
/// Where missing the goal looks this many times as easy as reaching it, every move will have to be
/// searched, and changing between them mostly wastes time. So they get more slack.
const HOPELESS: f32 = 8.0;
const HOPELESS_SLACK: f32 = 6.0;
/// A visit that would end at once may go on until its numbers have grown by this factor.
const ROOM: f32 = 1.4;
/// Where a disproof looks under this size, and a proof this many times as large, the order of the
/// moves matters too little to pay for asking the guide.
const EASY_SIZE: f32 = 100.0;
const EASY_ODDS: f32 = 64.0;

/// A move whose worth is still open.
#[derive(Clone, Copy)]
pub(super) struct OpenMove {
    pub(super) goal: Goal,
    pub(super) key: Key,
    pub(super) numbers: ProofNumbers,
    /// About how many nodes have gone into it. If any have, its own moves may have hints.
    pub(super) nodes: u64,
    pub(super) offset: u8,
    gain: i8,
}

impl OpenMove {
    /// The goal that a search starts from. Earlier searches may have left hints under it.
    pub(super) fn root(goal: Goal) -> OpenMove {
        OpenMove { nodes: 1, ..OpenMove::new(goal, 0, 0) }
    }

    /// The move from `offset` that gains `gain` and leaves the opponent this `goal`. Its proof
    /// numbers are filled in later.
    #[inline(always)]
    fn new(goal: Goal, offset: u8, gain: i8) -> OpenMove {
        let key = Key::new(goal.node, goal.rules);
        OpenMove { goal, key, numbers: ProofNumbers::UNLIMITED, nodes: 0, offset, gain }
    }

    #[inline(always)]
    pub(super) fn was_searched(&self) -> bool {
        self.nodes > 0
    }

    /// Whether the goal after this move looks so easy to disprove that the guide need not be asked
    /// about its moves.
    #[inline(always)]
    fn is_easily_missed(&self) -> bool {
        let ProofNumbers { proof, disproof } = self.numbers;
        disproof < EASY_SIZE && proof > disproof * EASY_ODDS
    }

    /// What the hint for the goal after this move is stored under.
    #[inline(always)]
    fn goal_hash(&self) -> u64 {
        self.key.goal_hash(self.goal.threshold)
    }

    /// A factor of 1 or 2 on how hard the move looks, as good as random. Each thread has its own
    /// `salt`, so threads prefer different moves. It is 1 if `salt` is 0.
    #[inline(always)]
    fn bias(&self, salt: u64) -> f32 {
        let coin = self.key.hash.wrapping_mul(salt) >> 63;
        (1 + coin) as f32
    }
}

/// A move whose margin is in an endgame table. It is read later, so that the reads overlap.
struct TabledMove<'a> {
    offset: u8,
    gain: i8,
    margin: &'a i8,
}

#[derive(Default)]
pub(super) struct Frame {
    pub(super) key: Key,
    threshold: i32,
    pub(super) open: ArrayVec<OpenMove, 9>,
    /// The open move that is being searched.
    pub(super) current: usize,
    /// The node is put aside when its proof numbers come up to this...
    pub(super) limit: ProofNumbers,
    /// ...but not before the search has counted this many nodes.
    pub(super) stay_until: u64,
    pub(super) entered_at: u64,
    /// About how many nodes went into it on earlier visits.
    earlier_nodes: u64,
    /// The best that its settled moves are worth.
    best: Bounds,
    /// The move that makes sure of `best.lower`.
    offset: u8,
}

impl Frame {
    /// Sets this frame up for the goal after the move `from`. It plays every move there, and
    /// returns how many there are, for the count of nodes.
    ///
    /// The moves that nothing settles are left open, each with its proof numbers.
    #[inline(always)]
    pub(super) fn start(&mut self, from: &OpenMove, tables: &Tables, endings: &Tablebase) -> u64 {
        self.key = from.key;
        self.threshold = from.goal.threshold;
        self.best = Bounds::exactly(i32::MIN);
        self.earlier_nodes = 0;
        self.open.clear();
        let mut children = Children::new();
        from.goal.play_all(&mut children);
        self.open_moves(from, &children, tables, endings);
        let settled_nodes = self.settle_from_table(tables);
        if from.was_searched() {
            self.recall_hints(tables);
            let open_nodes: u64 = self.open.iter().map(|child| child.nodes).sum();
            self.earlier_nodes = settled_nodes + open_nodes;
        } else if from.is_easily_missed() {
            self.share_out(from.numbers);
        } else {
            for child in &mut self.open {
                child.numbers = Guide::built_in().guess(&child.goal);
            }
        }
        children.len() as u64
    }

    /// Gives the open moves numbers that add up to the node's own, in place of guesses of their
    /// own.
    ///
    /// To disprove this node, the goal after every move must be proved, so each gets an equal part
    /// of that work. To prove it, any one of them must be disproved.
    #[inline(always)]
    fn share_out(&mut self, numbers: ProofNumbers) {
        let part = numbers.disproof / self.open.len() as f32;
        for child in &mut self.open {
            child.numbers = ProofNumbers { proof: part, disproof: numbers.proof };
        }
    }

    /// Sorts the node's moves. Those that their bounds or an endgame table settle go into `best`,
    /// and the others into `open`. None is left open if a settled move reaches the goal.
    #[inline(always)]
    fn open_moves(
        &mut self,
        from: &OpenMove,
        children: &[Child],
        tables: &Tables,
        endings: &Tablebase,
    ) {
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
        // In a large table each of these waits for its page to be found. Side by side, they overlap.
        for child in &self.open {
            tables.table.prefetch(&child.key);
            if from.was_searched() {
                tables.hints.prefetch(child.goal_hash());
            }
        }
        for TabledMove { offset, gain, margin } in tabled {
            self.count_in(offset, gain, Bounds::exactly((*margin).into()));
        }
        if self.is_reached() {
            self.open.clear();
        }
    }

    /// Raises `best` by a move that is settled, given the bounds on the opponent's margin `after`
    /// it.
    #[inline(always)]
    fn count_in(&mut self, offset: u8, gain: i8, after: Bounds) {
        let worth = after.taken_from(gain.into());
        if worth.lower > self.best.lower {
            self.best.lower = worth.lower;
            self.offset = offset;
        }
        self.best.upper = self.best.upper.max(worth.upper);
    }

    /// Whether some settled move makes sure of the threshold.
    #[inline(always)]
    fn is_reached(&self) -> bool {
        self.best.lower >= self.threshold
    }

    /// Closes an open move, given the bounds on the opponent's margin `after` it. If it reaches the
    /// goal, the others are not needed, and are closed too.
    #[inline(always)]
    pub(super) fn settle(&mut self, index: usize, after: Bounds) {
        let OpenMove { offset, gain, .. } = self.open[index];
        self.count_in(offset, gain, after);
        if self.is_reached() {
            self.open.clear();
        } else {
            self.open.swap_remove(index);
        }
    }

    /// Closes the moves that the table settles, and returns about how many nodes they had taken.
    #[inline(always)]
    pub(super) fn settle_from_table(&mut self, tables: &Tables) -> u64 {
        let mut nodes = 0;
        // Backwards, since closing a move puts the last one in its place.
        for index in (0..self.open.len()).rev() {
            let Some(child) = self.open.get(index) else { break };
            if let Some(fact) = tables.table.get(&child.key)
                && fact.bounds.reaches(child.goal.threshold).is_some()
            {
                nodes += fact.nodes();
                self.settle(index, fact.bounds);
            }
        }
        nodes
    }

    /// Gives each open move the numbers that it was last put aside with, or else a first guess.
    #[inline(always)]
    pub(super) fn recall_hints(&mut self, tables: &Tables) {
        for child in &mut self.open {
            if let Some(hint) = tables.hint(child.goal_hash()) {
                child.numbers = hint.numbers;
                child.nodes = hint.nodes();
            } else if !child.was_searched() {
                child.numbers = Guide::built_in().guess(&child.goal);
            }
        }
    }

    /// Records the node's proof numbers and its work so far, in the hints and in its parent, so
    /// that the search can leave it and come back. The search has counted `now` nodes.
    #[inline(always)]
    pub(super) fn put_aside(&self, tables: &Tables, parent: Option<&mut Frame>, now: u64) {
        let numbers = self.numbers().capped();
        let nodes = self.nodes(now);
        tables.put_hint(self.key.goal_hash(self.threshold), Hint::new(numbers, nodes));
        if let Some(parent) = parent {
            let child = &mut parent.open[parent.current];
            child.numbers = numbers;
            child.nodes = nodes;
        }
    }

    /// About how many nodes it has taken on all its visits, when the search has counted `now`.
    #[inline(always)]
    fn nodes(&self, now: u64) -> u64 {
        self.earlier_nodes + (now - self.entered_at)
    }

    /// What has been proved, once no move is open.
    #[inline(always)]
    pub(super) fn fact(&self, now: u64) -> Fact {
        // The moves that were not needed may be worth anything.
        let upper = if self.is_reached() { Bounds::WIDEST.upper } else { self.best.upper };
        let bounds = Bounds { upper, ..self.best }.and(Bounds::WIDEST);
        Fact { bounds, offset: self.offset.into(), cost: Fact::cost_of(self.nodes(now)) }
    }

    /// The node's proof numbers, from those of its open moves.
    #[inline(always)]
    pub(super) fn numbers(&self) -> ProofNumbers {
        ProofNumbers::of(self.open.iter().map(|child| child.numbers))
    }

    /// Makes the most promising open move current, given the node's own `numbers`. Returns the
    /// limit on that move's numbers, at which its search is to be put aside.
    ///
    /// Where every move will have to be searched, threads with different `salt` start apart. More
    /// bias would put off the replies that show a plan to be wrong, and so waste work on it.
    #[inline(always)]
    pub(super) fn choose(&mut self, numbers: ProofNumbers, salt: u64) -> ProofNumbers {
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
        proof: limit.proof.max(numbers.proof * ROOM + SLACK_NODES),
        disproof: limit.disproof.max(numbers.disproof * ROOM + SLACK_NODES),
    }
}
