//! All that is said of a match's results. The JSON is this value, and the other outputs print it.

use serde::{Serialize, Serializer};

use super::activity::NoResult;
use super::figures::Shown;
use super::sentence::Sentence;
use super::standing::{Counts, Standing};
use super::totals::Totals;
use crate::referee::formats::{Format, RankedBy, StageTable};
use crate::referee::records::{Contest, Disqualification};
use crate::referee::settings::Anchor;
use crate::referee::stats::{Hypothesis, Rating, Sprt, Withheld};

/// The version of the JSON. Fields may be added without a new one.
pub(super) const VERSION: u32 = 1;

#[derive(Serialize)]
pub(crate) struct View {
    pub(super) version: u32,
    /// Who won or leads, and how surely.
    pub(crate) headline: Sentence,
    /// Present only once the match is over, and if one entrant has won it by playing.
    pub(crate) winner: Option<String>,
    /// That of the last stage, if there are several. Unknown without the match's folder.
    pub(crate) format: Option<Format>,
    pub(crate) games: u64,
    /// The games of the whole match, or of the shard that is being played, if that is known.
    pub(crate) planned: Option<u64>,
    /// What the games lack of the whole match, in words. There is then no verdict.
    pub(crate) missing: Option<String>,
    /// With this there are no ratings and no ranks either.
    pub(crate) no_result: Option<NoResult>,
    #[serde(flatten)]
    pub(crate) totals: Totals,
    /// One row for each entrant, from first place to last.
    #[serde(serialize_with = "best_score_first")]
    pub(crate) standings: Vec<Standing>,
    /// The rows of the references, which have no place. They count the games against the entrants.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) references: Vec<Standing>,
    pub(crate) fit: Scale,
    pub(crate) pairings: Vec<Pairing>,
    /// The hypotheses of each pairing's `llr`.
    pub(crate) hypotheses: Sprt,
    /// Present if a test was asked for.
    pub(crate) sprt: Option<Test>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) title: Option<String>,
    /// The stages that have begun.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) stages: Vec<StageTable>,
    #[serde(flatten)]
    pub(crate) roster: RosterChanges,
    #[serde(skip_serializing_if = "Contest::is_none")]
    pub(crate) contest: Contest,
    #[serde(skip)]
    pub(crate) state: ViewState,
    #[serde(skip)]
    pub(crate) notes: Notes,
}

/// What the outputs need to know to choose their form.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ViewState {
    /// It has the games that it was to have. A shard can have those, and still be a part.
    pub(crate) is_complete: bool,
    /// It is complete, and no more games are to come.
    pub(crate) is_over: bool,
    /// There are more games than the plan allows, so some cannot belong.
    pub(crate) has_surplus: bool,
    /// Results can add nothing to the number of games that are planned.
    pub(crate) is_plan_exact: bool,
    pub(crate) is_rated: bool,
    /// All the games are those of one pairing.
    pub(crate) is_duel: bool,
    /// The rows show fitted ratings, and not the Elo of that pairing.
    pub(crate) is_fitted: bool,
    /// Withdrawn engines and old versions keep their games.
    pub(crate) keeps_games: bool,
    /// A row counts the games of all its entrant's versions, and not only of the present one.
    pub(crate) carries_results: bool,
    /// Which columns of a match in stages the standings have.
    pub(crate) shows_reached: bool,
    pub(crate) shows_stage_points: bool,
    pub(crate) shows_buchholz: bool,
}

/// What a reader must be told, each note in a whole sentence that is safe to print.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Notes {
    /// Why these games name no winner, if they do not.
    pub(crate) no_verdict: Option<String>,
    /// How the roster has changed, and what became of stages.
    pub(crate) roster: Vec<String>,
    pub(crate) left_out: Vec<String>,
    pub(crate) rulings: Vec<String>,
    /// Which ratings are missing, or cannot be compared.
    pub(crate) cautions: Vec<String>,
    /// The scale of the ratings, the order of the standings, and each tie.
    pub(crate) method: Vec<String>,
    /// What a test leaves out, and why it has no verdict if more games are not all that it lacks.
    pub(crate) test: Vec<String>,
}

#[derive(Default, Serialize)]
pub(crate) struct RosterChanges {
    /// The entrants that were not in the first roster.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) late: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) withdrawn: Vec<String>,
    /// The entrants that have had another version.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) replaced: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) disqualified: Vec<Disqualification>,
}

