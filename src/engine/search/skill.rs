//! Weaker play on request. Like a person, a lower level overlooks moves and looks less far ahead.
//!
//! It never plays a move that it has seen to be worse.

use std::borrow::Cow;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::limits::Limits;
use super::request::{FULL_SKILL, Request};
use crate::game::Node;

/// From this level on, no move is overlooked.
const SEES_ALL: u64 = 15;

/// The Elo of each level above level 0, to the nearest ten. `docs/search.md` says how it is measured.
const RATINGS: [u16; FULL_SKILL as usize + 1] = [
    0, 130, 170, 280, 380, 450, 540, 580, 600, 670, 740, 940, 1010, 1050, 1140, 1210, 1260, 1400,
    1460, 1510, 1650,
];

/// The rating of a level of `Skill`, on the scale where level 0 is 0. Levels end at 20.
pub(crate) fn skill_rating(level: u8) -> f64 {
    f64::from(RATINGS[usize::from(level).min(RATINGS.len() - 1)])
}

/// The search that `request` comes to at its level of skill.
pub(super) fn weakened(request: &Request) -> Cow<'_, Request> {
    if request.skill >= FULL_SKILL {
        return Cow::Borrowed(request);
    }
    // A node knows nothing of p1's pick, so p2's cannot depend on it.
    let node = Node::of(&request.position);
    let mut dice = Pcg64::seed_from_u64(request.movers_seed() ^ node.hash());

    let mut only = request.candidates();
    only.shuffle(&mut dice);
    // One move is always noticed, and each other with a chance of `skill` in `SEES_ALL`.
    let mut noticed = 1;
    for _ in 1..only.len() {
        if dice.random_range(0..SEES_ALL) < request.skill {
            noticed += 1;
        }
    }
    only.truncate(noticed);
    only.sort();

    let depth = request.limits.depth.unwrap_or(u64::MAX).min(horizon(request.skill));
    let limits = Limits { depth: Some(depth), ..request.limits.clone() };
    Cow::Owned(Request { only, limits, threads: 1, use_book: false, ..request.clone() })
}

/// The turns that a level looks ahead.
fn horizon(skill: u64) -> u64 {
    match skill {
        ..=10 => 1,
        11..=SEES_ALL => 2,
        _ => 2 + skill - SEES_ALL,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_gives_the_same_ratings() {
        let manual = include_str!("../../../docs/search.md");
        let rows = manual.lines().filter_map(|line| line.strip_prefix("| Elo |"));
        let cells = rows.flat_map(|row| row.split('|')).filter_map(|cell| cell.trim().parse().ok());
        let printed: Vec<f64> = cells.collect();
        assert_eq!(printed, Vec::from_iter((0..=20).map(skill_rating)));
    }
}
