//! Counts results as they come.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use anyhow::ensure;
use serde::Serialize;

use super::elo::Rating;
use super::evidence::Evidence;
use super::missing::Extent;
use super::no_result::{Activity, NoResult};
use super::sample::{Game, Samples};
use super::versions::Versions;
use crate::records::{Archive, Record, Ruling, Termination};
use crate::rules::{MAX_BEANS, Outcome, Player};
use crate::settings::{Event, Format, Plan, Sprt, Stage};

/// A match that would have no result ends once the engine has had so many games without a move.
const GAMES_WITHOUT_A_MOVE: u64 = 10;
/// More names than this in files without settings means damage, and would make a vast crosstable.
const MAX_NAMES: usize = 1024;

/// One engine's results against another, or against all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Results {
    /// Losses, draws and wins.
    pub(crate) games: [u64; 3],
    /// Finished pairs that gave 0, ½, 1, 1½ and 2 points: the pentanomial counts.
    pub(crate) pairs: [u64; 5],
    pub(crate) forfeits: u64,
    /// Those that no ruling has set aside.
    pub(crate) upheld_forfeits: u64,
}

impl Results {
    pub(crate) fn count(&self) -> u64 {
        self.games.iter().sum()
    }

    pub(crate) fn points(&self) -> f64 {
        self.games[2] as f64 + self.games[1] as f64 / 2.0
    }

