//! How one meeting of a round stands.

use serde::Serialize;

use super::ledger::Ledger;
use super::round::Meeting;

/// Each array has the engine's value and then the opponent's.
#[derive(Clone, Serialize)]
pub(crate) struct MeetingScore {
    pub(crate) engine: String,
    /// A bye has none.
    pub(crate) opponent: Option<String>,
    /// With the points for a bye or a walkover.
    pub(crate) points: [f64; 2],
    pub(crate) games: u64,
    pub(crate) games_left: u64,
    pub(crate) tiebreak_pairs: u64,
    /// The engine's lead over all the games.
    pub(crate) beans: i64,
    /// In a knockout, who goes on.
    pub(crate) winner: Option<String>,
    /// Absent if the points say it all.
    pub(crate) decided_by: Option<Decider>,
    /// In a knockout, its place in its round of the bracket, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tie: Option<usize>,
    /// The numbers of its first and its last game, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) game_range: Option<[u64; 2]>,
    /// Whether the side had left before the meeting ended.
    #[serde(skip)]
    pub(super) is_absent: [bool; 2],
    /// Whether the side started any of the games.
    #[serde(skip)]
    pub(super) has_started: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Decider {
    Bye,
    Walkover,
    Beans,
    Seed,
    /// The next round was paired before a ruling changed this result.
    ResultBeforeRuling,
    /// Nobody goes on from this tie: each side has left, lost or never started.
    Nobody,
}

impl MeetingScore {
    /// Scores a meeting from the games of its `pairs` in the ledger. Each meeting of its round has
    /// so many `games`, which fixes the points for a bye.
    pub(super) fn new(
        meeting: &Meeting,
        pairs: &[u64],
        games: u64,
        ledger: &Ledger,
    ) -> MeetingScore {
        let is_absent = |name: &String| meeting.absent.contains(name);
        let mut score = MeetingScore {
            engine: meeting.engine.clone(),
            opponent: meeting.opponent.clone(),
            points: [0.0; 2],
            games: 0,
            games_left: 0,
            tiebreak_pairs: meeting.tiebreaks.len() as u64,
            beans: 0,
            winner: None,
            decided_by: None,
            tie: None,
            game_range: None,
            is_absent: [is_absent(&meeting.engine), meeting.opponent.iter().any(is_absent)],
            has_started: [false; 2],
        };
        for &pair in pairs {
            score.add_game(ledger, 2 * pair - 1, 0);
            score.add_game(ledger, 2 * pair, 1);
        }
        if meeting.opponent.is_none() {
            score.points[0] = points_without_play(games);
            score.decided_by = Some(Decider::Bye);
        } else if !meeting.absent.is_empty() {
            let gift = points_without_play(score.games_left);
            score.games_left = 0;
            for side in (0..2).filter(|&side| !score.is_absent[side]) {
                score.points[side] += gift;
            }
            score.decided_by = Some(Decider::Walkover);
        }
        score
    }

    /// Counts the game of this number, or counts it as left if it has not been played. `p1` is the
    /// side that is p1 in it: 0 for the engine, and 1 for the opponent.
    fn add_game(&mut self, ledger: &Ledger, number: u64, p1: usize) {
        let Some(game) = ledger.game(number) else {
            self.games_left += 1;
            return;
        };
        let p2 = 1 - p1;
        self.games += 1;
        self.points[p1] += game.halves as f64 / 2.0;
        self.points[p2] += 1.0 - game.halves as f64 / 2.0;
        self.beans += if p1 == 0 { game.beans } else { -game.beans };
        self.has_started[p1] |= game.started[0];
        self.has_started[p2] |= game.started[1];
        let [first, last] = self.game_range.unwrap_or([number; 2]);
        self.game_range = Some([first.min(number), last.max(number)]);
    }

    /// The engine, and then the opponent if there is one.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        [&self.engine].into_iter().chain(&self.opponent)
    }

    /// Those who had not left before the meeting ended.
    pub(super) fn present_names(&self) -> impl Iterator<Item = &String> {
        let sides = self.names().zip(self.is_absent);
        sides.filter(|&(_, is_absent)| !is_absent).map(|(name, _)| name)
    }

    /// Whether it is a bye, or a walkover before any game.
    pub(super) fn is_unplayed(&self) -> bool {
        self.games == 0 && self.games_left == 0
    }
}

/// The points for so many games that are not played: one pair won and the rest drawn.
/// Every game won would outweigh any real result.
fn points_without_play(games: u64) -> f64 {
    let won = games.min(2);
    let drawn = games - won;
    won as f64 + drawn as f64 / 2.0
}
