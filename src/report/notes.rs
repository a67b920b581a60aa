//! What a reader must be told about the ratings and the order. The text and the page both say it.

use crate::io::excerpt;
use crate::stats::{RankedBy, Summary, TieBreak, Unrated};

/// A longer list of names is cut short.
const MAX_NAMES: usize = 8;

impl Summary {
    /// Which ratings are missing, or cannot be compared.
    pub(super) fn cautions(&self) -> Vec<String> {
        let mut cautions = Vec::new();
        for (reason, words) in [
            (Unrated::AllWins, "won every game"),
            (Unrated::AllLosses, "lost every game"),
            (
                Unrated::OneSided,
                "won every game against some, and lost every game against the rest",
            ),
        ] {
            let rows = self.ranked().into_iter().filter(|row| row.fitted.unrated == Some(reason));
            let names: Vec<String> = rows.map(|row| row.name.clone()).collect();
            if !names.is_empty() {
                cautions.push(format!("No finite rating: {} {words}.", list(&names)));
            }
        }
        let (connected, groups) = (&self.fit.connected, &self.fit.groups);
        if connected.len() > 1 {
            let sets: Vec<String> = connected.iter().map(|set| list(set)).collect();
            cautions.push(format!("These never met, even through others: {}.", sets.join("; ")));
        }
        let holds = |set: &[String]| groups.iter().filter(|group| set.contains(&group[0])).count();
        if connected.iter().any(|set| holds(set) > 1) {
            cautions.push("Only one-sided results link some groups: no gap is finite.".to_owned());
        }
        if groups.len() > 1 {
            cautions.push("Ratings can be compared only within a group.".to_owned());
        }
        if let Some(anchor) = &self.fit.anchor
            && self.no_result.is_none()
            && !groups.iter().any(|group| group.contains(&anchor.name))
        {
            let name = excerpt(&anchor.name);
            cautions.push(format!("The anchor, {name}, has no finite rating, and is not used."));
        }
        cautions
    }

    /// The scale of the ratings, the order of the standings, and each tie.
    pub(super) fn method(&self) -> Vec<String> {
        let groups = &self.fit.groups;
        let is_rated = |name| groups.iter().any(|group| group.contains(name));
        let scale = match self.fit.anchor.as_ref().filter(|anchor| is_rated(&anchor.name)) {
            Some(anchor) => {
                let others = if groups.len() > 1 { ", and other groups average 0" } else { "" };
                format!("{} is fixed at {}{others}", excerpt(&anchor.name), anchor.elo)
            }
            None if groups.len() > 1 => "each group averages 0".to_owned(),
            None => "they average 0".to_owned(),
        };
        let basis = if self.fit.ranked_by == RankedBy::Rating { "rating" } else { "score" };
        let mut lines = vec![
            format!("Ratings are fitted to all games together, with 95% margins; {scale}."),
            format!(
                "Ranked by {basis}, then head-to-head, Sonneborn-Berger, wins, fewest forfeits."
            ),
        ];
        let ranked = self.ranked();
        let ties = ranked.iter().zip(ranked.iter().skip(1)).filter_map(|(ahead, behind)| {
            let words = match behind.rank.tie_break? {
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
