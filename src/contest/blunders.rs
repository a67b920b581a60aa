//! Finds the move by which a player threw away a win that can be proved.

use std::fmt;

use crate::records::Record;
use crate::rules::{Hole, Outcome, Player, Position};
use crate::solver::Solver;

const TABLE_BYTES: u64 = 16 << 20;
/// The solver's nodes for one game. A count gives the same feedback on any machine.
const NODES: u64 = 200_000;

pub(super) struct Blunder {
    game: u64,
    position: Position,
    played: Hole,
    outcome: Outcome,
    winning: Hole,
}

pub(super) struct Prover(Solver);

impl Prover {
    pub(super) fn new() -> anyhow::Result<Prover> {
        Ok(Prover(Solver::with_bytes(TABLE_BYTES)?))
    }

    /// Goes back from the end of a game, for as long as the solver can.
    pub(super) fn blunder(&self, record: &Record, player: Player) -> Option<Blunder> {
        self.0.clear();
        let mut spent = 0;
        let mut after = |position: &Position, hole: Hole| {
            let mut poll = |nodes| {
                spent += nodes;
                spent < NODES
            };
            let next = record.rules.play(position, hole.into()).ok()?;
            self.0.prove_result(&next, record.rules, &mut poll)?.outcome()
        };
        let moves = record.positions().into_iter().zip(record.moves.iter().copied()).rev();
        for (position, played) in moves.filter(|(it, _)| it.mover() == player && !it.is_race()) {
            let outcome = after(&position, played)?;
            for winning in position.moves().filter(|_| outcome != Outcome::Win(player)) {
                if after(&position, winning)? == Outcome::Win(player) {
                    return Some(Blunder { game: record.game, position, played, outcome, winning });
                }
            }
        }
        None
    }
}

impl fmt::Display for Blunder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Blunder { game, position, played, outcome, winning } = self;
        let does = if *outcome == Outcome::Draw { "draws" } else { "loses" };
        writeln!(f, "Game {game}: it played {played}, which {does}, where {winning} wins.")?;
        writeln!(f, "  gobeta analyse '{position}'")
    }
}
