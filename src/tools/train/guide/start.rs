//! The guide's first weights. They are the playing net's, which already know who is ahead.

use rand::Rng;

use crate::engine::eval::Net;
use crate::engine::eval::net::inputs::GOAL_INPUTS;
use crate::engine::eval::net::weights::{HIDDEN, OUTPUTS, WIDTH};
use crate::engine::solver::guide::THRESHOLDS;
use crate::tools::train::model::Model;

/// The most by which a weight differs from one threshold's row to the next.
const MOST_SLOPE: f32 = 0.01;

/// The playing net, with blank outputs and new rows for the goal.
pub(super) fn first_net(rng: &mut impl Rng) -> Net {
    let mut model = Model::from_net(Net::built_in());
    // Rows on a straight line tell the net from the start that thresholds have an order.
    let slopes: [f32; WIDTH] = std::array::from_fn(|_| rng.random_range(-MOST_SLOPE..MOST_SLOPE));
    for rows in &mut model.rows {
        let goal_rows = &mut rows[GOAL_INPUTS];
        goal_rows.fill([0.0; WIDTH]);
        for (place, row) in goal_rows[THRESHOLDS].iter_mut().enumerate() {
            let from_middle = place as f32 - THRESHOLDS.len() as f32 / 2.0;
            *row = slopes.map(|slope| slope * from_middle);
        }
    }
    for head in model.heads.as_flattened_mut() {
        head.output_weights = [[0.0; HIDDEN]; OUTPUTS];
        // Both sizes start at `OUTPUT_BITS`, and all moves score alike.
        head.output_biases = [0.0; OUTPUTS];
        head.output_biases[..2].fill(1.0);
    }
    model.quantised()
}
