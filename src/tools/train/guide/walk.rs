//! Makes examples by walking down would-be proof trees, and backing up the guesses on the way home.

use arrayvec::ArrayVec;
use rand::Rng;
use rand::seq::IteratorRandom;
use rand_pcg::Pcg64;

use super::example::{GuideExample, MoveTarget, Worths, numbers_of, worths_of};
use crate::engine::eval::with_widest;
use crate::engine::solver::guide::Guide;
use crate::engine::solver::{Goal, MoveTraits, ProofNumbers};
use crate::game::{Node, Position, Rules, Start};

/// How much a target leans on the rest of the walk, and not on the next guess.
const DEPTH_WEIGHT: f32 = 0.5;
/// The plies after which a goal is drawn anew, and those that a whole game may take.
const WALK_PLIES: u32 = 24;
const GAME_PLIES: u32 = 200;
/// The most beans by which an opening's goal is made easier or harder than a win.
const HANDICAP: i32 = 16;
/// A move that did not look best must turn out this many times as easy to be counted instead.
const SECOND_THOUGHTS: f32 = 16.0;
/// The most bits that chance adds to a move's cost: as a rule, and when a poor move is to be tried.
const NOISE: f32 = 2.0;
const WILD_NOISE: f32 = 24.0;
/// What a goal itself costs the search, in nodes. One that a single move reaches costs less, since
/// the guide is not asked about it.
const GOAL_COST: f32 = 4.0;
const ONE_MOVE_COST: f32 = 1.0;

pub(super) struct Walker<'a> {
    pub(super) guide: &'a Guide,
    pub(super) rng: &'a mut Pcg64,
    pub(super) examples: Vec<GuideExample>,
}

/// What came of a walk.
struct Walked {
    /// What the guide should say of the goal that it started from.
    targets: Worths,
    end: Goal,
}

impl Walker<'_> {
    /// Adds the examples of one game.
    pub(super) fn walk_a_game(&mut self) {
        if self.rng.random_ratio(1, 3) {
            self.walk_with_changing_goals();
        } else {
            self.walk_with_one_goal();
        }
    }

    /// Follows a proof of who wins an outcome of the race to its end. The largest proofs are of these.
    fn walk_with_one_goal(&mut self) {
        let mut threshold = self.rng.random_range(0..=1);
        if self.rng.random() {
            threshold += self.rng.random_range(-HANDICAP..=HANDICAP);
        }
        let rules = self.draw_rules(12);
        let node = self.opening(Start::Simultaneous, 1);
        self.walk(Goal::new(node, rules, threshold), GAME_PLIES);
    }

    /// Draws a new goal every so often, so that endings are seen with every margin at stake.
    fn walk_with_changing_goals(&mut self) {
        let start = if self.rng.random() { Start::Alternating } else { Start::Simultaneous };
        let rules = self.draw_rules(4);
        let moves = self.rng.random_range(1..5);
        let mut goal = Goal::new(self.opening(start, moves), rules, 0);
        // Once the bounds are this close, little is left to learn.
        while goal.bounds.upper - goal.bounds.lower > 4 {
            goal.threshold = self.draw_threshold(goal);
            goal = self.walk(goal, WALK_PLIES).end;
            // Some games stop early, or the long endings would crowd out the rest.
            if self.rng.random_ratio(3, 20) {
                break;
            }
        }
    }

    /// Leftovers to the owner, and passing, each come up once in `odds`.
    fn draw_rules(&mut self, odds: u32) -> Rules {
        match self.rng.random_range(0..odds) {
            0 => Rules::OWNER,
            1 => Rules::STANDARD.with_passing(true),
            _ => Rules::STANDARD,
        }
    }

    /// The node after some random moves. The two picks of a race count as one.
    fn opening(&mut self, start: Start, moves: u32) -> Node {
        let mut position = Position::start(start);
        let plies = if position.is_race() { moves + 1 } else { moves };
        for _ in 0..plies {
            let Some(hole) = position.moves().choose(self.rng) else { break };
            position = position.play(hole.into()).unwrap_or(position);
        }
        Node::of(&position)
    }

    /// A threshold that takes a search, from well below the likely margin to well above it.
    fn draw_threshold(&mut self, mut goal: Goal) -> i32 {
        // The bits by which the proof is to look smaller than the disproof.
        let most_lean = 4.0 + goal.node.live() as f32 / 2.0;
        let lean = self.rng.random_range(-most_lean..most_lean);
        let least = goal.bounds.lower + 1;
        let most = goal.bounds.upper;
        // A binary search, since a higher threshold makes the proof larger.
        let mut low = least;
        let mut high = most;
        while low < high {
            goal.threshold = (low + high).div_euclid(2);
            let [proof, disproof] = self.guide.numbers(&goal, 0).bits();
            if disproof - proof > lean {
                low = goal.threshold + 1;
            } else {
                high = goal.threshold;
            }
        }
        (low + self.rng.random_range(-2..=2)).clamp(least, most)
    }

    /// Follows one line for up to `plies` more moves, and adds an example for each goal on it.
    fn walk(&mut self, goal: Goal, plies: u32) -> Walked {
        let children: ArrayVec<Goal, 9> = goal.children().collect();
        let mut numbers: ArrayVec<ProofNumbers, 9> =
            children.iter().map(|child| self.guess(child)).collect();
        let favourite = place_of_least(numbers.iter().map(|child| child.disproof));
        let chosen = self.choose(&numbers);
        let mut end = children[chosen];
        if plies > 0 && end.trivial().is_none() {
            let further = self.walk(end, plies - 1);
            numbers[chosen] = blend(numbers[chosen], further.targets);
            end = further.end;
        }
        let targets = back_up(&numbers, favourite);
        let moves = move_targets(&goal, &children, &numbers);
        self.examples.push(GuideExample { goal, targets, moves });
        Walked { targets, end }
    }

    /// The guide's numbers for a goal, unless its bounds or one move settle it.
    fn guess(&self, goal: &Goal) -> ProofNumbers {
        if let Some(reached) = goal.trivial() {
            return ProofNumbers::settled(reached);
        }
        with_widest(
            #[inline(always)]
            || {
                let children = goal.play_all();
                if goal.sure_margin(&children) >= goal.threshold {
                    return ProofNumbers { proof: ONE_MOVE_COST, disproof: f32::INFINITY };
                }
                ProofNumbers::from_bits(self.guide.guess(goal, &children).bits())
            },
        )
    }

    /// The prover takes the smallest proof, and his opponent the largest, where most of the tree is.
    fn choose(&mut self, children: &[ProofNumbers]) -> usize {
        let own = ProofNumbers::of(children.iter().copied());
        let is_prover = own.proof < own.disproof;
        // Poor moves must be known for poor, so they are played now and then.
        let noise = if self.rng.random_ratio(1, 5) { WILD_NOISE } else { NOISE };
        place_of_least(children.iter().map(|child| {
            let [proof, disproof] = child.bits();
            let cost = if is_prover { disproof } else { -0.5 * proof };
            cost + noise * self.rng.random::<f32>()
        }))
    }
}

