//! One row of the standings.

use serde::Serialize;

use super::figures::Shown;
use crate::referee::formats::TieBreak;
use crate::referee::stats::{Fitted, Rating, Results};

/// One engine's results in a match.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The engine's name.
    pub name: String,
    /// The games that it finished.
    pub games: u64,
    /// The games that it won.
    pub wins: u64,
    /// The games that it drew.
    pub draws: u64,
    /// The games that it lost, forfeits included.
    pub losses: u64,
    /// The games that it lost by a crash, an illegal move or being late.
    pub forfeits: u64,
    pub(crate) points: f64,
    /// From 0 to 1. It is `None` before the first game, as `rating` is.
    pub(crate) score: Option<f64>,
    pub(crate) pentanomial: [u64; 5],
    /// Against all that it met.
    pub(crate) rating: Option<Rating>,
    pub(crate) fitted: Fitted,
    /// Absent if the match has no result, or if the engine has no place in it.
    #[serde(flatten)]
    pub(crate) place: Option<Rank>,
    /// Why it plays no more, or not now: `withdrawn`, `disqualified`, `left out` or `waiting`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) status: Option<&'static str>,
    /// Where it stands in a match that is played round by round.
    #[serde(flatten)]
    pub(crate) stage: Option<StagePlace>,
    /// Wherever an old version's games count. The oldest is first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) versions: Vec<VersionRow>,
    /// Its games against each reference, which none of the other figures count.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) marks: Vec<Mark>,
    #[serde(skip)]
    pub(crate) shown: Shown,
    /// Its results against each other entrant, by that entrant's place in the ranking.
    #[serde(skip)]
    pub(super) against: Vec<(usize, Counts)>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Rank {
    /// From 1. Engines that nothing parts have the same.
    pub(crate) rank: usize,
    /// Present if it is level with the engine before it.
    pub(crate) tie_break: Option<TieBreak>,
}

/// Where an entrant stands in the last stage that it reached.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct StagePlace {
    /// A stage, a round of a knockout, or `winner`.
    pub(crate) reached: String,
    /// In the last of its stages that went by points.
    pub(crate) stage_points: Option<f64>,
    pub(crate) buchholz: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct VersionRow {
    pub(crate) games: u64,
    pub(crate) fitted: Fitted,
    /// It is the one that the row's rating is of.
    pub(crate) is_present: bool,
    #[serde(skip)]
    pub(crate) shown_elo: String,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Mark {
    pub(crate) reference: String,
    #[serde(flatten)]
    pub(crate) counts: Counts,
}

/// Some games of one engine, and what they gave it.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Counts {
    pub(crate) games: u64,
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
    pub(crate) forfeits: u64,
    pub(crate) points: f64,
    pub(crate) score: Option<f64>,
    pub(crate) pentanomial: [u64; 5],
}

impl From<Results> for Counts {
    fn from(results: Results) -> Counts {
        Counts {
            games: results.count(),
            wins: results.wins(),
            draws: results.draws(),
            losses: results.losses(),
            forfeits: results.forfeits,
            points: results.points(),
            score: results.score(),
            pentanomial: results.pairs,
        }
    }
}

impl Standing {
    /// A row with these results, and as yet no rating or place.
    pub(super) fn new(name: &str, results: Results) -> Standing {
        let Counts { games, wins, draws, losses, forfeits, points, score, pentanomial } =
            results.into();
        Standing {
            name: name.to_owned(),
            games,
            wins,
            draws,
            losses,
            forfeits,
            points,
            score,
            pentanomial,
            rating: None,
            fitted: Fitted::default(),
            place: None,
            status: None,
            stage: None,
            versions: Vec::new(),
            marks: Vec::new(),
            shown: Shown::default(),
            against: Vec::new(),
        }
    }

    pub(crate) fn rank(&self) -> Option<usize> {
        self.place.map(|place| place.rank)
    }

    /// Its results against the entrant at this place in the standings, from 0, if they met.
    pub(crate) fn against(&self, place: usize) -> Option<Counts> {
        let found = self.against.binary_search_by_key(&place, |&(other, _)| other).ok()?;
        let (_, counts) = self.against[found];
        Some(counts)
    }

    /// Whether it has any game, in the event or against a reference.
    pub(crate) fn has_played(&self) -> bool {
        self.games > 0 || self.marks.iter().any(|mark| mark.counts.games > 0)
    }

    /// What put it behind the row before it, if the two are level.
    pub(crate) fn tie_break(&self) -> Option<TieBreak> {
        self.place?.tie_break
    }
}
