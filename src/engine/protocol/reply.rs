//! What an engine says to a runner, and how it is printed.

use std::fmt;

use crate::game::Hole;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reply {
    IdName(String),
    IdAuthor(String),
    /// An option's name, and all that follows the word `type`.
    Option {
        name: String,
        kind: String,
    },
    UgiOk,
    ReadyOk,
    Info(Info),
    /// `info string` and this text.
    Text(String),
    BestMove(Option<Hole>),
    Response(String),
}

impl Reply {
    /// The line `info string error: CAUSE`.
    pub(crate) fn error(cause: impl fmt::Display) -> Reply {
        Reply::Text(format!("error: {cause}"))
    }

    /// A `response` with this value, or `none`.
    pub(crate) fn response(value: Option<impl fmt::Display>) -> Reply {
        Reply::Response(value.map_or_else(|| "none".to_owned(), |value| value.to_string()))
    }
}

/// A report on a search. An engine may leave out any part.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Info {
    pub(crate) depth: Option<u64>,
    pub(crate) seldepth: Option<u64>,
    pub(crate) multipv: Option<u64>,
    /// The mover's expected final margin, in hundredths of a bean.
    pub(crate) score: Option<i32>,
    /// The plies to a forced end, below 0 if the mover loses.
    pub(crate) mate: Option<i32>,
    pub(crate) bound: Option<ScoreBound>,
    /// The thousandths of such games that the mover wins, draws and loses.
    pub(crate) wdl: Option<[u32; 3]>,
    pub(crate) nodes: Option<u64>,
    pub(crate) nps: Option<u64>,
    pub(crate) time: Option<u64>,
    pub(crate) hashfull: Option<u64>,
    pub(crate) pv: Vec<Hole>,
}

/// Says that a score is only a bound on the real one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ScoreBound {
    Lower,
    Upper,
}

impl Info {
    fn has_score(&self) -> bool {
        self.score.is_some() || self.mate.is_some()
    }

    /// Merges a later `info` line into this summary of a search. Only the best line counts. A score
    /// that is no mere bound replaces the last, and until there is a score, the depth follows any
    /// line.
    pub(crate) fn update(&mut self, line: &Info) {
        if line.multipv.is_some_and(|rank| rank > 1) {
            return;
        }
        self.nodes = line.nodes.or(self.nodes);
        if line.has_score() && line.bound.is_none() {
            self.depth = line.depth;
            self.score = line.score;
            self.mate = line.mate;
            self.wdl = line.wdl;
        } else if !self.has_score() {
            self.depth = line.depth.or(self.depth);
        }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reply::IdName(name) => write!(f, "id name {name}"),
            Reply::IdAuthor(author) => write!(f, "id author {author}"),
            Reply::Option { name, kind } => write!(f, "option name {name} type {kind}"),
            Reply::UgiOk => write!(f, "ugiok"),
            Reply::ReadyOk => write!(f, "readyok"),
            Reply::Info(info) => write!(f, "{info}"),
            Reply::Text(text) => {
                // Whatever the text holds, it stays one line with single spaces.
                write!(f, "info string")?;
                for word in text.split_whitespace() {
                    write!(f, " {word}")?;
                }
                Ok(())
            }
            Reply::BestMove(Some(hole)) => write!(f, "bestmove {hole}"),
            Reply::BestMove(None) => write!(f, "bestmove none"),
            Reply::Response(value) => write!(f, "response {value}"),
        }
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "info")?;
        field(f, "depth", self.depth)?;
        field(f, "seldepth", self.seldepth)?;
        field(f, "multipv", self.multipv)?;
        field(f, "score cp", self.score)?;
        field(f, "score mate", self.mate)?;
        match self.bound {
            Some(ScoreBound::Lower) => write!(f, " lowerbound")?,
            Some(ScoreBound::Upper) => write!(f, " upperbound")?,
            None => {}
        }
        field(f, "wdl", self.wdl.map(|[win, draw, loss]| format!("{win} {draw} {loss}")))?;
        field(f, "nodes", self.nodes)?;
        field(f, "nps", self.nps)?;
        field(f, "time", self.time)?;
        field(f, "hashfull", self.hashfull)?;
        if !self.pv.is_empty() {
            write!(f, " pv")?;
        }
        for hole in &self.pv {
            write!(f, " {hole}")?;
        }
        Ok(())
    }
}

/// Writes a part of an `info` line, if it has a value.
fn field(f: &mut fmt::Formatter<'_>, name: &str, value: Option<impl fmt::Display>) -> fmt::Result {
    match value {
        Some(value) => write!(f, " {name} {value}"),
        None => Ok(()),
    }
}
