//! Counts results as they come. It keeps a bit for each game, and with two engines a hash too.

use std::collections::{BTreeMap, HashMap};

use anyhow::ensure;
use serde::Serialize;

use super::elo::Rating;
use super::evidence::Evidence;
use super::sprt::Verdict;
use crate::records::{Archive, GameSet, Record, Ruling, Termination};
use crate::rules::{Outcome, Player};
use crate::settings::{Event, Plan, Sprt};

/// More names than this in files without settings means damage, and would make a vast crosstable.
const MAX_NAMES: usize = 1000;

/// One engine's results against another, or against all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Results {
    /// Losses, draws and wins.
    pub(crate) games: [u64; 3],
    /// Finished pairs that gave 0, ½, 1, 1½ and 2 points: the pentanomial counts.
    pub(crate) pairs: [u64; 5],
    pub(crate) forfeits: u64,
}

impl Results {
    pub(crate) fn count(&self) -> u64 {
        self.games.iter().sum()
    }

    pub(crate) fn points(&self) -> f64 {
        self.games[2] as f64 + self.games[1] as f64 / 2.0
    }

    /// From the pairs, which cancel an opening's bias. From single games only until a pair ends.
    pub(crate) fn rating(&self) -> Option<Rating> {
        Rating::new(&self.pairs).or_else(|| Rating::new(&self.games))
    }

    /// From the same counts as `rating`.
    pub(crate) fn llr(&self, sprt: &Sprt) -> f64 {
        if self.pairs == [0; 5] { sprt.llr(&self.games) } else { sprt.llr(&self.pairs) }
    }

    fn merge(mut self, other: &Results) -> Results {
        self.games.iter_mut().zip(other.games).for_each(|(sum, count)| *sum += count);
        self.pairs.iter_mut().zip(other.pairs).for_each(|(sum, count)| *sum += count);
        Results { forfeits: self.forfeits + other.forfeits, ..self }
    }
}

/// A game whose result an arbiter has set.
#[derive(Clone, Serialize)]
pub(crate) struct Ruled {
    pub(crate) game: u64,
    pub(crate) p1: String,
    pub(crate) p2: String,
    pub(crate) result: String,
    #[serde(flatten)]
    pub(crate) ruling: Ruling,
}

/// Engines are known by their places in `names`.
#[derive(Default)]
pub(crate) struct Tally {
    names: Vec<String>,
    /// The first engine's results against the second. Each meeting is there both ways round.
    results: BTreeMap<[usize; 2], Results>,
    played: GameSet,
    /// The half points of games whose partner has not come, by pair and by p1 and p2.
    unpaired: HashMap<(u64, [usize; 2]), usize>,
    /// p2's wins, draws and p1's wins.
    pub(crate) sides: [u64; 3],
    pub(crate) terminations: BTreeMap<Termination, u64>,
    /// Games that came again, and were not counted again.
    pub(crate) repeats: u64,
    /// Games in which p2 saw p1's pick.
    pub(crate) picks_shown: u64,
    /// Empty with more than two engines.
    pub(crate) evidence: Evidence,
    pub(crate) rulings: Vec<Ruled>,
    pub(crate) event: Event,
}

impl Tally {
    /// The plan fixes the order of the engines. Without one, it is that of their first games.
    pub(crate) fn new(plan: Option<&Plan>) -> Tally {
        let engines = plan.iter().flat_map(|plan| &plan.engines);
        let event = plan.map(|plan| plan.event.clone()).unwrap_or_default();
        Tally {
            names: engines.map(|engine| engine.name.clone()).collect(),
            event,
            ..Tally::default()
        }
    }

    /// Counts an archive. `visit` gets each game once, with the tally up to and with it.
    pub(crate) fn read(
        archive: &Archive,
        mut visit: impl FnMut(Record, &Tally) -> anyhow::Result<()>,
    ) -> anyhow::Result<Tally> {
        let mut tally = Tally::new(archive.plan.as_ref());
        archive.each_game(|record, file| {
            let (is_new, name) = (tally.add(&record), file.display());
            ensure!(tally.names.len() <= MAX_NAMES, "{name} has over {MAX_NAMES} engines");
            if is_new { visit(record, &tally) } else { Ok(()) }
        })?;
        Ok(tally)
    }

