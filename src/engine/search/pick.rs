//! Picks a hole for the race, which is a simultaneous move and so a matrix game.
//!
//! Nothing here reads the first pick, so the second cannot depend on it.

use std::cmp::Reverse;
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
use super::tree::{INFINITY, MAX_DEPTH, SharedSearch, Tree};
use super::wdl::per_mille;
use crate::engine::solver::Bounds;
use crate::game::{Node, Player, RaceTable};

/// Values each pair of picks, from the book or else by a search, and draws a pick at random from
/// the equilibrium of that matrix game.
pub(super) fn pick(
    request: &Request,
    shared: SharedSearch<'_>,
    progress: &mut dyn FnMut(Report),
) -> Option<Report> {
    let position = &request.position;
    let races =
        RaceTable::with_rows(request.rules, position, position.mover(), request.candidates());
    if request.use_book
        && let Some(game) = game_from_book(request, &races)
    {
        return announce(request, game, Report::default(), progress);
    }
    deepen(request, &races, shared, progress)
}

/// The race with the book's value in each cell, as the mover sees it. `None` if the book lacks it.
fn game_from_book(request: &Request, races: &RaceTable) -> Option<RaceGame> {
    let value_for_p1 = book(&request.position, request.rules)?;
    let cells = races.map(|cell| match request.position.mover() {
        Player::P1 => value_for_p1(cell.picks),
        Player::P2 => value_for_p1(cell.picks).for_opponent(),
    });
    Some(RaceGame::new(races, cells))
}

/// Searches every outcome of the race, one depth after another, with a turn for the solver after
/// each. Returns the pick that was drawn at the last full depth.
fn deepen(
    request: &Request,
    races: &RaceTable,
    shared: SharedSearch<'_>,
    progress: &mut dyn FnMut(Report),
) -> Option<Report> {
    // An earlier search may have followed a first pick, which must not sway the second.
    if !shared.table.is_fresh() {
        shared.table.clear();
    }
    shared.table.next_search();
    let outcomes: Vec<Node> = races.outcomes.iter().map(Node::of).collect();
    let forced = request.is_forced(races.rows.len());
    let mut best = None;
    for depth in 1..=MAX_DEPTH {
        if depth > 1 && (forced || !shared.budget.allows(depth, 1.0)) {
            break;
        }
        let before = shared.budget.nodes();
        let Some(SearchedOutcomes { values, seldepth }) =
            search_all(&outcomes, shared, depth, request.helpers())
        else {
            break;
        };
        let allowance = ending::allowance(shared, depth, shared.budget.nodes() - before);
        let proved = solve_all(&outcomes, shared, allowance);
        let exact = proved.is_some();
        let cells: Vec<RaceCell> = match proved {
            Some(margins) => margins.into_iter().map(RaceCell::proved).collect(),
            None => values.into_iter().map(|value| RaceCell::new(value, Bounds::WIDEST)).collect(),
        };
        let game = RaceGame::from_outcomes(races, &cells);
        let basis = Report { depth, seldepth, exact, ..Report::default() };
        best = announce(request, game, basis, progress);
        if exact {
            break;
        }
    }
    best
}

/// Tells `progress` of as many picks as were asked for, and returns the one that was drawn.
fn announce(
    request: &Request,
    game: RaceGame,
    basis: Report,
    progress: &mut dyn FnMut(Report),
) -> Option<Report> {
    let picks = choose(request, game, basis);
    for pick in picks.iter().take(request.lines) {
        progress(pick.clone());
    }
    picks.into_iter().next()
}

/// Every pick with its expected margin: first the one drawn from the equilibrium, then the others
/// from best to worst. Each report takes its other fields from `basis`.
fn choose(request: &Request, game: RaceGame, basis: Report) -> Vec<Report> {
    let dice = rand_pcg::Pcg64::seed_from_u64(request.movers_seed()).random();
    let drawn = draw(&game.mixes().rows, dice);

    let mut rows = Vec::from_iter(0..game.rows.len());
    rows.sort_by_key(|&row| {
        let is_passed_over = Some(row) != drawn;
        (is_passed_over, Reverse(game.expected_score(row)))
    });
    // The value of a mix depends on how winning is weighed against the margin.
    let exact = basis.exact && game.pure_bounds().exact().is_some();
    let game = Arc::new(game);
    let mut reports = Vec::new();
    for row in rows {
        reports.push(Report {
            rank: reports.len() + 1,
            score: game.expected_score(row),
            exact,
            line: vec![game.rows[row]],
            wdl: Some(per_mille(game.expected_chances(row))),
            race: Some(Arc::clone(&game)),
            ..basis
        });
    }
    reports
}

/// The index that `dice`, from 0 to 1, falls on when the `chances` are laid end to end. `None` if
/// rounding leaves it beyond the last.
fn draw(chances: &[f64], mut dice: f64) -> Option<usize> {
    for (place, chance) in chances.iter().enumerate() {
        dice -= chance;
        if dice < 0.0 {
            return Some(place);
        }
    }
    None
}

struct SearchedOutcomes {
    values: Vec<i32>,
    /// The deepest ply reached.
    seldepth: u32,
}

/// Searches each outcome to a depth, with the threads taking them in turn. `None` if the budget
/// ran out.
fn search_all(
    outcomes: &[Node],
    shared: SharedSearch<'_>,
    depth: u32,
    helpers: usize,
) -> Option<SearchedOutcomes> {
    let values: Vec<AtomicI32> = outcomes.iter().map(|_| AtomicI32::new(0)).collect();
    let next = AtomicUsize::new(0);
    // Gives the deepest ply that one thread reached.
    let search_outcomes = || {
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
    let wanted_helpers = if depth > 4 { helpers } else { 0 };
    let seldepth = thread::scope(|scope| {
        let mut threads = Vec::new();
        while threads.len() < wanted_helpers
            && let Some(thread) = helper::spawn(scope, search_outcomes)
        {
            threads.push(thread);
        }
        let mut seldepth = search_outcomes()?;
        for thread in threads {
            let reached = thread.join().ok().flatten()?;
            seldepth = seldepth.max(reached);
        }
        Some(seldepth)
    })?;
    let values = values.into_iter().map(AtomicI32::into_inner).collect();
    Some(SearchedOutcomes { values, seldepth: seldepth as u32 })
}

/// The exact margin of each outcome, in beans. `None` if that takes more nodes than allowed.
fn solve_all(outcomes: &[Node], shared: SharedSearch<'_>, mut allowance: u64) -> Option<Vec<i32>> {
    if !ending::is_within_reach(shared, *outcomes.first()?, allowance) {
        return None;
    }
    let mut poll = ending::poll(shared, &mut allowance).ok()?;
    let mut margins = Vec::new();
    for &node in outcomes {
        let solution = shared.solver.find_margin(node, shared.rules, 0, &mut poll);
        margins.push(solution.bounds.exact()?);
    }
    Some(margins)
}