    pub(super) fn merge(mut self, other: &Results) -> Results {
        self.games.iter_mut().zip(other.games).for_each(|(sum, count)| *sum += count);
        self.pairs.iter_mut().zip(other.pairs).for_each(|(sum, count)| *sum += count);
        self.forfeits += other.forfeits;
        self.upheld_forfeits += other.upheld_forfeits;
        self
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

/// A game that later pairings may rest on.
#[derive(Clone, Copy)]
pub(crate) struct Played {
    pub(crate) engines: [usize; 2],
    /// p1's half points, and its lead in beans.
    pub(crate) halves: usize,
    pub(crate) beans: i64,
}

/// Engines are known by their places in `names`.
#[derive(Default)]
pub(crate) struct Tally {
    names: Vec<String>,
    places: HashMap<String, usize>,
    pub(crate) versions: Versions,
    /// By their numbers. Empty where pairings are dealt in advance.
    played: HashMap<u64, Played>,
    /// The first engine's results against the second. Each meeting is there both ways round.
    results: BTreeMap<[usize; 2], Results>,
    /// What the margins rest on: for each pairing, from its first engine's side, and for each engine.
    by_pairing: HashMap<[usize; 2], Samples>,
    by_engine: Vec<Samples>,
    pub(super) activity: Vec<Activity>,
    pub(super) list: Vec<Game>,
    /// The numbers of the openings and of the lines of play, by their hashes.
    openings: HashMap<u64, usize>,
    lines: HashMap<u64, usize>,
    /// Games whose partner has not come, by pair and by p1 and p2.
    unpaired: HashMap<(u64, [usize; 2]), Game>,
    pub(super) extent: Extent,
    /// Unknown without the match's settings, as are the next six.
    pub(super) format: Option<Format>,
    pub(super) stages: Vec<Stage>,
    pub(super) is_adaptive: bool,
    pub(super) is_endless: bool,
    /// The games of each engine on a ladder.
    pub(super) quota: u64,
    sole_head: Option<usize>,
    own_test: Option<Sprt>,
    /// p2's wins, draws and p1's wins.
    pub(crate) sides: [u64; 3],
    pub(crate) terminations: BTreeMap<Termination, u64>,
    /// Games that came again, and were not counted again.
    pub(crate) repeats: u64,
    /// Games in which p2 saw p1's pick.
    pub(crate) picks_shown: u64,
    /// Empty with more than two engines.
    pub(super) evidence: Evidence,
    pub(crate) rulings: Vec<Ruled>,
    pub(crate) event: Event,
}

impl Tally {
    /// The plan fixes the order of the engines. Without one, it is that of their first games.
    pub(crate) fn new(plan: Option<&Plan>) -> Tally {
        let Some(plan) = plan else { return Tally::default() };
        let mut tally = Tally {
            extent: Extent::new(plan),
            format: Some(plan.format),
            stages: plan.stages(),
            is_adaptive: !plan.is_dealt(),
            is_endless: plan.is_endless(),
            quota: plan.games,
            sole_head: plan.sole_head(),
            own_test: plan.sprt,
            event: plan.event.clone(),
            ..Tally::default()
        };
        if tally.is_adaptive {
            tally.versions = Versions::new(&plan.event.entries);
            Vec::from_iter(tally.versions.labels()).iter().for_each(|name| _ = tally.enter(name));
        }
        plan.engines.iter().for_each(|engine| _ = tally.place(&engine.name));
        tally
    }

    /// Counts an archive. `visit` gets each game once, with the tally up to and with it.
    pub(crate) fn read(
        archive: &Archive,
        mut visit: impl FnMut(Record, &Tally) -> anyhow::Result<()>,
    ) -> anyhow::Result<Tally> {
        let mut tally = Tally::new(archive.plan.as_ref());
        let most = MAX_NAMES.max(tally.names.len());
        archive.each_game(|record, file| {
            let (is_new, name) = (tally.add(&record), file.display());
            ensure!(tally.names.len() <= most, "{name} has over {most} engines");
            if is_new { visit(record, &tally) } else { Ok(()) }
        })?;
        Ok(tally)
    }

    /// Counts a game, unless it has been. Returns whether it was new.
    pub(crate) fn add(&mut self, record: &Record) -> bool {
        if !self.extent.add(record) {
            self.repeats += 1;
            return false;
        }
        // The engine that was entered first is p1 in the odd games.
        self.place(if record.game % 2 == 1 { &record.p1 } else { &record.p2 });
        let [p1, p2] = [Player::P1, Player::P2].map(|player| {
            let (name, entry) =
                (record.name(player), record.slot.map(|it| it.entries[player.index()]));
            let version = entry.and_then(|entry| self.versions.engine(entry, name));
            version.unwrap_or_else(|| self.place(name))
        });
        let halves = match record.result {
            Outcome::Win(Player::P2) => 0,
            Outcome::Draw => 1,
            Outcome::Win(Player::P1) => 2,
        };
        self.sides[halves] += 1;
        if self.is_adaptive {
            let played = Played { engines: [p1, p2], halves, beans: beans(record) };
            self.played.insert(record.game, played);
        }
        *self.terminations.entry(record.termination).or_default() += 1;
        self.picks_shown += u64::from(record.pick_shown);
        if let Some(ruling) = record.ruling.clone() {
            let (p1, p2, result) =
                (record.p1.clone(), record.p2.clone(), record.result.to_string());
            self.rulings.push(Ruled { game: record.game, p1, p2, result, ruling });
        }

        for (player, key) in [(Player::P1, [p1, p2]), (Player::P2, [p2, p1])] {
            self.activity[key[0]].add(record, player);
            let results = self.results.entry(key).or_default();
            results.forfeits += u64::from(record.has_forfeited(player));
            results.upheld_forfeits += u64::from(forfeit_is_upheld(record, player));
        }

        let is_forfeit = record.termination.is_forfeit();
        let opening = number(&mut self.openings, record.fen);
        let line = number(&mut self.lines, (opening, &record.moves, halves, is_forfeit));
        let game = Game { engines: [p1, p2], opening, line, halves, is_forfeit };
        let pair = record.game.div_ceil(2);
        if let Some(partner) = self.count(game, pair)
            && self.names.len() == 2
        {
            self.evidence.add(record.slot.map_or(pair, |slot| slot.round), [partner, game]);
        }
        if self.event.decisions.end.map(|end| end.games).or(self.extent.planned)
            == Some(self.games())
        {
            self.evidence.finish();
        }
        true
    }

    /// Counts a game's result, and returns the other game of its pair if that has come.
    pub(super) fn count(&mut self, game: Game, pair: u64) -> Option<Game> {
        let [p1, p2] = game.engines;
        let partner = self.unpaired.remove(&(pair, [p2, p1]));
        if partner.is_none() {
            self.unpaired.insert((pair, game.engines), game);
        }
        for key @ [engine, opponent] in [[p1, p2], [p2, p1]] {
            let results = self.results.entry(key).or_default();
            results.games[game.halves_of(engine)] += 1;
            if let Some(partner) = partner {
                results.pairs[game.halves_of(engine) + partner.halves_of(engine)] += 1;
            }
            self.by_engine[engine].add(engine, game, partner);
            if engine < opponent {
                self.by_pairing.entry(key).or_default().add(engine, game, partner);
            }
        }
        self.list.push(game);
        partner
    }

    pub(super) fn place(&mut self, name: &str) -> usize {
        self.places.get(name).copied().unwrap_or_else(|| self.enter(name))
    }

    fn enter(&mut self, name: &str) -> usize {
        self.places.insert(name.to_owned(), self.names.len());
        self.names.push(name.to_owned());
        self.by_engine.push(Samples::default());
        self.activity.push(Activity::default());
        self.names.len() - 1
    }

    /// Whether more games are pointless: the test is decided or can learn nothing more from so
    /// many `openings`, or an engine that the match needs does not move.
    pub(crate) fn has_ended(&self, sprt: Option<&Sprt>, openings: u64) -> bool {
        self.no_result(GAMES_WITHOUT_A_MOVE).is_some()
            || sprt.is_some_and(|sprt| self.evidence.has_ended(sprt, openings))
    }

    /// The engine that leaves the match without a result, of those that have had so many `games`.
    pub(super) fn no_result(&self, games: u64) -> Option<NoResult> {
        let head = match self.format {
            Some(_) => self.sole_head,
            None => self.activity.iter().position(|engine| engine.games == self.games()),
        };
        NoResult::find(&self.names, &self.activity, head, games)
    }

    /// What is missing from the whole match, in words. No test ends a shard early.
    pub(super) fn missing(&self) -> Option<String> {
        let test = self.own_test.filter(|_| !self.extent.is_sharded());
        if test.is_some_and(|test| self.evidence.has_ended(&test, 0)) {
            return None;
        }
        self.extent.missing(self.games())
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    pub(crate) fn games(&self) -> u64 {
        self.sides.iter().sum()
    }

    pub(crate) fn games_of(&self, engine: usize) -> u64 {
        self.activity[engine].games
    }

    /// The game of this number, in a format that pairs by results.
    pub(crate) fn game(&self, number: u64) -> Option<Played> {
        self.played.get(&number).copied()
    }

    /// p1 and p2 of the game that was counted last.
    pub(crate) fn last_engines(&self) -> Option<[usize; 2]> {
        self.list.last().map(|game| game.engines)
    }

    /// The game that was counted last, under the names that tell its engines' versions apart.
    pub(crate) fn by_version(&self, mut game: Record) -> Record {
        if let Some(engines) = self.last_engines() {
            [game.p1, game.p2] = engines.map(|engine| self.names[engine].clone());
        }
        game
    }

    /// Whether the standings have a row for it. One that has left a ladder has none.
    pub(super) fn is_listed(&self, engine: usize) -> bool {
        match self.stages.is_empty() {
            true => !self.versions.is_retired(engine),
            false => self.versions.is_shown(engine),
        }
    }

    pub(crate) fn between(&self, engine: usize, opponent: usize) -> Results {
        self.results.get(&[engine, opponent]).copied().unwrap_or_default()
    }

    /// The rating of a pairing's first engine.
    pub(crate) fn rating(&self, pairing: [usize; 2]) -> Option<Rating> {
        self.by_pairing.get(&pairing)?.rating()
    }

    pub(super) fn overall_rating(&self, engine: usize) -> Option<Rating> {
        self.by_engine[engine].rating()
    }

    pub(crate) fn llr(&self, pairing: [usize; 2], sprt: &Sprt) -> f64 {
        self.by_pairing.get(&pairing).map_or(0.0, |samples| samples.llr(sprt))
    }

    /// The LLR that a test of the first engine against the second goes by.
    pub(crate) fn test_llr(&self, sprt: &Sprt) -> f64 {
        self.evidence.llr(sprt)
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

/// p1's lead in beans, as it counts in a level tie.
fn beans(record: &Record) -> i64 {
    let sign = match record.result {
        Outcome::Win(Player::P1) => 1,
        Outcome::Draw => 0,
        Outcome::Win(Player::P2) => -1,
    };
    match (record.termination, record.proof) {
        _ if record.ruling.as_ref().is_some_and(|it| it.original != record.result) => sign,
        (Termination::Normal, _) => i64::from(record.score[0]) - i64::from(record.score[1]),
        (Termination::Adjudicated, Some([least, most])) => 0.max(least).min(most).into(),
        (Termination::Adjudicated, None) => sign,
        // Or an engine could limit a loss by crashing.
        _ => sign * i64::from(MAX_BEANS),
    }
}

/// A ruling sets a forfeit aside by giving the player more than it had.
fn forfeit_is_upheld(record: &Record, player: Player) -> bool {
    let is_unchanged = record.ruling.as_ref().is_none_or(|it| it.original == record.result);
    record.has_forfeited(player)
        && (is_unchanged || record.result == Outcome::Win(player.opponent()))
}

/// Numbers values from 0, in the order in which they first come.
fn number(known: &mut HashMap<u64, usize>, value: impl Hash) -> usize {
    let next = known.len();
    *known.entry(BuildHasherDefault::<DefaultHasher>::new().hash_one(value)).or_insert(next)
}
