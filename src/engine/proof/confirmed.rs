//! The endgame tables that the checker may use: those that it has confirmed itself, by the rules.
//!
//! It knows nothing of how they are laid out or built. It lists a layer's positions in its own way,
//! and compares each entry with the best of its successors'. No position recurs once a hole is
//! claimed, so only the true margins can pass.

use std::collections::HashMap;
use std::sync::Arc;

use crate::engine::eval::with_widest;
use crate::engine::solver::{MAX_LIVE, Tablebase};
use crate::game::{Board, FLAGS, Node, Rules};
use crate::io::Stop;

/// Walking a position takes about as long as confirming this many entries, with the walks to come.
const VISIT_WORTH: u64 = 6;

/// The flags of both sides' claims, in either order, and the live beans.
type Layer = ([u64; 2], i32);

#[derive(Debug, PartialEq)]
pub(super) enum Unconfirmed {
    /// The layer is not to be had, or the run was interrupted.
    Missing,
    /// An entry does not follow from its successors.
    Wrong,
}

pub(super) struct Confirmed {
    tablebase: Arc<Tablebase>,
    rules: Rules,
    stop: Stop,
    /// For each layer that was asked about, the visits until it is worth confirming. 0 once it is.
    waits: HashMap<Layer, u64>,
}

impl Confirmed {
    pub(super) fn new(tablebase: Arc<Tablebase>, rules: Rules, stop: Stop) -> Confirmed {
        Confirmed { tablebase, rules, stop, waits: HashMap::new() }
    }

    /// A node's margin to come, if its layer is confirmed, or has now been asked for often enough.
    pub(super) fn margin(&mut self, node: Node) -> Result<i32, Unconfirmed> {
        if node.live() > MAX_LIVE as i32 || !node.board.has_claims() {
            return Err(Unconfirmed::Missing);
        }
        let first_wait = || 2 + entries(node) / VISIT_WORTH;
        let wait = self.waits.entry(layer_of(node)).or_insert_with(first_wait);
        match *wait {
            0 => self.entry(node),
            1 => {
                *wait = first_wait();
                self.confirmed(node)
            }
            _ => {
                *wait -= 1;
                Err(Unconfirmed::Missing)
            }
        }
    }

    #[inline(always)]
    fn entry(&self, node: Node) -> Result<i32, Unconfirmed> {
        self.tablebase.entry(node, self.rules).map(|&it| it.into()).ok_or(Unconfirmed::Missing)
    }

    /// A node's entry, once its whole layer is confirmed.
    fn confirmed(&mut self, node: Node) -> Result<i32, Unconfirmed> {
        if self.waits.get(&layer_of(node)) != Some(&0) {
            let go_on = &mut || !self.stop.is_set();
            self.tablebase.build(node, self.rules, go_on).ok_or(Unconfirmed::Missing)?;
            with_widest(
                #[inline(always)]
                || self.confirm(layer_of(node)),
            )?;
            self.waits.insert(layer_of(node), 0);
        }
        self.entry(node)
    }

    #[inline(always)]
    fn confirm(&mut self, (claims, live): Layer) -> Result<(), Unconfirmed> {
        // The smaller layers of these claims that are known to be confirmed, and this one.
        let mut usable = 1 << live;
        for board in boards(claims, live) {
            for node in [board, board.flipped()].map(|board| Node { board, turns: 0 }) {
                let end = node.ending(self.rules);
                let mut best = end.unwrap_or(i32::MIN);
                for offset in node.moves().filter(|_| end.is_none()) {
                    let (next, gain) = node.play(self.rules, offset);
                    let is_ours = layer_of(next).0 == claims;
                    let after = if is_ours && usable >> next.live() & 1 == 1 {
                        self.entry(next)?
                    } else {
                        usable |= u32::from(is_ours) << next.live();
                        self.confirmed(next)?
                    };
                    best = best.max(gain - after);
                }
                if best != self.entry(node)? {
                    return Err(Unconfirmed::Wrong);
                }
            }
            if self.stop.is_set() {
                return Err(Unconfirmed::Missing);
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn layer_of(node: Node) -> Layer {
    let [mine, theirs] = node.board.words().map(|word| word & FLAGS);
    ([mine.min(theirs), mine.max(theirs)], node.live())
}

/// About how many positions a node's layer has.
fn entries(node: Node) -> u64 {
    let free = 18 - layer_of(node).0.iter().map(|flags| flags.count_ones()).sum::<u32>();
    (1..u64::from(free)).fold(2, |ways, hole| ways * (node.live() as u64 + hole) / hole)
}

/// Every board with these claims and `live` beans in its other holes.
fn boards(claims: [u64; 2], live: i32) -> impl Iterator<Item = Board> {
    let empty = Board::from_words(claims);
    let free: Vec<usize> = (0..18).filter(|&hole| !empty.is_claimed(hole)).collect();
    let put = |board: Board, hole: usize, beans: i64| {
        let mut words = board.words();
        words[hole / 9] = words[hole / 9].wrapping_add_signed(beans << (7 * (hole % 9)));
        Board::from_words(words)
    };
    let first = free.first().map_or(empty, |&hole| put(empty, hole, live.into()));
    // The first hole with beans passes one of them on, and sends the rest back to the start.
    std::iter::successors(Some(first), move |&board| {
        let pair = free.windows(2).find(|pair| board.beans(pair[0]) > 0)?;
        let beans = i64::from(board.beans(pair[0]));
        Some(put(put(put(board, pair[0], -beans), pair[1], 1), free[0], beans - 1))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn node() -> Node {
        Node::new(&"9*,0,0,1,0,0,0,0,2/1,0,9*,9*,1,0,0,0,0 p2 37".parse().unwrap()).0
    }

    #[test]
    fn every_board_of_a_layer_is_listed_once() {
        let (claims, live) = layer_of(node());
        let all: Vec<Board> = boards(claims, live).collect();
        // Five beans lie in fifteen holes in 19! / (14! 5!) ways.
        assert_eq!((all.len(), HashSet::<&Board>::from_iter(&all).len()), (11_628, 11_628));
        assert!(all.iter().all(|&board| layer_of(Node { board, turns: 0 }) == (claims, live)));
        assert_eq!(entries(node()), 2 * 11_628);
    }

    #[test]
    fn a_table_is_used_only_once_confirmed_and_one_wrong_entry_is_found() {
        let confirmed =
            |tablebase| Confirmed::new(Arc::new(tablebase), Rules::OWNER, Stop::default());
        let built = || {
            let tablebase = Tablebase::new(1 << 22);
            tablebase.build(node(), Rules::OWNER, &mut || true).unwrap();
            tablebase
        };
        let mut sound = confirmed(built());
        assert_eq!(sound.margin(node()), Err(Unconfirmed::Missing));
        assert_eq!((0..5000).map(|_| sound.margin(node())).last(), Some(sound.entry(node())));
        // In the layer itself, in a smaller one, and in one with another claim.
        for text in [
            "9*,0,0,0,0,0,0,0,5/0,0,9*,9*,0,0,0,0,0 p1",
            "9*,0,0,0,0,0,0,0,0/0,0,9*,9*,0,1,0,0,1 p2",
            "9*,0,0,0,0,0,0,1,0/4*,0,9*,9*,0,0,0,0,0 p2",
        ] {
            let mut tablebase = built();
            tablebase.spoil(Node::new(&text.parse().unwrap()).0, Rules::OWNER);
            assert_eq!(confirmed(tablebase).confirmed(node()), Err(Unconfirmed::Wrong));
        }
    }
}
