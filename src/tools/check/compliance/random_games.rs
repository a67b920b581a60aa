//! Random games, compared with ours move by move.
//!
//! Plain UGI cannot show a board. But an engine that sows wrongly soon picks an empty hole, or ends
//! the game at another time or with another result.

use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::check::Check;
use super::check::Script::Generated;
use crate::game::{Hole, Leftovers, Player, Position, Start};

const GAMES: usize = 10;

pub(super) const RULES: &[Check] = &[
    Check {
        name: "games",
        about: "random games from the alternating start go as ours do",
        advice: "replay the last 'position' in gobeta, and compare sowing, claims and the ending",
        script: Generated(|seed| {
            games(seed, &[Position::start(Start::Alternating); GAMES], ugi_questions)
        }),
    },
    Check {
        name: "race",
        about: "startpos is the race, and all 81 go as ours do",
        advice: "lift both picks at once and sow in step; whoever stops first moves first",
        script: Generated(races),
    },
    Check {
        name: "lap-limit",
        about: "an endless relay ends after 1,000 laps",
        advice: "end a turn after its 1,000th lap, leaving the last bean where it fell",
        script: Generated(|seed| {
            let relays = [
                ("3,5,4,3,2,3,2,1,6/1,0,7,1,3,2,4,5,2 p1 0", 9),
                ("5,1,0,4,3,2,3,2,6/3,4,6,2,1,6,2,1,3 p1 0", 6),
            ];
            let mut writer = Writer::new(seed, ugi_questions);
            for (start, hole) in relays.repeat(2) {
                let Ok(start) = start.parse() else { continue };
                writer.game(&format!("fen {start}"), start, Hole::new(hole).as_slice());
            }
            writer.script
        }),
    },
    Check {
        name: "turn-limit",
        about: "200 turns without a claim end the game",
        advice: "end the game once 200 turns are played, unless a hole is claimed",
        script: Generated(|seed| {
            let starts = [
                "1,1,1,1,1,1,1,1,1/1,1,1,1,1,1,1,1,1 p1 199",
                "1,1,1,1,1,1,1,1,1/4*,1,1,1,1,1,1,1,1 p1 199",
            ];
            let positions = Vec::from_iter(starts.iter().flat_map(|start| start.parse()));
            games(seed, &positions, ugi_questions)
        }),
    },
];

/// gobeta's additions to `query`.
pub(super) const QUERIES: &[Check] = &[
    Check {
        name: "query-fen",
        about: "query fen agrees with ours through random games",
        advice: "answer 'query fen' with the position, turn count included",
        script: Generated(|seed| games(seed, &both_starts(), |position| question("fen", position))),
    },
    Check {
        name: "query-moves",
        about: "query moves agrees with ours through random games",
        advice: "answer 'query moves' with the legal moves in rising order, or 'none'",
        script: Generated(|seed| {
            games(seed, &both_starts(), |position| {
                if position.is_over() {
                    question("moves", "none")
                } else {
                    question("moves", moves(position, " "))
                }
            })
        }),
    },
    Check {
        name: "query-score",
        about: "query score agrees with ours through random games",
        advice: "answer 'query score' with the beans in p1's claims and in p2's",
        script: Generated(|seed| {
            games(seed, &both_starts(), |position| {
                let [p1, p2] = position.score(Leftovers::Uncounted);
                question("score", format_args!("{p1} {p2}"))
            })
        }),
    },
];

/// Each of the two starts, for three games.
fn both_starts() -> Vec<Position> {
    [Start::Simultaneous, Start::Alternating].map(Position::start).repeat(3)
}

/// The lines of a transcript that send a query and expect this answer. They send an `isready` too,
/// so that an engine that ignores the query fails without a wait.
fn question(query: &str, answer: impl std::fmt::Display) -> String {
    format!("> query {query}\n> isready\n< response {answer}\n< readyok\n")
}

/// The lines that test what an engine makes of a position.
type Questions = fn(&Position) -> String;

/// All that plain UGI can ask: whether the game is over, and then its result, or a legal move.
fn ugi_questions(position: &Position) -> String {
    let mut lines = format!("> query gameover\n< response {}\n", position.is_over());
    lines += &match position.outcome(Leftovers::Uncounted) {
        Some(outcome) => format!("> query result\n< response {outcome}\n"),
        None => format!(
            "> query p1turn\n< response {}\n> go depth 1\n< bestmove {{{}}} ...\n",
            position.mover() == Player::P1,
            moves(position, "|")
        ),
    };
    lines
}

/// The legal moves as text, with `between` as the separator.
fn moves(position: &Position, between: &str) -> String {
    position.moves().map(|hole| hole.to_string()).collect::<Vec<_>>().join(between)
}

/// A transcript that asks the `questions` throughout a random game from each of `starts`.
fn games(seed: u64, starts: &[Position], questions: Questions) -> String {
    let mut writer = Writer::new(seed, questions);
    for &start in starts {
        writer.game(&format!("fen {start}"), start, &[]);
    }
    writer.script
}

/// A transcript that asks about the position after every race, and plays about one in eight out.
fn races(seed: u64) -> String {
    let start = Position::start(Start::Simultaneous);
    let mut writer = Writer::new(seed, ugi_questions);
    for first in start.picks(Player::P1) {
        for second in start.picks(Player::P2) {
            if writer.dice.random_ratio(1, 8) {
                writer.game("startpos", start, &[first, second]);
            } else {
                let command = format!("startpos moves {first} {second}");
                writer.ask(&command, &start.after_race([first, second]));
            }
        }
    }
    writer.script
}

struct Writer {
    script: String,
    dice: Pcg64,
    questions: Questions,
}

impl Writer {
    fn new(seed: u64, questions: Questions) -> Writer {
        Writer { script: String::new(), dice: Pcg64::seed_from_u64(seed), questions }
    }

    /// Sets a position by the words of `command`, and asks the questions about it.
    fn ask(&mut self, command: &str, position: &Position) {
        self.script += &format!("> position {command}\n");
        self.script += &(self.questions)(position);
    }

    /// Plays `opening` and then at random, asking about every position on the way. `origin` is how
    /// the `position` command names the start: `startpos` or `fen F`.
    fn game(&mut self, origin: &str, mut position: Position, opening: &[Hole]) {
        self.script += "> uginewgame\n";
        self.ask(origin, &position);
        let mut command = format!("{origin} moves");
        let mut opening = opening.iter().copied();
        loop {
            let hole = opening.next().or_else(|| position.moves().choose(&mut self.dice));
            let Some(hole) = hole else { break };
            let Ok(next) = position.play(hole.into()) else { break };
            position = next;
            command += &format!(" {hole}");
            self.ask(&command, &position);
        }
    }
}
