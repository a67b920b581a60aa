//! The endgame tables that the checker may use: those that it has confirmed itself, by the rules.
//!
//! It knows nothing of how they are laid out or built. It lists a layer's positions in its own way,
//! and compares each entry with the best of its successors'. No position recurs once a hole is
//! claimed, so only the true margins can pass.

use std::collections::HashMap;

use crate::engine::eval::with_widest;
use crate::engine::solver::{MAX_LIVE, Tablebase};
use crate::game::{Board, FLAGS, Node, Rules};
use crate::io::Stop;

/// Walking a position takes about as long as confirming this many entries, with the walks to come.
const VISIT_WORTH: u64 = 6;

/// Names a layer: the positions with these claims and live beans, whoever is to move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LayerKey {
    /// The flags of both sides' claims, the smaller word first.
    claims: [u64; 2],
    live: i32,
}

#[derive(Debug, PartialEq)]
pub(super) enum Unconfirmed {
    /// The layer is not to be had, or the run was interrupted.
    Missing,
    /// An entry does not follow from its successors.
    Wrong,
}

pub(super) struct Confirmed {
    /// They are not the solver's, which it may drop at any time.
    tablebase: Tablebase,
    rules: Rules,
    stop: Stop,
    /// For each layer that was asked about, the visits until it is worth confirming. 0 once it is.
    waits: HashMap<LayerKey, u64>,
}

impl Confirmed {
    pub(super) fn new(tablebase: Tablebase, rules: Rules, stop: Stop) -> Confirmed {
        Confirmed { tablebase, rules, stop, waits: HashMap::new() }
    }

    /// A node's margin to come, from a confirmed layer.
    ///
    /// Confirming a layer is costly, so each call counts down its wait, and gives `Missing` until
    /// the layer has been asked for often enough.
    pub(super) fn margin(&mut self, node: Node) -> Result<i32, Unconfirmed> {
        if node.live() > MAX_LIVE as i32 || !node.board.has_claims() {
            return Err(Unconfirmed::Missing);
        }
        // At least 2, since 1 and 0 have meanings of their own.
        let first_wait = || 2 + entries(node) / VISIT_WORTH;
        let wait = self.waits.entry(layer_of(node)).or_insert_with(first_wait);
        match *wait {
            0 => self.entry(node),
            1 => {
                // If the layer cannot be built now, the wait begins again.
                *wait = first_wait();
                let margin = self.confirmed(node);
                let could_fit = entries(node) < self.tablebase.bytes();
                if margin == Err(Unconfirmed::Missing) && could_fit {
                    self.clear_if_full();
                }
                margin
            }
            _ => {
                *wait -= 1;
                Err(Unconfirmed::Missing)
            }
        }
    }

    /// Drops all the tables if they take most of their memory. A long check moves on to other
    /// claims, which need the room.
    fn clear_if_full(&mut self) {
        let bytes = self.tablebase.bytes();
        if self.tablebase.used() > bytes / 4 * 3 {
            self.tablebase = Tablebase::new(bytes);
            self.waits.clear();
        }
    }

    /// What the table says of a node, confirmed or not.
    #[inline(always)]
    fn entry(&self, node: Node) -> Result<i32, Unconfirmed> {
        let &margin = self.tablebase.entry(node, self.rules).ok_or(Unconfirmed::Missing)?;
        Ok(margin.into())
    }

    /// A node's entry. Its whole layer is first built and confirmed, unless it has been.
    fn confirmed(&mut self, node: Node) -> Result<i32, Unconfirmed> {
        let layer = layer_of(node);
        let is_confirmed = self.waits.get(&layer) == Some(&0);
        if !is_confirmed {
            let go_on = &mut || !self.stop.is_set();
            self.tablebase.build(node, self.rules, go_on).map_err(|_| Unconfirmed::Missing)?;
            with_widest(
                #[inline(always)]
                || self.confirm(layer),
            )?;
            self.waits.insert(layer, 0);
        }
        self.entry(node)
    }

    /// Checks that each entry of a layer follows from the rules, or from its successors' entries.
    #[inline(always)]
    fn confirm(&mut self, layer: LayerKey) -> Result<(), Unconfirmed> {
        let mut usable = 1 << layer.live;
        for board in boards(layer) {
            for node in [board, board.flipped()].map(|board| Node { board, turns: 0 }) {
                let margin = match node.ending(self.rules) {
                    Some(margin) => margin,
                    None => self.best_margin(node, layer.claims, &mut usable)?,
                };
                if margin != self.entry(node)? {
                    return Err(Unconfirmed::Wrong);
                }
            }
            if self.stop.is_set() {
                return Err(Unconfirmed::Missing);
            }
        }
        Ok(())
    }

