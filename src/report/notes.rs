//! What a reader must be told about the ratings and the order. The text and the page both say it.

use crate::io::excerpt;
use crate::settings::Anchor;
use crate::stats::{RankedBy, Standing, Summary, TieBreak};

/// A longer list of names is cut short.
const MAX_NAMES: usize = 8;
/// A larger field gets only its standings, and only its first ties are explained.
pub(super) const SMALL_FIELD: usize = 10;

impl Summary {
    /// Which ratings are missing, or cannot be compared.
    pub(super) fn cautions(&self) -> Vec<String> {
        let mut cautions = Vec::new();
        for (score, words) in [(1.0, "won every game"), (0.0, "lost every game")] {
            let is_it = |row: &&Standing| row.score == Some(score) && row.fitted.elo.is_some();
            let rows = self.ranked().into_iter().filter(is_it);
            let names: Vec<String> = rows.map(|row| row.name.clone()).collect();
            // In a large field that is paired by results, some always do.
            if !names.is_empty() && (self.standings.len() <= SMALL_FIELD || !self.keeps_games) {
                cautions.push(format!("Only the prior limits a rating: {} {words}.", list(&names)));
            }
        }
        let (connected, groups) = (&self.fit.connected, &self.fit.groups);
        if connected.len() > MAX_NAMES {
            let count = connected.len();
            cautions.push(format!("{count} sets of engines never met, even through others."));
        } else if connected.len() > 1 {
            let sets: Vec<String> = connected.iter().map(|set| list(set)).collect();
            cautions.push(format!("These never met, even through others: {}.", sets.join("; ")));
        }
        if groups.len() > 1 {
            cautions.push("Ratings can be compared only within a group.".to_owned());
        }
        for anchor in self.fit.anchors.iter().filter(|it| self.is_rated() && !self.holds(it)) {
            let name = excerpt(&anchor.name);
            cautions.push(format!("The anchor, {name}, has no games, and is not used."));
        }
        cautions
    }

    fn holds(&self, anchor: &Anchor) -> bool {
        self.fit.groups.iter().any(|group| group.contains(&anchor.name))
    }

    /// The scale of the ratings, the order of the standings, and each tie.
    pub(super) fn method(&self) -> Vec<String> {
        let groups = &self.fit.groups;
        let anchors = self.fit.anchors.iter().filter(|anchor| self.holds(anchor));
        let anchors = anchors.map(|it| format!("{} is fixed at {}", excerpt(&it.name), it.elo));
        let scale = match (Vec::from_iter(anchors).join(", "), groups.len() > 1) {
            (anchors, true) if anchors.is_empty() => "each group averages 0".to_owned(),
            (anchors, false) if anchors.is_empty() => "they average 0".to_owned(),
            (anchors, true) => anchors + ", and other groups average 0",
            (anchors, false) => anchors,
        };
        let prior = if self.fit.prior.is_some() { "a weak prior and " } else { "" };
        let ties = "then head-to-head, Sonneborn-Berger, wins, fewest forfeits";
        let basis = match self.fit.ranked_by {
            RankedBy::Rating => format!("rating, {ties}"),
            RankedBy::Score => format!("score, {ties}"),
            RankedBy::Stages => self.stage_order(),
        };
        let mut lines = vec![
            format!("Ratings are fitted to all games together, with {prior}95% margins; {scale}."),
            format!("Ranked by {basis}."),
        ];
        let ranked = self.ranked();
        let neighbours = ranked.iter().zip(ranked.iter().skip(1)).take(SMALL_FIELD);
        let ties = neighbours.filter_map(|(ahead, behind)| {
            let words = match behind.rank.tie_break? {
                TieBreak::Buchholz => "Buchholz",
                TieBreak::HeadToHead => "head-to-head results",
                TieBreak::SonnebornBerger => "Sonneborn-Berger",
                TieBreak::Wins => "wins",
                TieBreak::Forfeits => "forfeits",
                TieBreak::Shared => return None,
            };
            let (ahead, behind) = (excerpt(&ahead.name), excerpt(&behind.name));
            Some(format!("{ahead} is ahead of {behind} on {words}."))
        });
        lines.extend(ties);
        lines
    }
}

fn list(names: &[String]) -> String {
    let mut words: Vec<String> = names.iter().take(MAX_NAMES).map(|name| excerpt(name)).collect();
    if names.len() > MAX_NAMES {
        words.push(format!("{} more", names.len() - MAX_NAMES));
    }
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} and {last}", words.join(", ")) }
}
