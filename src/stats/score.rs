//! How one meeting of a round stands.

use std::cmp::Ordering;

use serde::Serialize;

use super::tally::Tally;
use crate::settings::Meeting;

#[derive(Clone, Serialize)]
pub(crate) struct Score {
    pub(crate) engine: String,
    /// A bye has none.
    pub(crate) opponent: Option<String>,
    /// The engine's and the opponent's, with those for a bye or a walkover.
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
}

impl Score {
    /// The meeting has these `pairs`, in a round whose meetings are of so many `games`.
    pub(super) fn new(meeting: &Meeting, pairs: &[u64], games: u64, tally: &Tally) -> Score {
        let Meeting { engine, opponent, tiebreaks, absent } = meeting.clone();
        let (mut points, mut played, mut beans) = ([0.0; 2], 0, 0);
        for (number, side) in pairs.iter().flat_map(|pair| [(2 * pair - 1, 0), (2 * pair, 1)]) {
            let Some(game) = tally.game(number) else { continue };
            points[side] += game.halves as f64 / 2.0;
            points[1 - side] += 1.0 - game.halves as f64 / 2.0;
            beans += [game.beans, -game.beans][side];
            played += 1;
        }
        let (mut games_left, mut decided_by) = (2 * pairs.len() as u64 - played, None);
        if opponent.is_none() || !absent.is_empty() {
            let unplayed = if opponent.is_none() { games } else { std::mem::take(&mut games_left) };
            // One pair won and the rest drawn. Every game won would outweigh any real result.
            let gift = (unplayed + unplayed.min(2)) as f64 / 2.0;
            let present = meeting.names().zip(&mut points).filter(|(it, _)| !absent.contains(it));
            present.for_each(|(_, points)| *points += gift);
            decided_by = Some(if opponent.is_none() { Decider::Bye } else { Decider::Walkover });
        }
        let (games, tiebreak_pairs, winner) = (played, tiebreaks.len() as u64, None);
        Score {
            engine,
            opponent,
            points,
            games,
            games_left,
            tiebreak_pairs,
            beans,
            winner,
            decided_by,
        }
    }

    /// Says who goes on in a knockout, unless the tie has games left or may play another pair.
    pub(super) fn settle(
        &mut self,
        absent: &[String],
        most_pairs: u64,
        seed: impl Fn(&str) -> usize,
    ) {
        let opponent = self.opponent.as_ref().unwrap_or(&self.engine);
        let is_here = |name| !absent.contains(name);
        let by_points = self.points[0].total_cmp(&self.points[1]);
        let by_seed = seed(opponent).cmp(&seed(&self.engine));
        let lead = match (self.decided_by, by_points) {
            (Some(_), _) => is_here(&self.engine).cmp(&is_here(opponent)).then(by_seed),
            _ if self.games_left > 0 => return,
            (_, Ordering::Equal) if self.tiebreak_pairs < most_pairs => return,
            (_, Ordering::Equal) => {
                self.decided_by =
                    Some(if self.beans == 0 { Decider::Seed } else { Decider::Beans });
                self.beans.cmp(&0).then(by_seed)
            }
            _ => by_points,
        };
        self.winner = Some(if lead.is_lt() { opponent } else { &self.engine }.clone());
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        [&self.engine].into_iter().chain(&self.opponent)
    }
}
