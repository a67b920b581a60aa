//! The solver against plain minimax, which knows only the public rules.

use std::collections::HashMap;
use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::api::Solver;
use super::bounds::Bounds;
use super::fact::Fact;
use super::frame::{Frame, OpenMove, Shelf};
use super::goal::Goal;
use super::guide::Guide;
use super::hints::{Hint, Hints};
use super::key::Key;
use super::numbers::ProofNumbers;
use super::policy::MoveTraits;
use super::proof::NodeSolution;
use super::saved::SavedEntry;
use super::table::ProofTable;
use super::tablebase::Tablebase;
use super::tables::Tables;
use crate::game::{Hole, Node, PASS, Player, Position, Rules};

pub(super) const RULES: [Rules; 4] = [
    Rules::STANDARD,
    Rules::OWNER,
    Rules::STANDARD.with_passing(true),
    Rules::OWNER.with_passing(true),
];

/// The mover's final margin, by trying every move.
pub(super) fn minimax(position: Position, rules: Rules, seen: &mut HashMap<Position, i32>) -> i32 {
    if position.is_over() {
        let [p1, p2] = rules.score(&position).map(|score| score as i32);
        return if position.mover() == Player::P1 { p1 - p2 } else { p2 - p1 };
    }
    if let Some(&margin) = seen.get(&position) {
        return margin;
    }
    let children = position.moves().map(|hole| rules.play(&position, hole.into()).unwrap());
    let sign = |child: Position| if child.mover() == position.mover() { 1 } else { -1 };
    let margin = children.map(|child| sign(child) * minimax(child, rules, seen)).max().unwrap();
    seen.insert(position, margin);
    margin
}

fn random_position(rng: &mut Pcg64, beans: u32, claims: u32, played: u32) -> Position {
    let mut holes = [(0, ""); 18];
    for _ in 0..claims {
        holes[rng.random_range(0..18)] = (rng.random_range(0..3), "*");
    }
    // Beans that lie close together make claims and long relays.
    let first = rng.random_range(0..18);
    let spread = rng.random_range(6..=18);
    for _ in 0..beans {
        holes[(first + rng.random_range(0..spread)) % 18].0 += 1;
    }
    let holes = holes.map(|(beans, mark)| format!("{beans}{mark}"));
    let mover = rng.random_range(1..=2);
    format!("{}/{} p{mover} {played}", holes[..9].join(","), holes[9..].join(",")).parse().unwrap()
}

/// Checks the margin, the bounds that need no search, and that the line is best play to the end.
fn check(solver: &Solver, mut position: Position, rules: Rules, guess: i32) {
    let seen = &mut HashMap::new();
    position = rules.hand_on(&position);
    let (node, lead) = Node::new(&position);
    let solution = solver.find_margin(node, rules, guess, &mut |_| true);
    let mut margin = minimax(position, rules, seen);
    assert_eq!(solution.bounds.exact(), Some(margin - lead), "{position} {rules:?}");
    for offset in solution.line.into_iter().filter(|&offset| offset != PASS) {
        let mover = position.mover();
        position = rules.play(&position, Hole::seen_by(mover, offset).into()).unwrap();
        margin *= if position.mover() == mover { 1 } else { -1 };
        assert_eq!(minimax(position, rules, seen), margin, "{position} {rules:?}");
    }
    assert!(position.is_over());
    for (position, margin) in seen {
        let (node, lead) = Node::new(position);
        let Bounds { lower, upper } = Bounds::of(node, rules);
        assert!((lower..=upper).contains(&(*margin - lead)), "{position} {rules:?}");
    }
}

#[test]
fn thousands_of_small_positions_agree_with_minimax() {
    // One small table serves them all, so entries are replaced and all rules meet in it.
    let solver = Solver::with_tablebase(1 << 19, 1 << 23).unwrap();
    let rng = &mut Pcg64::seed_from_u64(1);
    for round in 0..1500 {
        let claims = 1 + round % 8;
        let beans = rng.random_range(2..=4 + claims * 2 / 3);
        let position = random_position(rng, beans, claims, 0);
        for rules in RULES {
            check(
                &solver,
                position,
                rules.with_first_turn_claims(rng.random()),
                rng.random_range(-9..9),
            );
        }
    }
}

#[test]
fn the_turn_count_is_part_of_a_position_without_claims() {
    let solver = Solver::with_bytes(1 << 20).unwrap();
    let rng = &mut Pcg64::seed_from_u64(2);
    for round in 0..150 {
        let seed = rng.random();
        for played in [200, 199, 198, 197, 195, 192] {
            let position =
                random_position(&mut Pcg64::seed_from_u64(seed), 3 + round % 3, 0, played);
            for &rule in RULES.iter() {
                check(&solver, position, rule, 0);
            }
        }
    }
}