    /// Counts a game, unless it has been. Returns whether it was new.
    pub(crate) fn add(&mut self, record: &Record) -> bool {
        if !self.played.insert(record.game) {
            self.repeats += 1;
            return false;
        }
        // The engine that was entered first is p1 in the odd games.
        self.place(if record.game % 2 == 1 { &record.p1 } else { &record.p2 });
        let (p1, p2) = (self.place(&record.p1), self.place(&record.p2));
        let halves = match record.result {
            Outcome::Win(Player::P2) => 0,
            Outcome::Draw => 1,
            Outcome::Win(Player::P1) => 2,
        };
        self.sides[halves] += 1;
        *self.terminations.entry(record.termination).or_default() += 1;
        self.picks_shown += u64::from(record.pick_shown);
        if self.names.len() == 2 {
            self.evidence.add(record, p1, halves);
        }
        if let Some(ruling) = record.ruling.clone() {
            let (p1, p2, result) =
                (record.p1.clone(), record.p2.clone(), record.result.to_string());
            self.rulings.push(Ruled { game: record.game, p1, p2, result, ruling });
        }

        let pair = record.game.div_ceil(2);
        let both = self.unpaired.remove(&(pair, [p2, p1])).map(|theirs| halves + 2 - theirs);
        if both.is_none() {
            self.unpaired.insert((pair, [p1, p2]), halves);
        }
        for (player, key, game, pair) in [
            (Player::P1, [p1, p2], halves, both),
            (Player::P2, [p2, p1], 2 - halves, both.map(|both| 4 - both)),
        ] {
            let results = self.results.entry(key).or_default();
            results.games[game] += 1;
            results.forfeits += u64::from(record.has_forfeited(player));
            pair.into_iter().for_each(|pair| results.pairs[pair] += 1);
        }
        true
    }

    fn place(&mut self, name: &str) -> usize {
        self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    pub(crate) fn played(&self) -> &GameSet {
        &self.played
    }

    pub(crate) fn games(&self) -> u64 {
        self.sides.iter().sum()
    }

    pub(crate) fn between(&self, engine: usize, opponent: usize) -> Results {
        self.results.get(&[engine, opponent]).copied().unwrap_or_default()
    }

    /// The LLR of the first engine against the second, without pairs that repeat, and its verdict.
    pub(crate) fn test(&self, sprt: &Sprt) -> (f64, Option<Verdict>) {
        let llr = Results { pairs: self.evidence.pairs, ..self.between(0, 1) }.llr(sprt);
        // What is left without the repeats may be a skewed sample, so all the pairs must lean its way.
        let stands =
            |_: &Verdict| self.evidence.can_decide() && llr * self.between(0, 1).llr(sprt) >= 0.0;
        (llr, sprt.verdict(llr).filter(stands))
    }

    pub(crate) fn has_ended(&self, sprt: Option<&Sprt>, openings: u64) -> bool {
        let evidence = &self.evidence;
        let pairs = evidence.pairs.iter().sum::<u64>();
        let is_stuck = evidence.repeats_in_a_row >= openings.max(500)
            || pairs >= 10 && !evidence.both_have_moved();
        sprt.is_some_and(|sprt| is_stuck || self.test(sprt).1.is_some())
    }

    pub(crate) fn overall(&self, engine: usize) -> Results {
        let all = self.results.range([engine, 0]..=[engine, usize::MAX]);
        all.fold(Results::default(), |sum, (_, results)| sum.merge(results))
    }

    /// The engines that have met, each two once.
    pub(crate) fn pairings(&self) -> impl Iterator<Item = [usize; 2]> {
        self.results.keys().copied().filter(|[first, second]| first < second)
    }
}
