//! All that is said of a match's results. It is printed as text, or as JSON just as it stands.

use std::collections::BTreeMap;

use serde::Serialize;

use super::elo::Rating;
use super::evidence::Withheld;
use super::fit::{Fit, Fitted, Unrated};
use super::no_result::NoResult;
use super::outlook::Outlook;
use super::ranking::{Rank, TieBreak, rank, rank_by_stages};
use super::sprt::Verdict;
use super::table::Table;
use super::tally::{Results, Ruled, Tally};
use crate::records::Termination;
use crate::settings::{Anchor, Contest, Format, Sprt};

/// The version of the JSON. Fields may be added without a new one.
const VERSION: u32 = 1;

#[derive(Serialize)]
pub(crate) struct Summary {
    version: u32,
    /// That of the last stage, if there are several. Unknown without the match's settings.
    pub(crate) format: Option<Format>,
    pub(crate) games: u64,
    /// The games of the whole match, or of the shard that is being played, if that is known.
    pub(crate) planned: Option<u64>,
    /// What the games lack of the whole match, in words. There is then no verdict.
    pub(crate) missing: Option<String>,
    /// With this there are no ratings and no ranks either.
    pub(crate) no_result: Option<NoResult>,
    pub(crate) repeats: u64,
    pub(crate) picks_shown: u64,
    pub(crate) p1_wins: u64,
    pub(crate) draws: u64,
    pub(crate) p2_wins: u64,
    /// With those of engines that have no row.
    #[serde(skip)]
    forfeits: u64,
    pub(crate) terminations: BTreeMap<Termination, u64>,
    /// Each engine against all that it met, the best score first.
    pub(crate) standings: Vec<Standing>,
    pub(crate) fit: Scale,
    pub(crate) pairings: Vec<Pairing>,
    /// The hypotheses of each pairing's `llr`.
    pub(crate) hypotheses: Sprt,
    /// Present if a test was asked for.
    pub(crate) sprt: Option<Test>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) title: Option<String>,
    /// Those that have begun.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) stages: Vec<Table>,
    /// Withdrawn engines and old versions keep their games.
    #[serde(skip)]
    pub(crate) keeps_games: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) late: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) withdrawn: Vec<String>,
    /// Engines that have played in another version.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) replaced: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) rulings: Vec<Ruled>,
    #[serde(skip_serializing_if = "Contest::is_none")]
    pub(crate) contest: Contest,
}

/// One engine's results in a match.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The engine's name, which by default is its program's.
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
    pub(crate) rating: Option<Rating>,
    /// Absent from a pairing's row, as `rank` is.
    #[serde(skip_serializing_if = "Fitted::is_absent")]
    pub(crate) fitted: Fitted,
    #[serde(flatten, skip_serializing_if = "Rank::is_absent")]
    pub(crate) rank: Rank,
    /// On a ladder, and wherever else an old version's games count. The oldest is first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) versions: Vec<Version>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Version {
    pub(crate) games: u64,
    pub(crate) fitted: Fitted,
    /// It is the one that the row's rating is of.
    pub(crate) is_present: bool,
}

