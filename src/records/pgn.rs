//! A game in Portable Game Notation, for rating tools. p1 is White, and a move is a hole's number.

use std::fmt;

use super::record::{Record, Termination};
use crate::io::excerpt;
use crate::protocol::variant_options;
use crate::rules::{Outcome, Player};

const WIDTH: usize = 79;

pub(crate) struct Pgn<'a>(pub(crate) &'a Record);

impl fmt::Display for Pgn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let record = self.0;
        let result = match record.result {
            Outcome::Win(Player::P1) => "1-0",
            Outcome::Win(Player::P2) => "0-1",
            Outcome::Draw => "1/2-1/2",
        };
        for (tag, value) in [
            ("Event", format!("gobeta match {}", record.match_id).as_str()),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", &record.game.to_string()),
            ("White", &record.p1),
            ("Black", &record.p2),
            ("Result", result),
            ("Variant", "Sulus Aidi"),
            ("SetUp", "1"),
            ("FEN", &record.fen.to_string()),
            ("Leftovers", &record.rules.leftovers.to_string()),
            ("Score", &format!("{}-{}", record.score[0], record.score[1])),
            ("Termination", termination(record.termination)),
        ] {
            let sanitised = if tag == "FEN" { value.to_owned() } else { excerpt(value) };
            writeln!(f, "[{tag} \"{}\"]", sanitised.replace('\\', "\\\\").replace('"', "\\\""))?;
        }
        for (tag, value) in variant_options(record.rules) {
            writeln!(f, "[{tag} \"{value}\"]")?;
        }
        let mut column = WIDTH;
        for word in moves(record).chain([result.to_owned()]) {
            let fits = column + 1 + word.len() <= WIDTH;
            column = word.len() + if fits { column + 1 } else { 0 };
            write!(f, "{}{word}", if fits { ' ' } else { '\n' })?;
        }
        f.write_str("\n\n")
    }
}

/// The standard's own words.
fn termination(termination: Termination) -> &'static str {
    match termination {
        Termination::Normal => "normal",
        Termination::Adjudicated => "adjudication",
        Termination::IllegalMove => "rules infraction",
        Termination::Time => "time forfeit",
        Termination::Crash | Termination::Hang | Termination::Handshake => "abandoned",
    }
}

/// A move of p2's that follows none of p1's, as can happen after the race, is numbered `2...`.
fn moves(record: &Record) -> impl Iterator<Item = String> {
    let (mut number, mut last) = (0, Player::P2);
    record.moves.iter().zip(record.positions()).map(move |(hole, position)| {
        let dots = match (std::mem::replace(&mut last, position.mover()), position.mover()) {
            (Player::P1, Player::P2) => return hole.to_string(),
            (_, Player::P1) => ".",
            (_, Player::P2) => "...",
        };
        number += 1;
        format!("{number}{dots} {hole}")
    })
}
