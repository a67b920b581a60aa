//! The knockout. The best two seeds can meet only in the final, the best four only in the
//! semi-finals, and so on. A *tie* is a meeting in the bracket, and not a draw.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::by_rounds::ByRounds;
use super::round::Meeting;
use super::score::{Decider, MeetingScore};
use super::situation::{Presence, Situation};
use super::stage::{FormatKey, FormatRules, PairingRequest, RoundFormat, Stage};
use super::stage_table::StageTable;

inventory::submit!(FormatRules {
    name: "knockout",
    keys: &[FormatKey::TiebreakPairs],
    schedule: ByRounds::alone,
    rounds: Some(&Knockout),
});

struct Knockout;

impl RoundFormat for Knockout {
    /// Each round halves the field, which byes first fill up to a power of two.
    fn rounds(&self, _: &Stage, entrants: usize) -> u64 {
        entrants.next_power_of_two().ilog2().into()
    }

    fn meetings_to_come(&self, table: &StageTable, entrants: usize) -> u64 {
        // Each tie of the latest round leaves one survivor at most.
        let survivors = match table.rounds.last() {
            Some(ties) => ties.iter().filter(|tie| has_survivor(tie)).count(),
            None => entrants,
        };
        // Each meeting puts one of them out.
        survivors.saturating_sub(1) as u64
    }

    fn pair(&self, request: &PairingRequest<'_>) -> Option<Vec<Meeting>> {
        let PairingRequest { field, table, .. } = request;
        let Some(ties) = table.rounds.last() else { return Some(first_round(field)) };
        // The winners of neighbouring ties meet. One whose neighbour has no winner has a bye.
        let mut next = BTreeMap::<usize, Vec<&str>>::new();
        for score in ties {
            if let (Some(winner), Some(tie)) = (&score.winner, score.tie) {
                next.entry(tie / 2).or_default().push(winner);
            }
        }
        if table.rounds_left() == 0 || next.is_empty() {
            return None;
        }
        let meetings = next.values().map(|names| Meeting::new(names[0], names.get(1).copied()));
        Some(meetings.collect())
    }

    /// Names the winner of each tie that is over, and counts the rounds that each entrant has won.
    fn settle(&self, stage: &Stage, table: &mut StageTable, situation: &Situation<'_>) {
        table.is_bracket = true;
        table.round_names = (1..=table.planned_rounds).rev().map(round_name).collect();
        table.weigh_opponents();
        let seeds: HashMap<String, usize> = table.seeds.iter().cloned().zip(0..).collect();
        let first_ties = first_ties(table);

        for round in 0..table.rounds.len() {
            let next_round = table.rounds.get(round + 1).map(|ties| names_in(ties));
            let is_final = round as u64 + 1 == table.planned_rounds;
            for score in &mut table.rounds[round] {
                // Each round merges neighbouring ties, and so halves their numbers.
                score.tie = first_ties.get(&score.engine).map(|tie| tie >> round.min(63));
                if score.games_left == 0 && !self.is_level(stage, score) {
                    name_winner(score, &seeds);
                    confirm_winner(score, next_round.as_ref(), situation);
                    if is_final {
                        confirm_champion(score, situation);
                    }
                    if score.winner.is_none() {
                        score.decided_by = Some(Decider::Nobody);
                    }
                } else if let Some(names) = &next_round {
                    keep_who_went_on(score, names);
                }
                if let Some(&seed) = score.winner.as_ref().and_then(|winner| seeds.get(winner)) {
                    table.standings[seed].rounds_won += 1;
                }
            }
        }
    }

    fn is_bracket(&self) -> bool {
        true
    }

    fn is_level(&self, stage: &Stage, score: &MeetingScore) -> bool {
        score.games_left == 0
            && can_go_on(score) == [true; 2]
            && score.points[0] == score.points[1]
            && score.tiebreak_pairs < stage.tiebreak_pairs
    }
}

/// Whether one side of the tie goes on, or will once it has been played.
fn has_survivor(tie: &MeetingScore) -> bool {
    tie.decided_by != Some(Decider::Nobody)
}

