//! What the net is told about a node.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::game::{Child, NO_CLAIM, Node, SIDE};

const HOLES: usize = 18;
/// What a few beans are worth depends on the claim that they will meet next, which is one of the
/// holes or none. So these states of a hole, a claim or 1 to `FEW` beans, have an input for each.
const FEW: usize = 6;
pub(crate) const AHEAD: usize = HOLES + 1;
/// The inputs for one claim ahead. All of these come first.
pub(crate) const BLOCK: usize = HOLES * (FEW + 1);
/// The other states are an empty hole, and each count up to this or more.
const MANY: usize = 30;
const FIRST_MOVE: usize = end_of_holes(MANY);
/// A move claims one of nine holes, or gains from `-MAX_GAIN` to `MAX_GAIN` beans.
const MOVE_STATES: usize = NO_CLAIM as usize + 2 * MAX_GAIN as usize + 1;
const MAX_GAIN: i8 = 4;
pub(crate) const INPUTS: usize = FIRST_MOVE + 9 * MOVE_STATES;

/// The solver's guide tells fewer counts apart, which leaves it these inputs to describe a goal.
pub(crate) const GOAL_INPUTS: Range<usize> = end_of_holes(GUIDES_MANY)..FIRST_MOVE;
const GUIDES_MANY: usize = 20;
/// How many of them are on.
pub(crate) const GOAL_PARTS: usize = 3;

const MOST_ACTIVE: usize = HOLES + GOAL_PARTS + 9;

/// The first input after those for the holes, if counts up to `many` are told apart.
const fn end_of_holes(many: usize) -> usize {
    // After the blocks, each hole has an input for being empty, and one for each count over `FEW`.
    AHEAD * BLOCK + HOLES * (1 + many - FEW)
}

/// The inputs that are on: one for each hole, and one for each move.
///
/// A net cannot work out where a relay leads, so it is told what each move claims or gains.
#[derive(Clone, Copy)]
pub(crate) struct Inputs {
    active: [u16; MOST_ACTIVE],
    count: usize,
}

impl Inputs {
    const NONE: Inputs = Inputs { active: [0; MOST_ACTIVE], count: 0 };

    /// The inputs for a node, given all its children. It has no branches.
    #[inline(always)]
    pub(crate) fn new(node: Node, children: &[Child]) -> Inputs {
        let mut inputs = Inputs::NONE;
        inputs.add_holes(node, &STATES);
        inputs.add_moves(children);
        inputs
    }

    /// The inputs of the solver's guide. The `goal` is given as places within `GOAL_INPUTS`.
    #[inline(always)]
    pub(crate) fn with_goal(node: Node, children: &[Child], goal: [usize; GOAL_PARTS]) -> Inputs {
        let mut inputs = Inputs::NONE;
        inputs.add_holes(node, &GUIDES_STATES);
        for place in goal {
            inputs.active[inputs.count] = (GOAL_INPUTS.start + place) as u16;
            inputs.count += 1;
        }
        inputs.add_moves(children);
        inputs
    }

    /// Turns on the input of each hole. It depends on what the hole holds, and for a claim or a few
    /// beans also on the next claim ahead of it.
    #[inline(always)]
    fn add_holes(&mut self, node: Node, states: &HoleStates) {
        // Going backwards, the claim ahead of a hole is the one last passed. For the last holes it
        // is the first on the board.
        let mut ahead = node.board.first_claim().unwrap_or(HOLES) as u16;
        // The compiler unrolls a loop over one side, but not one over both.
        let mut add_side = |holes: Range<usize>| {
            for hole in holes.rev() {
                let [first, step] = states[usize::from(node.board.field(hole))];
                self.active[hole] = first + step * ahead + hole as u16;
                ahead = select_unpredictable(node.board.is_claimed(hole), hole as u16, ahead);
            }
        };
        add_side(SIDE..HOLES);
        add_side(0..SIDE);
        self.count = HOLES;
    }

    /// Turns on an input for each move, which says what it claims, or else what it gains.
    #[inline(always)]
    fn add_moves(&mut self, children: &[Child]) {
        for (input, child) in self.active[self.count..].iter_mut().zip(children) {
            let gain = (child.gain.clamp(-MAX_GAIN, MAX_GAIN) + MAX_GAIN) as u8;
            // The states are the nine claims, and from `NO_CLAIM` on the gains.
            let state = child.claim + gain * u8::from(child.claim == NO_CLAIM);
            *input = FIRST_MOVE as u16 + u16::from(9 * state + child.offset);
        }
        self.count += children.len();
    }

    /// The numbers of the inputs that are on.
    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        self.active[..self.count].iter().map(|&input| usize::from(input))
    }
}

/// By a hole's field: the first of the 18 inputs for its state, and how far on they are for each
/// claim ahead.
type HoleStates = [[u16; 2]; 256];

static STATES: HoleStates = hole_states(MANY);
static GUIDES_STATES: HoleStates = hole_states(GUIDES_MANY);

/// The table of `HoleStates` for a net that tells counts up to `many` apart.
const fn hole_states(many: usize) -> HoleStates {
    // A field from 64 on is a claim, and keeps this value: the first inputs of each block.
    let mut states = [[0, BLOCK as u16]; 256];
    let mut beans = 0;
    while beans < 64 {
        // The first of the inputs that do not depend on the claim ahead.
        let plain = (AHEAD * BLOCK) as u16;
        states[beans] = match beans {
            0 => [plain, 0],
            1..=FEW => [(HOLES * beans) as u16, BLOCK as u16],
            _ if beans < many => [plain + (HOLES * (beans - FEW)) as u16, 0],
            _ => [plain + (HOLES * (many - FEW)) as u16, 0],
        };
        beans += 1;
    }
    states
}