#[test]
fn a_key_gives_back_its_board_and_its_rules() {
    for text in
        ["3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p1 7", "50,0,0,0,0*,0,0,0,1/0,0,0,0,0,0,0,0,0 p2"]
    {
        let node = Node::new(&text.parse().unwrap()).0;
        for rules in
            RULES.into_iter().flat_map(|rules| [rules, rules.with_first_turn_claims(false)])
        {
            assert_eq!(Key::new(node, rules).board(), Some((node.board, rules)));
        }
    }
}

#[test]
fn every_turn_count_has_its_own_key() {
    let board = Node::new(&random_position(&mut Pcg64::seed_from_u64(3), 9, 0, 0)).0.board;
    let table = ProofTable::new(64).unwrap();
    let key = |turns| Key::new(Node { board, turns }, Rules::OWNER);
    for turns in 0..=200 {
        table.clear();
        table.put(&key(turns), Fact { bounds: Bounds::WIDEST, offset: 0, cost: 0 });
        assert!((0..=200).all(|other| table.get(&key(other)).is_some() == (other == turns)));
    }
}

/// The solved positions with up to `most` live beans, each with the margin to come.
fn solved(most: i32) -> Vec<(Node, i32)> {
    let rows = include_str!("../../../fixtures/rules/solved.tsv").lines().skip(1);
    let read = |row: &str| {
        let fields: Vec<&str> = row.split('\t').collect();
        let position: Position = fields[0].parse().unwrap();
        let (node, lead) = Node::new(&position);
        let sign = if position.mover() == Player::P1 { 1 } else { -1 };
        (node, sign * fields[2].parse::<i32>().unwrap() - lead)
    };
    rows.map(read).filter(|(node, _)| node.live() <= most).collect()
}

#[test]
fn a_stopped_search_gives_true_bounds_and_spoils_nothing() {
    let solver = Solver::with_tablebase(1 << 22, 1 << 22).unwrap();
    for (node, margin) in solved(16) {
        for polls in 1.. {
            let mut left = polls * polls;
            let poll = &mut |nodes| {
                assert!(nodes < 300);
                left -= 1;
                left > 0
            };
            let NodeSolution { bounds, line } = solver.find_margin(node, Rules::STANDARD, 0, poll);
            assert!((bounds.lower..=bounds.upper).contains(&margin) && !line.is_empty());
            if bounds.exact().is_some() {
                break;
            }
        }
    }
}

#[test]
fn threads_that_share_a_full_table_or_a_growing_one_agree() {
    for solver in &[1 << 18, 1 << 22].map(|bytes| Solver::with_tablebase(bytes, bytes).unwrap()) {
        let solve_all = |guess| {
            for (node, margin) in solved(14) {
                let solution = solver.find_margin(node, Rules::STANDARD, guess, &mut |_| true);
                assert_eq!(solution.bounds.exact(), Some(margin));
            }
        };
        std::thread::scope(|scope| _ = [-5, 0, 5].map(|at| scope.spawn(move || solve_all(at))));
    }
}

#[test]
fn a_search_that_outlasts_its_endgame_tables_gets_the_same_answer() {
    let solver = Solver::with_tablebase(1 << 22, 1 << 19).unwrap();
    let mut renewals = 0;
    for (node, margin) in solved(18) {
        let before = solver.tablebase();
        let solution = solver.find_margin(node, Rules::STANDARD, 0, &mut |_| true);
        assert_eq!(solution.bounds.exact(), Some(margin));
        renewals += u32::from(!Arc::ptr_eq(&before, &solver.tablebase()));
    }
    assert!(renewals > 1, "{renewals}");
}

#[test]
fn a_solver_that_forgets_repeats_itself() {
    let solver = Solver::with_tablebase(1 << 22, 1 << 22).unwrap();
    let run = || {
        let mut nodes = 0;
        let poll = &mut |fresh| {
            nodes += fresh;
            true
        };
        let solve = |(node, _)| solver.find_margin(node, Rules::STANDARD, 0, poll);
        (solved(12).into_iter().map(solve).collect::<Vec<_>>(), nodes)
    };
    let first = run();
    assert!(run().1 < first.1);
    solver.clear();
    assert_eq!(run(), first);
}

