//! What a reader must know to trust the figures, in words.

use super::headline::tie_break_words;
use super::view::{Notes, View};
use crate::io::{excerpt, sanitise};
use crate::referee::settings::Anchor;
use crate::referee::stats::Withheld;

/// A longer list of names is cut short.
const MAX_NAMES: usize = 8;
/// In a larger field only the first ties are explained.
const SMALL_FIELD: usize = 10;

/// All the notes on a view. `order` says in words what the standings are ranked by.
pub(super) fn of(view: &View, order: &str) -> Notes {
    Notes {
        no_verdict: no_verdict(view),
        roster: [roster(view), short_stages(view)].concat(),
        left_out: left_out(view),
        rulings: rulings(view),
        cautions: if view.state.is_rated && view.state.is_fitted {
            cautions(view)
        } else {
            Vec::new()
        },
        method: if view.no_result.is_none() && !view.state.is_duel {
            method(view, order)
        } else {
            Vec::new()
        },
        test: sequential_test(view),
    }
}

/// Why these games name no winner, if they do not.
fn no_verdict(view: &View) -> Option<String> {
    if let Some(no_result) = &view.no_result {
        Some(no_result.public_note() + ".")
    } else if let Some(missing) = &view.missing {
        Some(format!("There is no verdict while these are missing: {missing}."))
    } else if view.state.has_surplus {
        Some("There are more games than were planned, so there is no verdict.".to_owned())
    } else {
        None
    }
}

/// Who has come late, waits, has left or has been replaced.
fn roster(view: &View) -> Vec<String> {
    let [withdrawn, replaced] = if view.state.keeps_games {
        ["Withdrawn, with their games still counted", "Entered in more than one version"]
    } else {
        ["Withdrawn, and not counted", "Counted only in their present version"]
    };
    let (late, too_late) =
        view.roster.late.iter().cloned().partition(|name| is_in_time(view, name));
    let waiting = Vec::from_iter(view.contest.waiting.iter().cloned());

    let mut notes = Vec::new();
    for (label, names) in [
        ("Entered late", &late),
        ("Entered too late to be paired", &too_late),
        ("Waiting for the manager", &waiting),
        (withdrawn, &view.roster.withdrawn),
        (replaced, &view.roster.replaced),
    ] {
        if !names.is_empty() {
            notes.push(format!("{label}: {}", list(names)));
        }
    }
    for ruling in &view.roster.disqualified {
        notes.push(format!("Disqualified: {}: {}", excerpt(&ruling.name), sanitise(&ruling.why)));
    }
    notes
}

/// Whether a late entry has been paired, or still can be.
fn is_in_time(view: &View, name: &String) -> bool {
    let Some(first_stage) = view.stages.first() else { return true };
    let can_still_join = view.stages.len() == 1 && !view.state.is_over && !first_stage.is_bracket;
    can_still_join || first_stage.seeds.contains(name)
}

/// A note for each stage that ended with fewer rounds than were planned.
fn short_stages(view: &View) -> Vec<String> {
    let begun = view.stages.len();
    let ended = if view.state.is_over { begun } else { begun.saturating_sub(1) };
    let mut notes = Vec::new();
    for table in &view.stages[..ended] {
        let played = table.rounds.len() as u64;
        if played < table.planned_rounds {
            notes.push(format!(
                "The {} ended after {played} of {} rounds, as no other could be played.",
                table.format, table.planned_rounds
            ));
        }
    }
    notes
}

/// A note for each entry that the contest left out, with the reason.
fn left_out(view: &View) -> Vec<String> {
    let note =
        |(name, why): (&String, &String)| format!("Left out: {}: {}", excerpt(name), sanitise(why));
    view.contest.left_out.iter().map(note).collect()
}

/// A note for each game whose result an arbiter has set.
fn rulings(view: &View) -> Vec<String> {
    let mut notes = Vec::new();
    for ruled in &view.totals.rulings {
        notes.push(format!(
            "Game {}, {} vs {}, is overruled from {} to {}: {}",
            ruled.game,
            excerpt(&ruled.p1),
            excerpt(&ruled.p2),
            ruled.ruling.original,
            ruled.result,
            sanitise(&ruled.ruling.why)
        ));
    }
    notes
}

