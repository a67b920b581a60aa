//! Finds the moves by which entrants threw away wins that can be proved, and keeps what it found.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::engine::solver::Solver;
use crate::game::{Hole, Outcome, Player, Position, Rules};
use crate::io::{fingerprint, write_atomically};
use crate::referee::records::Record;

/// It can be made again, so a file that cannot be read is passed over.
const FILE: &str = ".blunders.json";
/// The most that one entrant is shown.
const SHOWN: usize = 3;
const TABLE_BYTES: u64 = 4 << 20;
/// The solver's nodes for one game. A count gives the same feedback on any machine.
const NODES: u64 = 200_000;

/// One side of a game that it did not win.
pub(super) struct Suspect {
    game: u64,
    rules: Rules,
    start: Position,
    moves: Vec<Hole>,
    player: Player,
    /// The same for the same moves, in any game.
    key: String,
}

/// The move by which a suspect threw a win away.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "StoredThrownWin", into = "StoredThrownWin")]
struct ThrownWin {
    /// The move's place in the game, from 0.
    ply: usize,
    /// The number of a hole that wins.
    winning: u8,
    /// The move that was made still draws.
    draws: bool,
}

/// The file has the fields of a `ThrownWin` as an array.
type StoredThrownWin = (usize, u8, bool);

/// All that has been proved, by the suspects' keys.
pub(super) struct Blunders {
    path: PathBuf,
    known: BTreeMap<String, Option<ThrownWin>>,
}

pub(super) struct Blunder {
    game: u64,
    position: Position,
    played: Hole,
    winning: u8,
    draws: bool,
}

impl Blunders {
    /// What has been proved for the contest whose games are in `out`.
    pub(super) fn read(out: &Path) -> Blunders {
        let path = out.join(FILE);
        let known = std::fs::read(&path).ok().and_then(|text| serde_json::from_slice(&text).ok());
        Blunders { path, known: known.unwrap_or_default() }
    }

    /// Proves what is not known of each entrant's suspects, until he has enough to be shown.
    pub(super) fn prove(&mut self, entrants: &[&[Suspect]]) -> anyhow::Result<()> {
        let proofs = entrants.par_iter().map(|suspects| self.prove_for_one(suspects));
        let by_entrant: Vec<_> = proofs.collect::<anyhow::Result<_>>()?;
        let found = by_entrant.concat();
        if !found.is_empty() {
            self.known.extend(found);
            write_atomically(&self.path, |out| Ok(serde_json::to_writer(out, &self.known)?))?;
        }
        Ok(())
    }

    /// What is newly proved of one entrant's suspects, by their keys.
    fn prove_for_one(
        &self,
        suspects: &[Suspect],
    ) -> anyhow::Result<Vec<(String, Option<ThrownWin>)>> {
        let mut new = Vec::new();
        let mut blunders = 0;
        for suspect in suspects {
            let finding = match self.known.get(&suspect.key) {
                Some(&finding) => finding,
                None => {
                    let finding = suspect.prove(&Solver::with_bytes(TABLE_BYTES)?);
                    new.push((suspect.key.clone(), finding));
                    finding
                }
            };
            if finding.is_some() {
                blunders += 1;
            }
            if blunders == SHOWN {
                break;
            }
        }
        Ok(new)
    }

    /// The first few blunders that are known among these suspects.
    pub(super) fn among(&self, suspects: &[Suspect]) -> Vec<Blunder> {
        suspects.iter().filter_map(|suspect| self.blunder_of(suspect)).take(SHOWN).collect()
    }

    /// The win that this suspect threw away. `None` if none was found, or none was looked for yet.
    fn blunder_of(&self, suspect: &Suspect) -> Option<Blunder> {
        let finding = *self.known.get(&suspect.key)?;
        let ThrownWin { ply, winning, draws } = finding?;
        let (position, played) = *suspect.turns().get(ply)?;
        Some(Blunder { game: suspect.game, position, played, winning, draws })
    }
}

impl Suspect {
    pub(super) fn new(record: &Record, player: Player) -> Suspect {
        let Record { game, rules, fen: start, .. } = *record;
        let key = fingerprint([format!("{} {start} {:?} {player}", rules.flags(), record.moves)]);
        Suspect { game, rules, start, moves: record.moves.clone(), player, key }
    }

    /// Each move, with the position in which it was made.
    fn turns(&self) -> Vec<(Position, Hole)> {
        let mut position = self.start;
        let mut turns = Vec::new();
        for &hole in &self.moves {
            turns.push((position, hole));
            let Ok(next) = self.rules.play(&position, hole.into()) else { break };
            position = next;
        }
        turns
    }

    /// Finds the last move that threw a win away, going back from the end of the game. `None` if
    /// there is none, or if the solver's nodes run out first.
    fn prove(&self, solver: &Solver) -> Option<ThrownWin> {
        let mut spent = 0;
        let win = Outcome::Win(self.player);
        for (ply, (position, played)) in self.turns().into_iter().enumerate().rev() {
            if position.mover() != self.player || position.is_race() {
                continue;
            }
            let outcome = self.outcome_after(&position, played, solver, &mut spent)?;
            if outcome == win {
                continue;
            }
            for other in position.moves() {
                if self.outcome_after(&position, other, solver, &mut spent)? == win {
                    let draws = outcome == Outcome::Draw;
                    return Some(ThrownWin { ply, winning: other.number(), draws });
                }
            }
        }
        None
    }

    /// The result of best play after a move, unless the nodes `spent` on this game run out first.
    fn outcome_after(
        &self,
        position: &Position,
        hole: Hole,
        solver: &Solver,
        spent: &mut u64,
    ) -> Option<Outcome> {
        let mut may_go_on = |nodes| {
            *spent += nodes;
            *spent < NODES
        };
        let next = self.rules.play(position, hole.into()).ok()?;
        solver.prove_result(&next, self.rules, &mut may_go_on)?.outcome()
    }
}

impl From<StoredThrownWin> for ThrownWin {
    fn from(stored: StoredThrownWin) -> ThrownWin {
        let (ply, winning, draws) = stored;
        ThrownWin { ply, winning, draws }
    }
}

impl From<ThrownWin> for StoredThrownWin {
    fn from(thrown: ThrownWin) -> StoredThrownWin {
        (thrown.ply, thrown.winning, thrown.draws)
    }
}

impl fmt::Display for Blunder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Blunder { game, position, played, winning, draws } = self;
        let does = if *draws { "draws" } else { "loses" };
        writeln!(f, "Game {game}: it played {played}, which {does}, where {winning} wins.")?;
        writeln!(f, "  gobeta analyse '{position}'")
    }
}
