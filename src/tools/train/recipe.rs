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

/// The default rules have three quarters of the games.
pub(super) fn rules_of(part: usize) -> Rules {
    RULE_SETS[(part % 8).saturating_sub(5)]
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

/// A net that has been trained skips the first cycle.
pub(super) fn generations(scale: f64, is_trained: bool) -> Vec<Generation> {
    let cycles = CYCLES.iter().skip(is_trained.into());
    cycles.flat_map(|cycle| cycle.generations(scale.sqrt())).collect()
}

impl Cycle {
    fn generations(&self, stretch: f64) -> impl Iterator<Item = Generation> {
        let count = (self.generations * stretch).ceil();
        (0..count as usize).map(move |number| {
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
