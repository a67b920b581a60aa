//! The Swiss: those closest in points meet, and never twice.
//!
//! Byes and walkovers follow article C.04.1 of FIDE's handbook, and the tie-breaks follow article 16
//! of C.07, as it stands from 2026.

use std::collections::HashMap;

use anyhow::bail;

use super::by_rounds::ByRounds;
use super::lot::by_lot;
use super::matching::{Partners, Unmet, unevenness};
use super::round::Meeting;
use super::score::Decider;
use super::situation::Situation;
use super::stage::{FormatKey, FormatRules, PairingRequest, RoundFormat, Stage};
use super::stage_table::{Side, StageTable};

inventory::submit!(FormatRules {
    name: "swiss",
    keys: &[FormatKey::Rounds],
    schedule: ByRounds::alone,
    rounds: Some(&Swiss),
});

/// No field can play more, so a stored plan that asks for more is shown as having so many.
const MAX_ROUNDS: u64 = 1024;

struct Swiss;

impl RoundFormat for Swiss {
    /// The rounds that were asked for, or else as many as a knockout would have.
    fn rounds(&self, stage: &Stage, entrants: usize) -> u64 {
        // So many leave at most one entrant who has won every meeting.
        let halvings = entrants.next_power_of_two().ilog2().into();
        stage.rounds.unwrap_or(halvings).min(MAX_ROUNDS)
    }

    fn meetings_to_come(&self, table: &StageTable, entrants: usize) -> u64 {
        table.rounds_left() * (entrants / 2) as u64
    }

    /// Pairs those who are closest in points and have not met. Equals are ordered by lot.
    fn pair(&self, request: &PairingRequest<'_>) -> Option<Vec<Meeting>> {
        let PairingRequest { field, table, seed, stream, .. } = *request;
        if table.rounds_left() == 0 || field.len() < 2 {
            return None;
        }
        let points: HashMap<&str, f64> =
            table.standings.iter().map(|placing| (placing.name.as_str(), placing.points)).collect();
        let halves =
            Vec::from_iter(field.iter().map(|name| 2.0 * points.get(name).unwrap_or(&0.0)));
        let mut order = by_lot(field.len(), seed, stream);
        order.sort_by(|&a, &b| halves[b].total_cmp(&halves[a]));
        let partners = choose_round(&unmet(request), &order, &halves, table.rounds_left())?;
        Some(meetings(field, &order, &partners))
    }

    fn check(&self, request: &PairingRequest<'_>) -> anyhow::Result<()> {
        let PairingRequest { stage, field, table, .. } = *request;
        let Some(wanted) = stage.rounds else { return Ok(()) };
        let unmet = unmet(request);
        if field.len() < 2 || unmet.lasts(table.rounds_left()) {
            return Ok(());
        }
        let possible = (1..table.rounds_left()).take_while(|&rounds| unmet.lasts(rounds)).count();
        bail!(
            "{} entrants cannot play {wanted} rounds of a Swiss without meeting twice; give \
             --rounds {} or fewer, or play a round robin",
            field.len(),
            table.rounds.len() + possible
        )
    }

    /// Adds up the Buchholz and Sonneborn-Berger tie-breaks, with FIDE's rules for unplayed rounds.
    fn settle(&self, _: &Stage, table: &mut StageTable, _: &Situation<'_>) {
        table.shows_buchholz = true;
        let sides = table.sides();
        let adjusted = adjusted_points(table, &sides);
        let all_drawn = table.games.iter().sum::<u64>() as f64 / 2.0;
        let mut rounds_missed = vec![table.rounds.len(); table.seeds.len()];
        for side in &sides {
            let placing = &mut table.standings[side.seed];
            // A round without play is against a dummy with the entrant's own points, up to a limit.
            let opponents_points = match side.opponent {
                Some(opponent) if !side.is_unplayed => adjusted[opponent],
                Some(opponent) => placing.points.min(adjusted[opponent]),
                None => placing.points.min(all_drawn),
            };
            placing.add_opponent(opponents_points, side.points);
            rounds_missed[side.seed] = rounds_missed[side.seed].saturating_sub(1);
        }
        // So is each round in which an entrant was not paired at all.
        for (placing, missed) in table.standings.iter_mut().zip(rounds_missed) {
            placing.buchholz += missed as f64 * placing.points.min(all_drawn);
        }
    }
}

