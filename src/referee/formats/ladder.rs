//! A ladder plays the pair that is expected to tell most about the ranking.
//!
//! Each gap between near neighbours is in doubt, and matters as much as it could turn out the other
//! way. A pair's gain is the doubt that it takes from all those gaps, by the ratings' covariance.

use super::field::Entrant;
use super::lot::by_lot;
use super::schedule::{NextStep, Outlook, Schedule};
use super::situation::{Load, Pair, Situation};
use super::stage::{Format, FormatRules};
use super::stage_table::StageTable;
use crate::referee::stats::{Belief, Groups};

const RULES: FormatRules = FormatRules {
    name: "ladder",
    keys: &[],
    schedule: |stage| Box::new(Ladder { quota: stage.games, run: None }),
    rounds: None,
};

inventory::submit!(RULES);

impl Format {
    /// What a contest plays that takes in entries as they land.
    pub(crate) const FOR_WATCHING: Format = Format::of(&RULES);
}

/// A pair's gain is slow to find, so it is found for the neediest engines' likeliest opponents.
const NEEDIEST: usize = 4;
const LIKELIEST: usize = 8;
/// The share of its gain that a pair keeps if one of its engines has had all its games.
const SURPLUS: f64 = 0.25;

struct Ladder {
    /// The games that each engine is to have, unless only time or the manager ends the ladder.
    quota: Option<u64>,
    /// Made when the first pair is asked for.
    run: Option<LadderRun>,
}

/// Inside a run, a *rung* is a place among the engines that can play now.
struct LadderRun {
    engines: Vec<usize>,
    belief: Belief,
    /// The pairs of which a kill left one game.
    unfinished: Vec<Pair>,
}

/// Two rungs that are near in the ranking, and how much the doubt between them matters.
struct Gap {
    rungs: [usize; 2],
    weight: f64,
}

impl Schedule for Ladder {
    /// Finishes a half-played pair if there is one. Otherwise plays the pair that tells most, or,
    /// once quota or budget are used up, one that links engines whose ratings do not yet compare.
    fn next(&mut self, situation: &Situation<'_>, load: &Load<'_>) -> NextStep {
        // A pair that waited would be chosen by results that are out of date.
        if load.in_play.len() >= load.slots {
            return NextStep::Wait;
        }
        let run = self.run.get_or_insert_with(|| LadderRun::new(situation));
        if let Some(pair) = run.unfinished.pop() {
            return NextStep::Play(pair);
        }
        let quota = self.quota.unwrap_or(u64::MAX);
        let chosen =
            if situation.fits(load, 2) { run.choose(situation, load, quota) } else { None };
        match chosen.or_else(|| run.bridge(situation, load)) {
            Some(rungs) => {
                let engines = rungs.map(|rung| run.engines[rung]);
                NextStep::Play(pair(situation, situation.free_pair, engines))
            }
            None => NextStep::Wait,
        }
    }

    fn outlook(&self, situation: &Situation<'_>, _: &[StageTable]) -> Outlook {
        let engines =
            Vec::from_iter(situation.field.competitors().filter_map(|entrant| entrant.present));
        let to_link = games_to_link(situation, &engines);
        let to_quota = match (situation.decisions.end, self.quota) {
            (Some(_), _) => Some(0),
            (None, Some(quota)) => Some(games_to_quota(situation, &engines, quota)),
            (None, None) => None,
        };
        let missing = match to_quota {
            Some(games @ 1..) => Some(format!("at least {} games", games.max(to_link))),
            _ if to_link > 0 => Some("the games that link everyone".to_owned()),
            _ => None,
        };
        let planned = to_quota.map(|games| situation.tally.games() + games.max(to_link));
        Outlook { planned, is_exact: false, missing }
    }

    /// Each entrant has its quota, and a game counts for two of them.
    fn size(&self, entrants: usize) -> Option<u64> {
        Some(self.quota?.saturating_mul(entrants as u64) / 2)
    }

    /// Each pair is chosen by the results so far, so something rests on all but the latest.
    fn rests_on(&self, situation: &Situation<'_>, pair: u64) -> bool {
        let next_pair = pair + 1;
        next_pair < situation.free_pair
    }
}

/// What is left to play of the pair of this number. The odd-numbered pairs begin with the race.
fn pair(situation: &Situation<'_>, number: u64, engines: [usize; 2]) -> Pair {
    situation.numbered_pair(number, engines, number % 2 == 1)
}

/// Which engines the games link. Old versions link those that they met.
fn links(situation: &Situation<'_>) -> Groups {
    let mut links = Groups::new(situation.field.engines());
    for pairing in situation.tally.pairings() {
        links.link(pairing);
    }
    links
}

