//! Plays a net against itself, and labels each position by the search and the rest of the game.

use std::sync::Arc;

use anyhow::Context;
use rand::Rng;
use rand::seq::IteratorRandom;
use rand_pcg::Pcg64;

use super::recipe::Generation;
use super::sample::Sample;
use crate::rules::{MAX_BEANS, Position, Start};
use crate::search::net::Net;
use crate::search::node::Node;
use crate::search::{BEAN, Limits, Report, Request, Searcher, Stop};

/// How much of a label comes from the next position's label rather than from its own search.
const HINDSIGHT: f32 = 0.7;
/// The chance of a random move. A search meets many positions that good play never reaches.
const BLUNDER: f64 = 0.08;
/// A position of a game, and what the search made of it.
struct Visit {
    node: Node,
    /// The mover's lead in claimed beans, in hundredths.
    lead: i32,
    report: Report,
    /// The search's move was played.
    followed: bool,
}

/// `count` labelled positions, from as many games as it takes.
pub(super) fn play(
    net: &Arc<Net>,
    generation: &Generation,
    count: usize,
    rng: &mut Pcg64,
) -> anyhow::Result<Vec<Sample>> {
    let searcher = Searcher::new(1)?.with_net(Arc::clone(net));
    let mut samples = Vec::with_capacity(count);
    while samples.len() < count {
        searcher.forget();
        label(&play_game(&searcher, generation, rng)?, &mut samples);
    }
    samples.truncate(count);
    Ok(samples)
}

fn play_game(
    searcher: &Searcher,
    generation: &Generation,
    rng: &mut Pcg64,
) -> anyhow::Result<Vec<Visit>> {
    let limits = Limits { nodes: Some(generation.nodes), ..Limits::default() };
    let mut position = opening(rng)?;
    let mut visits = Vec::new();
    loop {
        let request = Request::new(position, generation.leftovers, limits.clone());
        let Some(report) = searcher.think(&request, &Stop::default(), &mut |_| ()) else { break };
        let (node, lead) = Node::new(&position);
        let best = report.line.first().copied();
        let hole = if rng.random_bool(BLUNDER) { position.moves().choose(rng) } else { best };
        let dropped = rng.random_bool(chance_to_drop(node, report.score));
        visits.push(Visit { node, lead: lead * BEAN, report, followed: hole == best });
        if dropped {
            break;
        }
        position = position.play(hole.context("a search gave no move")?.into())?;
    }
    Ok(visits)
}

/// Games are decided while they are level and many beans are live, so the rest gets less time.
fn chance_to_drop(node: Node, score: i32) -> f64 {
    match node.live() {
        0..=2 => 1.0,
        _ if score.abs() > 12 * BEAN => 0.2,
        3..20 => 0.1,
        _ => 0.0,
    }
}

/// Either start, or now and then a smaller board, and then some random moves.
fn opening(rng: &mut Pcg64) -> anyhow::Result<Position> {
    let mut position = match rng.random_range(0..20) {
        0..2 => scattered(rng)?,
        2..5 => Position::start(Start::Alternating),
        _ => Position::start(Start::Simultaneous),
    };
    for _ in 0..rng.random_range(2..10) {
        let Some(hole) = position.moves().choose(rng) else { break };
        position = position.play(hole.into())?;
    }
    Ok(position)
}

fn scattered(rng: &mut Pcg64) -> anyhow::Result<Position> {
    let mut holes = [0u32; 18];
    for _ in 0..rng.random_range(6..=MAX_BEANS) {
        holes[rng.random_range(0..18)] += 1;
    }
    let holes = holes.map(|beans| beans.to_string());
    Ok(format!("{}/{} p1", holes[..9].join(","), holes[9..].join(",")).parse()?)
}

/// Works back from the end of a game, blending each search's score with what came of its move.
fn label(visits: &[Visit], samples: &mut Vec<Sample>) {
    let mut later: Option<f32> = None;
    for visit in visits.iter().rev() {
        let searched = visit.report.score as f32;
        let margin = match later.filter(|_| visit.followed && !visit.report.exact) {
            Some(later) => searched + HINDSIGHT * (-later - searched),
            None => searched,
        };
        later = Some(margin);
        samples.extend(visit.report.line.first().map(|best| Sample {
            board: visit.node.board,
            value: (margin - visit.lead as f32).round() as i16,
            best_lane: best.lane() as u8,
        }));
    }
}
