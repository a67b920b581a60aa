//! What the net is told about a node.

use super::super::node::{Child, NO_CLAIM, Node};

/// A hole holds 0 to 29 beans, or more, or is claimed.
const HOLE_STATES: usize = 32;
const HOLES: usize = 18;
/// A move claims one of nine holes, or gains from `-MAX_GAIN` to `MAX_GAIN` beans.
const MOVE_STATES: usize = NO_CLAIM as usize + 2 * MAX_GAIN as usize + 1;
const MAX_GAIN: i8 = 4;
pub(crate) const INPUTS: usize = HOLES * HOLE_STATES + 9 * MOVE_STATES;

/// The inputs that are on: one for each hole, and one for each move.
///
/// A net cannot work out where a relay leads, so it is told what each move claims or gains.
#[derive(Clone, Copy)]
pub(crate) struct Inputs {
    active: [u16; HOLES + 9],
    count: usize,
}

impl Inputs {
    #[inline(always)]
    pub(crate) fn new(node: Node, children: &[Child]) -> Inputs {
        let mut active = [0; HOLES + 9];
        for (hole, input) in active[..HOLES].iter_mut().enumerate() {
            *input = FIRST_INPUT[usize::from(node.board.lane(hole))] + hole as u16;
        }
        for (input, child) in active[HOLES..].iter_mut().zip(children) {
            let gain = (child.gain.clamp(-MAX_GAIN, MAX_GAIN) + MAX_GAIN) as u8;
            let state = child.claim + gain * u8::from(child.claim == NO_CLAIM);
            *input = (HOLES * HOLE_STATES) as u16 + u16::from(9 * state + child.lane);
        }
        Inputs { active, count: HOLES + children.len() }
    }

    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        self.active[..self.count].iter().map(|&input| usize::from(input))
    }
}

/// The first of the 18 inputs for a hole's state, by its lane. Ordering inputs by state keeps the
/// busy ones side by side in the cache.
static FIRST_INPUT: [u16; 256] = {
    let mut inputs = [(HOLES * (HOLE_STATES - 1)) as u16; 256];
    let mut beans = 0;
    while beans < 64 {
        let state = if beans < HOLE_STATES - 2 { beans } else { HOLE_STATES - 2 };
        inputs[beans] = (HOLES * state) as u16;
        beans += 1;
    }
    inputs
};