/// A guess, moved towards what the rest of the walk found.
fn blend(guess: ProofNumbers, found: Worths) -> ProofNumbers {
    let mut worths = worths_of(guess);
    for (worth, found) in worths.iter_mut().zip(found) {
        *worth += DEPTH_WEIGHT * (found - *worth);
    }
    numbers_of(worths)
}

/// A goal's targets, from the numbers of its children, of which the `favourite` looked best at first.
fn back_up(children: &[ProofNumbers], favourite: usize) -> Worths {
    let best = ProofNumbers::of(children.iter().copied());
    // The least of several guesses is too hopeful, so the move that looked best must mostly do.
    let proof = children[favourite].disproof.min(SECOND_THOUGHTS * best.proof);
    let own_cost = if best.proof == 0.0 { ONE_MOVE_COST } else { GOAL_COST };
    worths_of(ProofNumbers { proof: proof + own_cost, disproof: best.disproof + own_cost })
}

/// The goal's open moves, given the goal after each move and its `numbers`. A move whose proof is
/// half as large gets twice the share.
///
/// There are none if the goal looks out of reach, or if one move reaches it.
fn move_targets(
    goal: &Goal,
    children: &[Goal],
    numbers: &[ProofNumbers],
) -> ArrayVec<MoveTarget, 9> {
    let mut targets = ArrayVec::new();
    let own = ProofNumbers::of(numbers.iter().copied());
    if own.proof == 0.0 || own.proof >= own.disproof {
        return targets;
    }
    for ((offset, child), numbers) in goal.node.moves().zip(children).zip(numbers) {
        if child.trivial().is_none() {
            let traits = MoveTraits::new(goal, offset, child);
            targets.push(MoveTarget { traits, share: own.proof / numbers.disproof });
        }
    }
    let total: f32 = targets.iter().map(|target| target.share).sum();
    for target in &mut targets {
        target.share /= total;
    }
    targets
}

fn place_of_least(scores: impl Iterator<Item = f32>) -> usize {
    let least = scores.enumerate().min_by(|(_, a), (_, b)| a.total_cmp(b));
    least.map_or(0, |(place, _)| place)
}