/// Which ratings rest on the prior alone, or cannot be compared.
fn cautions(view: &View) -> Vec<String> {
    let mut cautions = Vec::new();
    // In a large field that is paired by results, some always win or lose every game.
    let is_remarkable = view.standings.len() <= SMALL_FIELD || !view.state.keeps_games;
    if is_remarkable && view.references.is_empty() {
        for (score, words) in [(1.0, "won every game"), (0.0, "lost every game")] {
            let rated = view.standings.iter().filter(|row| row.fitted.elo.is_some());
            let rows = rated.filter(|row| row.score == Some(score));
            let names = Vec::from_iter(rows.map(|row| row.name.clone()));
            if !names.is_empty() {
                cautions.push(format!("Only the prior limits a rating: {} {words}.", list(&names)));
            }
        }
    }
    let connected = &view.fit.connected;
    if connected.len() > MAX_NAMES {
        cautions
            .push(format!("{} sets of engines never met, even through others.", connected.len()));
    } else if connected.len() > 1 {
        let sets = Vec::from_iter(connected.iter().map(|set| list(set))).join("; ");
        cautions.push(format!("These never met, even through others: {sets}."));
    }
    if view.fit.groups.len() > 1 {
        cautions.push("Ratings can be compared only within a group.".to_owned());
    }
    for anchor in view.fit.anchors.iter().filter(|anchor| !fixes_scale(view, anchor)) {
        let name = excerpt(&anchor.name);
        cautions.push(format!("The anchor, {name}, has no games that could fix the scale."));
    }
    cautions
}

/// Whether an anchor really fixes the scale. Its row then has a rating with a margin of 0.
fn fixes_scale(view: &View, anchor: &Anchor) -> bool {
    let mut rows = view.standings.iter().chain(&view.references);
    rows.any(|row| row.name == anchor.name && row.fitted.elo_margin == Some(0.0))
}

/// How the ratings were made, what the standings go by, and what broke each tie.
fn method(view: &View, order: &str) -> Vec<String> {
    let mut lines = Vec::new();
    if view.state.is_rated {
        let prior = if view.fit.prior.is_some() { "a weak prior and " } else { "" };
        let scale = scale(view);
        lines.push(format!(
            "Ratings are fitted to all games together, with {prior}95% margins; {scale}."
        ));
    } else {
        lines.push("Every game was forfeited, so nobody is rated.".to_owned());
    }
    if !view.references.is_empty() {
        lines.push("The games against references fix that scale, and decide no place.".to_owned());
    }
    lines.push(format!("Ranked by {order}."));
    for neighbours in view.standings.windows(2).take(SMALL_FIELD) {
        if let Some(words) = neighbours[1].tie_break().and_then(tie_break_words) {
            let [ahead, behind] = [0, 1].map(|place| excerpt(&neighbours[place].name));
            lines.push(format!("{ahead} is ahead of {behind} on {words}."));
        }
    }
    lines
}

/// What the ratings are relative to, as the end of a sentence.
fn scale(view: &View) -> String {
    let mut clauses = Vec::new();
    for anchor in view.fit.anchors.iter().filter(|anchor| fixes_scale(view, anchor)) {
        clauses.push(format!("{} is fixed at {}", excerpt(&anchor.name), anchor.elo));
    }
    let fixed = clauses.join(", ");
    let has_several_groups = view.fit.groups.len() > 1;
    match (fixed.is_empty(), has_several_groups) {
        (true, true) => "each group averages 0".to_owned(),
        (true, false) => "they average 0".to_owned(),
        (false, true) => fixed + ", and other groups average 0",
        (false, false) => fixed,
    }
}

/// What a sequential test leaves out, and what keeps it from a verdict.
fn sequential_test(view: &View) -> Vec<String> {
    let mut notes = Vec::new();
    let Some(test) = &view.sprt else { return notes };
    if view.no_result.is_some() {
        return notes;
    }
    if test.repeated_pairs > 0 {
        notes.push(format!(
            "Games repeat move for move: the test leaves out {} repeated pairs, and counts {}.",
            test.repeated_pairs,
            test.pentanomial.iter().sum::<u64>()
        ));
    }
    let more_openings = "Give more --openings; 'gobeta openings' makes them.";
    let advice = match test.withheld {
        Some(Withheld::Forfeits) => "Forfeits would decide the test, so it has no verdict.",
        Some(Withheld::Repeats) => {
            "All the pairs together point the other way. Give more --openings."
        }
        Some(Withheld::Alike) => {
            "In every pair they made the same moves, so more games would tell nothing."
        }
        Some(Withheld::Openings) => more_openings,
        None if test.repeated_pairs > 0 && test.verdict.is_none() => more_openings,
        None => return notes,
    };
    notes.push(advice.to_owned());
    notes
}

/// Such as `a, b and c`. Past `MAX_NAMES` the rest are only counted.
fn list(names: &[String]) -> String {
    let mut words = Vec::from_iter(names.iter().take(MAX_NAMES).map(|name| excerpt(name)));
    if names.len() > MAX_NAMES {
        words.push(format!("{} more", names.len() - MAX_NAMES));
    }
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} and {last}", words.join(", ")) }
}
