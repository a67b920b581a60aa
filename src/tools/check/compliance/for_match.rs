//! What `gobeta match` relies on, and no more.

use super::check::Script::Fixed;
use super::check::{Check, Script};
use super::refereed::MoveTerms::{Clock, Depth, Movetime, Nodes, Quick, WithOptions};
use super::refereed::{MoveTerms, Refereed, Takeover, Timing};
use crate::game::{Game, Hole, Player, Position, Rules, Start};

const BOARD: &str = "3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3";

pub(super) const PROTOCOL: &[Check] = &[
    Check {
        name: "handshake",
        about: "it gets ready for one game after another",
        advice: "answer 'ugi' with 'ugiok' and 'isready' with 'readyok', pass over 'uginewgame', \
                 and flush the output after every line",
        script: untimed(Quick, || {
            one_move_each().into_iter().map(|part| Takeover { moves: 0, ..part }).collect()
        }),
    },
    Check {
        name: "depth",
        about: "go depth gives a legal move",
        advice: "read 'position fen F', answer 'isready', and answer 'go depth N' with 'bestmove' \
                 and a hole of the mover's: 1 to 9 for p1, and 10 to 18 for p2",
        script: untimed(Depth(2), one_move_each),
    },
    Check {
        name: "nodes",
        about: "go nodes gives a legal move, even for one node",
        advice: "have a legal move ready before the search starts, and end it without a 'stop'",
        script: untimed(Nodes(1), one_move_each),
    },
    Check {
        name: "options",
        about: "Hash and Threads can be set, if it lists them",
        advice: "take a 'setoption' for each option that you list, with no error",
        script: untimed(WithOptions, one_move_each),
    },
    Check {
        name: "movetime",
        about: "go movetime is answered in time",
        advice: "look at the clock inside the search, not only between depths",
        script: timed(Movetime(200), one_move_each),
    },
    Check {
        name: "long-movetime",
        about: "it is no later when it has more time",
        advice: "stop once the movetime is spent, and not at a multiple of it or the next depth",
        script: Script::Refereed(Refereed {
            terms: Movetime(1000),
            timing: Timing::Steady,
            parts: one_move_each,
        }),
    },
    Check {
        name: "clock",
        about: "each player keeps to his own clock",
        advice: "spend a small part of p1time when p1 is to move, and of p2time when p2 is",
        script: timed(Clock("0.3"), one_move_each),
    },
    Check {
        name: "increment",
        about: "an increment larger than the clock is not spent early",
        advice: "never plan for more than the time left; the increment comes after the move",
        script: timed(Clock("0.2+60"), one_move_each),
    },
    Check {
        name: "movestogo",
        about: "the last move before a time control leaves time to spare",
        advice: "read 'movestogo N' or pass over it, and never plan to spend the whole clock",
        script: timed(Clock("1/0.3"), one_move_each),
    },
    Check {
        name: "sealed-pick",
        about: "as p2 it picks without seeing p1's pick",
        advice: "take 'moves ?' and the turn 'race:?' to mean that p1 has picked in secret, and \
                 pick a hole from 10 to 18",
        script: untimed(Quick, || {
            let starts = [format!("{BOARD} race"), format!("{BOARD} race:7")];
            starts.iter().flat_map(|start| part(start, &[], Player::P2, 1)).collect()
        }),
    },
];