/// Each seed's points, as its opponents' tie-breaks count them. Once an entrant has left, each
/// round in which it was not paired counts as drawn, so that its opponents do not suffer for it.
fn adjusted_points(table: &StageTable, sides: &[Side]) -> Vec<f64> {
    // For each seed, the round after the last that it was there for.
    let mut first_missed = vec![0; table.seeds.len()];
    for side in sides {
        let missed_whole_meeting = side.is_absent && side.is_unplayed;
        if !missed_whole_meeting {
            first_missed[side.seed] = side.round + 1;
        }
    }
    let mut adjusted = Vec::new();
    for (placing, &first) in table.standings.iter().zip(&first_missed) {
        let games_missed: u64 = table.games[first..].iter().sum();
        adjusted.push(placing.points + games_missed as f64 / 2.0);
    }
    // A round that it was paired for and lost by a walkover stays lost.
    for side in sides.iter().filter(|side| side.round >= first_missed[side.seed]) {
        adjusted[side.seed] -= table.games[side.round] as f64 / 2.0;
    }
    adjusted
}

/// Who of the field may still meet. Two who were paired and played no game may be paired again.
fn unmet(request: &PairingRequest<'_>) -> Unmet {
    let PairingRequest { field, table, .. } = request;
    let places: HashMap<&str, usize> = field.iter().copied().zip(0..).collect();
    let mut unmet = Unmet::new(field.len());
    let place_of = |name: &String| places.get(name.as_str()).copied();
    for score in table.meetings() {
        if !score.is_unplayed()
            && let Some(first) = place_of(&score.engine)
            && let Some(second) = score.opponent.as_ref().and_then(place_of)
        {
            unmet.bar([first, second]);
        }
        // Whoever has had points without playing gets no bye.
        if matches!(score.decided_by, Some(Decider::Bye | Decider::Walkover)) {
            for place in score.present_names().filter_map(place_of) {
                unmet.bar_bye(place);
            }
        }
    }
    unmet
}

/// The round that pairs those closest in points, if the later rounds can still be paired after it.
/// Otherwise the most even of some drawn rounds that allow that, or failing those, the closest
/// after all. `None` if not even this round can be paired.
fn choose_round(
    unmet: &Unmet,
    order: &[usize],
    halves: &[f64],
    rounds_left: u64,
) -> Option<Partners> {
    let leaves_a_way = |round: &Partners| unmet.after(round).lasts(rounds_left - 1);
    let closest = unmet.closest(order, halves)?;
    if leaves_a_way(&closest) {
        return Some(closest);
    }
    let mut drawn = unmet.draw(rounds_left).unwrap_or_default();
    drawn.sort_by(|a, b| unevenness(a, halves).total_cmp(&unevenness(b, halves)));
    drawn.into_iter().find(leaves_a_way).or(Some(closest))
}

/// The meetings from the top of the `order` down, and then the bye.
fn meetings(field: &[&str], order: &[usize], partners: &Partners) -> Vec<Meeting> {
    let mut is_listed = vec![false; field.len()];
    let mut meetings = Vec::new();
    for &entrant in order {
        let partner = partners[entrant];
        if !is_listed[entrant] && partner != entrant {
            meetings.push(Meeting::new(field[entrant], Some(field[partner])));
            is_listed[partner] = true;
        }
    }
    let bye = order.iter().find(|&&entrant| partners[entrant] == entrant);
    if let Some(&entrant) = bye {
        meetings.push(Meeting::new(field[entrant], None));
    }
    meetings
}
