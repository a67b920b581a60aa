//! Makes samples by walking down would-be proof trees, and backing up the guesses on the way home.

use arrayvec::ArrayVec;
use rand::Rng;
use rand::seq::IteratorRandom;
use rand_pcg::Pcg64;

use crate::engine::solver::guide::Guide;
use crate::engine::solver::{Bounds, Goal, ProofNumbers};
use crate::game::{Node, Position, Rules, Start};

/// A proof that exists only half the time counts as this many bits larger.
const HALVING_BITS: f32 = 3.5;
/// How much a target leans on the rest of the walk, and not on the next guess.
const DEPTH_WEIGHT: f32 = 0.5;
const WALK_PLIES: u32 = 24;
const OPENING_PLIES: u32 = 200;
/// The most beans by which an opening's goal is made easier or harder than a win.
const HANDICAP: i32 = 16;

/// A goal, and the `worth` of proving it reached and missed.
pub(super) type Sample = (Goal, [f32; 2]);

/// Shrinks with a proof's size, to nothing for one that does not exist. So it can be averaged.
pub(super) fn worth(bits: f32) -> f32 {
    (-bits.max(-4.0) / HALVING_BITS).exp2()
}

/// Adds the samples of one game.
pub(super) fn game(guide: &Guide, rng: &mut Pcg64, samples: &mut Vec<Sample>) {
    if rng.random_ratio(1, 3) {
        with_changing_goals(guide, rng, samples);
    } else {
        with_one_goal(guide, rng, samples);
    }
}

/// The node after some random moves. The picks of a race count as one.
fn opening(start: Start, moves: u32, rng: &mut Pcg64) -> Node {
    let mut position = Position::start(start);
    for _ in 0..moves + u32::from(position.is_race()) {
        let next = position.moves().choose(rng).and_then(|hole| position.play(hole.into()).ok());
        position = next.unwrap_or(position);
    }
    Node::new(&position).0
}

/// Follows a proof of who wins an outcome of the race to its end. The largest proofs are of these.
fn with_one_goal(guide: &Guide, rng: &mut Pcg64, samples: &mut Vec<Sample>) {
    let handicap = if rng.random() { rng.random_range(-HANDICAP..=HANDICAP) } else { 0 };
    let threshold = rng.random_range(0..=1) + handicap;
    let goal = Goal::new(opening(Start::Simultaneous, 1, rng), Rules::STANDARD, threshold);
    walk(guide, goal, OPENING_PLIES, rng, samples);
}

/// Draws a new goal every so often, so that endings are seen with every margin at stake.
fn with_changing_goals(guide: &Guide, rng: &mut Pcg64, samples: &mut Vec<Sample>) {
    let start = if rng.random() { Start::Alternating } else { Start::Simultaneous };
    let rules = if rng.random_ratio(1, 4) { Rules::OWNER } else { Rules::STANDARD };
    let mut goal = Goal::new(opening(start, rng.random_range(1..5), rng), rules, 0);
    while goal.bounds.upper - goal.bounds.lower > 4 {
        let aimed = aim(guide, goal, rng);
        (_, goal) = walk(guide, aimed, WALK_PLIES, rng, samples);
        if rng.random_ratio(3, 20) {
            break;
        }
    }
}

/// Draws a threshold, from well below the likely margin to well above it.
fn aim(guide: &Guide, mut goal: Goal, rng: &mut Pcg64) -> Goal {
    let lean = rng.random_range(-1.0..1.0) * (4.0 + goal.node.live() as f32 * 0.5);
    let Bounds { lower, upper } = goal.bounds;
    let mut low = lower + 1;
    let mut high = upper;
    while low < high {
        goal.threshold = (low + high).div_euclid(2);
        let [proof, disproof] = guide.numbers(&goal, 0).bits();
        if disproof - proof > lean {
            low = goal.threshold + 1;
        } else {
            high = goal.threshold;
        }
    }
    Goal { threshold: (low + rng.random_range(-2..=2)).clamp(lower + 1, upper), ..goal }
}

/// Returns the goal's targets, and the goal at which the walk ended.
fn walk(
    guide: &Guide,
    goal: Goal,
    plies: u32,
    rng: &mut Pcg64,
    samples: &mut Vec<Sample>,
) -> ([f32; 2], Goal) {
    let children: ArrayVec<Goal, 9> = goal.children().collect();
    let mut numbers: ArrayVec<ProofNumbers, 9> =
        children.iter().map(|c| guide.numbers(c, 0)).collect();
    let greedy = lowest(numbers.iter().map(|child| child.disproof));
    let chosen = choose(&numbers, rng);
    let mut last = children[chosen];
    if plies > 0 && last.trivial().is_none() {
        let (deep, end) = walk(guide, last, plies - 1, rng, samples);
        let near = numbers[chosen].bits().map(worth);
        let mixed = [0, 1].map(|i| DEPTH_WEIGHT * deep[i] + (1.0 - DEPTH_WEIGHT) * near[i]);
        numbers[chosen] = ProofNumbers::from_bits(mixed.map(|w| -HALVING_BITS * w.log2()));
        last = end;
    }
    // The least of several guesses is too hopeful, so the move that looked best must mostly do.
    let ProofNumbers { proof, disproof } = ProofNumbers::of(numbers.iter().copied());
    let proof = numbers[greedy].disproof.min(16.0 * proof);
    let work = children.len() as f32;
    let targets = ProofNumbers { proof: proof + work, disproof: disproof + work }.bits().map(worth);
    samples.push((goal, targets));
    (targets, last)
}

/// The prover takes the smallest proof, and his opponent the largest, where most of the tree is.
fn choose(children: &[ProofNumbers], rng: &mut Pcg64) -> usize {
    let now = ProofNumbers::of(children.iter().copied());
    // Poor moves must be known for poor, so they are played now and then.
    let noise = if rng.random_ratio(1, 5) { 24.0 } else { 2.0 };
    lowest(children.iter().map(|child| {
        let [proof, disproof] = child.bits();
        let cost = if now.proof < now.disproof { disproof } else { -0.5 * proof };
        noise * rng.random::<f32>() + cost
    }))
}

fn lowest(scores: impl Iterator<Item = f32>) -> usize {
    scores.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}
