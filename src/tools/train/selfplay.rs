//! Plays a net against itself, and labels each position by the search and the rest of the game.

use std::sync::Arc;

use anyhow::Context;
use rand::Rng;
use rand::seq::IteratorRandom;
use rand_pcg::Pcg64;

use super::excluded::Excluded;
use super::recipe::Generation;
use super::sample::Sample;
use crate::engine::eval::{BEAN, Net};
use crate::engine::search::{Constants, Engine, Limits, Report, Request};
use crate::engine::solver::Solver;
use crate::game::{HOLES, Hole, MAX_BEANS, Node, PASS, Player, Position, Rules, Start};

/// How much of a label comes from the next position's label rather than from its own search.
const HINDSIGHT: f32 = 0.85;
/// The chance of a random move. A search meets many positions that good play never reaches.
const BLUNDER: f64 = 0.04;
/// With a wider margin to come, a game soon ends, or goes back to its last random move.
const LOPSIDED: i32 = 7 * BEAN;
/// The chance that it does so, at each such position.
const LOPSIDED_ENDS: f64 = 0.35;
/// The least and the most live beans from which the solver labels the rest of a game.
const FEWEST_SOLVED_BEANS: i32 = 7;
const MOST_SOLVED_BEANS: i32 = 12;
/// The memory for the solver's search, and for its endgame tables. Each part of a generation builds
/// its own tables, so that the number of threads does not affect the games.
const SOLVER_BYTES: u64 = 1 << 20;
const TABLEBASE_BYTES: u64 = 64 << 20;

/// A position of a game, and what the search made of it.
struct Visit {
    node: Node,
    mover: Player,
    /// The mover's lead in claimed beans, in hundredths.
    lead: i32,
    report: Report,
    /// The search's move was played.
    followed: bool,
}

/// Plays one part of a generation's games, and returns as many labelled positions as it asks for.
pub(super) fn play(
    net: &Arc<Net>,
    rules: Rules,
    generation: &Generation,
    excluded: &Excluded,
    rng: &mut Pcg64,
) -> anyhow::Result<Vec<Sample>> {
    let engine = Engine::new(1)?.with_net(Some(Arc::clone(net)));
    let solver = Solver::with_tablebase(SOLVER_BYTES, TABLEBASE_BYTES)?;
    let Generation { positions: count, nodes, .. } = *generation;
    let mut samples = Vec::with_capacity(count);
    while samples.len() < count {
        engine.clear();
        let mut games = SelfPlayer {
            engine: &engine,
            solver: &solver,
            rules,
            nodes,
            excluded,
            samples: &mut samples,
        };
        games.play_game(opening(rules, excluded, rng)?, rng)?;
    }
    samples.truncate(count);
    Ok(samples)
}

/// What it takes to play games, and where their positions go.
struct SelfPlayer<'a> {
    engine: &'a Engine,
    solver: &'a Solver,
    rules: Rules,
    nodes: u64,
    excluded: &'a Excluded,
    samples: &'a mut Vec<Sample>,
}

impl SelfPlayer<'_> {
    /// Plays a game from a position, with a random move now and then, and labels what it visits.
    ///
    /// Games are decided while they are level, so most of the work is kept there: one that has
    /// become lopsided goes back to its last random move, and makes the better one.
    fn play_game(&mut self, mut position: Position, rng: &mut Pcg64) -> anyhow::Result<()> {
        let rules = self.rules;
        let mut visits = Vec::<Visit>::new();
        // Where the search's own move would have led, after the last random one.
        let mut better_line = None;
        while let Some(mut visit) = self.visit(position, rng) {
            let best = visit.report.line.first().copied().context("a search gave no move")?;
            let is_lopsided = (visit.report.score - visit.lead).abs() > LOPSIDED;
            let chance_to_end =
                if is_lopsided { LOPSIDED_ENDS } else { chance_to_drop(visit.node) };
            let ends_here = visit.report.exact || rng.random_bool(chance_to_end);
            let hole = match position.moves().choose(rng) {
                Some(random) if rng.random_bool(BLUNDER) => random,
                _ => best,
            };
            visit.followed = hole == best;
            if !visit.followed && !is_lopsided {
                better_line = Some(rules.play(&position, best.into())?);
            }
            visits.push(visit);
            if !ends_here {
                position = rules.play(&position, hole.into())?;
            } else if is_lopsided && let Some(restart) = better_line.take() {
                label(&visits, self.samples);
                visits.clear();
                position = restart;
            } else {
                break;
            }
        }
        label(&visits, self.samples);
        Ok(())
    }

    /// Searches a position, or solves it if it is small. `None` if the game is over, or if the
    /// position is excluded from training.
    fn visit(&mut self, position: Position, rng: &mut Pcg64) -> Option<Visit> {
        if self.excluded.contains(&position) {
            return None;
        }
        let (node, lead) = Node::new(&position);
        let report = if is_quick_to_solve(node) {
            let (margin, offset) = self.solve(node, rng)?;
            let line = vec![Hole::seen_by(position.mover(), offset)];
            Report { score: (lead + margin) * BEAN, exact: true, line, ..Report::default() }
        } else {
            let SelfPlayer { rules, nodes, .. } = *self;
            // Games from the same opening would otherwise repeat each other.
            let nodes = rng.random_range(nodes / 2..nodes * 3 / 2);
            let request = Request::new(position, rules, Limits::nodes(nodes));
            self.engine.search_quietly(&Request { constants: Constants::SELF_PLAY, ..request })?
        };
        Some(Visit { node, mover: position.mover(), lead: lead * BEAN, report, followed: true })
    }

    /// A node's exact margin, and the offset of its best move. It also adds about a third of the
    /// best play from there to the samples. `None` if there is no move.
    fn solve(&mut self, mut node: Node, rng: &mut Pcg64) -> Option<(i32, usize)> {
        let solution = self.solver.find_margin(node, self.rules, 0, &mut |_| true);
        let exact = solution.bounds.exact()?;
        let &first = solution.line.first()?;
        let mut margin = exact;
        for &offset in &solution.line {
            if offset != PASS && rng.random_ratio(1, 3) {
                let value = (margin * BEAN) as i16;
                self.samples.push(Sample { board: node.board, value, best: offset as u8 });
            }
            let (next, gain) = node.play(self.rules, offset);
            node = next;
            // What is left of the margin, as the next mover sees it.
            margin = gain - margin;
        }
        Some((exact, first))
    }
}

