//! The settings that decide a match's games. They are stored, and may not change on resuming.

use anyhow::{Context, ensure};
use clap::builder::ArgPredicate;
use clap::value_parser;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entry::Entry;
use super::event::Event;
use super::format::{Format, Qualifiers, Stage, stage_meetings};
use super::layer::Layer;
use super::sprt::Sprt;
use crate::io::as_text;
use crate::rules::{MAX_BEANS, Rules, Start};

pub(super) const SCHEDULE: &str = "Schedule";
pub(super) const GAMES: &str = "Games";
/// The games of a match that something else is to end.
pub(crate) const ENDLESS: u64 = 1_000_000_000;
const MAX_STAGES: usize = 16;

/// Each field is a flag and a key. One with `arg(skip)` is made from others, by `Settings::read`.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Plan {
    #[arg(skip)]
    pub(crate) engines: Vec<Entry>,

    /// Who meets whom
    #[arg(long, help_heading = SCHEDULE, default_value = "round-robin")]
    pub(crate) format: Format,

    /// Games in each meeting, or on a ladder for each engine. With --sprt the default is 1000000,
    /// and with --budget as many as fit
    #[arg(long, help_heading = SCHEDULE, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    #[arg(default_value_t = 100, default_value_if("sprt", ArgPredicate::IsPresent, "1000000"))]
    #[arg(default_value_if("budget", ArgPredicate::IsPresent, "1000000000"))]
    pub(crate) games: u64,

    /// Short for --format gauntlet: the first engine plays each of the others
    #[arg(long, help_heading = SCHEDULE)]
    #[serde(skip)]
    pub(crate) gauntlet: bool,

    /// The first N engines of a gauntlet play each of the others, and not each other
    #[arg(long, help_heading = SCHEDULE, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u16).range(1..))]
    pub(crate) heads: u16,

    /// The rounds of a Swiss [default: log2 of the field, rounded up]
    #[arg(long, help_heading = SCHEDULE, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub(crate) rounds: Option<u64>,

    /// The further pairs that a level knockout tie plays at most, before beans decide it
    #[arg(long, help_heading = SCHEDULE, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = value_parser!(u64).range(..=1000))]
    pub(crate) tiebreak_pairs: u64,

    /// Those of a settings file, in place of `format`.
    #[arg(skip)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) stages: Vec<Stage>,

    /// simultaneous or alternating
    #[arg(long, help_heading = GAMES, default_value_t)]
    #[serde(with = "as_text")]
    pub(crate) start: Start,

    #[arg(skip)]
    #[serde(flatten)]
    pub(crate) rules: Rules,

    /// A fingerprint of the openings, so that their file may move but not change.
    #[arg(skip)]
    pub(crate) openings: Option<String>,

    /// Make a level opening for each pair from the seed, so that no game shows another's
    #[arg(long, help_heading = GAMES)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) fresh_openings: bool,

    /// Take the openings in the file's order, instead of shuffling them
    #[arg(long, help_heading = GAMES)]
    pub(crate) in_order: bool,

    /// Decides the order of the openings, and all else that is left to chance
    #[arg(long, help_heading = GAMES, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,

    #[arg(skip)]
    pub(crate) sprt: Option<Sprt>,

    /// End a game once its result is proved, trying from this many live beans down
    #[arg(long, help_heading = GAMES, value_name = "BEANS")]
    #[arg(value_parser = value_parser!(u8).range(1..=i64::from(MAX_BEANS)))]
    pub(crate) adjudicate: Option<u8>,

    #[arg(skip)]
    #[serde(skip)]
    pub(crate) event: Event,
}

impl Default for Plan {
    fn default() -> Plan {
        Layer::default().parse().expect("the declared defaults are valid")
    }
}

impl Plan {
    /// Settles the format, from the `layer` that the plan was read from and from those of its stages.
    pub(super) fn set_format(&mut self, layer: &Layer, stages: &[Layer]) -> anyhow::Result<()> {
        let is_given = |key| layer.values(key).count() > 0;
        if self.gauntlet {
            let format = std::mem::replace(&mut self.format, Format::Gauntlet);
            let is_clear = !is_given("format") || format == Format::Gauntlet;
            ensure!(is_clear, "expected one format, found --gauntlet and --format {format}");
        }
        ensure!(
            stages.is_empty() || !is_given("format") && !self.gauntlet,
            "each [[stage]] has its own format, so give no other"
        );
        ensure!(stages.len() <= MAX_STAGES, "expected at most {MAX_STAGES} stages");
        for (number, own) in (1..).zip(stages) {
            let read = || {
                own.check_keys(&["format", "games", "rounds", "tiebreak-pairs", "best"])?;
                let (plan, best) = (Layer::stack([layer, own]).parse::<Plan>()?, own.parse()?);
                let (Qualifiers { best }, has_games) = (best, own.values("games").count() > 0);
                let games = if has_games { plan.games } else { self.games };
                check_keys_of(&[plan.format], own)?;
                anyhow::Ok(Stage { best, games, ..plan.as_stage() })
            };
            let stage = read().with_context(|| format!("stage {number}"))?;
            self.stages.push(stage);
        }
        let stages = self.stages();
        stages.iter().enumerate().try_for_each(|(place, stage)| stage.check(place == 0))?;
        let formats = stages.iter().map(|stage| stage.format).chain([self.format]);
        check_keys_of(&Vec::from_iter(formats), layer)?;
        let (heads, count) = (self.heads(), self.engines.len());
        ensure!(heads < count, "expected fewer --heads than the {count} engines, found {heads}");
        Ok(())
    }

