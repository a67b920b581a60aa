//! A quick guess at a margin, which tells the solver what to try to prove first.

use super::node::Node;
use super::{BEAN, Limits, Request, Searcher, Stop};
use crate::rules::{Leftovers, Position};

/// The mover's likely margin to come, in beans. The same call always gets the same guess.
pub(crate) fn guess_margin(position: Position, leftovers: Leftovers, most_nodes: u64) -> i32 {
    let (node, lead) = Node::new(&position);
    // A small share of what the proof will take.
    let nodes = most_nodes.min(1 << (node.live() * 2 / 3));
    let request = Request::new(position, leftovers, Limits::nodes(nodes));
    let think = |searcher: Searcher| searcher.think(&request, &Stop::default(), &mut |_| ());
    let report = Searcher::new(1).ok().and_then(think);
    report.map_or(0, |report| (report.score + BEAN / 2).div_euclid(BEAN) - lead)
}
