//! What a reader must know to trust the figures: what they lack, changes of roster, and rulings.

use crate::io::{excerpt, sanitise};
use crate::settings::Format;
use crate::stats::{Summary, Withheld};

impl Summary {
    /// Why these games name no winner, if they do not.
    pub(super) fn no_verdict_note(&self) -> Option<String> {
        let note = match (self.no_result.as_ref().map(|it| it.note(false)), &self.missing) {
            (Some(note), _) => note,
            (None, Some(missing)) => {
                format!("There is no verdict while these are missing: {missing}")
            }
            _ if self.has_surplus() => {
                "There are more games than were planned, so there is no verdict".into()
            }
            _ => return None,
        };
        Some(note + ".")
    }

    /// Whether the match has ended, with all its games or by its test.
    pub(super) fn is_over(&self) -> bool {
        self.is_complete() && self.planned.is_some()
    }

    /// How the roster has changed, whose games count, and who was left out of a contest.
    pub(super) fn roster_notes(&self) -> Vec<String> {
        let [withdrawn, replaced] = match self.keeps_games {
            true => ["Withdrawn, with their games still counted", "Rated in their present version"],
            false => ["Withdrawn, and not counted", "Counted only in their present version"],
        };
        let is_seeded =
            |name: &String| self.stages.first().is_none_or(|it| it.seeds.contains(name));
        let is_closed = self.stages.len() > 1
            || self.is_over()
            || self.stages.iter().any(|stage| stage.format == Format::Knockout);
        let (late, too_late) =
            self.late.iter().cloned().partition(|it| !is_closed || is_seeded(it));
        let lists = [
            ("Entered late", &late),
            ("Entered too late to be paired", &too_late),
            (withdrawn, &self.withdrawn),
            (replaced, &self.replaced),
        ];
        let note = |(label, names): (&str, &Vec<String>)| {
            format!("{label}: {}", Vec::from_iter(names.iter().map(|it| excerpt(it))).join(", "))
        };
        let left_out = self.contest.left_out.iter();
        let left_out =
            left_out.map(|(name, why)| format!("Left out: {}: {}", excerpt(name), sanitise(why)));
        lists.into_iter().filter(|(_, names)| !names.is_empty()).map(note).chain(left_out).collect()
    }

    pub(super) fn ruling_notes(&self) -> impl Iterator<Item = String> {
        self.rulings.iter().map(|ruled| {
            let (game, p1, p2) = (ruled.game, excerpt(&ruled.p1), excerpt(&ruled.p2));
            let (was, why) = (ruled.ruling.original, sanitise(&ruled.ruling.why));
            format!("Game {game}, {p1} vs {p2}, is overruled from {was} to {}: {why}", ruled.result)
        })
    }

    /// What the test leaves out, and why it has no verdict if more games are not all that it lacks.
    pub(super) fn test_notes(&self) -> Vec<String> {
        let Some(test) = self.sprt.as_ref().filter(|_| self.no_result.is_none()) else {
            return Vec::new();
        };
        let (repeated, counted) = (test.repeated_pairs, test.pentanomial.iter().sum::<u64>());
        let repeats = (repeated > 0).then(|| {
            format!(
                "Games repeat move for move: the test leaves out {repeated} repeated pairs, and \
                 counts {counted}."
            )
        });
        let withheld = match test.withheld {
            Some(Withheld::Forfeits) => "Forfeits would decide the test, so it has no verdict.",
            Some(Withheld::Repeats) => {
                "All the pairs together point the other way. Give more --openings."
            }
            None if repeated == 0 || test.verdict.is_some() => return Vec::from_iter(repeats),
            _ => "Give more --openings; 'gobeta openings' makes them.",
        };
        repeats.into_iter().chain([withheld.to_owned()]).collect()
    }
}
