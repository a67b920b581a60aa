//! Which version of each entrant is rated, and the fit that rates them.

use anyhow::bail;

use super::state::Tournament;
use crate::io::excerpt;
use crate::referee::formats::Entrant;
use crate::referee::settings::Anchor;
use crate::referee::stats::{Fit, FitRequest, FixedElo, Tally, Unrated};

/// The most names that an error lists.
const SHOWN: usize = 20;

impl Tournament {
    /// The version whose rating an entrant's row shows, which is usually the present one. Where
    /// versions take over each other's points, it is the newest that has played, if any has.
    pub(crate) fn rated_version(&self, entrant: &Entrant) -> Option<usize> {
        if !self.schedule.carries_results() {
            return entrant.present;
        }
        let mut newest_first = Vec::from_iter(entrant.present);
        newest_first.extend(entrant.versions.iter().rev());
        let with_games =
            newest_first.iter().find(|&&engine| self.history.activity[engine].games > 0);
        with_games.or(newest_first.first()).copied()
    }

    /// Refuses an anchor that names no engine of the match.
    pub(crate) fn check_anchors(&self, anchors: &[Anchor]) -> anyhow::Result<()> {
        let entrants = self.field().entrants().iter();
        let rated = entrants.filter(|entrant| self.rated_version(entrant).is_some());
        let names = Vec::from_iter(rated.map(|entrant| &entrant.name));
        let Some(unknown) = anchors.iter().find(|anchor| !names.contains(&&anchor.name)) else {
            return Ok(());
        };
        let known = Vec::from_iter(names.iter().take(SHOWN).map(|name| excerpt(name))).join(", ");
        bail!(
            "--anchor names '{}', but no engine is called so; they are: {known}{}",
            excerpt(&unknown.name),
            if names.len() > SHOWN { ", ..." } else { "" }
        )
    }

    /// Fits every engine's rating. The gaps between entrants come from the event's games alone. The
    /// games against references only place the field on the references' scale.
    pub(super) fn fit(&self, anchors: &[Anchor], has_result: bool) -> Fit {
        let field = self.field();
        let history = &self.history;
        if !has_result {
            return Fit::none(field.engines(), Unrated::NoResult);
        }
        if history.totals.are_all_forfeits() {
            return Fit::none(field.engines(), Unrated::Forfeits);
        }
        let anchors = self.anchored_engines(anchors);
        if history.tally.games() == 0 {
            return self.fit_to(&history.marks, &anchors);
        }
        let (of_references, of_entrants): (Vec<_>, Vec<_>) =
            anchors.into_iter().partition(|anchor| field.owner(anchor.engine).is_reference);
        let mut fit = self.fit_to(&history.tally, &of_entrants);
        let references =
            Vec::from_iter(field.references().filter_map(|reference| reference.present));
        match of_references.first() {
            Some(&anchor) if of_entrants.is_empty() => {
                fit.measure_by(&history.marks, anchor, &references);
            }
            _ => fit.rate_beside(&history.marks, &references),
        }
        fit
    }

    /// The engine that each anchor names, where there is one.
    fn anchored_engines(&self, anchors: &[Anchor]) -> Vec<FixedElo> {
        let mut fixed = Vec::new();
        for anchor in anchors {
            if let Some(entrant) = self.field().named(&anchor.name)
                && let Some(engine) = self.rated_version(entrant)
            {
                fixed.push(FixedElo { engine, elo: anchor.elo });
            }
        }
        fixed
    }

    /// Fits ratings to the games of this one tally.
    fn fit_to(&self, tally: &Tally, anchors: &[FixedElo]) -> Fit {
        let field = self.field();
        let mut is_listed = vec![false; field.engines()];
        for entrant in field.entrants() {
            if let Some(engine) = self.rated_version(entrant) {
                is_listed[engine] = entrant.is_in() || self.schedule.carries_results();
            }
        }
        let is_paired_by_results = !self.schedule.is_dealt();
        Fit::new(&FitRequest { tally, is_listed: &is_listed, anchors, is_paired_by_results })
    }
}