    /// The margin of a node's best move, by the entries of its successors.
    ///
    /// Bit `n` of `usable` says that the layer of these `claims` with `n` live beans is confirmed,
    /// or is the one being confirmed. That saves asking `waits`.
    #[inline(always)]
    fn best_margin(
        &mut self,
        node: Node,
        claims: [u64; 2],
        usable: &mut u32,
    ) -> Result<i32, Unconfirmed> {
        let mut best = i32::MIN;
        for offset in node.moves() {
            let (next, gain) = node.play(self.rules, offset);
            let layer_bit = if layer_of(next).claims == claims { 1 << next.live() } else { 0 };
            let after = if *usable & layer_bit != 0 {
                self.entry(next)?
            } else {
                *usable |= layer_bit;
                self.confirmed(next)?
            };
            best = best.max(gain - after);
        }
        Ok(best)
    }
}

/// The layer that a node is in.
#[inline(always)]
fn layer_of(node: Node) -> LayerKey {
    let [mine, theirs] = node.board.words().map(|word| word & FLAGS);
    LayerKey { claims: [mine.min(theirs), mine.max(theirs)], live: node.live() }
}

/// About how many positions a node's layer has.
fn entries(node: Node) -> u64 {
    let LayerKey { claims, live } = layer_of(node);
    let free_holes = 18 - claims[0].count_ones() - claims[1].count_ones();
    // Either player may be to move, times the ways to put the beans in the free holes, which
    // is the binomial coefficient C(live + free_holes - 1, free_holes - 1).
    let mut ways = 2;
    for factor in 1..u64::from(free_holes) {
        ways = ways * (live as u64 + factor) / factor;
    }
    ways
}

/// Every board with a layer's claims, and its live beans in the other holes.
fn boards(layer: LayerKey) -> impl Iterator<Item = Board> {
    let empty = Board::from_words(layer.claims);
    let free: Vec<usize> = (0..18).filter(|&hole| !empty.is_claimed(hole)).collect();
    let first = match free.first() {
        Some(&hole) => with_beans_added(empty, hole, layer.live.into()),
        None => empty,
    };
    std::iter::successors(Some(first), move |&board| next_board(board, &free))
}

/// The next way to put the same beans in the `free` holes. `None` once all are in the last.
///
/// The first of those holes that has beans passes one on to the next, and sends the rest back to
/// the first.
fn next_board(board: Board, free: &[usize]) -> Option<Board> {
    let pair = free.windows(2).find(|pair| board.beans(pair[0]) > 0)?;
    let beans = i64::from(board.beans(pair[0]));
    let lifted = with_beans_added(board, pair[0], -beans);
    let passed_on = with_beans_added(lifted, pair[1], 1);
    Some(with_beans_added(passed_on, free[0], beans - 1))
}

/// The board with so many more beans in a hole, or fewer if `beans` is negative.
fn with_beans_added(board: Board, hole: usize, beans: i64) -> Board {
    // Each side is a word of nine 7-bit fields.
    let mut words = board.words();
    let side = &mut words[hole / 9];
    *side = side.wrapping_add_signed(beans << (7 * (hole % 9)));
    Board::from_words(words)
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
        let layer = layer_of(node());
        let all: Vec<Board> = boards(layer).collect();
        // Five beans lie in fifteen holes in 19! / (14! 5!) ways.
        assert_eq!((all.len(), HashSet::<&Board>::from_iter(&all).len()), (11_628, 11_628));
        assert!(all.iter().all(|&board| layer_of(Node { board, turns: 0 }) == layer));
        assert_eq!(entries(node()), 2 * 11_628);
    }

    #[test]
    fn full_tables_make_way_for_others_which_are_confirmed_anew() {
        let rules = Rules::STANDARD;
        let whole = Tablebase::new(1 << 24);
        let mut tables = Confirmed::new(Tablebase::new(1 << 19), rules, Stop::default());
        let mut nodes = Vec::new();
        for (first, second) in (1..9).flat_map(|first| (2..9).map(move |second| (first, second))) {
            let mut sides = [["0"; 9]; 2];
            (sides[0][0], sides[1][0], sides[0][first], sides[1][second]) = ("9*", "4", "9*", "9*");
            let text = format!("{}/{} p2", sides[0].join(","), sides[1].join(","));
            nodes.push(Node::of(&text.parse().unwrap()));
        }
        let mut clears = 0;
        for &node in &nodes {
            whole.build(node, rules, &mut || true).unwrap();
            let used = tables.tablebase.used();
            let margin = (0..5000).find_map(|_| tables.margin(node).ok());
            assert_eq!(margin, whole.entry(node, rules).map(|&margin| margin.into()));
            clears += u32::from(tables.tablebase.used() < used);
        }
        assert!(clears > 0);
        // Its layer was dropped, so it is not trusted even once it is built again.
        tables.tablebase = whole;
        assert_eq!(tables.margin(nodes[0]), Err(Unconfirmed::Missing));
    }

    #[test]
    fn a_table_is_used_only_once_confirmed_and_one_wrong_entry_is_found() {
        let confirmed = |tablebase| Confirmed::new(tablebase, Rules::OWNER, Stop::default());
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
