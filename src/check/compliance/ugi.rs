//! What any UGI runner relies on.

use super::script::Check;
use super::script::Script::{Fixed, Whole};

pub(super) const CHECKS: &[Check] = &[
    Check {
        name: "handshake",
        about: "ugi is answered by ugiok",
        advice: "answer 'ugi' with 'ugiok', and flush the output after every line",
        script: Whole("> ugi\n< ugiok"),
    },
    Check {
        name: "identity",
        about: "the handshake names the engine",
        advice: "print 'id name NAME' before 'ugiok'",
        script: Whole("> ugi\n< id name * ...\n< ugiok"),
    },
    Check {
        name: "isready",
        about: "each isready is answered by one readyok",
        advice: "answer every 'isready' with 'readyok', once",
        script: Whole(
            "> ugi
             < ugiok
             > isready
             > isready
             < readyok
             < readyok
             ! silence 50",
        ),
    },
    Check {
        name: "unknown",
        about: "an unknown command or option does no harm",
        advice: "go on after a line that you do not know; runners set options unasked",
        script: Fixed(
            "> setoption name NoSuchOption value 1
             > setoption name debug value false
             > nosuchcommand
             >
             > isready
             < readyok",
        ),
    },
    Check {
        name: "queries",
        about: "p1turn, gameover and result are answered",
        advice: "answer each 'query' with one 'response', in lower case",
        script: Fixed(
            "> position startpos
             > query p1turn
             < response true
             > query gameover
             < response false
             > query result
             < response none",
        ),
    },
    Check {
        name: "position",
        about: "position takes startpos, fen and moves",
        advice: "set the whole game afresh at each 'position', then play its moves",
        script: Fixed(
            "> position startpos moves 1
             > query p1turn
             < response false
             > position fen START
             > query p1turn
             < response true
             > position fen START moves 9
             > query p1turn
             < response false",
        ),
    },
    Check {
        name: "spacing",
        about: "answers have single spaces and no extra words",
        advice: "print no trailing space, and nothing after the move; runners compare whole lines",
        script: Whole(
            "! tidy
             > ugi
             < ugiok
             > isready
             < readyok
             > position startpos
             > query p1turn
             < response *
             > go depth 1
             < bestmove *",
        ),
    },
    Check {
        name: "depth",
        about: "go depth gives one legal move",
        advice: "end the search at that depth, and print 'bestmove M' once",
        script: Fixed("> position fen START\n> go depth 3\n< bestmove {1..9} ...\n! silence 50"),
    },
    Check {
        name: "nodes",
        about: "go nodes gives a legal move, even for one node",
        advice: "count nodes, and have a legal move ready before the search starts",
        script: Fixed(
            "> position fen START
             > go nodes 1000
             < bestmove {1..9} ...
             > go nodes 1
             < bestmove {1..9} ...",
        ),
    },
    Check {
        name: "movetime",
        about: "go movetime is answered in time",
        advice: "look at the clock inside the search, not only between depths",
        script: Fixed(
            "> position fen START\n> go movetime 200\n! within 200\n< bestmove {1..9} ...",
        ),
    },
    Check {
        name: "clock",
        about: "each player keeps to his own clock",
        advice: "read p1time when p1 is to move, and p2time when p2 is",
        script: Fixed(
            "> position fen START
             > go p1time 300 p2time 3600000 p1inc 0 p2inc 0
             ! within 300
             < bestmove {1..9} ...
             > position fen START moves 9
             > go p1time 3600000 p2time 300 p1inc 0 p2inc 0
             ! within 300
             < bestmove {10..18} ...",
        ),
    },
    Check {
        name: "increment",
        about: "an increment larger than the clock is not spent early",
        advice: "never plan for more than the time left; the increment comes after the move",
        script: Fixed(
            "> position fen START
             > go p1time 200 p2time 200 p1inc 60000 p2inc 60000
             ! within 200
             < bestmove {1..9} ...",
        ),
    },
    Check {
        name: "infinite",
        about: "go infinite gives one move, and searches on while there is more to find",
        advice: "search until 'stop' or until the game is solved, and print 'bestmove' once",
        script: Fixed(
            "> position fen START
             > go infinite
             ! silence 50
             > stop
             < bestmove {1..9} ...
             > position fen 0,0,0,0,0,0,0,1,1/20*,0,0,0,0,0,0,0,0 p1 40
             > go infinite
             > stop
             < bestmove {8|9} ...
             ! silence 50",
        ),
    },
    Check {
        name: "stop",
        about: "stop ends a search, even straight after its go",
        advice: "read input while searching, and clear the stop flag before the search starts",
        script: Fixed(
            "> position fen START
             > go infinite
             > stop
             ! within 100
             < bestmove {1..9} ...
             > go movetime 3600000
             ! silence 50
             > stop
             ! within 100
             < bestmove {1..9} ...",
        ),
    },
    Check {
        name: "idle-stop",
        about: "stop with no search says nothing, and spares the next",
        advice: "ignore 'stop' when no search is running",
        script: Fixed("> position fen START\n> stop\n> go movetime 3600000\n! silence 200"),
    },
    Check {
        name: "busy-isready",
        about: "isready is answered during a search",
        advice: "search on another thread, and answer 'isready' at once without ending the search",
        script: Fixed(
            "> position fen START
             > go movetime 3600000
             > isready
             ! within 100
             < readyok
             ! silence 50",
        ),
    },
    Check {
        name: "quit",
        about: "quit ends the process, with 0",
        advice: "exit with 0 on 'quit'",
        script: Fixed("> quit\n! within 1000\n! exit 0"),
    },
    Check {
        name: "end-of-input",
        about: "the end of input ends the process, with 0",
        advice: "exit when input ends, or the engine will outlive a runner that crashes",
        script: Fixed("! close\n! within 1000\n! exit 0"),
    },
];
