//! Picks a hole for the race, which is a simultaneous move and so a matrix game.
//!
//! Nothing here reads the first pick, so the second cannot depend on it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicUsize};
use std::thread;

use rand::{Rng, SeedableRng};

use super::helper;
use super::matrix::Equilibrium;
use super::request::{Report, Request};
use super::tree::{INFINITY, MAX_DEPTH, Shared, Tree};
use super::{book, ending};
use crate::eval::BEAN;
use crate::rules::{Node, Player, RaceTable};

/// How far off a score may be. Leads well past this are all just wins, and winning comes first.
const UNCERTAINTY: f64 = 8.0 * BEAN as f64;

/// Our margin for each of our picks (rows) against each of the opponent's (columns).
pub(crate) type Margins = Vec<Vec<f64>>;

pub(super) fn pick(
    request: &Request,
    shared: Shared<'_>,
    progress: &mut dyn FnMut(Report),
) -> Option<Report> {
    let mut announce = |margins: &Margins, basis: Report| {
        let picks = choose(request, margins, &basis);
        picks.iter().take(request.lines).cloned().for_each(&mut *progress);
        picks.into_iter().next()
    };
    let races = RaceTable::with_rows(
        request.rules,
        &request.position,
        request.position.mover(),
        request.candidates(),
    );
    if request.use_book
        && let Some(stored) = book::margins(&request.position, request.rules)
    {
        let sign = if request.position.mover() == Player::P1 { 1 } else { -1 };
        let margins = races.map(|cell| f64::from(sign * stored(cell.picks)));
        return announce(&margins, Report::default());
    }

    // An earlier search may have followed a first pick, which must not sway the second.
    if !shared.table.is_fresh() {
        shared.table.clear();
    }
    shared.table.next_search();
    let outcomes: Vec<Node> = races.outcomes.iter().map(|after| Node::new(after).0).collect();
    let margins = |values: &[i32]| races.map(|cell| f64::from(cell.sign * values[cell.outcome]));
    let forced = races.rows.len() == 1 && request.limits.is_timed();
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
        let allowance = ending::allowance(depth, shared.budget.nodes() - before);
        if let Some(values) = solve_all(&outcomes, shared, allowance) {
            let margins = margins(&values);
            return announce(&margins, Report { exact: has_sure_value(&margins), ..basis });
        }
        best = announce(&margins(&values), basis);
    }
    best
}

/// The strategies of two players who want to win more than they want a wide margin.
pub(crate) fn equilibrium(margins: &Margins) -> Equilibrium {
    let worth = |margin: &f64| margin / (margin * margin + UNCERTAINTY * UNCERTAINTY).sqrt();
    Equilibrium::of(&margins.iter().map(|row| row.iter().map(worth).collect()).collect::<Margins>())
}

/// Whether each player has one pick that makes sure of the same margin. If not, the value of a mix
/// depends on how winning is weighed against the margin.
fn has_sure_value(margins: &Margins) -> bool {
    let is_saddle = |row: &Vec<f64>, column: usize| {
        row.iter().all(|&other| other >= row[column])
            && margins.iter().all(|other| other[column] <= row[column])
    };
    margins.iter().any(|row| (0..row.len()).any(|column| is_saddle(row, column)))
}

/// Every pick with its expected margin: first the one drawn from the equilibrium, then the others
/// from best to worst.
fn choose(request: &Request, margins: &Margins, basis: &Report) -> Vec<Report> {
    let solution = equilibrium(margins);
    // Two players with one seed must not draw alike.
    let stream = request.position.mover().index() as u64;
    let mut dice: f64 = rand_pcg::Pcg64::seed_from_u64(request.seed ^ stream << 63).random();
    let drawn = solution.rows.iter().position(|chance| {
        dice -= chance;
        dice < 0.0
    });

    let scores = solution.row_values(margins).into_iter().map(|margin| margin.round() as i32);
    let mut picks: Vec<_> = request.candidates().into_iter().zip(scores).enumerate().collect();
    picks.sort_by_key(|&(row, (_, score))| (Some(row) != drawn, -score));
    let report = |(rank, (_, (hole, score)))| Report { rank, score, line: vec![hole], ..*basis };
    (1..).zip(picks).map(report).collect()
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
    outcomes.first().filter(|node| ending::is_within_reach(**node, allowance))?;
    let mut poll = ending::poll(shared, &mut allowance)?;
    let solve = |&node| shared.solver.find_margin(node, shared.rules, 0, &mut poll).bounds.exact();
    outcomes.iter().map(solve).map(|margin| Some(margin? * BEAN)).collect()
}

#[cfg(test)]
mod tests {
    use super::has_sure_value;

    #[test]
    fn a_race_that_needs_a_mix_has_no_sure_value() {
        assert!(has_sure_value(&vec![vec![4.0, 1.0], vec![9.0, 0.0]]));
        assert!(!has_sure_value(&vec![vec![4.0, -1.0], vec![-9.0, 2.0]]));
    }
}