/// What the fitted ratings are relative to.
#[derive(Serialize)]
pub(crate) struct Scale {
    /// The first of the `anchors`.
    pub(super) anchor: Option<Anchor>,
    pub(crate) anchors: Vec<Anchor>,
    /// The deviation of the prior, in Elo, if there is one.
    pub(crate) prior: Option<f64>,
    /// The names that share each scale.
    pub(crate) groups: Vec<Vec<String>>,
    /// The sets of names that games link. There is more than one if some never met.
    pub(crate) connected: Vec<Vec<String>>,
    pub(crate) ranked_by: RankedBy,
}

/// The results of the engine that was entered first, against `opponent`.
#[derive(Clone, Serialize)]
pub(crate) struct Pairing {
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) counts: Counts,
    pub(crate) rating: Option<Rating>,
    pub(crate) opponent: String,
    /// `None` if the match has no result.
    pub(crate) llr: Option<f64>,
    /// Which version of each played, from 1, where either has had several that count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) versions: Option<[usize; 2]>,
    #[serde(skip)]
    pub(crate) engines: [usize; 2],
    #[serde(skip)]
    pub(crate) shown: Shown,
}

#[derive(Serialize)]
pub(crate) struct Test {
    pub(crate) llr: f64,
    pub(crate) bounds: [f64; 2],
    pub(crate) verdict: Option<Hypothesis>,
    pub(crate) withheld: Option<Withheld>,
    /// The first engine's pairs, without those that only repeat earlier games.
    pub(crate) pentanomial: [u64; 5],
    pub(crate) repeated_pairs: u64,
    /// Games were stored, but an engine got ready for none of them.
    pub(crate) never_ready: bool,
    /// Games were stored, but an engine made a move in none of them.
    pub(crate) never_moved: bool,
}

/// What a match comes to as a test. The exit code, the Markdown and the JUnit all go by it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Conclusion {
    /// H1 was accepted, or without a test, all the games were played.
    Passed,
    H0,
    NoResult,
    Undecided,
    Forfeited,
}

impl View {
    /// Whether the match passes as a test, or why it does not. With `fails_on_forfeit`, any forfeit
    /// fails it.
    pub(crate) fn conclusion(&self, fails_on_forfeit: bool) -> Conclusion {
        if self.no_result.is_some() {
            return Conclusion::NoResult;
        }
        if fails_on_forfeit && self.totals.forfeits > 0 {
            return Conclusion::Forfeited;
        }
        let Some(test) = &self.sprt else {
            return if self.state.is_complete { Conclusion::Passed } else { Conclusion::Undecided };
        };
        match test.verdict {
            Some(Hypothesis::H1) => Conclusion::Passed,
            Some(Hypothesis::H0) => Conclusion::H0,
            None => Conclusion::Undecided,
        }
    }

    /// An error if the match has no result.
    pub(crate) fn check_result(&self) -> anyhow::Result<()> {
        match &self.no_result {
            Some(no_result) => Err(anyhow::Error::msg(no_result.private_note())),
            None => Ok(()),
        }
    }

    pub(crate) fn row(&self, name: &str) -> Option<&Standing> {
        self.standings.iter().find(|row| row.name == name)
    }

    /// Why an entrant is disqualified, if it is.
    pub(crate) fn disqualification(&self, name: &str) -> Option<&str> {
        let ruling = self.roster.disqualified.iter().find(|ruling| ruling.name == name)?;
        Some(&ruling.why)
    }

    /// The standings in the order of their scores. In a gauntlet, that is not the order of places.
    pub(crate) fn by_score(&self) -> Vec<&Standing> {
        by_score(&self.standings)
    }
}

/// The best score first, and those without a game last.
fn by_score(rows: &[Standing]) -> Vec<&Standing> {
    let mut rows = Vec::from_iter(rows);
    const BELOW_ANY_SCORE: f64 = -1.0;
    let score = |row: &Standing| row.score.unwrap_or(BELOW_ANY_SCORE);
    rows.sort_by(|a, b| score(b).total_cmp(&score(a)));
    rows
}

fn best_score_first<S: Serializer>(rows: &[Standing], to: S) -> Result<S::Ok, S::Error> {
    by_score(rows).serialize(to)
}
