//! A game against the engine, and the file that it is saved in.

use std::io;
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::level::Level;
use crate::arena::as_text;
use crate::atomic::write_atomically;
use crate::protocol::read_text;
use crate::rules::{Hole, IllegalMove, Leftovers, Move, Player, Position, Turn};

/// The version of a saved game.
const VERSION: u32 = 1;
/// The largest saved game, in MiB.
const MAX_FILE: u64 = 1;

pub(crate) struct Game {
    pub(crate) person: Player,
    pub(crate) level: Level,
    pub(crate) leftovers: Leftovers,
    start: Position,
    /// Each move, with the position that it led to.
    history: Vec<(Hole, Position)>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    #[serde(with = "as_text")]
    side: Player,
    #[serde(with = "as_text")]
    level: Level,
    #[serde(with = "as_text")]
    leftovers: Leftovers,
    #[serde(with = "as_text")]
    fen: Position,
    moves: Vec<u8>,
}

impl Game {
    pub(crate) fn new(start: Position, person: Player, level: Level, leftovers: Leftovers) -> Game {
        Game { person, level, leftovers, start, history: Vec::new() }
    }

    pub(crate) fn position(&self) -> Position {
        self.history.last().map_or(self.start, |&(_, position)| position)
    }

    /// The position before each move, and then the last one.
    pub(crate) fn positions(&self) -> Vec<Position> {
        [self.start].into_iter().chain(self.history.iter().map(|&(_, after)| after)).collect()
    }

    pub(crate) fn moves(&self) -> Vec<Hole> {
        self.history.iter().map(|&(hole, _)| hole).collect()
    }

    pub(super) fn play(&mut self, hole: Hole) -> Result<(), IllegalMove> {
        self.history.push((hole, self.position().play(hole.into())?));
        Ok(())
    }

    /// Takes back the person's last move and all after it. Returns that move, if there was one.
    pub(super) fn undo(&mut self) -> Option<Hole> {
        let place = self.history.iter().rposition(|(hole, _)| hole.side() == self.person)?;
        let (hole, _) = self.history.drain(place..).next()?;
        // The engine's pick has been seen, so it picks anew.
        self.history.truncate(self.known_moves());
        Some(hole)
    }

    /// The number of moves, not counting a pick that the engine keeps secret.
    fn known_moves(&self) -> usize {
        let secret = self.person == Player::P2 && self.position().is_race();
        self.history.len().saturating_sub(secret.into())
    }

    pub(super) fn save(&self, path: &Path) -> io::Result<()> {
        let Game { person: side, level, leftovers, start: fen, .. } = *self;
        let moves = self.moves().iter().take(self.known_moves()).map(|it| it.number()).collect();
        let saved = Saved { version: VERSION, side, level, leftovers, fen, moves };
        write_atomically(path, |out| writeln!(out, "{}", serde_json::to_string(&saved)?))
    }

    pub(crate) fn load(path: &Path) -> anyhow::Result<Game> {
        let text = read_text(path, MAX_FILE)?.join("\n");
        let name = path.display();
        Game::parse(&text)
            .with_context(|| format!("cannot read {name} as a game saved by 'gobeta play'"))
    }

    fn parse(text: &str) -> anyhow::Result<Game> {
        let json: serde_json::Value = serde_json::from_str(text)?;
        if let Some(found) = json["version"].as_u64().filter(|&found| found > VERSION.into()) {
            bail!("expected format version {VERSION}, found {found}; update gobeta");
        }
        let Saved { side, level, leftovers, fen, moves, .. } = serde_json::from_str(text)?;
        ensure!(fen.turn() != Turn::SecondPick(Move::Sealed), "expected p1's real pick, found '?'");
        let mut game = Game::new(fen, side, level, leftovers);
        for (place, number) in (1..).zip(moves) {
            let hole = number.to_string().parse()?;
            game.play(hole)
                .map_err(|why| anyhow!("move {place}, hole {hole}, is illegal: {why}"))?;
        }
        Ok(game)
    }
}