pub(super) const RULES: &[Check] = &[
    Check {
        name: "games",
        about: "whole games from the alternating start have only legal moves",
        advice: "set the game afresh at each 'position', and play its moves; compare your board \
                 with the position above, and your perft with gobeta's",
        script: untimed(Quick, || whole_games(&format!("{BOARD} p1"), &[], 4)),
    },
    Check {
        name: "openings",
        about: "a game may start from any position",
        advice: "read the whole position: a '*' marks a claim, which nobody may lift",
        script: untimed(Quick, || {
            let starts = [
                "0,6,6,1,1,5,5,0,1/6,6,0,0,1,1,1,7,7 p1 4",
                "1,2,1,3,6,14*,2,5,0/0,2,0,1,12*,2,1,0,2 p2 17",
                "1,1,1,1,1,1,1,1,1/4*,1,1,1,1,1,1,1,1 p1 199",
            ];
            starts.iter().flat_map(|start| whole_games(start, &[], 1)).collect()
        }),
    },
    Check {
        name: "race",
        about: "it plays on after each of the 81 races",
        advice: "lift both picks at once and sow in step; whoever stops first moves first, so p2 \
                 may move twice in a row",
        script: untimed(Quick, races),
    },
    Check {
        name: "lap-limit",
        about: "an endless relay ends after 1,000 laps",
        advice: "end a turn after its 1,000th lap, leaving the last bean where it fell",
        script: untimed(Quick, || {
            whole_games("3,5,4,3,2,3,2,1,6/1,0,7,1,3,2,4,5,2 p1", Hole::new(9).as_slice(), 1)
        }),
    },
    Check {
        name: "fast-games",
        about: "every move of a game keeps to a short movetime",
        advice: "heed the movetime in every position, the race among them, however short it is",
        script: timed(Movetime(10), || whole_games(&format!("{BOARD} race"), &[], 1)),
    },
    Check {
        name: "clock-games",
        about: "its clock lasts for a whole game",
        advice: "spend a share of the time that is left, and never a fixed amount",
        script: timed(Clock("0.5+0.01"), || whole_games(&format!("{BOARD} race"), &[], 1)),
    },
];

pub(super) const EXIT: &[Check] = &[Check {
    name: "quit",
    about: "it exits when the match is over, and need not be killed",
    advice: "exit with 0 on 'quit', and when input ends",
    script: Fixed("> quit\n! close\n! within 3000\n! exit 0"),
}];

/// A check that asks for moves in the games of `parts`, and allows the whole timeout for each.
const fn untimed(terms: MoveTerms, parts: fn() -> Vec<Takeover>) -> Script {
    Script::Refereed(Refereed { terms, timing: Timing::Free, parts })
}

/// A check that asks for moves in the games of `parts`, and fails a late one as a match would.
const fn timed(terms: MoveTerms, parts: fn() -> Vec<Takeover>) -> Script {
    Script::Refereed(Refereed { terms, timing: Timing::Strict, parts })
}

/// The game after `opening` from `start`, in which the engine is to make so many `moves` as `side`.
/// `None` if the start or the opening is not valid.
fn part(start: &str, opening: &[Hole], side: Player, moves: usize) -> Option<Takeover> {
    let mut game = Game::new(Rules::default(), start.parse().ok()?);
    game.play_all(opening.iter().copied()).ok()?;
    Some(Takeover { game, side, moves })
}

/// The first move, as p1 and as p2. With no move to replay, an engine's wrong rules cannot be taken
/// for another fault.
fn one_move_each() -> Vec<Takeover> {
    Player::BOTH
        .into_iter()
        .flat_map(|side| part(&format!("{BOARD} {side}"), &[], side, 1))
        .collect()
}

/// So many `pairs` of games to their end, with the engine once on each side.
fn whole_games(start: &str, opening: &[Hole], pairs: usize) -> Vec<Takeover> {
    let mut parts = Vec::new();
    for side in Player::BOTH.repeat(pairs) {
        parts.extend(part(start, opening, side, usize::MAX));
    }
    parts
}

/// A game of one move after each of the 81 races, and then some whole games from the race.
fn races() -> Vec<Takeover> {
    let start = Position::start(Start::Simultaneous);
    let mut parts = Vec::new();
    for first in start.picks(Player::P1) {
        for second in start.picks(Player::P2) {
            let side = start.after_race([first, second]).mover();
            parts.extend(part(&start.to_string(), &[first, second], side, 1));
        }
    }
    parts.extend(whole_games(&start.to_string(), &[], 3));
    parts.extend(whole_games(&format!("{BOARD} race:7"), &[], 1));
    parts
}
