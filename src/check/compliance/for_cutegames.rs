//! What cutegames relies on, as of its commit 409ac9f.

use super::script::Check;
use super::script::Script::{Fixed, Whole};

/// The checks of plain UGI that hold nothing but what it sends.
pub(super) const OF_UGI: [&str; 7] =
    ["queries", "position", "depth", "nodes", "movetime", "clock", "increment"];

pub(super) const PROTOCOL: &[Check] = &[
    Check {
        name: "handshake",
        about: "ugiok and readyok come as whole lines",
        advice: "answer 'ugi' with 'ugiok' and 'isready' with 'readyok', with no space around \
                 them, and flush the output after every line",
        script: Whole(
            "! tidy\n> ugi\n< ugiok\n> isready\n< readyok\n> uginewgame\n> isready\n< readyok",
        ),
    },
    Check {
        name: "options",
        about: "the options of its stock settings do no harm",
        advice: "go on after a 'setoption' that you do not know",
        script: Fixed(
            "> setoption name debug value false
             > setoption name hash value 16
             > setoption name ownbook value false
             > setoption name threads value 1
             > isready
             < readyok",
        ),
    },
    Check {
        name: "two-words",
        about: "bestmove has the move and nothing else",
        advice: "print nothing after the move, or cutegames waits for ever",
        script: Fixed("> position startpos\n> go depth 1\n< bestmove {1..9}"),
    },
    Check {
        name: "second-pick",
        about: "as p2 it picks after it is shown p1's pick",
        advice: "after one move from 'startpos', nothing is sown yet, and p2 picks from 10 to 18",
        script: Fixed("> position startpos moves 4\n> go depth 1\n< bestmove {10..18} ..."),
    },
];

pub(super) const OPENINGS: &[Check] = &[Check {
    name: "move-openings",
    about: "an opening may be a list of moves",
    advice: "take 'fen startpos' as 'startpos', and pass over a second 'moves'",
    script: Fixed("> position fen startpos moves 4 moves 18\n> query p1turn\n< response false"),
}];