/// The fewest games that would link these engines: a pair for each group but the first.
fn games_to_link(situation: &Situation<'_>, engines: &[usize]) -> u64 {
    let mut links = links(situation);
    let mut leaders = Vec::from_iter(engines.iter().map(|&engine| links.leader(engine)));
    leaders.sort_unstable();
    leaders.dedup();
    2 * leaders.len().saturating_sub(1) as u64
}

/// The fewest games that would give each of these engines its quota.
fn games_to_quota(situation: &Situation<'_>, engines: &[usize], quota: u64) -> u64 {
    if engines.len() < 2 {
        return 0;
    }
    let mut most_lacking = 0;
    let mut all_lacking = 0u64;
    for &engine in engines {
        let lacking = quota.saturating_sub(situation.tally.overall(engine).count());
        most_lacking = most_lacking.max(lacking);
        all_lacking = all_lacking.saturating_add(lacking);
    }
    // A game counts for two engines.
    let games = most_lacking.max(all_lacking / 2);
    // Games come in pairs, so this rounds up to an even number.
    games.saturating_add(1) / 2 * 2
}

impl LadderRun {
    /// Starts a run among the engines that can play now, and finds their half-played pairs.
    fn new(situation: &Situation<'_>) -> LadderRun {
        let Situation { field, ledger, .. } = *situation;
        let engines = Vec::from_iter(field.competitors().filter_map(Entrant::ready_engine));
        let lineages = field.entrants().iter().map(|entrant| entrant.versions.clone()).collect();
        let mut unfinished = Vec::new();
        for (number, game) in ledger.games().rev() {
            let [p1, p2] = game.engines;
            let sides_in_first_game = if number % 2 == 1 { [p1, p2] } else { [p2, p1] };
            let rest = pair(situation, number.div_ceil(2), sides_in_first_game);
            let can_both_play = engines.contains(&p1) && engines.contains(&p2);
            if rest.is_due.contains(&true) && can_both_play {
                unfinished.push(rest);
            }
        }
        LadderRun { belief: Belief::new(lineages, engines.clone()), engines, unfinished }
    }

    /// The rungs of each game of the ladder that is in play.
    fn in_play(&self, load: &Load<'_>) -> Vec<[usize; 2]> {
        let rung = |engine: usize| self.engines.iter().position(|&other| other == engine);
        load.in_play.values().filter_map(|&[p1, p2]| Some([rung(p1)?, rung(p2)?])).collect()
    }

    /// How many games each rung has in play.
    fn games_in_play(&self, load: &Load<'_>) -> Vec<u64> {
        let mut games = vec![0; self.engines.len()];
        for rung in self.in_play(load).into_iter().flatten() {
            games[rung] += 1;
        }
        games
    }

    /// Brings the ratings up to date, and gives the rungs from the weakest up. Equals go by lot.
    fn rank(&mut self, situation: &Situation<'_>) -> Vec<usize> {
        self.belief.update(situation.tally);
        let mut ranking = by_lot(self.engines.len(), situation.seed, situation.free_pair);
        ranking.sort_by(|&a, &b| self.belief.rating(a).total_cmp(&self.belief.rating(b)));
        ranking
    }

    /// The two rungs whose pair of games would tell most about the ranking. `None` once every
    /// engine has had its `quota` of games.
    fn choose(
        &mut self,
        situation: &Situation<'_>,
        load: &Load<'_>,
        quota: u64,
    ) -> Option<[usize; 2]> {
        let count = self.engines.len();
        let busy = self.games_in_play(load);
        // Each rung's games, with those in play.
        let mut games = Vec::new();
        for (rung, &engine) in self.engines.iter().enumerate() {
            games.push(situation.tally.overall(engine).count() + busy[rung]);
        }
        let fewest = *games.iter().min()?;
        if fewest >= quota {
            return None;
        }

        let ranking = self.rank(situation);
        let belief = &self.belief;
        let gaps = gaps(belief, &ranking);
        let needs = needs(belief, &gaps, count);
        // What one more game is worth to each rung. Those in play will tell much of what it would.
        let mut worth = Vec::new();
        for rung in 0..count {
            let share = if games[rung] < quota { 1.0 } else { SURPLUS };
            worth.push(share / (1.0 + busy[rung] as f64));
        }

        // Whoever has fewer than the `least` games goes first, so that nobody waits for a first
        // pair, or falls far behind on a poor start. Each game counts for two engines in the mean.
        let quarter_of_mean = situation.tally.games() / count as u64 / 2;
        let least = 2 + quarter_of_mean.min(quota);
        let due_below = if fewest < least { least.min(quota) } else { quota };
        let due = ranking.iter().copied().filter(|&rung| games[rung] < due_below);

        let mut candidates = Vec::new();
        for needy in best(NEEDIEST, due, |&rung| needs[rung] * worth[rung]) {
            let others = ranking.iter().copied().filter(|&other| other != needy);
            let rough_merit = |&other: &usize| worth[other] * promise(belief, [needy, other]);
            for other in best(LIKELIEST, others, rough_merit) {
                candidates.push([needy, other]);
            }
        }
        let merit = |&[a, b]: &[usize; 2]| worth[a] * worth[b] * gain(belief, &gaps, [a, b]);
        best(1, candidates.into_iter(), merit).pop()
    }

