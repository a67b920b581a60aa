//! How many games each meeting of a round gets under a budget.
//!
//! A budget only shortens meetings, down to one pair. It never costs an event a round.

use super::round::Round;
use super::stage_table::StageTable;

/// The meetings of one stage that are still to be paired.
pub(super) struct ToCome {
    pub(super) meetings: u64,
    /// The most games of each, if the stage has a limit.
    pub(super) most_games: Option<u64>,
    pub(super) are_ties: bool,
}

/// The meetings that must share what is left of a budget.
struct Demand {
    /// Those of the round in question.
    width: u64,
    /// Those of all later rounds and stages.
    later: u64,
    /// How many of both are ties, each of which is allowed one further pair.
    ties: u64,
}

/// The most games that these meetings can have in all. `None` if a stage has no limit.
pub(super) fn games_of(to_come: &[ToCome]) -> Option<u64> {
    let mut games = 0u64;
    for stage in to_come {
        let games_of_stage = stage.most_games?.saturating_mul(stage.meetings);
        games = games.saturating_add(games_of_stage);
    }
    Some(games)
}

/// The games of each meeting in a `round` that is not yet in its stage's `table`.
///
/// `to_come` begins with that stage. With a budget, there is `room` for so many more games.
pub(super) fn length_of_new_round(
    round: &Round,
    table: &StageTable,
    mut to_come: Vec<ToCome>,
    room: Option<u64>,
) -> u64 {
    to_come[0].meetings = to_come[0].meetings.saturating_sub(round.width());
    let stage = &to_come[0];
    let share = room.map(|room| Demand::new(round, &to_come).share(room, 0));
    // Where points add up, one long round and the luck of its draw would outweigh all the others.
    let first_round = if stage.are_ties { None } else { table.games.first().copied() };
    let limits = [stage.most_games, share, first_round];
    limits.into_iter().flatten().min().unwrap_or(2)
}

/// The next length of a first round, which begins with one pair since no pace is known yet.
/// It goes half of the way to its share each time, as the pace may still change.
///
/// `to_come` begins with the round's own stage, and there is `room` for so many more games.
pub(super) fn grown_length(round: &Round, to_come: &[ToCome], room: u64) -> u64 {
    let share = Demand::new(round, to_come).share(room, round.games);
    let half_of_rest = share.saturating_sub(round.games) / 2;
    let grown = round.games + half_of_rest.next_multiple_of(2);
    to_come[0].most_games.map_or(grown, |most| grown.min(most))
}

impl Demand {
    /// The demand of a `round` and of what is `to_come` after it, beginning with its own stage.
    fn new(round: &Round, to_come: &[ToCome]) -> Demand {
        let width = round.width();
        let mut later = 0;
        let mut ties = if to_come[0].are_ties { width } else { 0 };
        for stage in to_come {
            later += stage.meetings;
            if stage.are_ties {
                ties += stage.meetings;
            }
        }
        Demand { width, later, ties }
    }

    /// An equal share of the budget for each meeting, as an even number of games, and at least 2.
    ///
    /// The budget has `room` for so many more games, and each meeting of the round has `played` so
    /// many already. One pair is first set aside for each tie.
    fn share(&self, room: u64, played: u64) -> u64 {
        let games_to_share = (room + played * self.width).saturating_sub(2 * self.ties);
        let meetings = (self.width + self.later).max(1);
        let pairs_each = games_to_share / meetings / 2;
        2 * pairs_each.max(1)
    }
}
