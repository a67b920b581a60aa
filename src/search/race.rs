//! Picks a hole for the race, which is a simultaneous move and so a matrix game.
//!
//! Nothing here reads the first pick, so the second cannot depend on it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicUsize};
use std::thread;

use rand::{Rng, SeedableRng};

use super::limits::Budget;
use super::matrix::Equilibrium;
use super::node::Node;
use super::table::Table;
use super::tree::{INFINITY, MAX_DEPTH, Tree};
use super::{BEAN, Report, Request};
use crate::rules::{Hole, Player};

/// How far off a score may be. Leads well past this are all just wins, and winning comes first.
const DOUBT: f64 = 8.0 * BEAN as f64;

/// The races between each of our picks (rows) and each of the opponent's (columns).
struct Races {
    picks: Vec<Hole>,
    /// The distinct outcomes, as their movers see them.
    outcomes: Vec<Node>,
    /// Each race's outcome, with 1 if we move first in it and -1 if not.
    cells: Vec<Vec<(usize, i32)>>,
}

pub(super) fn pick(
    request: &Request,
    table: &Table,
    budget: &Budget,
    progress: &mut dyn FnMut(Report),
) -> Option<Report> {
    let races = Races::new(request);
    let forced = races.picks.len() == 1 && request.limits.is_timed();
    let mut best = None;
    for depth in 1..=MAX_DEPTH {
        if depth > 1 && (forced || !budget.allows(depth, 1.0)) {
            break;
        }
        let Some((values, seldepth)) = races.search(request, table, budget, depth) else { break };
        let reports = races.choose(request, &values).into_iter().take(request.lines);
        let reports: Vec<Report> = reports.map(|pick| Report { depth, seldepth, ..pick }).collect();
        best = reports.first().cloned();
        reports.into_iter().for_each(&mut *progress);
    }
    best
}

impl Races {
    fn new(request: &Request) -> Races {
        let (position, picks) = (&request.position, request.candidates());
        let us = position.mover();
        let mut outcomes = Vec::new();
        let mut cell = |ours: Hole, theirs: Hole| {
            let after =
                position.after_race(if us == Player::P1 { [ours, theirs] } else { [theirs, ours] });
            let (node, _) = Node::new(&after);
            let index = outcomes.iter().position(|known| *known == node).unwrap_or_else(|| {
                outcomes.push(node);
                outcomes.len() - 1
            });
            (index, if after.mover() == us { 1 } else { -1 })
        };
        let row = |&ours| position.picks(us.opponent()).map(|theirs| cell(ours, theirs)).collect();
        let cells = picks.iter().map(row).collect();
        Races { picks, outcomes, cells }
    }

    /// The value of each outcome, and the deepest ply reached. `None` if the budget ran out.
    fn search(
        &self,
        request: &Request,
        table: &Table,
        budget: &Budget,
        depth: u32,
    ) -> Option<(Vec<i32>, u32)> {
        let values: Vec<AtomicI32> = self.outcomes.iter().map(|_| AtomicI32::new(0)).collect();
        let next = AtomicUsize::new(0);
        let work = || {
            let mut tree = Tree::new(table, budget, request.leftovers);
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(&node) = self.outcomes.get(index) else { return Some(tree.seldepth) };
                let value = tree.value(node, depth as i32 - 1, -INFINITY, INFINITY);
                if tree.halted {
                    return None;
                }
                values[index].store(value, Relaxed);
            }
        };
        // Shallow depths are over sooner than a thread starts.
        let helpers = if depth > 4 { request.threads.min(self.outcomes.len()) - 1 } else { 0 };
        let seldepth = thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (0..helpers).map_while(spawn).collect();
            let own = work()?;
            helpers.into_iter().try_fold(own, |most, helper| Some(most.max(helper.join().ok()??)))
        })?;
        Some((values.into_iter().map(AtomicI32::into_inner).collect(), seldepth as u32))
    }

    /// Every pick with its expected margin: first the one drawn from the equilibrium, then the
    /// others from best to worst.
    fn choose(&self, request: &Request, values: &[i32]) -> Vec<Report> {
        let matrix = |worth: fn(f64) -> f64| -> Vec<Vec<f64>> {
            let cell = |&(index, sign): &(usize, i32)| worth(f64::from(sign * values[index]));
            self.cells.iter().map(|row| row.iter().map(cell).collect()).collect()
        };
        let solution = Equilibrium::of(&matrix(|m| m / (m * m + DOUBT * DOUBT).sqrt()));
        let margins = solution.row_values(&matrix(|margin| margin));

        // Two players with one seed must not draw alike.
        let stream = request.position.mover().index() as u64;
        let mut dice: f64 = rand_pcg::Pcg64::seed_from_u64(request.seed ^ stream << 63).random();
        let drawn = solution.rows.iter().position(|chance| {
            dice -= chance;
            dice < 0.0
        });

        let mut order: Vec<usize> = (0..self.picks.len()).collect();
        order.sort_by_key(|&row| (Some(row) != drawn, -margins[row].round() as i32));
        let report = |(rank, row): (usize, usize)| Report {
            rank: rank + 1,
            score: margins[row].round() as i32,
            line: vec![self.picks[row]],
            ..Report::default()
        };
        order.into_iter().enumerate().map(report).collect()
    }
}