    /// The two rungs that are nearest in rating, of those that no chain of games links. `None` if
    /// all are linked, and only then do all the ratings compare.
    fn bridge(&mut self, situation: &Situation<'_>, load: &Load<'_>) -> Option<[usize; 2]> {
        let mut links = links(situation);
        for rungs in self.in_play(load) {
            links.link(rungs.map(|rung| self.engines[rung]));
        }
        let leaders = Vec::from_iter(self.engines.iter().map(|&engine| links.leader(engine)));
        if leaders.iter().all(|&leader| leader == leaders[0]) {
            return None;
        }
        let ranking = self.rank(situation);
        let belief = &self.belief;
        let neighbours = ranking.windows(2).map(|rungs| [rungs[0], rungs[1]]);
        let unlinked = neighbours.filter(|&[a, b]| leaders[a] != leaders[b]);
        // This is the gap negated, so that the smallest gap is the best.
        let nearness =
            |&[weaker, stronger]: &[usize; 2]| belief.rating(weaker) - belief.rating(stronger);
        best(1, unlinked, nearness).pop()
    }
}

/// The gaps from each rung to those 1, 2, 4, 8... places further on in the `ranking`. Each stands
/// for all that are about as far, and weighs more the likelier its order is wrong.
fn gaps(belief: &Belief, ranking: &[usize]) -> Vec<Gap> {
    let mut gaps = Vec::new();
    let mut apart = 1;
    while apart < ranking.len() {
        for (&a, &b) in ranking.iter().zip(&ranking[apart..]) {
            let variance = belief.variance([a, b]).max(f64::MIN_POSITIVE);
            let z_squared = (belief.rating(a) - belief.rating(b)).powi(2) / variance;
            // Heavier in the tails than the normal density, so that no gap is ever taken as settled.
            let density = (1.0 + z_squared / 4.0).powi(-2) / variance.sqrt();
            gaps.push(Gap { rungs: [a, b], weight: density * apart as f64 });
        }
        apart *= 2;
    }
    gaps
}

/// For each rung, how much it needs games: its part of the uncertainty in the `gaps`.
fn needs(belief: &Belief, gaps: &[Gap], rungs: usize) -> Vec<f64> {
    let mut needs = vec![0.0; rungs];
    for gap in gaps {
        let shared = belief.covariance(gap.rungs[0], gap.rungs[1]);
        for rung in gap.rungs {
            needs[rung] += gap.weight * (belief.covariance(rung, rung) - shared).powi(2);
        }
    }
    needs
}

/// A quick guess at `gain`: it grows with the share of the variance between these two that a pair
/// of games would remove.
fn promise(belief: &Belief, rungs: [usize; 2]) -> f64 {
    let learned = belief.information(rungs) * belief.variance(rungs);
    learned / (1.0 + 2.0 * learned)
}

/// How much a pair of games between these two would lower the weighted variance of the `gaps`.
fn gain(belief: &Belief, gaps: &[Gap], rungs: [usize; 2]) -> f64 {
    // The pair's result moves each rating in proportion to this.
    let shifts = belief.covariance_with_gap(rungs);
    let weighted_shift =
        |gap: &Gap| gap.weight * (shifts[gap.rungs[0]] - shifts[gap.rungs[1]]).powi(2);
    let total_shift: f64 = gaps.iter().map(weighted_shift).sum();
    let information = 2.0 * belief.information(rungs);
    total_shift * information / (1.0 + information * belief.variance(rungs))
}

/// The `count` items with the highest `merit`, the best first. Equals keep their order.
fn best<T>(count: usize, all: impl Iterator<Item = T>, merit: impl Fn(&T) -> f64) -> Vec<T> {
    let mut with_merits = Vec::from_iter(all.map(|item| (merit(&item), item)));
    with_merits.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    with_merits.into_iter().take(count).map(|(_, item)| item).collect()
}