#[test]
fn the_guide_mostly_knows_on_which_side_of_the_margin_a_goal_lies() {
    assert!(include_bytes!("guide.net").starts_with(super::guide::HEADER));
    let mut verdicts = Vec::new();
    for (node, margin) in solved(54) {
        for threshold in [margin - 3, margin + 4] {
            let numbers =
                Guide::built_in().numbers(&Goal::new(node, Rules::STANDARD, threshold), 0);
            verdicts.push((numbers.proof < numbers.disproof) == (margin >= threshold));
        }
    }
    let right = verdicts.iter().filter(|&&is_right| is_right).count();
    assert!(verdicts.len() >= 40 && right * 10 >= verdicts.len() * 8, "{verdicts:?}");
}

#[test]
fn a_table_of_one_bucket_and_one_hint_still_gets_to_the_answer() {
    let solver = Solver::with_bytes(0).unwrap();
    for (node, margin) in solved(7) {
        let solution = solver.find_margin(node, Rules::STANDARD, 0, &mut |_| true);
        assert_eq!(solution.bounds.exact(), Some(margin));
    }
}

#[test]
fn an_export_spares_another_solver_the_work() {
    let (node, margin) = solved(14).pop().unwrap();
    let cost = |solver: &Solver| {
        let mut nodes = 0;
        let proof = solver.prove(node, Rules::STANDARD, margin, &mut |fresh| {
            nodes += fresh;
            true
        });
        assert_eq!(proof.bounds.reaches(margin), Some(true));
        nodes
    };
    let [first, second] = [1 << 20, 3 << 18].map(|bytes| Solver::with_bytes(bytes).unwrap());
    assert!(cost(&first) > 512);
    assert!(first.export().all(|saved| second.import(saved)));
    assert_eq!(cost(&second), 0);
}

#[test]
fn a_saved_hint_without_its_work_is_saved_again() {
    let solver = Solver::with_bytes(1 << 20).unwrap();
    let hint = Hint::new(ProofNumbers::from_bits([9.0, 20.0]), 0);
    assert!(solver.import(SavedEntry::Hint(7, hint).into()));
    assert_eq!(solver.export().count(), 1);
}

#[test]
fn the_guide_mostly_ranks_first_a_move_that_reaches_the_goal() {
    let solver = Solver::with_bytes(1 << 22).unwrap();
    let (mut by_policy, mut by_chance) = (0.0, 0.0);
    for (node, margin) in solved(18) {
        for threshold in margin - 3..=margin {
            let goal = Goal::new(node, Rules::STANDARD, threshold);
            if goal.trivial().is_some() {
                continue;
            }
            let children = goal.play_all();
            let outputs = Guide::built_in().guess(&goal, &children).outputs();
            let mut moves = Vec::new();
            for (offset, after) in node.moves().zip(goal.children()) {
                let proof = solver.pursue(after, None, &mut |_| true);
                let reaches = proof.bounds.reaches(after.threshold) == Some(false);
                moves.push((MoveTraits::new(&goal, offset, &after).score(&outputs), reaches));
            }
            moves.sort_by(|a, b| b.0.total_cmp(&a.0));
            by_policy += f32::from(!moves[0].1);
            by_chance += moves.iter().filter(|it| !it.1).count() as f32 / moves.len() as f32;
        }
    }
    assert!(by_chance > 4.0 && by_policy < by_chance / 2.0, "{by_policy} {by_chance} misses");
}

#[test]
fn the_shelf_gives_a_frame_back_once_and_only_for_its_own_goal() {
    let (node, margin) = solved(54).into_iter().max_by_key(|(node, _)| node.live()).unwrap();
    let root = |rules, threshold| OpenMove::root(Goal::new(node, rules, threshold));
    let own = root(Rules::STANDARD, margin);
    let tables = Tables {
        table: ProofTable::new(64).unwrap(),
        hints: Hints::new(0).unwrap(),
        tablebase: Arc::new(Tablebase::new(0)).into(),
    };
    let mut frame = Box::<Frame>::default();
    frame.start(&own, &tables, &tables.tablebase());
    let numbers = frame.numbers();

    // With one place, every goal leads to that frame.
    let mut shelf = Shelf::new(0);
    shelf.put(&mut frame);
    assert!(!shelf.take(&root(Rules::STANDARD, margin + 1), &mut frame));
    assert!(!shelf.take(&root(Rules::OWNER, margin), &mut frame));
    assert!(shelf.take(&own, &mut frame));
    assert_eq!(frame.numbers(), numbers);
    assert!(!shelf.take(&own, &mut Box::default()));
}