    fn as_stage(&self) -> Stage {
        let Plan { format, games, rounds, tiebreak_pairs, .. } = *self;
        Stage { format, games, rounds, tiebreak_pairs, best: None }
    }

    /// Empty unless it is played round by round.
    pub(crate) fn stages(&self) -> Vec<Stage> {
        match self.format {
            Format::Swiss | Format::Knockout => vec![self.as_stage()],
            _ => self.stages.clone(),
        }
    }

    /// Whether its pairings are known in advance. Any others follow from results, so every game
    /// goes on counting, whoever is withdrawn or replaced.
    pub(crate) fn is_dealt(&self) -> bool {
        self.stages.is_empty() && matches!(self.format, Format::RoundRobin | Format::Gauntlet)
    }

    /// How many engines head a gauntlet. It is 0 for any other format.
    pub(crate) fn heads(&self) -> usize {
        if self.format == Format::Gauntlet { self.heads.into() } else { 0 }
    }

    /// Whether two of the engines meet, in a format that is dealt.
    pub(crate) fn meet(&self, engines: [usize; 2]) -> bool {
        self.heads() == 0 || (engines[0] < self.heads()) != (engines[1] < self.heads())
    }

    /// The meetings among so many engines, in a format that is dealt.
    pub(crate) fn pairings(&self, engines: usize) -> Vec<[usize; 2]> {
        let all = (0..engines).flat_map(|first| (first + 1..engines).map(move |it| [first, it]));
        all.filter(|&engines| self.meet(engines)).collect()
    }

    /// The engine that meets all the others, if nobody else meets.
    pub(crate) fn sole_head(&self) -> Option<usize> {
        let heads = self.heads();
        (heads == 1)
            .then_some(0)
            .or((heads > 0 && heads + 1 == self.engines.len()).then_some(heads))
    }

    /// Whether no game can be played without this engine.
    pub(crate) fn plays_every_game(&self, engine: usize) -> bool {
        self.engines.len() == 2 || self.sole_head() == Some(engine)
    }

    /// Whether only a budget or the user will end it.
    pub(crate) fn is_endless(&self) -> bool {
        let stages = self.stages();
        stages.is_empty() && self.games >= ENDLESS || stages.iter().any(|it| it.games >= ENDLESS)
    }

    /// Whether results can add nothing to `total_games`.
    pub(crate) fn has_exact_total(&self) -> bool {
        self.format != Format::Ladder
            && self.stages().iter().all(|it| it.format != Format::Knockout)
    }

    /// The games of all shards, without any that results add.
    pub(crate) fn total_games(&self) -> u64 {
        let (count, heads) = (self.engines.len() as u64, self.heads() as u64);
        let games = |(stage, meetings): (&Stage, u64)| stage.games.saturating_mul(meetings);
        match self.format {
            Format::Ladder => self.games.saturating_mul(count) / 2,
            Format::Gauntlet => self.games.saturating_mul(heads * count.saturating_sub(heads)),
            Format::RoundRobin if self.stages.is_empty() => {
                self.games.saturating_mul(count * count.saturating_sub(1) / 2)
            }
            Format::RoundRobin | Format::Swiss | Format::Knockout => {
                stage_meetings(&self.stages(), count as usize)
                    .map(games)
                    .fold(0, u64::saturating_add)
            }
        }
    }

    /// What is stored of it, but for what `--extend` may change.
    pub(crate) fn fixed(&self) -> Value {
        // The meetings of a round that was played cannot grow.
        let games = if self.stages().is_empty() { 0 } else { self.games };
        let plan = Plan { engines: Vec::new(), games, rounds: None, ..self.clone() };
        serde_json::to_value(plan).unwrap_or_default()
    }
}

/// Refuses a key that none of these formats would heed.
fn check_keys_of(formats: &[Format], layer: &Layer) -> anyhow::Result<()> {
    for (key, format, tip) in [
        ("heads", Format::Gauntlet, ""),
        ("rounds", Format::Swiss, "; for the games of a meeting, write --games N"),
        ("tiebreak-pairs", Format::Knockout, ""),
    ] {
        let is_heeded = formats.contains(&format) || layer.values(key).count() == 0;
        ensure!(is_heeded, "--{key} needs --format {format}{tip}");
    }
    Ok(())
}

/// The first of the `differences`.
pub(crate) fn difference(there: &impl Serialize, here: &impl Serialize) -> Option<String> {
    differences(there, here).into_iter().next()
}

/// Each setting that differs between two plans, engines or lists of engines, in words.
pub(crate) fn differences(there: &impl Serialize, here: &impl Serialize) -> Vec<String> {
    let [there, here] = [serde_json::to_value(there), serde_json::to_value(here)];
    within("", &there.unwrap_or_default(), &here.unwrap_or_default())
}

fn within(path: &str, there: &Value, here: &Value) -> Vec<String> {
    let noun = if path.ends_with("stages") { "stage" } else { "engine" };
    match (there, here) {
        _ if there == here => Vec::new(),
        (Value::Object(a), Value::Object(b)) => {
            let key = |key: &String| {
                within(&format!("{path} {}", key.escape_debug()), &there[key], &here[key])
            };
            a.keys().chain(b.keys()).flat_map(key).collect()
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            let engine = |(number, (a, b))| within(&format!("{noun} {number}"), a, b);
            (1..).zip(a.iter().zip(b)).flat_map(engine).collect()
        }
        (Value::Array(a), Value::Array(b)) => {
            vec![format!("{} {noun}s there, and {} here", a.len(), b.len())]
        }
        _ => {
            let text = |it: &Value| if it.is_null() { "not set".into() } else { it.to_string() };
            vec![format!("{} is {} there, and {} here", path.trim_start(), text(there), text(here))]
        }
    }
}
