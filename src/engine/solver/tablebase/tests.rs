//! The tables against plain minimax, which knows only the public rules.

use std::collections::HashMap;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::store::Tablebase;
use crate::engine::solver::Bounds;
use crate::engine::solver::tests::{RULES, minimax};
use crate::game::{Node, Position, Rules};

/// A position with these holes claimed, and `beans` in the others.
fn position(rng: &mut Pcg64, claims: &[usize], beans: u32) -> Position {
    let free = Vec::from_iter((0..18).filter(|hole| !claims.contains(hole)));
    let mut counts = [0; 18];
    let mut left = beans;
    // Heaps make claims, and laps that go right round the board.
    while let Some(&hole) = free.choose(rng).filter(|_| left > 0) {
        let heap = if rng.random_ratio(1, 4) { rng.random_range(1..=left) } else { 1 };
        counts[hole] += heap;
        left -= heap;
    }
    let mark = |hole| if claims.contains(&hole) { "*" } else { "" };
    let holes = Vec::from_iter((0..18).map(|hole| format!("{}{}", counts[hole], mark(hole))));
    let mover = rng.random_range(1..=2);
    format!("{}/{} p{mover}", holes[..9].join(","), holes[9..].join(",")).parse().unwrap()
}

#[test]
fn over_100_000_positions_under_each_rule_set_agree_with_minimax() {
    let rng = &mut Pcg64::seed_from_u64(1);
    for rules in RULES {
        let tablebase = Tablebase::new(1 << 28);
        let seen = &mut HashMap::new();
        for (count, beans) in [(1, 4), (2, 5), (3, 6), (4, 8), (7, 8), (12, 14), (16, 20), (18, 0)]
        {
            let claims = rand::seq::index::sample(rng, 18, count).into_vec();
            for _ in 0..300 {
                let start = rules.hand_on(&position(rng, &claims, beans));
                tablebase.build(Node::new(&start).0, rules, &mut || true).unwrap();
                minimax(start, rules, seen);
                if seen.len() > 30_000 * count.min(5) + 2000 * count {
                    break;
                }
            }
        }
        assert!(seen.len() > 100_000, "{}", seen.len());
        for (position, &mut margin) in seen {
            let (node, lead) = Node::new(position);
            let entry = tablebase.entry(node, rules).map(|&entry| lead + i32::from(entry));
            assert_eq!(entry, Some(margin), "{position} {rules:?}");
        }
    }
}

/// The tables use no bounds, and reach more beans than minimax can. Claims late on a side have
/// long stretches before them.
#[test]
fn no_margin_in_a_table_beats_a_toll() {
    let rng = &mut Pcg64::seed_from_u64(3);
    for rules in [Rules::STANDARD, Rules::STANDARD.with_passing(true)] {
        let mut tight = 0;
        for claims in [
            &[3, 8, 9, 10, 11, 12, 13][..],
            &[5, 9, 10, 11, 12, 13, 17],
            &[6, 7, 10, 12, 13, 14, 15],
        ] {
            let tablebase = Tablebase::new(1 << 28);
            for _ in 0..20_000 {
                let beans = rng.random_range(1..=12);
                let node = Node::of(&rules.hand_on(&position(rng, claims, beans)));
                tablebase.build(node, rules, &mut || true).unwrap();
                let margin = i32::from(*tablebase.entry(node, rules).unwrap());
                let Bounds { lower, upper } = Bounds::of(node, rules);
                assert!((lower..=upper).contains(&margin), "{node:?} {rules:?}");
                tight += u32::from(margin == upper && upper < node.live() - 2);
            }
        }
        assert!(tight > 100, "{tight}");
    }
}

#[test]
fn a_layer_is_built_only_once_it_is_paid_for_fits_and_is_not_given_up() {
    let node = Node::new(&position(&mut Pcg64::seed_from_u64(2), &[0, 5, 9, 12], 7)).0;
    let rules = Rules::STANDARD;
    let [small, large] = [1 << 17, 1 << 24].map(Tablebase::new);
    small.earn(node, rules, 1 << 30, &mut || true);
    large.earn(node, rules, 1 << 30, &mut || false);
    large.earn(node, rules, 1000, &mut || true);
    assert_eq!([small.entry(node, rules), large.entry(node, rules)], [None, None]);
    large.earn(node, rules, 1 << 20, &mut || true);
    assert!(large.entry(node, rules).is_some() && large.entry(node, Rules::OWNER).is_none());
}

#[test]
fn tables_go_stale_only_once_they_take_half_their_memory_and_the_search_goes_on_without_them() {
    let rng = &mut Pcg64::seed_from_u64(2);
    let [small, large] = [6, 18].map(|beans| Node::of(&position(rng, &[0, 5, 9, 12], beans)));
    let rules = Rules::STANDARD;
    let roomy = Tablebase::new(1 << 26);
    roomy.build(small, rules, &mut || true).unwrap();
    let tight = Tablebase::new(roomy.used() * 3 / 2);
    tight.build(small, rules, &mut || true).unwrap();
    tight.earn(large, rules, 4 * tight.bytes() as usize, &mut || true);
    assert!(!tight.is_stale());
    tight.earn(large, rules, 2 * tight.bytes() as usize, &mut || true);
    roomy.earn(large, rules, 6 << 26, &mut || true);
    assert_eq!([roomy.is_stale(), tight.is_stale()], [false, true]);
}
