//! What a search is asked, and what it reports.

use std::sync::Arc;
use std::sync::LazyLock;
use std::time::Duration;

use super::constants::Constants;
use super::limits::Limits;
use super::race_game::RaceGame;
use crate::game::{Hole, PASS, Position, Rules};

/// The level of skill at which nothing is held back.
pub(crate) const FULL_SKILL: u64 = 20;

/// A position to search, and how.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub(crate) position: Position,
    pub(crate) rules: Rules,
    pub(crate) limits: Limits,
    /// The legal moves to choose among. Empty means all.
    pub(crate) only: Vec<Hole>,
    pub(crate) threads: usize,
    /// How many of the best moves to report on.
    pub(crate) lines: usize,
    /// Decides the draw of a race pick.
    pub(crate) seed: u64,
    pub(crate) use_book: bool,
    /// Play for the opponent's mistakes when behind. Off for analysis.
    pub(crate) contempt: bool,
    /// Search an only move as long as any other. On for analysis, which wants its score.
    pub(crate) scores_only_move: bool,
    pub(crate) skill: u64,
    pub(crate) constants: Constants,
}

impl Request {
    /// One thread, one line, every move and no book.
    pub(crate) fn new(position: Position, rules: Rules, limits: Limits) -> Request {
        Request {
            position,
            rules,
            limits,
            only: Vec::new(),
            threads: 1,
            lines: 1,
            seed: 1,
            use_book: false,
            contempt: false,
            scores_only_move: false,
            skill: FULL_SKILL,
            constants: Constants::DEFAULT,
        }
    }

    /// The threads beside the main one. More than there are cores would only starve it.
    pub(super) fn helpers(&self) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(usize::MAX, usize::from));
        if self.threads > 1 { self.threads.min(*CORES) - 1 } else { 0 }
    }

    /// The seed with its top bit flipped for p2, so that two players with one seed draw apart.
    pub(super) fn movers_seed(&self) -> u64 {
        self.seed ^ ((self.position.mover().index() as u64) << 63)
    }

    /// Whether to save the time by moving at once, with this many moves to choose from.
    pub(super) fn is_forced(&self, moves: usize) -> bool {
        moves == 1 && self.limits.is_timed() && !self.scores_only_move
    }

    /// The legal moves that the search may choose among.
    pub(super) fn candidates(&self) -> Vec<Hole> {
        let allowed = |hole: &Hole| self.only.is_empty() || self.only.contains(hole);
        self.position.moves().filter(allowed).collect()
    }
}

/// What a search believes about one move.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The turns searched along the main line.
    pub depth: u32,
    pub(crate) seldepth: u32,
    /// 1 for the best move, 2 for the next.
    pub(crate) rank: usize,
    /// The mover's expected final margin, in hundredths of a bean.
    pub score: i32,
    /// The score is proved.
    pub exact: bool,
    /// The positions searched.
    pub nodes: u64,
    pub(crate) elapsed: Duration,
    /// The table's use, in thousandths.
    pub(crate) hashfull: u32,
    /// The move, and the play expected after it.
    pub line: Vec<Hole>,
    /// The thousandths of such games that the mover wins, draws and loses.
    pub(crate) wdl: Option<[u32; 3]>,
    /// For a pick, what it was drawn from.
    pub(crate) race: Option<Arc<RaceGame>>,
}

/// A move and the play after it, given as offsets that each player sees from his own side.
pub(super) fn holes_of(first: Hole, replies: impl Iterator<Item = usize>) -> Vec<Hole> {
    let mut holes = vec![first];
    let mut mover = first.side();
    for offset in replies {
        mover = mover.opponent();
        if offset != PASS {
            holes.push(Hole::seen_by(mover, offset));
        }
    }
    holes
}
