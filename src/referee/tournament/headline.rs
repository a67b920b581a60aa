//! The sentence that says who is ahead, and claims no more than the games show.

use super::figures::percent;
use super::sentence::Sentence;
use super::standing::Standing;
use super::view::View;
use crate::referee::formats::{Decider, MeetingScore, RankedBy, StageTable, TieBreak};
use crate::referee::stats::{Hypothesis, Withheld};

/// More leaders than this are counted, and not named.
const MAX_LEADERS: usize = 4;
/// The likelihood of superiority from which a lead is called certain.
const CERTAIN: f64 = 0.975;

/// The entrant who has won, if the match is over and the format `has_winner`.
pub(super) fn winner(view: &View, has_winner: bool) -> Option<String> {
    let is_decided = view.state.is_over && view.notes.no_verdict.is_none() && view.sprt.is_none();
    match leaders(view)[..] {
        [only] if is_decided && has_winner => Some(only.name.clone()),
        _ => None,
    }
}

/// The headline of a view whose notes and winner are filled in. The first case that fits is used.
///
/// `has_winner` comes from the ranking: whether whoever is first may be called the winner at the end.
pub(super) fn of(view: &View, has_winner: bool) -> Sentence {
    if view.games == 0 {
        return Sentence::of("No game has been played yet.");
    }
    if view.no_result.is_some() {
        return Sentence::of("The match has no result.");
    }
    if let Some(sentence) = of_test(view) {
        return sentence;
    }
    if view.standings.iter().all(|row| row.games == 0)
        && view.references.iter().any(|row| row.games > 0)
    {
        return Sentence::of("Only games against the references have been played.");
    }
    let is_over = view.state.is_over && view.notes.no_verdict.is_none();
    if let Some(bracket) = view.stages.last().filter(|stage| stage.is_bracket) {
        return of_bracket(view, bracket, is_over);
    }
    if view.state.is_duel
        && let [first, second] = &view.standings[..]
    {
        return of_duel(first, second);
    }
    let leaders = leaders(view);
    if leaders.is_empty() {
        return Sentence::of("Nobody has a place.");
    }
    if view.fit.ranked_by == RankedBy::Score && view.fit.groups.len() > 1 {
        let Standing { name, shown, .. } = leaders[0];
        let score = &shown.score;
        return Sentence::about(name)
            .words(format!(" has the best score, {score}, but some engines cannot be compared."));
    }
    if is_over && !has_winner {
        return Sentence::of("Nobody who played is left to win.");
    }
    match leaders[..] {
        [leader] => of_leader(view, leader),
        _ => of_shared_lead(&leaders, is_over),
    }
}

/// The rows that are first.
fn leaders(view: &View) -> Vec<&Standing> {
    view.standings.iter().take_while(|row| row.rank() == Some(1)).collect()
}

/// The headline of a sequential test, if the match is one.
fn of_test(view: &View) -> Option<Sentence> {
    let test = view.sprt.as_ref()?;
    let pairing = view.pairings.first()?;
    let outcome = match (test.verdict, test.withheld) {
        (Some(Hypothesis::H1), _) => "H1 accepted for ",
        (Some(Hypothesis::H0), _) => "H0 accepted for ",
        (None, Some(Withheld::Alike)) => "Both engines played alike, so the test is undecided for ",
        (None, _) => "The test is undecided for ",
    };
    Some(
        Sentence::of(outcome)
            .name(&pairing.name)
            .words(" against ")
            .name(&pairing.opponent)
            .words("."),
    )
}

/// The headline of a match between two. `first` is the one that is ranked first.
fn of_duel(first: &Standing, second: &Standing) -> Sentence {
    let Some(rating) = first.rating else {
        return Sentence::of("Every game was forfeited, so nobody is rated.");
    };
    let about = Sentence::about(&first.name);
    let has_won_all = first.wins == first.games;
    if has_won_all && first.games == 1 {
        about.words(" won the only game.")
    } else if has_won_all {
        about.words(format!(" won all {} games.", first.games))
    } else if first.score <= second.score {
        about.words(" and ").name(&second.name).words(" are level.")
    } else if rating.los > CERTAIN && !rating.padded {
        about.words(" is stronger than ").name(&second.name).words(".")
    } else {
        about.words(" is ahead of ").name(&second.name).words(", but not for certain.")
    }
}

