//! How many games a match is to have, and which of them it lacks.

use super::state::{EventHistory, Tournament};
use crate::referee::formats::{Dealt, Outlook, Pair, StageTable, Status};

/// The games against each reference, where the plan sets no limit to the games.
const MARKING_GAMES: u64 = 4;

impl Tournament {
    /// How each stage that has begun stands.
    pub(super) fn stages(&self) -> Vec<StageTable> {
        self.schedule.stages(&self.history.situation())
    }

    /// How many games this run's match or shard is to have, and what the whole match lacks.
    pub(crate) fn outlook(&self) -> Outlook {
        self.outlook_with(&self.stages())
    }

    /// The `outlook`, for a caller that has the `stages` already.
    pub(super) fn outlook_with(&self, stages: &[StageTable]) -> Outlook {
        if !self.history.has_plan {
            return self.outlook_of_loose_games();
        }
        let situation = self.history.situation();
        let mut outlook = self.schedule.outlook(&situation, stages);
        if self.is_shard() {
            outlook.planned = self.schedule.share(&situation);
        }
        // The number of openings is not known here, so all are taken to have been tried.
        if self.test_has_ended(0) {
            outlook.missing = None;
        }
        self.add_marks(&mut outlook);
        if let Some(lost) = self.games_lost_since_the_end() {
            outlook.planned = outlook.planned.map(|planned| planned.max(self.games() + lost));
            outlook.missing = Some(format!("{lost} of the games that were played"));
        } else if self.schedule.is_dealt() && outlook.planned.is_some() {
            outlook.missing = outlook.missing.map(|count| self.missing_in_detail(Some(count)));
        }
        outlook
    }

    /// Adds the games against references to the outlook of the event.
    fn add_marks(&self, outlook: &mut Outlook) {
        let mut marks_left = 0;
        for pair in self.marks_left() {
            marks_left += pair.is_due.iter().filter(|&&is_due| is_due).count() as u64;
        }
        let marks = self.history.marks.games() + marks_left;
        outlook.planned = outlook.planned.map(|planned| planned.saturating_add(marks));
        if outlook.missing.is_none() && marks_left > 0 {
            outlook.missing = Some(format!("{marks_left} of the games against references"));
        }
    }

    /// The outlook of games that are away from their folder, by what their records say.
    fn outlook_of_loose_games(&self) -> Outlook {
        let planned = self.history.extent.planned;
        let lacking = planned.map(|planned| planned.saturating_sub(self.games()));
        let missing = if lacking == Some(0) {
            None
        } else {
            let count = lacking.map(|games| format!("{games} of the planned games"));
            Some(self.missing_in_detail(count))
        };
        Outlook { planned, is_exact: true, missing }
    }

    /// Lists in words what is missing: the shards, the `count` of games, and the games' numbers.
    fn missing_in_detail(&self, count: Option<String>) -> String {
        let EventHistory { extent, manifest, has_plan, .. } = &self.history;
        let mut parts = Vec::from_iter(extent.missing_shards());
        parts.extend(count);
        // After a change of roster, the games' numbers have gaps of their own.
        let field = self.field();
        let do_all_play = field.entrants().iter().all(|entrant| entrant.status == Status::Playing);
        if !field.has_changed && do_all_play {
            let pairs_are_whole =
                *has_plan && manifest.plan.games.is_none_or(|games| games % 2 == 0);
            parts.extend(extent.missing_numbers(pairs_are_whole));
        }
        if !has_plan {
            parts.push("the match's folder, which says where it ended".to_owned());
        }
        parts.join("; ")
    }

    /// How many games have been deleted since the match ended. `None` if none has, if it has not
    /// ended, or if a disqualification could explain the lower count.
    fn games_lost_since_the_end(&self) -> Option<u64> {
        let end = self.history.manifest.decisions.end?;
        let has_disqualified = self.history.rulings.disqualified().next().is_some();
        let may_count_fewer = self.schedule.is_dealt() && has_disqualified;
        let lost = end.games.saturating_sub(self.games());
        if lost == 0 || may_count_fewer { None } else { Some(lost) }
    }

    /// The pairs against references that are not stored.
    pub(super) fn marks_left(&self) -> Vec<Pair> {
        let field = self.field();
        if !field.has_references() {
            return Vec::new();
        }
        let EventHistory { manifest, activity, .. } = &self.history;
        let marking = Dealt::marking(manifest.plan.games.unwrap_or(MARKING_GAMES));
        let mut pairs = marking.pairs_left(&self.history.situation());
        // A version that lands after the last round plays nothing, so its entrant's marks stand.
        if self.schedule.carries_results() && manifest.decisions.end.is_some() {
            let is_too_late = |&engine: &usize| {
                let versions = &field.owner(engine).versions;
                activity[engine].games == 0
                    && versions.iter().any(|&version| activity[version].games > 0)
            };
            pairs.retain(|pair| !pair.engines.iter().any(is_too_late));
        }
        pairs
    }
}
