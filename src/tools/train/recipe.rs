//! The generations that make the built-in net.

use crate::engine::eval::net::weights::RULE_SETS;
use crate::game::Rules;

/// What a cycle's `positions` are multiples of.
const POSITIONS: f64 = 2_500_000.0;
/// A generation's games are played, and saved, in this many parts.
pub(super) const PARTS: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Generation {
    /// How many positions to play in each part, and the nodes searched for each.
    pub(super) positions: usize,
    pub(super) nodes: u64,
    /// The learning rate at first.
    pub(super) rate: f32,
}

/// How many generations' games each net learns from.
pub(super) const WINDOW: usize = 3;

/// The rules of a part's games. Of every eight parts, six have the default ones.
pub(super) fn rules_of(part: usize) -> Rules {
    let [standard, owner, passing] = RULE_SETS;
    match part % 8 {
        6 => owner,
        7 => passing,
        _ => standard,
    }
}

/// Generations over which each pair of numbers moves evenly from its first to its second.
struct Cycle {
    generations: f64,
    positions: [f64; 2],
    nodes: [f64; 2],
    rate: [f64; 2],
}

/// Labels lean on the net, so what the solver knows of the ending moves back through the game only
/// a little in each generation, and many short ones beat a few long ones. Early nets are poor
/// teachers, so they play fewer and shallower games. The second cycle is a warm restart.
const CYCLES: [Cycle; 2] = [
    Cycle { generations: 120.0, positions: [0.4, 1.6], nodes: [30.0, 70.0], rate: [0.005, 0.0002] },
    Cycle { generations: 40.0, positions: [1.6; 2], nodes: [70.0; 2], rate: [0.0015, 0.0001] },
];

/// What a run starts from.
#[derive(Clone, Copy)]
pub(super) enum FirstNet {
    Random,
    Trained,
}

/// The generations of a run that plays `scale` times the usual number of positions.
pub(super) fn generations(scale: f64, first: FirstNet) -> Vec<Generation> {
    let cycles = match first {
        FirstNet::Random => &CYCLES[..],
        FirstNet::Trained => &CYCLES[1..],
    };
    // Both the number of generations and the size of each grow by this.
    let stretch = scale.sqrt();
    cycles.iter().flat_map(|cycle| cycle.generations(stretch)).collect()
}

impl Cycle {
    /// Its generations, with `stretch` times as many, each with `stretch` times the positions.
    fn generations(&self, stretch: f64) -> impl Iterator<Item = Generation> {
        let count = (self.generations * stretch).ceil();
        (0..count as usize).map(move |number| {
            // How far through the cycle the middle of this generation is, from 0 to 1.
            let done = (number as f64 + 0.5) / count;
            let between = |[first, last]: [f64; 2]| first + (last - first) * done;
            Generation {
                positions: (POSITIONS * stretch * between(self.positions) / PARTS as f64) as usize,
                nodes: between(self.nodes) as u64,
                rate: between(self.rate) as f32,
            }
        })
    }
}