/// What the fitted ratings are relative to.
#[derive(Serialize)]
pub(crate) struct Scale {
    /// The first of the `anchors`.
    anchor: Option<Anchor>,
    pub(crate) anchors: Vec<Anchor>,
    /// The deviation of the prior, in Elo, if there is one.
    pub(crate) prior: Option<f64>,
    /// The names that share each scale.
    pub(crate) groups: Vec<Vec<String>>,
    /// The sets of names that games link. There is more than one if some never met.
    pub(crate) connected: Vec<Vec<String>>,
    pub(crate) ranked_by: RankedBy,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RankedBy {
    Rating,
    Score,
    /// By the stage reached, and then by its points or its rounds won.
    Stages,
}

/// The results of the engine that was entered first, against `opponent`.
#[derive(Serialize)]
pub(crate) struct Pairing {
    #[serde(flatten)]
    pub(crate) row: Standing,
    pub(crate) opponent: String,
    /// `None` if the match has no result.
    pub(crate) llr: Option<f64>,
}

#[derive(Serialize)]
pub(crate) struct Test {
    pub(crate) llr: f64,
    pub(crate) bounds: [f64; 2],
    pub(crate) verdict: Option<Verdict>,
    pub(crate) withheld: Option<Withheld>,
    /// The first engine's pairs, without those that only repeat earlier games.
    pub(crate) pentanomial: [u64; 5],
    pub(crate) repeated_pairs: u64,
    /// Games were stored, but an engine got ready for none of them.
    pub(crate) never_ready: bool,
    /// Games were stored, but an engine made a move in none of them.
    pub(crate) never_moved: bool,
}

/// Such games give points, and say nothing of anyone's strength.
fn are_all_forfeits(terminations: &BTreeMap<Termination, u64>) -> bool {
    !terminations.is_empty() && terminations.keys().all(|it| it.is_forfeit())
}

impl Summary {
    pub(crate) fn is_rated(&self) -> bool {
        self.no_result.is_none() && !are_all_forfeits(&self.terminations)
    }

    /// `sprt` tests the first engine against the second. `planned` is the match's, unless given.
    pub(crate) fn new(
        tally: &Tally,
        planned: Option<u64>,
        sprt: Option<Sprt>,
        anchors: &[Anchor],
    ) -> Summary {
        let (names, hypotheses) = (tally.names(), sprt.unwrap_or_default());
        let anchors =
            if anchors.is_empty() { tally.event.contest.anchor.as_slice() } else { anchors };
        let stages = Table::all(tally);
        let Outlook { planned: whole, missing } = Outlook::new(tally, &stages);
        let (planned, no_result) = (planned.or(whole), tally.no_result(1));
        let has_result = no_result.is_none();
        let is_rated = has_result && !are_all_forfeits(&tally.terminations);
        let fit = match (has_result, is_rated) {
            (_, true) => Fit::new(tally, anchors),
            (true, _) => Fit::none(names.len(), Unrated::Forfeits),
            _ => Fit::none(names.len(), Unrated::NoResult),
        };
        let has_stages = !tally.stages.is_empty();
        let row = |(place, rank): (usize, Rank)| {
            let all = tally.versions.of(place);
            let version = |&it: &usize| Version {
                games: tally.games_of(it),
                fitted: fit.engines[it],
                is_present: it == place,
            };
            let has_versions = all.len() > 1 || tally.format == Some(Format::Ladder);
            // A new version takes over the points of a stage, though not the rating.
            let counted = all.iter().filter(|&&it| has_stages || it == place);
            let results =
                counted.fold(Results::default(), |sum, &it| sum.merge(&tally.overall(it)));
            Standing {
                rating: tally.overall_rating(place).filter(|_| is_rated),
                fitted: fit.engines[place],
                rank: if has_result { rank } else { Rank::default() },
                versions: all.iter().filter(|_| has_versions).map(version).collect(),
                ..Standing::new(&names[place], results)
            }
        };
        let (ranked_by, ranked) = match &fit.order {
            _ if has_stages => (RankedBy::Stages, rank_by_stages(tally, &stages)),
            Some(order) => (RankedBy::Rating, rank(tally, Some(order))),
            None => (RankedBy::Score, rank(tally, None)),
        };
        let mut standings = Vec::from_iter(ranked.into_iter().map(row));
        let named = |sets: &[Vec<usize>]| {
            let name = |&it: &usize| tally.is_listed(it).then(|| names[it].clone());
            sets.iter().map(|set| set.iter().filter_map(name).collect()).collect()
        };
        // Of two values for one name, the later holds.
        let is_last =
            |it: &&Anchor| anchors.iter().rfind(|other| other.name == it.name) == Some(it);
        let mut anchors = Vec::from_iter(anchors.iter().filter(is_last).cloned());
        anchors.dedup();
        standings.sort_by(|a, b| b.score.unwrap_or(-1.0).total_cmp(&a.score.unwrap_or(-1.0)));
        let pairing = |pairing @ [first, second]: [usize; 2]| Pairing {
            row: Standing {
                rating: tally.rating(pairing).filter(|_| is_rated),
                ..Standing::new(&names[first], tally.between(first, second))
            },
            opponent: names[second].clone(),
            llr: is_rated.then(|| tally.llr(pairing, &hypotheses)),
        };
        let is_whole = missing.is_none() && planned.is_some_and(|planned| tally.games() <= planned);
        let test = |sprt: Sprt| {
            let (evidence, verdict) = (&tally.evidence, tally.evidence.verdict(&sprt));
            Test {
                llr: if has_result { evidence.llr(&sprt) } else { 0.0 },
                bounds: sprt.bounds(),
                verdict: verdict.unwrap_or(None).filter(|_| is_whole && has_result),
                withheld: verdict.err(),
                pentanomial: evidence.pentanomial(),
                repeated_pairs: evidence.repeated_pairs(),
                never_ready: tally.activity.iter().any(|it| it.games > 0 && !it.was_ready),
                never_moved: !has_result,
            }
        };
        let [p2_wins, draws, p1_wins] = tally.sides;
        Summary {
            version: VERSION,
            format: tally.stages.last().map(|stage| stage.format).or(tally.format),
            games: tally.games(),
            planned,
            missing,
            no_result,
            repeats: tally.repeats,
            picks_shown: tally.picks_shown,
            p1_wins,
            draws,
            p2_wins,
            forfeits: (0..names.len()).map(|engine| tally.overall(engine).forfeits).sum(),
            terminations: tally.terminations.clone(),
            standings,
            fit: Scale {
                anchor: anchors.first().cloned(),
                anchors,
                prior: fit.prior,
                groups: named(&fit.groups),
                connected: named(&fit.connected),
                ranked_by,
            },
            pairings: tally.pairings().map(pairing).collect(),
            hypotheses,
            sprt: sprt.map(test),
            title: tally.event.title.clone(),
            stages,
            keeps_games: tally.is_adaptive,
            late: tally.event.late.clone(),
            withdrawn: tally.event.withdrawn.clone(),
            replaced: tally.event.replaced.clone(),
            rulings: tally.rulings.clone(),
            contest: tally.event.contest.clone(),
        }
    }

