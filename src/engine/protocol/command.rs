//! What a runner says to an engine, and how it is printed.

use std::fmt;

use crate::game::{Hole, Move, Position, Start};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    Ugi,
    IsReady,
    /// Left as text, since each engine has options of its own.
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    Start(Start),
    Position(Origin, MoveList),
    Moves(MoveList),
    Go(Box<Go>),
    Stop,
    Query(Query),
    Perft(u8),
    Options,
    Show,
    Help,
    Quit,
}

/// Where a `position` command starts from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    StartPos,
    Fen(Position),
}

/// The moves of a command, up to the first word that is no move.
///
/// Such a word is kept rather than refused, because runners pass on whatever an engine said. Only
/// playing the moves before it shows whose forfeit it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct MoveList {
    pub(crate) moves: Vec<Move>,
    pub(crate) unreadable: Option<Box<str>>,
}

impl From<Vec<Move>> for MoveList {
    fn from(moves: Vec<Move>) -> MoveList {
        MoveList { moves, unreadable: None }
    }
}

/// The limits of a `go`, as sent. Times are in milliseconds, and pairs are `[p1, p2]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Go {
    pub(crate) time: [Option<i64>; 2],
    pub(crate) increment: [Option<i64>; 2],
    /// The mover's moves until its clock is topped up.
    pub(crate) movestogo: Option<i64>,
    pub(crate) movetime: Option<i64>,
    pub(crate) depth: Option<i64>,
    pub(crate) nodes: Option<i64>,
    pub(crate) infinite: bool,
    /// Empty means every move.
    pub(crate) searchmoves: Vec<Hole>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Query {
    P1Turn,
    GameOver,
    Result,
    Fen,
    Moves,
    Score,
}

impl Query {
    pub(crate) const ALL: [Query; 6] =
        [Query::P1Turn, Query::GameOver, Query::Result, Query::Fen, Query::Moves, Query::Score];

    pub(crate) fn word(self) -> &'static str {
        match self {
            Query::P1Turn => "p1turn",
            Query::GameOver => "gameover",
            Query::Result => "result",
            Query::Fen => "fen",
            Query::Moves => "moves",
            Query::Score => "score",
        }
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Command::Ugi => write!(f, "ugi"),
            Command::IsReady => write!(f, "isready"),
            Command::SetOption { name, value } if value.is_empty() => {
                write!(f, "setoption name {name}")
            }
            Command::SetOption { name, value } => write!(f, "setoption name {name} value {value}"),
            Command::NewGame => write!(f, "uginewgame"),
            Command::Start(start) => write!(f, "start {start}"),
            Command::Position(origin, list) => {
                match origin {
                    Origin::StartPos => write!(f, "position startpos")?,
                    Origin::Fen(position) => write!(f, "position fen {position}")?,
                }
                if *list == MoveList::default() { Ok(()) } else { write!(f, " {list}") }
            }
            Command::Moves(list) => write!(f, "{list}"),
            Command::Go(go) => write!(f, "{go}"),
            Command::Stop => write!(f, "stop"),
            Command::Query(query) => write!(f, "query {}", query.word()),
            Command::Perft(depth) => write!(f, "perft {depth}"),
            Command::Options => write!(f, "options"),
            Command::Show => write!(f, "show"),
            Command::Help => write!(f, "help"),
            Command::Quit => write!(f, "quit"),
        }
    }
}

impl fmt::Display for MoveList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "moves")?;
        for step in self.moves.iter() {
            write!(f, " {step}")?;
        }
        if let Some(word) = &self.unreadable {
            write!(f, " {word}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Go {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "go")?;
        let limits = [
            ("p1time", self.time[0]),
            ("p2time", self.time[1]),
            ("p1inc", self.increment[0]),
            ("p2inc", self.increment[1]),
            ("movestogo", self.movestogo),
            ("movetime", self.movetime),
            ("depth", self.depth),
            ("nodes", self.nodes),
        ];
        for (name, limit) in limits {
            if let Some(limit) = limit {
                write!(f, " {name} {limit}")?;
            }
        }
        if self.infinite {
            write!(f, " infinite")?;
        }
        if !self.searchmoves.is_empty() {
            write!(f, " searchmoves")?;
        }
        for hole in self.searchmoves.iter() {
            write!(f, " {hole}")?;
        }
        Ok(())
    }
}
