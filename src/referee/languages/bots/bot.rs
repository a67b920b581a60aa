//! A bot for Sulus Aidi: the rules, a shallow search and the UGI protocol.
//!
//! To make it stronger, start with `evaluate`. Holes are 0 to 17 in here, and 1 to 18 in the
//! protocol. Player 0 is p1, whose side is the first nine holes.

use std::error::Error;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::mem::take;
use std::time::{Duration, Instant};

const NAME: &str = "Rust starter";
const MAX_DEPTH: u64 = 4;

const SIDE: usize = 9;
const HOLES: usize = 18;
const MAX_LAPS: u32 = 1000;
const MAX_TURNS_UNCLAIMED: u32 = 200;
const START: [&str; 3] = ["3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3", "race", "0"];

// ======================== IMPROVE THIS FUNCTION ========================
/// Guesses by how many beans the player to move will win.
fn evaluate(position: &Position) -> f64 {
    position.lead().into()
}

// The rules

#[derive(Clone, Copy, Default)]
struct Position {
    beans: [u8; HOLES],
    /// A claim belongs to the player from the other side.
    claimed: [bool; HOLES],
    mover: usize,
    played: u32,
    racing: bool,
    /// p1's pick in the race, if it is made and not sealed.
    pick: Option<usize>,
}

impl Position {
    /// The legal holes. There are none when the game is over.
    fn moves(self) -> impl Iterator<Item = usize> {
        let goes_on = self.played < MAX_TURNS_UNCLAIMED || self.claimed.contains(&true);
        let side = self.mover * SIDE..(self.mover + 1) * SIDE;
        side.filter(move |&hole| goes_on && self.beans[hole] > 0 && !self.claimed[hole])
    }

    fn is_over(self) -> bool {
        self.moves().next().is_none()
    }

    /// The beans in the mover's claims, less those in the opponent's.
    fn lead(self) -> i32 {
        let sign = |hole| if hole / SIDE == self.mover { -1 } else { 1 };
        let claims = (0..HOLES).filter(|&hole| self.claimed[hole]);
        claims
            .map(|hole| sign(hole) * i32::from(self.beans[hole]))
            .sum()
    }

    /// The position after a legal move.
    fn play(self, hole: usize) -> Position {
        match (self.racing, self.mover) {
            (false, _) => self.sow(hole),
            (true, 0) => Position {
                mover: 1,
                pick: Some(hole),
                ..self
            },
            (true, _) => self.race([self.pick.expect("no move can follow a sealed pick"), hole]),
        }
    }

    fn sow(mut self, mut hole: usize) -> Position {
        for _ in 0..MAX_LAPS {
            for _ in 0..take(&mut self.beans[hole]) {
                hole = (hole + 1) % HOLES;
                self.beans[hole] += 1;
            }
            if self.beans[hole] == 4 && hole / SIDE != self.mover {
                self.claimed[hole] = true;
            }
            if self.beans[hole] == 1 || self.claimed[hole] {
                break;
            }
        }
        Position {
            mover: 1 - self.mover,
            played: self.played + 1,
            ..self
        }
    }

    /// Sows both picks in step. Whoever stops first takes the first turn.
    fn race(mut self, mut at: [usize; 2]) -> Position {
        let mut hands = at.map(|hole| take(&mut self.beans[hole]));
        let mut laps = [1, 1];
        while hands != [0, 0] {
            for player in 0..2 {
                if hands[player] == 0 {
                    continue;
                }
                at[player] = (at[player] + 1) % HOLES;
                self.beans[at[player]] += 1;
                hands[player] -= 1;
                if hands[player] > 0 {
                    continue;
                }
                if self.beans[at[player]] > 1 && laps[player] < MAX_LAPS {
                    hands[player] = take(&mut self.beans[at[player]]);
                    laps[player] += 1;
                } else if hands[1 - player] > 0 {
                    self.mover = player;
                }
            }
        }
        Position {
            racing: false,
            pick: None,
            ..self
        }
    }
}

/// Counts the ways to play `depth` moves, which tests the rules.
fn perft(position: Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        _ => position
            .moves()
            .map(|hole| perft(position.play(hole), depth - 1))
            .sum(),
    }
}

// The search

/// The position's value for its mover, by negamax with alpha-beta. `None` if time ran out.
fn search(position: Position, depth: u64, mut alpha: f64, beta: f64, end: Instant) -> Option<f64> {
    if position.is_over() {
        return Some(position.lead().into());
    } else if depth == 0 {
        return Some(evaluate(&position));
    } else if Instant::now() > end {
        return None;
    }
    for hole in position.moves() {
        alpha = alpha.max(-search(position.play(hole), depth - 1, -beta, -alpha, end)?);
        if alpha >= beta {
            break;
        }
    }
    Some(alpha)
}

