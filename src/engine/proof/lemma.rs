//! A bound that the checker has confirmed, as a line of text.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use anyhow::{bail, ensure};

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

/// What a lemma is about. It serves for a position's mirror too, and whatever is in the claims.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LemmaKey {
    pub(super) node: Node,
    pub(super) is_provers_turn: bool,
}

impl Promise {
    /// What a lemma about this promise from this position is filed under.
    pub(super) fn key(self, position: &Position) -> LemmaKey {
        LemmaKey { node: Node::of(position), is_provers_turn: position.mover() == self.player }
    }

    /// The margin that the prover has still to make from a position.
    pub(super) fn margin_to_make(self, position: &Position) -> i32 {
        let (_, movers_lead) = Node::new(position);
        let own_lead = if position.mover() == self.player { movers_lead } else { -movers_lead };
        self.margin - own_lead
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
        // The position takes two words or more, and four follow it.
        let Some((fen @ [_, _, ..], &[player, margin, hole, cost])) = words.split_last_chunk()
        else {
            bail!(expected("a position, a player, his margin, his move and a cost", line));
        };
        let position = parse_position(&fen.join(" "))?;
        let player: Player = player.parse()?;
        let promise = Promise { player, margin: parse_margin(margin)? };
        let hole = if position.mover() == player {
            Some(parse_move(hole, &position)?)
        } else {
            ensure!(hole == "-", expected("'-', since it is the opponent's turn", hole));
            None
        };
        Ok(Lemma { position, promise, hole, cost: parse_cost(cost)? })
    }
}

fn parse_position(fen: &str) -> anyhow::Result<Position> {
    let position: Position = fen.parse()?;
    ensure!(
        !position.is_race() && !position.is_over(),
        expected("a position after the race and before the end", fen)
    );
    Ok(position)
}

fn parse_margin(word: &str) -> anyhow::Result<i32> {
    match word.parse::<i32>() {
        Ok(margin) if margin.unsigned_abs() <= MAX_BEANS => Ok(margin),
        _ => bail!(expected("a margin from -54 to +54", word)),
    }
}

fn parse_move(word: &str, position: &Position) -> anyhow::Result<Hole> {
    match word.parse::<Hole>() {
        Ok(hole) if position.moves().any(|legal| legal == hole) => Ok(hole),
        _ => bail!(expected("a legal move", word)),
    }
}

/// Reads a lemma's cost. The word `top` gives `None`.
fn parse_cost(word: &str) -> anyhow::Result<Option<u64>> {
    if word.eq_ignore_ascii_case("top") {
        return Ok(None);
    }
    match word.parse() {
        Ok(cost) => Ok(Some(cost)),
        Err(_) => bail!(expected("a count or 'top'", word)),
    }
}