/// The headline of a knockout: who won its final, or else how far it has come.
fn of_bracket(view: &View, bracket: &StageTable, is_over: bool) -> Sentence {
    if view.winner.is_some()
        && let Some(tie) = bracket.last_tie()
        && tie.winner.is_some()
    {
        return of_final(tie);
    }
    if is_over {
        return Sentence::of(
            "Nobody won the knockout, as whoever would have won it has left, or never played.",
        );
    }
    let latest = bracket.rounds.len() - 1;
    let round = bracket.round_names.get(latest).map_or("", String::as_str);
    Sentence::of(format!("The knockout has reached the {round}."))
}

/// Says who won the final, against whom and how. The `tie` must have a winner.
fn of_final(tie: &MeetingScore) -> Sentence {
    let winner = tie.winner.as_deref().unwrap_or_default();
    let sentence = Sentence::about(winner);
    let Some(loser) = tie.names().find(|name| *name != winner) else {
        return sentence.words(" won, as nobody was left to play in the final.");
    };
    let [engines_points, opponents_points] = tie.points;
    let points = if winner == tie.engine {
        format!("{engines_points}-{opponents_points}")
    } else {
        format!("{opponents_points}-{engines_points}")
    };
    let how = match tie.decided_by {
        Some(Decider::Walkover) => " by a walkover.".to_owned(),
        Some(Decider::Beans) => format!(" on beans, {} ahead after {points}.", tie.beans.abs()),
        Some(Decider::Seed) => format!(" as the higher seed, after {points} and level beans."),
        _ => format!(", {points}."),
    };
    sentence.words(" won the final against ").name(loser).words(how)
}

/// The headline when one entrant is first alone: its score, and how it stands to the second.
fn of_leader(view: &View, leader: &Standing) -> Sentence {
    let verb = if view.winner.is_some() { "won" } else { "leads" };
    let merit = match leader.stage.as_ref().and_then(|stage| stage.stage_points) {
        Some(1.0) => " with 1 point".to_owned(),
        Some(points) => format!(" with {points} points"),
        None if leader.score.is_none() => String::new(),
        None if view.fit.ranked_by == RankedBy::Rating && leader.fitted.elo.is_some() => {
            format!(", rated {} and scoring {}", leader.shown.elo, leader.shown.score)
        }
        None => format!(", scoring {}", percent(leader.score)),
    };
    let sentence = Sentence::about(&leader.name).words(format!(" {verb}{merit}"));
    let Some(second) = view.standings.get(1).filter(|row| row.rank().is_some()) else {
        return sentence.words(".");
    };
    if let Some(tie_break) = second.tie_break().and_then(tie_break_words) {
        return sentence.words(", ahead of ").name(&second.name).words(format!(" on {tie_break}."));
    }
    if view.fit.ranked_by != RankedBy::Rating {
        return sentence.words(".");
    }
    match is_clearly_ahead(leader, second) {
        Some(true) => sentence.words(", clearly ahead of ").name(&second.name).words("."),
        Some(false) => sentence.words(", but within the margins of ").name(&second.name).words("."),
        None => sentence.words("."),
    }
}

/// Whether two fitted ratings are further apart than both their margins together. `None` if either
/// is unrated.
fn is_clearly_ahead(first: &Standing, second: &Standing) -> Option<bool> {
    let gap = first.fitted.elo? - second.fitted.elo?;
    Some(gap > first.fitted.elo_margin? + second.fitted.elo_margin?)
}

/// The headline when several entrants are first together.
fn of_shared_lead(leaders: &[&Standing], is_over: bool) -> Sentence {
    let share = if is_over { " share first place." } else { " share the lead." };
    if leaders.len() > MAX_LEADERS {
        return Sentence::of(format!("{} engines{share}", leaders.len()));
    }
    let mut sentence = Sentence::about(&leaders[0].name);
    for (place, leader) in leaders.iter().enumerate().skip(1) {
        let joint = if place + 1 == leaders.len() { " and " } else { ", " };
        sentence = sentence.words(joint).name(&leader.name);
    }
    sentence.words(share)
}

/// The tie-break's name in a sentence. `None` if the place is shared.
pub(super) fn tie_break_words(tie_break: TieBreak) -> Option<&'static str> {
    match tie_break {
        TieBreak::Buchholz => Some("Buchholz"),
        TieBreak::HeadToHead => Some("head-to-head results"),
        TieBreak::SonnebornBerger => Some("Sonneborn-Berger"),
        TieBreak::Wins => Some("wins"),
        TieBreak::Forfeits => Some("forfeits"),
        TieBreak::Shared => None,
    }
}
