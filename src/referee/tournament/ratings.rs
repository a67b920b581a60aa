//! Which version of each entrant is rated, and the fit that rates them.

use anyhow::bail;

use super::state::Tournament;
use crate::io::excerpt;
use crate::referee::formats::Entrant;
use crate::referee::settings::Anchor;
use crate::referee::stats::{Fit, FitRequest, Tally, Unrated};

/// The most names that an error lists.
const SHOWN: usize = 20;

impl Tournament {
    /// The version whose rating an entrant's row shows. One that has played nothing does not take
    /// that from the versions whose points it has taken over.
    pub(crate) fn rated_version(&self, entrant: &Entrant) -> Option<usize> {
        if !self.schedule.carries_results() {
            return entrant.present;
        }
        let has_played = |&engine: &usize| self.history.activity[engine].games > 0;
        let newest_first =
            entrant.present.into_iter().chain(entrant.versions.iter().rev().copied());
        newest_first.clone().find(has_played).or(newest_first.clone().next())
    }

    /// Refuses an anchor that names no engine of the match.
    pub(crate) fn check_anchors(&self, anchors: &[Anchor]) -> anyhow::Result<()> {
        let is_rated = |entrant: &&Entrant| self.rated_version(entrant).is_some();
        let names =
            Vec::from_iter(self.field().entrants().iter().filter(is_rated).map(|it| &it.name));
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

    /// The event's games decide every gap. References only say where on their scale the field lies.
    pub(super) fn fit(&self, anchors: &[Anchor], has_result: bool) -> Fit {
        let field = self.field();
        let history = &self.history;
        if !has_result {
            return Fit::none(field.engines(), Unrated::NoResult);
        }
        if history.totals.are_all_forfeits() {
            return Fit::none(field.engines(), Unrated::Forfeits);
        }
        let engine_of = |anchor: &Anchor| self.rated_version(field.named(&anchor.name)?);
        let anchors =
            Vec::from_iter(anchors.iter().filter_map(|it| Some((engine_of(it)?, it.elo))));
        if history.tally.games() == 0 {
            return self.fit_to(&history.marks, &anchors);
        }
        let (of_references, of_entrants): (Vec<_>, Vec<_>) =
            anchors.into_iter().partition(|&(engine, _)| field.owner(engine).is_reference);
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

    fn fit_to(&self, tally: &Tally, anchors: &[(usize, f64)]) -> Fit {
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