/// The first round among the `seeds`, which come best first. The best have the byes.
fn first_round(seeds: &[&str]) -> Vec<Meeting> {
    // Each doubling puts a new seed beside every old one: the worst beside the best, and so on.
    let mut bracket = vec![0];
    while bracket.len() < seeds.len() {
        let worst = 2 * bracket.len() - 1;
        bracket = bracket.iter().flat_map(|&seed| [seed, worst - seed]).collect();
    }
    let mut meetings = Vec::new();
    let (ties, _) = bracket.as_chunks::<2>();
    for &[high, low] in ties {
        meetings.push(Meeting::new(seeds[high], seeds.get(low).copied()));
    }
    meetings
}

/// The name of the round that leaves so many to play, itself included.
fn round_name(left: u64) -> String {
    match left {
        1 => "final".to_owned(),
        2 => "semi-final".to_owned(),
        3 => "quarter-final".to_owned(),
        _ => format!("last {}", 1u64 << left.min(63)),
    }
}

/// Each entrant's tie in the first round, which fixes its whole path through the bracket.
fn first_ties(table: &StageTable) -> HashMap<String, usize> {
    let mut ties = HashMap::new();
    let Some(first_round) = table.rounds.first() else { return ties };
    for (tie, score) in first_round.iter().enumerate() {
        for name in score.names() {
            ties.insert(name.clone(), tie);
        }
    }
    ties
}

fn names_in(ties: &[MeetingScore]) -> HashSet<String> {
    ties.iter().flat_map(MeetingScore::names).cloned().collect()
}

/// For the engine and for its opponent, whether that side may go on to the next round. It must be
/// present, and have started one of the games if any was played.
fn can_go_on(score: &MeetingScore) -> [bool; 2] {
    let is_paired = [true, score.opponent.is_some()];
    [0, 1].map(|side| {
        is_paired[side] && !score.is_absent[side] && (score.games == 0 || score.has_started[side])
    })
}

/// Names the winner of a tie that has no more to play: the only side that can go on, or else the
/// one ahead on points, then on beans, then by seed. Names nobody if neither can go on.
fn name_winner(score: &mut MeetingScore, seeds: &HashMap<String, usize>) {
    // `Greater` if the engine is ahead, and `Less` if its opponent is.
    let lead = match can_go_on(score) {
        [false, false] => return,
        [true, false] => Ordering::Greater,
        [false, true] => Ordering::Less,
        [true, true] if score.points[0] != score.points[1] => {
            score.points[0].total_cmp(&score.points[1])
        }
        [true, true] if score.beans != 0 => {
            score.decided_by = Some(Decider::Beans);
            score.beans.cmp(&0)
        }
        [true, true] => {
            score.decided_by = Some(Decider::Seed);
            // The better seed has the lower number.
            let opponents_seed = score.opponent.as_ref().and_then(|name| seeds.get(name));
            opponents_seed.cmp(&seeds.get(&score.engine))
        }
    };
    score.winner = if lead.is_lt() { score.opponent.clone() } else { Some(score.engine.clone()) };
}

/// Corrects a tie's winner by what has happened since. If the next round is paired, the winner is
/// whoever is in it. Until then, a winner who no longer competes is struck out.
fn confirm_winner(
    score: &mut MeetingScore,
    next_round: Option<&HashSet<String>>,
    situation: &Situation<'_>,
) {
    if let Some(names) = next_round {
        keep_who_went_on(score, names);
    } else if let Some(winner) = &score.winner
        && !situation.field.competes(winner)
    {
        score.winner = None;
    }
}

/// Strikes out the winner of the final if it has left, or has never played. Byes and walkovers can
/// carry an entrant that far.
fn confirm_champion(score: &mut MeetingScore, situation: &Situation<'_>) {
    if let Some(winner) = &score.winner
        && situation.presence_of(winner) != Presence::Present
    {
        score.winner = None;
    }
}

/// Makes the tie's winner the side that is in the `next_round`, or nobody if neither is. A round
/// that has begun stands, even if a ruling has since changed the result of this tie.
fn keep_who_went_on(score: &mut MeetingScore, next_round: &HashSet<String>) {
    let went_on = score.present_names().find(|name| next_round.contains(*name)).cloned();
    let was_contested = score.games_left == 0 && score.has_started == [true; 2];
    if went_on.is_some() && went_on != score.winner && was_contested {
        score.decided_by = Some(Decider::ResultBeforeRuling);
    }
    score.winner = went_on;
}
