//! How many games each meeting of a round gets under a budget.
//!
//! A budget only shortens meetings, down to one pair. It never costs an event a round.

/// The meetings that must share what is left of a budget.
pub(super) struct Demand {
    /// Those of the round in question.
    pub(super) width: u64,
    /// Those of all later rounds and stages.
    pub(super) later: u64,
    /// How many of both are ties, each of which is allowed one further pair.
    pub(super) ties: u64,
}

impl Demand {
    /// The games for each meeting, if there is `room` for so many beyond the `played` of each.
    pub(super) fn share(&self, room: u64, played: u64) -> u64 {
        let games = (room + played * self.width).saturating_sub(2 * self.ties);
        let each = games / (self.width + self.later).max(1);
        (each - each % 2).max(2)
    }

    /// The next length of a first round, which begins with one pair since no pace is known yet.
    /// It goes half of the way to its share each time, as the pace may still change.
    pub(super) fn grown(&self, room: u64, played: u64, most: Option<u64>) -> u64 {
        let share = self.share(room, played);
        let half_way = played + (share.saturating_sub(played) / 2).next_multiple_of(2);
        most.map_or(half_way, |most| half_way.min(most))
    }
}
