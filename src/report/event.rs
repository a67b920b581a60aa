//! What a reader must know to trust the figures: changes of roster, rulings, and a test's repeats.

use crate::io::{excerpt, sanitise};
use crate::stats::Summary;

impl Summary {
    /// Whose games are stored, but do not count.
    pub(super) fn roster_notes(&self) -> impl Iterator<Item = String> {
        let lists = [
            ("Withdrawn, and not counted", &self.withdrawn),
            ("Counted only in their present version", &self.replaced),
        ];
        lists.into_iter().filter(|(_, names)| !names.is_empty()).map(|(label, names)| {
            format!("{label}: {}", Vec::from_iter(names.iter().map(|it| excerpt(it))).join(", "))
        })
    }

    pub(super) fn ruling_notes(&self) -> impl Iterator<Item = String> {
        self.rulings.iter().map(|ruled| {
            let (game, p1, p2) = (ruled.game, excerpt(&ruled.p1), excerpt(&ruled.p2));
            let (was, why) = (ruled.ruling.original, sanitise(&ruled.ruling.why));
            format!("Game {game}, {p1} vs {p2}, is overruled from {was} to {}: {why}", ruled.result)
        })
    }

    /// Why the test rests on less than all the games, if it does.
    pub(super) fn test_note(&self) -> Option<String> {
        let test = self.sprt.as_ref()?;
        if test.never_ready {
            return Some("An engine never got ready, so no game took place.".to_owned());
        }
        if test.never_moved {
            return Some("An engine has not made a move, so there is no verdict.".to_owned());
        }
        let (repeated, counted) = (test.repeated_pairs, test.pentanomial.iter().sum::<u64>());
        let advice = match test.verdict {
            Some(_) => "",
            None if !(test.bounds[0]..=test.bounds[1]).contains(&test.llr) => {
                " All the pairs together point the other way. Give more --openings."
            }
            None => " Give more --openings; 'gobeta openings' makes them.",
        };
        (repeated > 0).then(|| {
            format!(
                "Games repeat move for move: the test leaves out {repeated} repeated pairs, and \
                 counts {counted}.{advice}"
            )
        })
    }
}
