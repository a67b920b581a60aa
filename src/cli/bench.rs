//! `gobeta bench`: a fixed search, whose node count is a fingerprint of the engine.

use std::hint::black_box;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;

use crate::eval::net::inputs::Inputs;
use crate::eval::{Net, Simd};
use crate::io::Stop;
use crate::rules::{Children, Node, Position, Rules};
use crate::search::{Engine, Limits, Request};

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

/// Search fixed positions to a fixed depth. The node count is the same on every machine
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gobeta bench --depth 22")]
pub(super) struct Args {
    /// How deep to search each position
    #[arg(long, default_value_t = 22, value_parser = clap::value_parser!(u64).range(1..=100))]
    depth: u64,

    /// Search threads. With more than one the node count varies
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,

    /// Time the net alone instead, with vector instructions and without
    #[arg(long, conflicts_with_all = ["depth", "threads"])]
    net: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if args.net {
        return time_net();
    }
    let engine = Engine::new(HASH)?;
    engine.warm(Rules::STANDARD);
    let (started, mut nodes) = (Instant::now(), 0);
    for text in POSITIONS {
        let position: Position = text.parse()?;
        let request = Request {
            threads: args.threads.into(),
            ..Request::new(position, Rules::STANDARD, Limits::depth(args.depth))
        };
        engine.clear();
        let report = engine.search(&request, &Stop::default(), &mut |_| ());
        let report = report.context("a bench position has no move")?;
        writeln!(io::stdout(), "{position}: score cp {} nodes {}", report.score, report.nodes)?;
        nodes += report.nodes;
    }
    let elapsed = started.elapsed();
    writeln!(io::stdout(), "simd {}", Simd::chosen())?;
    print_speed(nodes, elapsed)?;
    Ok(ExitCode::SUCCESS)
}

fn time_net() -> anyhow::Result<ExitCode> {
    let mut inputs = Vec::new();
    for text in POSITIONS {
        gather(Node::new(&text.parse()?).0, 3, &mut inputs);
    }
    let weights = &Net::built_in(Rules::STANDARD).phases[0];
    // The quickest of many short rounds is the one that the system disturbed least.
    let speed = |simd: Simd| {
        let round = |_| {
            let started = Instant::now();
            inputs.iter().for_each(|inputs| _ = black_box(weights.run(simd, inputs)));
            inputs.len() as f64 / started.elapsed().as_secs_f64()
        };
        (0..20).map(round).fold(0.0, f64::max)
    };
    let (scalar, vector) = (speed(Simd::SCALAR), speed(Simd::chosen()));
    let ratio = vector / scalar;
    writeln!(
        io::stdout(),
        "scalar {scalar:.0}, vector {vector:.0} evaluations a second: {ratio:.1} times"
    )?;
    writeln!(io::stdout(), "simd {}", Simd::chosen())?;
    Ok(ExitCode::SUCCESS)
}

/// Collects the net's inputs for every node within `depth` moves.
fn gather(node: Node, depth: u32, inputs: &mut Vec<Inputs>) {
    let mut children = Children::new();
    node.expand(&mut children);
    inputs.push(Inputs::new(node, &children));
    children.iter().filter(|_| depth > 0).for_each(|child| gather(child.node, depth - 1, inputs));
}

pub(super) fn print_speed(nodes: u64, elapsed: Duration) -> io::Result<()> {
    writeln!(
        io::stdout(),
        "{nodes} nodes {:.0} nps",
        nodes as f64 / elapsed.as_secs_f64().max(1e-9)
    )
}
