//! What `protocol.md` adds to UGI. No runner may count on these.
//!
//! An `isready` follows many a question, so that an engine which ignores it fails without a wait.

use super::rules::{games, moves};
use super::script::Check;
use super::script::Script::{Fixed, Played};
use crate::rules::{Leftovers, Position, Start};

fn both_starts() -> Vec<Position> {
    [Start::Simultaneous, Start::Alternating].map(Position::start).repeat(3)
}

fn question(query: &str, answer: impl std::fmt::Display) -> String {
    format!("> query {query}\n> isready\n< response {answer}\n< readyok\n")
}

pub(super) const CHECKS: &[Check] = &[
    Check {
        name: "sealed-pick",
        about: "p2 picks after the sealed pick '?'",
        advice: "read '?' as an unknown first pick; without it, a referee must show p1's pick",
        script: Fixed(
            "> position startpos moves ?
             > query p1turn
             < response false
             > go depth 1
             < bestmove {10..18} ...",
        ),
    },
    Check {
        name: "start",
        about: "start chooses what startpos means",
        advice: "after 'start alternating', let startpos have no race",
        script: Fixed(
            "> start alternating
             > position startpos moves 4 18
             > query p1turn
             < response true
             > start simultaneous
             > position startpos moves 4 18
             > query p1turn
             < response false",
        ),
    },
    Check {
        name: "moves",
        about: "moves plays on from the current position",
        advice: "play the moves of a bare 'moves' command; cutergames sends nothing else",
        script: Fixed("> position fen START\n> moves 9\n> query p1turn\n< response false"),
    },
    Check {
        name: "query-fen",
        about: "query fen agrees with ours through random games",
        advice: "answer 'query fen' with the position, turn count included",
        script: Played(|seed| games(seed, &both_starts(), |position| question("fen", position))),
    },
    Check {
        name: "query-moves",
        about: "query moves agrees with ours through random games",
        advice: "answer 'query moves' with the legal moves in rising order, or 'none'",
        script: Played(|seed| {
            games(seed, &both_starts(), |position| match position.is_over() {
                true => question("moves", "none"),
                false => question("moves", moves(position, " ")),
            })
        }),
    },
    Check {
        name: "query-score",
        about: "query score agrees with ours through random games",
        advice: "answer 'query score' with the beans in p1's claims and in p2's",
        script: Played(|seed| {
            games(seed, &both_starts(), |position| {
                let [p1, p2] = position.score(Leftovers::Uncounted);
                question("score", format_args!("{p1} {p2}"))
            })
        }),
    },
    Check {
        name: "leftovers",
        about: "the option Leftovers gives unclaimed beans to their side",
        advice: "with Leftovers set to owner, add each side's unclaimed beans at the end",
        script: Fixed(
            "> setoption name Leftovers value owner
             > position fen 11*,1,0,15*,1,0,0,0,0/8*,0,0,0,18*,0,0,0,0 p2 40
             > query result
             < response p1win",
        ),
    },
    Check {
        name: "perft",
        about: "perft counts move paths",
        advice: "answer 'perft N' with 'response' and the number of ways to play N moves",
        script: Fixed("> position fen START\n> perft 5\n< response 19670"),
    },
    Check {
        name: "searchmoves",
        about: "go searchmoves keeps to the moves given",
        advice: "search only the moves after 'searchmoves'",
        script: Fixed(
            "> position fen START
             > go depth 2 searchmoves 4
             < bestmove 4 ...
             > go depth 2 searchmoves 5 6
             < bestmove {5|6} ...",
        ),
    },
    Check {
        name: "info",
        about: "a search reports nodes and time",
        advice: "print an 'info' line with nodes and time before 'bestmove'",
        script: Fixed(
            "> position fen START\n> go depth 3\n< info ... {nodes|time} * ... {nodes|time} * ...",
        ),
    },
    Check {
        name: "game-over",
        about: "go in a finished game answers bestmove none",
        advice: "answer 'bestmove none' when there is no legal move",
        script: Fixed(
            "> position fen 0,0,0,0,0,0,0,0,0/20*,1,0,0,0,0,0,0,0 p1 40
             > go depth 1
             < bestmove none",
        ),
    },
    Check {
        name: "forfeit",
        about: "an illegal move ends the game, against its maker",
        advice: "after an illegal move say that the game is over, since runners never check",
        script: Fixed(
            "> position fen START moves 10
             > query gameover
             < response true
             > query result
             < response p2win",
        ),
    },
    Check {
        name: "bad-input",
        about: "a query or go that makes no sense is still answered",
        advice: "answer 'response none' or 'bestmove none', since runners wait for ever",
        script: Fixed(
            "> query nonsense
             > isready
             < response none
             < readyok
             > go depth nonsense
             < bestmove none",
        ),
    },
    Check {
        name: "script",
        about: "a piped script is answered in order, to its end",
        advice: "queue commands during a search, and finish bounded searches when input ends",
        script: Fixed(
            "> position fen START
             > go movetime 50
             > position fen START moves 9
             > query p1turn
             > go movetime 50
             ! close
             < bestmove {1..9} ...
             < response false
             < bestmove {10..18} ...",
        ),
    },
];
