//! An opening for one pair of games. Without the seed, no number of others tell anything of it.

use anyhow::bail;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::level::{LevelSearch, PATIENCE};
use crate::engine::search::Engine;
use crate::game::{MAX_BEANS, Position, Rules, Start};

/// The holes of one side.
const SIDE: usize = 9;

/// A random level position some turns into the game, always the same for one `seed` and `pair`. It
/// is an error if none is found.
pub(crate) fn fresh_opening(
    start: Start,
    rules: Rules,
    seed: u64,
    pair: u64,
) -> anyhow::Result<Position> {
    // With fewer turns there are so few that some would come again in a large event.
    let search = LevelSearch { start, rules, turns: 8, depth: 10, within: 4, seed };
    let mut random = random_for(seed, pair);
    let engine = Engine::new(1)?;
    for _ in 0..PATIENCE {
        if let Some(position) = search.random_position(&mut random)
            && !position.is_over()
            && search.is_level(&position, &engine)
        {
            return Ok(position);
        }
    }
    bail!("found no level opening under these rules; give --openings")
}

/// A board for the race. Both sides are alike, and every hole has a bean, so every pick is legal.
pub(crate) fn fresh_race(seed: u64, pair: u64) -> anyhow::Result<Position> {
    let mut random = random_for(seed, pair);
    let mut beans = [1; SIDE];
    let beans_left = MAX_BEANS as usize / 2 - SIDE;
    for _ in 0..beans_left {
        beans[random.random_range(0..SIDE)] += 1;
    }
    let side = beans.map(|count: u8| count.to_string()).join(",");
    Ok(format!("{side}/{side} race 0").parse()?)
}

/// The random numbers of one pair. They are seeded by a hash, so that they give nothing of `seed`
/// away.
fn random_for(seed: u64, pair: u64) -> Pcg64 {
    let bytes = [seed.to_le_bytes(), pair.to_le_bytes()].concat();
    Pcg64::from_seed(blake3::hash(&bytes).into())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::Hole;

    #[test]
    fn boards_for_the_race_have_all_the_beans_on_two_like_sides_and_seldom_recur() {
        let boards = Vec::from_iter((1..=200).map(|pair| fresh_race(7, pair).unwrap()));
        for board in &boards {
            let beans = Vec::from_iter(Hole::all().map(|hole| board.beans(hole)));
            assert!(board.is_race() && beans[..SIDE] == beans[SIDE..], "{board}");
            assert_eq!(beans.iter().sum::<u8>(), 54);
        }
        assert!(HashSet::<&Position>::from_iter(&boards).len() > 195);
    }
}
