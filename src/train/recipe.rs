//! The generations that make the built-in nets.

use std::iter::repeat_n;

use crate::rules::Rules;

#[derive(Clone, Copy)]
pub(crate) struct Generation {
    pub(super) rules: Rules,
    /// How many positions to play, and the nodes searched for each.
    pub(super) positions: usize,
    pub(super) nodes: u64,
    /// How many generations' games to learn from, and how many times over.
    pub(super) window: usize,
    pub(super) epochs: usize,
    /// The learning rate at first. It falls evenly to zero.
    pub(super) rate: f32,
}

const fn generation(
    rules: Rules,
    thousands: usize,
    nodes: u64,
    window: usize,
    epochs: usize,
    rate: f32,
) -> Generation {
    Generation { rules, positions: 1000 * thousands, nodes, window, epochs, rate }
}

/// Early nets are poor teachers, so they play few and shallow games.
pub(crate) const GENERATIONS: &[Generation] = &[
    generation(Rules::STANDARD, 200, 60, 1, 3, 0.004),
    generation(Rules::STANDARD, 400, 80, 1, 3, 0.004),
    generation(Rules::STANDARD, 800, 100, 1, 3, 0.003),
    generation(Rules::STANDARD, 1500, 150, 2, 4, 0.003),
    generation(Rules::STANDARD, 3000, 150, 2, 4, 0.003),
    generation(Rules::STANDARD, 4000, 200, 2, 4, 0.002),
    generation(Rules::STANDARD, 4000, 400, 2, 4, 0.002),
    generation(Rules::STANDARD, 6000, 400, 3, 3, 0.002),
    generation(Rules::STANDARD, 7000, 500, 4, 4, 0.0015),
    generation(Rules::STANDARD, 4000, 300, 3, 1, 0.001),
    generation(Rules::STANDARD, 4000, 300, 4, 1, 0.001),
    generation(Rules::STANDARD, 4000, 300, 4, 1, 0.001),
    generation(Rules::STANDARD, 4000, 300, 4, 1, 0.001),
    generation(Rules::STANDARD, 4000, 300, 4, 1, 0.001),
    generation(Rules::STANDARD, 4000, 300, 4, 1, 0.001),
    generation(Rules::STANDARD, 4000, 300, 4, 1, 0.001),
    generation(Rules::STANDARD, 4000, 300, 4, 1, 0.001),
    generation(Rules::OWNER, 1000, 100, 1, 3, 0.002),
    generation(Rules::OWNER, 2000, 150, 2, 2, 0.001),
    generation(Rules::OWNER, 2500, 250, 2, 2, 0.001),
];

/// Takes a net that plays well under some rules to another set.
pub(crate) fn adaptation(rules: Rules) -> [Generation; 3] {
    [
        generation(rules, 800, 100, 1, 3, 0.002),
        generation(rules, 1600, 150, 2, 2, 0.001),
        generation(rules, 2000, 200, 2, 2, 0.001),
    ]
}

/// Makes a good net better. Labels lean on the net, so what the solver knows of the ending moves
/// back through the game only a little in each generation, and many short ones beat a few long ones.
pub(crate) fn refinement(rules: Rules, scale: f64) -> Vec<Generation> {
    let stages = [
        (12, generation(rules, 3000, 100, 3, 1, 0.0015)),
        (4, generation(rules, 4000, 250, 3, 1, 0.001)),
        (5, generation(rules, 4000, 250, 6, 1, 0.0007)),
        (1, generation(rules, 4000, 250, 12, 2, 0.0007)),
    ];
    // Fewer positions hold more noise, which large steps would learn.
    let gentler =
        |stage: Generation| Generation { rate: stage.rate * scale.min(1.0).sqrt() as f32, ..stage };
    stages.into_iter().flat_map(|(count, stage)| repeat_n(gentler(stage), count)).collect()
}
