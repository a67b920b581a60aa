//! A game against the engine, and the file that it is saved in.

use std::io;
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::opponent::Difficulty;
use crate::game::{Game, Hole, Move, Player, Position, Rules, Turn};
use crate::io::{as_text, read_text, write_atomically};
use crate::referee::records::from_json;

/// Version 1 differs only in having no variants of the rules, so it needs no migration.
const VERSION: u32 = 2;
/// The largest saved game, in MiB.
const MAX_FILE: u64 = 1;

/// A game, with who plays it.
pub(crate) struct SavedGame {
    pub(crate) person: Player,
    pub(crate) level: Difficulty,
    pub(crate) game: Game,
}

#[derive(Serialize, Deserialize)]
struct Json {
    version: u32,
    #[serde(with = "as_text")]
    side: Player,
    #[serde(with = "as_text")]
    level: Difficulty,
    #[serde(flatten)]
    rules: Rules,
    #[serde(with = "as_text")]
    fen: Position,
    moves: Vec<u8>,
}

impl SavedGame {
    /// Takes back the person's last move and all after it. Returns that move, if there was one.
    pub(super) fn undo(&mut self) -> Option<Hole> {
        let own = self.game.holes().enumerate().filter(|(_, hole)| hole.side() == self.person);
        let (place, hole) = own.last()?;
        while self.game.len() > place {
            self.game.undo();
        }
        // If that leaves only the engine's pick, the person has seen it, so the engine picks anew.
        if self.known_moves() < self.game.len() {
            self.game.undo();
        }
        Some(hole)
    }

    /// The number of moves, not counting a pick that the engine keeps secret.
    fn known_moves(&self) -> usize {
        let has_secret_pick = self.person == Player::P2 && self.game.position().is_race();
        if has_secret_pick { self.game.len().saturating_sub(1) } else { self.game.len() }
    }

    /// Writes the game as JSON, without a pick that the engine still keeps secret.
    pub(super) fn save(&self, path: &Path) -> io::Result<()> {
        let saved = Json {
            version: VERSION,
            side: self.person,
            level: self.level,
            rules: self.game.rules(),
            fen: self.game.start(),
            moves: self.game.holes().take(self.known_moves()).map(Hole::number).collect(),
        };
        write_atomically(path, |out| writeln!(out, "{}", serde_json::to_string(&saved)?))
    }

    pub(crate) fn load(path: &Path) -> anyhow::Result<SavedGame> {
        let text = read_text(path, MAX_FILE)?.join("\n");
        let name = path.display();
        SavedGame::parse(&text)
            .with_context(|| format!("cannot read {name} as a game saved by 'gobeta play'"))
    }

    /// Reads the JSON of a saved game, and replays its moves.
    fn parse(text: &str) -> anyhow::Result<SavedGame> {
        let Json { side, level, rules, fen, moves, .. } = from_json(text, VERSION, |_| ())?;
        ensure!(fen.turn() != Turn::SecondPick(Move::Sealed), "expected p1's real pick, found '?'");
        let mut holes = Vec::new();
        for number in moves {
            let Some(hole) = Hole::new(number) else {
                bail!("expected a hole from 1 to 18, found '{number}'");
            };
            holes.push(hole);
        }
        let mut game = Game::new(rules, fen);
        game.play_all(holes).map_err(|(hole, why)| {
            anyhow!("move {}, hole {hole}, is illegal: {why}", game.len() + 1)
        })?;
        Ok(SavedGame { person: side, level, game })
    }
}
