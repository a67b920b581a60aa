//! Picks a hole for the race, which is a simultaneous move and so a matrix game.
//!
//! Nothing here reads the first pick, so the second cannot depend on it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicUsize};
use std::thread;

use rand::{Rng, SeedableRng};

use super::book::book;
use super::ending;
use super::helper;
use super::race_game::{RaceCell, RaceGame};
use super::request::{Report, Request};
use super::tree::{INFINITY, MAX_DEPTH, Shared, Tree};
use super::wdl::per_mille;
use crate::eval::BEAN;
use crate::rules::{Node, Player, RaceTable};
use crate::solver::Bounds;

/// The book is of the built-in net, so an engine that `has_own_net` searches instead.
pub(super) fn pick(
    request: &Request,
    has_own_net: bool,
    shared: Shared<'_>,
    progress: &mut dyn FnMut(Report),
) -> Option<Report> {
    let (position, rules) = (&request.position, request.rules);
    let races = RaceTable::with_rows(rules, position, position.mover(), request.candidates());
    let mut announce = |cells, basis: Report| {
        let picks = choose(request, RaceGame::new(&races, cells), basis);
        picks.iter().take(request.lines).cloned().for_each(&mut *progress);
        picks.into_iter().next()
    };
    if request.use_book
        && !has_own_net
        && let Some(stored) = book(position, rules)
    {
        let sign = if position.mover() == Player::P1 { 1 } else { -1 };
        return announce(races.map(|cell| stored(cell.picks).signed(sign)), Report::default());
    }

    // An earlier search may have followed a first pick, which must not sway the second.
    if !shared.table.is_fresh() {
        shared.table.clear();
    }
    shared.table.next_search();
    let outcomes: Vec<Node> = races.outcomes.iter().map(|after| Node::new(after).0).collect();
    let cells = |values: &[i32], proved| {
        let bounds = |score| if proved { Bounds::exactly(score / BEAN) } else { Bounds::WIDEST };
        let of = |score| RaceCell::new(score, bounds(score));
        races.map(|cell| of(values[cell.outcome]).signed(cell.sign))
    };
    let forced = request.is_forced(races.rows.len());
    let mut best = None;
    for depth in 1..=MAX_DEPTH {
        if depth > 1 && (forced || !shared.budget.allows(depth, 1.0)) {
            break;
        }
        let before = shared.budget.nodes();
        let Some((values, seldepth)) = search_all(&outcomes, shared, depth, request.helpers())
        else {
            break;
        };
        let basis = Report { depth, seldepth, ..Report::default() };
        let allowance = ending::allowance(shared, depth, shared.budget.nodes() - before);
        if let Some(values) = solve_all(&outcomes, shared, allowance) {
            return announce(cells(&values, true), Report { exact: true, ..basis });
        }
        best = announce(cells(&values, false), basis);
    }
    best
}

/// Every pick with its expected margin: first the one drawn from the equilibrium, then the others
/// from best to worst.
fn choose(request: &Request, game: RaceGame, basis: Report) -> Vec<Report> {
    // Two players with one seed must not draw alike.
    let stream = request.position.mover().index() as u64;
    let mut dice: f64 = rand_pcg::Pcg64::seed_from_u64(request.seed ^ stream << 63).random();
    let drawn = game.mixes().rows.iter().position(|chance| {
        dice -= chance;
        dice < 0.0
    });

    let mut rows = Vec::from_iter(0..game.rows.len());
    rows.sort_by_key(|&row| (Some(row) != drawn, -game.prospects(row).0));
    // The value of a mix depends on how winning is weighed against the margin.
    let (exact, game) = (basis.exact && game.pure_bounds().exact().is_some(), Arc::new(game));
    let report = |(rank, row): (usize, usize)| {
        let ((score, chances), line) = (game.prospects(row), vec![game.rows[row]]);
        Report {
            rank,
            score,
            exact,
            line,
            wdl: Some(per_mille(chances)),
            race: Some(Arc::clone(&game)),
            ..basis
        }
    };
    (1..).zip(rows).map(report).collect()
}

/// The value of each outcome, and the deepest ply reached. `None` if the budget ran out.
fn search_all(
    outcomes: &[Node],
    shared: Shared<'_>,
    depth: u32,
    helpers: usize,
) -> Option<(Vec<i32>, u32)> {
    let values: Vec<AtomicI32> = outcomes.iter().map(|_| AtomicI32::new(0)).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let mut tree = Tree::new(shared);
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(&node) = outcomes.get(index) else { return Some(tree.seldepth) };
            let value = match depth {
                1 => tree.static_eval(node),
                _ => tree.value(node, depth as i32 - 1, -INFINITY, INFINITY)?,
            };
            values[index].store(value, Relaxed);
        }
    };
    // Shallow depths are over sooner than a thread starts.
    let helpers = if depth > 4 { helpers } else { 0 };
    let seldepth = thread::scope(|scope| {
        let helpers: Vec<_> = (0..helpers).map_while(|_| helper::spawn(scope, work)).collect();
        let own = work()?;
        helpers.into_iter().try_fold(own, |most, helper| Some(most.max(helper.join().ok()??)))
    })?;
    Some((values.into_iter().map(AtomicI32::into_inner).collect(), seldepth as u32))
}

/// The exact value of each outcome. `None` if that takes more nodes than allowed.
fn solve_all(outcomes: &[Node], shared: Shared<'_>, mut allowance: u64) -> Option<Vec<i32>> {
    outcomes.first().filter(|node| ending::is_within_reach(shared, **node, allowance))?;
    let mut poll = ending::poll(shared, &mut allowance)?;
    let solve = |&node| shared.solver.find_margin(node, shared.rules, 0, &mut poll).bounds.exact();
    outcomes.iter().map(solve).map(|margin| Some(margin? * BEAN)).collect()
}
