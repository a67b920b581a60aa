//! A bound that the checker has confirmed, as a line of text.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use anyhow::{Context, bail, ensure};

use crate::game::{Hole, MAX_BEANS, Node, Player, Position};
use crate::io::expected;

/// That `player` can end a game at least `margin` beans ahead, whatever his opponent does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Promise {
    pub(super) player: Player,
    pub(super) margin: i32,
}

/// A promise that is kept from some position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lemma {
    pub(super) position: Position,
    pub(super) promise: Promise,
    /// The move that keeps it, if it is the prover's turn.
    pub(super) hole: Option<Hole>,
    /// The positions that the checker visited for it. None at the top of a proof, where the
    /// opponent's replies lead straight to other lemmas.
    pub(super) cost: Option<u64>,
}

impl Promise {
    /// A position's node, whether it is the prover's turn, and the margin that he has still to make.
    /// So a lemma serves for its mirror too, and whatever is in the claims.
    pub(super) fn at(self, position: &Position) -> ((Node, bool), i32) {
        let (node, lead) = Node::new(position);
        let moves = position.mover() == self.player;
        let own_lead = if moves { lead } else { -lead };
        ((node, moves), self.margin - own_lead)
    }
}

impl Display for Lemma {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Lemma { position, promise: Promise { player, margin }, hole, cost } = self;
        let hole = hole.map_or("-".to_owned(), |hole| hole.to_string());
        let cost = cost.map_or("top".to_owned(), |cost| cost.to_string());
        write!(f, "{position} {player} {margin:+} {hole} {cost}")
    }
}

impl FromStr for Lemma {
    type Err = anyhow::Error;

    fn from_str(line: &str) -> anyhow::Result<Lemma> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let Some((fen @ [_, _, ..], &[player, margin, hole, cost])) = words.split_last_chunk()
        else {
            bail!(expected("a position, a player, his margin, his move and a cost", line));
        };
        let position: Position = fen.join(" ").parse()?;
        ensure!(
            !position.is_race() && !position.is_over(),
            expected("a position after the race and before the end", &fen.join(" "))
        );
        let mut players = [Player::P1, Player::P2].into_iter();
        let player = players
            .find(|known| player.eq_ignore_ascii_case(&known.to_string()))
            .with_context(|| expected("p1 or p2", player))?;
        let margin = (margin.parse().ok().filter(|it: &i32| it.unsigned_abs() <= MAX_BEANS))
            .with_context(|| expected("a margin from -54 to +54", margin))?;
        let hole = if position.mover() == player {
            let legal = position.moves().find(|legal| hole.parse().ok() == Some(*legal));
            Some(legal.with_context(|| expected("a legal move", hole))?)
        } else {
            ensure!(hole == "-", expected("'-', since it is the opponent's turn", hole));
            None
        };
        let cost = if cost.eq_ignore_ascii_case("top") {
            None
        } else {
            Some(cost.parse().ok().with_context(|| expected("a count or 'top'", cost))?)
        };
        Ok(Lemma { position, promise: Promise { player, margin }, hole, cost })
    }
}
