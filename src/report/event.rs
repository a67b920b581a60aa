//! What a reader must know to trust the figures: what they lack, changes of roster, and rulings.

use crate::io::{excerpt, sanitise};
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

    /// Whose games are stored but do not count, and who was left out of a contest.
    pub(super) fn roster_notes(&self) -> impl Iterator<Item = String> {
        let lists = [
            ("Withdrawn, and not counted", &self.withdrawn),
            ("Counted only in their present version", &self.replaced),
        ];
        let notes =
            lists.into_iter().filter(|(_, names)| !names.is_empty()).map(|(label, names)| {
                format!(
                    "{label}: {}",
                    Vec::from_iter(names.iter().map(|it| excerpt(it))).join(", ")
                )
            });
        let left_out = self.contest.left_out.iter();
        notes.chain(
            left_out.map(|(name, why)| format!("Left out: {}: {}", excerpt(name), sanitise(why))),
        )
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