/// Whether the solver is to label a node. Each claim makes the endgame tables smaller, and so brings
/// two more beans within their reach.
fn is_quick_to_solve(node: Node) -> bool {
    let claims = (0..HOLES).filter(|&hole| node.board.is_claimed(hole)).count() as i32;
    let reach = (2 + 2 * claims).clamp(FEWEST_SOLVED_BEANS, MOST_SOLVED_BEANS);
    claims > 0 && node.live() <= reach
}

/// The chance that a level game is cut short at this node. Only the last few beans are, since they
/// take many turns. An earlier cut would keep the solver's exact scores from reaching the labels.
fn chance_to_drop(node: Node) -> f64 {
    if node.live() <= 10 { 0.05 } else { 0.0 }
}

/// A random position to start a game from: one of the two starts or a scattered board, and then
/// some random moves. Those stop at an excluded position, so that the game ends there.
fn opening(rules: Rules, excluded: &Excluded, rng: &mut Pcg64) -> anyhow::Result<Position> {
    // In twentieths: two, three and fifteen.
    let mut position = match rng.random_range(0..20) {
        0..2 => rules.hand_on(&scattered(rng)),
        2..5 => Position::start(Start::Alternating),
        _ => Position::start(Start::Simultaneous),
    };
    for _ in 0..rng.random_range(4..12) {
        let Some(hole) = position.moves().choose(rng) else { break };
        if excluded.contains(&position) {
            break;
        }
        position = rules.play(&position, hole.into())?;
    }
    Ok(position)
}

/// A board with a random number of beans, each in a random hole.
fn scattered(rng: &mut Pcg64) -> Position {
    let mut counts = [0; 18];
    for _ in 0..rng.random_range(6..=MAX_BEANS) {
        counts[rng.random_range(0..18)] += 1;
    }
    Position::from_counts(counts)
}

/// Adds a sample for each visit of a game. It works back from the end, and blends each search's
/// score with what came of its move.
fn label(visits: &[Visit], samples: &mut Vec<Sample>) {
    // The next position's label. It is kept as p1's margin, since turns need not alternate.
    let mut later: Option<f32> = None;
    for visit in visits.iter().rev() {
        // Turns p1's margin into the mover's, or the mover's into p1's.
        let swap_view = |margin: f32| if visit.mover == Player::P1 { margin } else { -margin };
        let searched = visit.report.score as f32;
        let margin = match later {
            Some(later) if visit.followed && !visit.report.exact => {
                searched + HINDSIGHT * (swap_view(later) - searched)
            }
            _ => searched,
        };
        later = Some(swap_view(margin));
        if let Some(best) = visit.report.line.first() {
            samples.push(Sample {
                board: visit.node.board,
                value: (margin - visit.lead as f32).round() as i16,
                best: best.offset() as u8,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn no_game_goes_through_an_excluded_position() {
        let rules = Rules::STANDARD;
        let net = Arc::new(Net::built_in().clone());
        let boards = |excluded: &Excluded| {
            let generation = Generation { positions: 300, nodes: 100, rate: 0.0 };
            let samples = play(&net, rules, &generation, excluded, &mut Pcg64::seed_from_u64(1));
            Vec::from_iter(samples.unwrap().iter().map(|sample| sample.board))
        };
        let first = opening(rules, &Excluded::default(), &mut Pcg64::seed_from_u64(1)).unwrap();
        let board = Node::new(&first).0.board;
        assert!(boards(&Excluded::default()).contains(&board));
        assert!(!boards(&Excluded::new([first])).contains(&board));
    }
}
