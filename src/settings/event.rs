//! What a match's folder knows of it besides the settings: who has entered, and what was decided.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::scoring::Anchor;

#[derive(Clone, Debug, Default)]
pub(crate) struct Event {
    pub(crate) id: String,
    pub(crate) title: Option<String>,
    /// The engines that were once in the roster, and are not now.
    pub(crate) withdrawn: Vec<String>,
    /// The engines of which another version has played.
    pub(crate) replaced: Vec<String>,
    /// The engines that were not in the first roster.
    pub(crate) late: Vec<String>,
    /// Each of the roster's entries: its name, and its place among the plan's engines if it plays.
    pub(crate) entries: Vec<(String, Option<usize>)>,
    pub(crate) decisions: Decisions,
    pub(crate) contest: Contest,
    pub(crate) option_types: OptionTypes,
}

/// By an engine's name: the options that it was sent, each with the type that it listed.
pub(crate) type OptionTypes = BTreeMap<String, BTreeMap<String, String>>;

/// What a contest adds to the standings of its match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Contest {
    /// The entrants that do not play, each with a reason that may be published.
    pub(crate) left_out: BTreeMap<String, String>,
    /// The engines that every entrant is marked against.
    pub(crate) references: Vec<String>,
    /// Fixes the ratings, unless a report asks for another.
    pub(crate) anchor: Option<Anchor>,
}

impl Contest {
    pub(crate) fn is_none(&self) -> bool {
        *self == Contest::default()
    }
}

/// What the schedule has decided. Each is stored before any game that rests on it, so that no
/// later ruling or change of roster can undo it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Decisions {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) rounds: Vec<Round>,
    /// Present once a match has ended whose settings do not fix its games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) end: Option<End>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct End {
    pub(crate) games: u64,
    /// In seconds.
    pub(crate) budget: Option<f64>,
}

/// Pairs are numbered from 1 through the whole match, and pair N is games 2N - 1 and 2N.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Round {
    /// From 1, as is its number within that stage.
    pub(crate) stage: usize,
    pub(crate) number: u64,
    /// The entrants who join the stage with this round, the best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) seeds: Vec<String>,
    /// From this one on, pairs are dealt in turn to the meetings that are no byes.
    pub(crate) first_pair: u64,
    /// In each meeting.
    pub(crate) games: u64,
    pub(crate) meetings: Vec<Meeting>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Meeting {
    /// It is p1 in the odd games.
    pub(crate) engine: String,
    /// A bye has none.
    pub(crate) opponent: Option<String>,
    /// The further pairs of a level tie.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) tiebreaks: Vec<u64>,
    /// Those who were withdrawn before it ended. Its other games are never played.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) absent: Vec<String>,
}

impl Decisions {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Decisions::default()
    }

    /// Whether they fit a match of so many stages. A file may have been edited.
    pub(crate) fn fit(&self, stages: usize) -> bool {
        let fits = |round: &Round| {
            let tiebreaks = round.meetings.iter().flat_map(|meeting| &meeting.tiebreaks);
            let mut numbers = tiebreaks.chain([&round.number, &round.first_pair]);
            (1..=stages).contains(&round.stage)
                && numbers.all(|number| (1..1 << 40).contains(number))
                && round.games.saturating_mul(round.meetings.len() as u64) < 1 << 32
        };
        self.rounds.is_sorted_by_key(|round| round.stage) && self.rounds.iter().all(fits)
    }
}

impl Round {
    /// The meetings that are no byes.
    pub(crate) fn width(&self) -> u64 {
        self.meetings.iter().filter(|meeting| meeting.opponent.is_some()).count() as u64
    }

    /// Each meeting, with the numbers of its pairs.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&Meeting, Vec<u64>)> {
        let (width, mut next) = (self.width(), self.first_pair);
        self.meetings.iter().map(move |meeting| {
            if meeting.opponent.is_none() {
                return (meeting, Vec::new());
            }
            next += 1;
            let pairs = (0..self.games / 2).map(|turn| next - 1 + turn * width);
            (meeting, pairs.chain(meeting.tiebreaks.iter().copied()).collect())
        })
    }

    /// The first pair that is free after it.
    pub(crate) fn next_pair(&self) -> u64 {
        let tiebreaks = self.meetings.iter().map(|it| it.tiebreaks.len() as u64);
        self.first_pair + self.width() * (self.games / 2) + tiebreaks.sum::<u64>()
    }
}

impl Meeting {
    pub(crate) fn new(engine: &str, opponent: Option<&str>) -> Meeting {
        let (engine, opponent) = (engine.to_owned(), opponent.map(str::to_owned));
        Meeting { engine, opponent, ..Meeting::default() }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        [&self.engine].into_iter().chain(&self.opponent)
    }
}
