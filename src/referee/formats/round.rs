//! What an event has decided, in the form in which it is stored.

use serde::{Deserialize, Serialize};

/// Each decision is stored before any game that rests on it, so that no later ruling or change of
/// roster can undo it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Decisions {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) rounds: Vec<Round>,
    /// Present once a match has ended whose plan does not fix its games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) end: Option<End>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct End {
    pub(crate) games: u64,
    /// In seconds.
    pub(crate) budget: Option<f64>,
}

/// Pairs are numbered from 1 through the whole match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Round {
    /// From 1, as is the round's number within that stage.
    pub(crate) stage: usize,
    pub(crate) number: u64,
    /// The entrants who join the stage with this round, the best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) seeds: Vec<String>,
    /// From this pair on, pairs are dealt in turn to the meetings that are no byes.
    pub(crate) first_pair: u64,
    /// The games of each meeting.
    pub(crate) games: u64,
    /// The budget, in seconds, whose share this round is still being lengthened to fill.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) filling: Option<f64>,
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
    /// Those who had left before it ended. Its other games are never played.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) absent: Vec<String>,
}

impl Decisions {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Decisions::default()
    }

    /// Whether the stored rounds are valid for a match of so many stages: their stages go up from 1
    /// without a gap, and their numbers are in range. A file may have been edited.
    pub(crate) fn fit(&self, stages: usize) -> bool {
        let mut last_stage = 0;
        for round in &self.rounds {
            let is_same_stage = last_stage > 0 && round.stage == last_stage;
            let follows_on = is_same_stage || round.stage == last_stage + 1;
            if !follows_on || round.stage > stages || !round.has_sound_numbers() {
                return false;
            }
            last_stage = round.stage;
        }
        true
    }

    /// The first pair that no round has.
    pub(crate) fn free_pair(&self) -> u64 {
        self.rounds.last().map_or(1, Round::next_pair)
    }
}

impl Round {
    /// How many of its meetings have two entrants, and so have games.
    pub(super) fn width(&self) -> u64 {
        self.meetings.iter().filter(|meeting| meeting.opponent.is_some()).count() as u64
    }

    /// Each meeting, with the numbers of its pairs of games. The numbers are dealt to the meetings
    /// in turn, so those of one meeting are `width` apart. A bye has none.
    pub(crate) fn pairs(&self) -> Vec<(&Meeting, Vec<u64>)> {
        let width = self.width();
        let mut first = self.first_pair;
        let mut all = Vec::new();
        for meeting in &self.meetings {
            let mut pairs = Vec::new();
            if meeting.opponent.is_some() {
                pairs.extend((0..self.games / 2).map(|turn| first + turn * width));
                pairs.extend(&meeting.tiebreaks);
                first += 1;
            }
            all.push((meeting, pairs));
        }
        all
    }

    /// The first pair after all of its own.
    pub(super) fn next_pair(&self) -> u64 {
        let after_dealt = self.first_pair + self.width() * (self.games / 2);
        match self.tiebreaks().max() {
            Some(last_tiebreak) => after_dealt.max(last_tiebreak + 1),
            None => after_dealt,
        }
    }

    /// The numbers of the extra pairs that its drawn knockout meetings were given.
    fn tiebreaks(&self) -> impl Iterator<Item = u64> {
        self.meetings.iter().flat_map(|meeting| meeting.tiebreaks.iter().copied())
    }

    /// Whether its numbers count from 1, and are too small for any sum of them to overflow.
    fn has_sound_numbers(&self) -> bool {
        const NUMBER_LIMIT: u64 = 1 << 40;
        const GAMES_LIMIT: u64 = 1 << 32;
        let games = self.games.saturating_mul(self.meetings.len() as u64);
        let mut numbers = self.tiebreaks().chain([self.number, self.first_pair]);
        games < GAMES_LIMIT && numbers.all(|number| (1..NUMBER_LIMIT).contains(&number))
    }

    /// Gives everyone in it another name.
    pub(crate) fn rename(&mut self, rename: impl Fn(&mut String)) {
        for name in &mut self.seeds {
            rename(name);
        }
        for Meeting { engine, opponent, absent, .. } in &mut self.meetings {
            for name in absent.iter_mut().chain(opponent).chain([engine]) {
                rename(name);
            }
        }
    }
}

impl Meeting {
    pub(crate) fn new(engine: &str, opponent: Option<&str>) -> Meeting {
        let opponent = opponent.map(str::to_owned);
        Meeting { engine: engine.to_owned(), opponent, ..Meeting::default() }
    }
}
