//! What the net is told about a node.

use std::hint::select_unpredictable;

use crate::game::{Child, NO_CLAIM, Node};

const HOLES: usize = 18;
/// What a few beans are worth depends on the claim that they will meet next, which is one of the
/// holes or none. So these states of a hole, a claim or 1 to `FEW` beans, have an input for each.
const FEW: usize = 6;
pub(crate) const AHEAD: usize = HOLES + 1;
/// The inputs for one claim ahead. All of these come first.
pub(crate) const BLOCK: usize = HOLES * (FEW + 1);
/// The other states are an empty hole, and each count up to this or more.
const MANY: usize = 30;
const FIRST_MOVE: usize = AHEAD * BLOCK + HOLES * (1 + MANY - FEW);
/// A move claims one of nine holes, or gains from `-MAX_GAIN` to `MAX_GAIN` beans.
const MOVE_STATES: usize = NO_CLAIM as usize + 2 * MAX_GAIN as usize + 1;
const MAX_GAIN: i8 = 4;
pub(crate) const INPUTS: usize = FIRST_MOVE + 9 * MOVE_STATES;

/// The inputs that are on: one for each hole, and one for each move.
///
/// A net cannot work out where a relay leads, so it is told what each move claims or gains.
#[derive(Clone, Copy)]
pub(crate) struct Inputs {
    active: [u16; HOLES + 9],
    count: usize,
}

impl Inputs {
    /// The inputs for a node, given all its children. It has no branches.
    #[inline(always)]
    pub(crate) fn new(node: Node, children: &[Child]) -> Inputs {
        let mut active = [0; HOLES + 9];
        // Going backwards, the claim ahead of a hole is the one last passed. For the last holes it
        // is the first on the board.
        let mut ahead = node.board.first_claim().unwrap_or(HOLES) as u16;
        for (hole, input) in active[..HOLES].iter_mut().enumerate().rev() {
            let [first, step] = STATES[usize::from(node.board.field(hole))];
            *input = first + step * ahead + hole as u16;
            ahead = select_unpredictable(node.board.is_claimed(hole), hole as u16, ahead);
        }
        for (input, child) in active[HOLES..].iter_mut().zip(children) {
            let gain = (child.gain.clamp(-MAX_GAIN, MAX_GAIN) + MAX_GAIN) as u8;
            // The states are the nine claims, and from `NO_CLAIM` on the gains.
            let state = child.claim + gain * u8::from(child.claim == NO_CLAIM);
            *input = FIRST_MOVE as u16 + u16::from(9 * state + child.offset);
        }
        Inputs { active, count: HOLES + children.len() }
    }

    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        self.active[..self.count].iter().map(|&input| usize::from(input))
    }
}

/// By a hole's field: the first of the 18 inputs for its state, and how far on they are for each
/// claim ahead.
static STATES: [[u16; 2]; 256] = {
    let mut states = [[0, BLOCK as u16]; 256];
    let mut beans = 0;
    while beans < 64 {
        let plain = (AHEAD * BLOCK) as u16;
        states[beans] = match beans {
            0 => [plain, 0],
            1..=FEW => [(HOLES * beans) as u16, BLOCK as u16],
            _ if beans < MANY => [plain + (HOLES * (beans - FEW)) as u16, 0],
            _ => [plain + (HOLES * (MANY - FEW)) as u16, 0],
        };
        beans += 1;
    }
    states
};
