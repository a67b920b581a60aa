//! Which games of a match a report lacks.

use crate::records::Archive;
use crate::stats::Tally;

/// The most shards, or runs of games, that are named.
const SHOWN: usize = 8;

/// What is missing, if anything. A test that has `ended` needs no more games, but every shard.
pub(super) fn missing(archive: &Archive, tally: &Tally, ended: bool) -> Option<String> {
    let shards = archive.missing_shards(SHOWN + 1);
    let planned = archive.plan.as_ref().map(|plan| plan.total_games());
    let short = planned.map(|planned| planned.saturating_sub(tally.games()));
    if short == Some(0) || ended && shards.is_empty() {
        return None;
    }
    let mut parts = Vec::from_iter(list("shard", shards.iter().map(ToString::to_string)));
    parts.extend(short.map(|games| format!("{games} of the planned games")));
    if !archive.roster_has_changed() {
        // With an odd number of games, each pair of the last round has no second game.
        let may_be_odd = archive.plan.as_ref().is_none_or(|plan| plan.games % 2 == 1);
        let gaps = tally.played().gaps().map(|gap| gap.into_inner());
        let gaps = gaps.filter(|&(first, last)| !(may_be_odd && first == last && first % 2 == 0));
        let name = |(first, last)| {
            if first == last { format!("{first}") } else { format!("{first}-{last}") }
        };
        parts.extend(list("game", gaps.map(name)));
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}

fn list(noun: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let mut items = Vec::from_iter(items.take(SHOWN + 1));
    if let Some(more) = items.get_mut(SHOWN) {
        *more = "...".to_owned();
    }
    (!items.is_empty()).then(|| format!("{noun} {}", items.join(", ")))
}
