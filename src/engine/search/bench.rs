//! A fixed search, whose node count is a fingerprint of the engine, and the speed of the net alone.

use std::hint::black_box;
use std::io;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::engine::Engine;
use super::limits::Limits;
use super::request::{Report, Request};
use crate::engine::eval::net::inputs::Inputs;
use crate::engine::eval::{Net, Simd};
use crate::game::{Children, Node, Position, Rules};
use crate::io::Stop;

const HASH: u64 = 16;

/// Openings, middle games and endings.
const POSITIONS: [&str; 8] = [
    "3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p1 0",
    "1,5,0,1,5,5,5,1,4/1,5,0,1,5,5,5,1,4 p1 0",
    "0,7,7,1,5,0,5,1,5/5,0,1,0,2,6,6,1,2 p2 0",
    "6,0,5,0,2,1,6,2,1/6,1,2,6,0,6,2,2,6 p2 1",
    "2,0,7*,1,3,0,5,2,4/1,6,0,8*,2,3,1,4,5 p1 9",
    "1,9*,2,0,3,1,0,4,2/0,2,11*,1,5,0,7*,3,3 p2 16",
    "0,2,14*,1,0,3,1,2,0/2,1,0,3,16*,1,4,2,2 p1 22",
    "12*,1,0,2,9*,1,0,3,1/1,13*,0,2,0,6*,1,0,2 p2 30",
];

/// Searches each position to a depth, and returns the nodes and the time of them all.
pub(crate) fn bench(
    depth: u64,
    threads: usize,
    each: &mut dyn FnMut(Position, &Report) -> io::Result<()>,
) -> anyhow::Result<(u64, Duration)> {
    let engine = Engine::new(HASH)?;
    engine.warm();
    let started = Instant::now();
    let mut nodes = 0;
    for text in POSITIONS {
        let position: Position = text.parse()?;
        let request =
            Request { threads, ..Request::new(position, Rules::STANDARD, Limits::depth(depth)) };
        engine.clear();
        let report = engine.search(&request, &Stop::default(), &mut |_| ());
        let report = report.context("a bench position has no move")?;
        each(position, &report)?;
        nodes += report.nodes;
    }
    Ok((nodes, started.elapsed()))
}

/// The net's evaluations a second, in scalar code and with the chosen vector instructions.
pub(crate) fn bench_net() -> anyhow::Result<[f64; 2]> {
    let mut inputs = Vec::new();
    for text in POSITIONS {
        gather(Node::of(&text.parse()?), 3, &mut inputs);
    }
    Ok([Simd::SCALAR, Simd::chosen()].map(|simd| evaluations_a_second(simd, &inputs)))
}

/// Times many short rounds, and goes by the quickest, which the system disturbed least.
fn evaluations_a_second(simd: Simd, all_inputs: &[Inputs]) -> f64 {
    let mut quickest = Duration::MAX;
    for _ in 0..20 {
        let started = Instant::now();
        for inputs in all_inputs {
            black_box(Net::built_in().run(simd, Rules::STANDARD, 0, inputs));
        }
        quickest = quickest.min(started.elapsed());
    }
    all_inputs.len() as f64 / quickest.as_secs_f64()
}

/// Collects the net's inputs for every node within `depth` moves.
fn gather(node: Node, depth: u32, inputs: &mut Vec<Inputs>) {
    let mut children = Children::new();
    node.expand(&mut children);
    inputs.push(Inputs::new(node, &children));
    if depth > 0 {
        for child in &children {
            gather(child.node, depth - 1, inputs);
        }
    }
}
