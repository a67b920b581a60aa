//! A quick guess at a margin, which tells the solver what to try to prove first.

use crate::engine::eval::BEAN;
use crate::engine::search::{Engine, Limits, Request};
use crate::game::{Node, Position, Rules};
use crate::io::Stop;

/// The mover's likely margin to come, in beans. The same call always gets the same guess.
pub(crate) fn guess_margin(position: Position, rules: Rules, most_nodes: u64) -> i32 {
    let (node, lead) = Node::new(&position);
    // A small share of what the proof will take, which grows exponentially with the live beans.
    let nodes = most_nodes.min(1 << (node.live() * 2 / 3));
    let request = Request::new(position, rules, Limits::nodes(nodes));
    let Ok(engine) = Engine::new(1) else { return 0 };
    match engine.search(&request, &Stop::default(), &mut |_| ()) {
        Some(report) => nearest_bean(report.score) - lead,
        None => 0,
    }
}

/// A score in hundredths of a bean, rounded to whole beans.
pub(super) fn nearest_bean(score: i32) -> i32 {
    // `div_euclid` rounds down, for a negative score too.
    (score + BEAN / 2).div_euclid(BEAN)
}