    /// The standings from first place to last. In a gauntlet, that is not the order of the scores.
    pub(crate) fn ranked(&self) -> Vec<&Standing> {
        let mut rows = Vec::from_iter(&self.standings);
        rows.sort_by_key(|row| (row.rank.rank, row.rank.tie_break == Some(TieBreak::Shared)));
        rows
    }

    /// Whether there are more games than the settings allow, so that some cannot belong.
    pub(crate) fn has_surplus(&self) -> bool {
        self.planned.is_some_and(|planned| self.games > planned)
    }

    /// Whether it has the games that it was to have. A shard can have those, and still be a part.
    pub(crate) fn is_complete(&self) -> bool {
        self.planned == Some(self.games) || self.missing.is_none() && !self.has_surplus()
    }

    /// An error if the match has no result.
    pub(crate) fn check_result(&self) -> anyhow::Result<()> {
        self.no_result.as_ref().map_or(Ok(()), |it| Err(anyhow::Error::msg(it.note(true))))
    }

    pub(crate) fn forfeits(&self) -> u64 {
        self.forfeits
    }
}

impl Standing {
    fn new(name: &str, results: Results) -> Standing {
        let ([losses, draws, wins], games) = (results.games, results.count());
        Standing {
            name: name.to_owned(),
            games,
            wins,
            draws,
            losses,
            forfeits: results.forfeits,
            points: results.points(),
            score: (games > 0).then(|| results.points() / games as f64),
            pentanomial: results.pairs,
            rating: None,
            fitted: Fitted::default(),
            rank: Rank::default(),
            versions: Vec::new(),
        }
    }
}
