//! The answer to `help`.

pub(super) const HELP: [&str; 19] = [
    "ugi: name the engine and list its options",
    "isready: answer readyok, even during a search",
    "setoption name N value V: set an option",
    "uginewgame: clear earlier searches and set the start position",
    "start simultaneous|alternating: choose the start, then act as uginewgame",
    "position startpos [moves M...]: set the game from the start",
    "position fen F [moves M...]: set the game from a position",
    "moves M...: play on; a move is a hole from 1 to 18",
    "go [p1time|p2time|p1inc|p2inc|movetime|depth|nodes N]... [searchmoves M...] [infinite]: search",
    "stop: end every search asked for so far",
    "query p1turn|gameover|result|fen|moves|score: ask about the game",
    "perft N: count the ways to play N moves",
    "split N: the same; both also take 'depth N'",
    "movelist: list the legal moves",
    "options: list the options",
    "go ... movestogo N: the clock is topped up after N moves",
    "show: draw the board; holes run 1-6 along the bottom, 7-9, 10-15 along the top, 16-18",
    "help: list the commands",
    "quit: stop and exit",
];
