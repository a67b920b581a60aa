//! Every kernel that this processor can run, against the rules.

use rand::{Rng, SeedableRng};

use super::dispatch::{expand_in, perft_kernel};
use crate::engine::eval::Simd;
use crate::game::{Board, Children, Node};

/// An endless relay, and then boards of every kind.
fn boards() -> Vec<Board> {
    let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
    let random = |round: u32| {
        // Few holes make the large piles that go round the board, and no claims the long relays.
        let mut holes = [(0, false); 18];
        let piles = rng.random_range(1..=18);
        let first = rng.random_range(0..18);
        for _ in 0..rng.random_range(1..=54).max(54 * (round % 2)) {
            holes[(first + 7 * rng.random_range(0..piles)) % 18].0 += 1;
        }
        for _ in 0..round % 3 {
            holes[rng.random_range(0..18)] = (0, true);
        }
        holes
    };
    let endless =
        [4, 6, 5, 3, 2, 3, 2, 1, 0, 2, 1, 8, 2, 4, 0, 5, 6, 0].map(|beans| (beans, false));
    [endless].into_iter().chain((0..30_000).map(random)).map(Board::new).collect()
}

#[test]
fn all_at_once_is_the_same_as_one_after_another() {
    let sets = Simd::to_compare();
    for node in boards().into_iter().map(|board| Node { board, turns: 0 }) {
        let mut in_turn = Children::new();
        node.expand(&mut in_turn);
        for &simd in &sets {
            let mut at_once = Children::new();
            expand_in(simd, node, &mut at_once);
            assert_eq!(at_once, in_turn, "{simd} {node:?}");
        }
    }
}

#[test]
fn a_batch_of_any_size_gives_the_boards_that_single_moves_do() {
    let sorted = |boards: &[Board]| {
        let mut words: Vec<_> = boards.iter().map(|board| board.words()).collect();
        words.sort_unstable();
        words
    };
    let boards = boards();
    let full = [Board::new([(3, false); 18]); 96];
    for simd in Simd::to_compare().into_iter().chain([Simd::SCALAR]) {
        let mut kernel = perft_kernel(simd);
        let mut out = [Board::default(); _];
        for batch in
            boards.chunks(96).zip(0..).map(|(all, n)| &all[..1 + n % all.len()]).chain([&full[..]])
        {
            let one_by_one =
                batch.iter().flat_map(|board| board.moves().map(|hole| board.play(hole)));
            assert_eq!(
                sorted(kernel(batch, &mut out)),
                sorted(&Vec::from_iter(one_by_one)),
                "{simd}"
            );
        }
    }
}