/// Searches one turn deeper at a time, and returns the last finished choice.
fn choose(position: Position, max_depth: u64, end: Instant) -> Option<usize> {
    if position.racing {
        let dice = RandomState::new();
        return position.moves().max_by_key(|hole| dice.hash_one(hole));
    }
    let mut choice = position.moves().next()?;
    'deepening: for depth in 1..=max_depth {
        let (mut best, mut alpha) = (choice, f64::NEG_INFINITY);
        for hole in position.moves() {
            match search(
                position.play(hole),
                depth - 1,
                f64::NEG_INFINITY,
                -alpha,
                end,
            ) {
                Some(reply) if -reply > alpha => (best, alpha) = (hole, -reply),
                Some(_) => {}
                None => break 'deepening,
            }
        }
        choice = best;
        println!(
            "info depth {depth} score cp {} pv {}",
            (100.0 * alpha) as i32,
            choice + 1
        );
    }
    Some(choice)
}

// The protocol

fn read_fen(words: &[&str]) -> Option<Position> {
    let [board, turn, played @ ..] = words else {
        return None;
    };
    let mut position = Position {
        mover: usize::from(!matches!(*turn, "p1" | "race")),
        played: played.first().unwrap_or(&"0").parse().ok()?,
        racing: turn.starts_with("race"),
        pick: (0..SIDE).find(|hole| *turn == format!("race:{}", hole + 1)),
        ..Position::default()
    };
    for (hole, count) in (0..HOLES).zip(board.split([',', '/'])) {
        position.beans[hole] = count.trim_end_matches('*').parse().ok()?;
        position.claimed[hole] = count.ends_with('*');
    }
    Some(position)
}

/// Reads what follows `position`: `startpos` or `fen F`, and any `moves`.
fn read_position(words: &[&str]) -> Option<Position> {
    let mut parts = words.split(|&word| word == "moves");
    let mut position = match parts.next()? {
        [.., "startpos"] => read_fen(&START)?,
        origin => read_fen(origin.get(1..)?)?,
    };
    for &word in parts.flatten() {
        position = match word {
            "?" => Position {
                mover: 1,
                ..position
            },
            _ => position.play(position.moves().find(|hole| word.parse() == Ok(hole + 1))?),
        };
    }
    Some(position)
}

/// Answers `go`, within half of a movetime and a twentieth of a clock.
fn go(position: Position, words: &[&str]) {
    let limit = |name: &str| {
        let value = words.iter().skip_while(|&&word| word != name).nth(1);
        value.map_or(u32::MAX.into(), |value| value.parse::<u64>().unwrap_or(0))
    };
    let millis = (limit("movetime") / 2).min(limit(["p1time", "p2time"][position.mover]) / 20);
    let end = Instant::now() + Duration::from_millis(millis);
    match choose(position, limit("depth").min(MAX_DEPTH), end) {
        Some(hole) => println!("bestmove {}", hole + 1),
        None => println!("bestmove none"),
    }
}

/// Answers a runner that does not know the rules, such as cutegames.
fn query(position: Position, question: &str) -> String {
    let p1_lead = if position.mover == 0 {
        position.lead()
    } else {
        -position.lead()
    };
    match question {
        "p1turn" => (position.mover == 0).to_string(),
        "gameover" => position.is_over().to_string(),
        "result" if position.is_over() => match p1_lead {
            1.. => "p1win".into(),
            0 => "draw".into(),
            _ => "p2win".into(),
        },
        _ => "none".into(),
    }
}

/// Answers commands until `quit`, and passes over those that we do not know.
fn main() -> Result<(), Box<dyn Error>> {
    let mut position = read_fen(&START).ok_or("START is no position")?;
    for line in io::stdin().lines() {
        let line = line?;
        match line.split_whitespace().collect::<Vec<_>>().as_slice() {
            ["ugi"] => println!("id name {NAME}\nugiok"),
            ["isready"] => println!("readyok"),
            ["position", words @ ..] => position = read_position(words).ok_or("a bad position")?,
            ["go", words @ ..] => go(position, words),
            ["query", question] => println!("response {}", query(position, question)),
            ["perft", .., depth] => println!("response {}", perft(position, depth.parse()?)),
            ["quit"] => break,
            _ => {}
        }
    }
    Ok(())
}
