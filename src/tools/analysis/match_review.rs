//! The analysis of a match: why each engine lost what it lost. As text, as JSON and for the page.

use std::cmp::Reverse;
use std::fmt::{self, Formatter};

use serde::Serialize;
use serde_json::Value;

use super::analyst::VERSION;
use super::beans::Beans;
use super::losses::{Losses, Row, Total};
use super::mistake::{Kind, Mistake, Phase};
use super::page;
use super::review::Annotation;
use super::reviewed::{Reviewed, Reviewer};
use crate::engine::eval::BEAN;
use crate::io::excerpt;
use crate::referee::records::Record;
use crate::referee::settings::Plan;

/// A headline names a kind of mistake only if it has more than this share of the points lost.
const NOTABLE_SHARE: f64 = 0.1;
const MOVES_IN_OVERVIEW: usize = 10;
const MISTAKE_COLUMNS: &str = " Game  Move  Hole  Better  Points   Beans  Basis   ";
const LEGEND: &str = "Points are what the mistakes took from the expected results, with 1 for a \
    win. An opponent's mistake can give them back.";

#[derive(Serialize)]
pub(crate) struct MatchReview {
    version: u32,
    engines: Vec<Losses>,
    #[serde(skip)]
    games: Vec<Reviewed>,
}

impl Reviewer {
    /// Judges the `engines` by these games, and lists the `top` costliest moves of each. `tick` is
    /// called after each game.
    pub(crate) fn review_match(
        &self,
        games: Vec<Record>,
        plan: Option<&Plan>,
        engines: &[String],
        top: usize,
        tick: &(dyn Fn() + Sync),
    ) -> MatchReview {
        let mut games = self.review(games, tick);
        // `costliest` corrects the games, so it runs for all engines before any is summed up.
        let mut lists = Vec::new();
        for name in engines {
            lists.push(self.costliest(&mut games, name, top));
        }
        let mut losses = Vec::new();
        for (name, costliest) in engines.iter().zip(lists) {
            losses.push(Losses::new(name, &games, plan, costliest));
        }
        MatchReview { version: VERSION, engines: losses, games }
    }
}

impl MatchReview {
    /// A line for each engine and the costliest moves of all. `None` if there is only one engine.
    pub(crate) fn overview(&self) -> Option<Overview<'_>> {
        if self.engines.len() > 1 { Some(Overview { engines: &self.engines }) } else { None }
    }

    /// What `analysis.js` draws.
    pub(crate) fn for_page(&self) -> Value {
        page::analysis(&self.engines, &self.games, LEGEND)
    }
}

/// Several engines on one screen.
pub(crate) struct Overview<'a> {
    engines: &'a [Losses],
}

impl fmt::Display for Overview<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut costliest = Vec::new();
        for engine in self.engines {
            write_headline(f, engine)?;
            costliest.extend(engine.costliest.iter().map(|mistake| (&engine.name, mistake)));
        }
        costliest.sort_by_key(|(_, mistake)| Reverse(mistake.gravity()));
        costliest.truncate(MOVES_IN_OVERVIEW);
        if !costliest.is_empty() {
            writeln!(f, "\nThe costliest moves\n{MISTAKE_COLUMNS}  Engine, kind, and position")?;
        }
        for (name, mistake) in costliest {
            write_mistake(f, mistake, &format!("{}: ", excerpt(name)))?;
        }
        writeln!(f, "\n{}", LEGEND.replace(". ", ".\n"))?;
        writeln!(f, "--engine NAME shows one engine's mistakes by kind, by phase and by the clock.")
    }
}

impl fmt::Display for MatchReview {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for engine in &self.engines {
            writeln!(f, "{engine}")?;
        }
        writeln!(f, "{}", LEGEND.replace(". ", ".\n"))
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_headline(f, self)?;
        write_rows(f, "What went wrong", &self.kinds, Kind::words)?;
        write_rows(f, "Where", &self.phases, Phase::words)?;
        writeln!(f, "\n{}\n", self.clock)?;
        if self.costliest.is_empty() {
            return writeln!(f, "No move of its own was found to be a mistake.");
        }
        writeln!(f, "Its costliest moves\n{MISTAKE_COLUMNS}  Kind, and position")?;
        for mistake in &self.costliest {
            write_mistake(f, mistake, "")?;
        }
        Ok(())
    }
}

/// The engine's results, and the kind of mistake that cost it most.
fn write_headline(f: &mut Formatter<'_>, engine: &Losses) -> fmt::Result {
    let Losses { name, wins, draws, losses, kinds, .. } = engine;
    write!(f, "{}: won {wins}, drew {draws}, lost {losses}.", excerpt(name))?;
    let Some(worst) = kinds.first() else { return writeln!(f, " No mistake was found.") };
    let all: f64 = kinds.iter().map(|row| row.own.points).sum();
    write!(f, " Its mistakes cost {all:.1} points")?;
    if worst.name != Kind::Other && worst.own.points > NOTABLE_SHARE * all {
        write!(f, ", of which \"{}\" cost {:.1}", worst.name.words(), worst.own.points)?;
    }
    writeln!(f, ".")
}

/// Writes one row under `MISTAKE_COLUMNS`. `whose` names the engine, or is empty.
fn write_mistake(f: &mut Formatter<'_>, mistake: &Mistake, whose: &str) -> fmt::Result {
    let Mistake { game, annotation, points, kind, .. } = *mistake;
    let Annotation { number, fen, hole, best, cost, exact, .. } = annotation;
    let cost = Beans { hundredths: cost, exact };
    let basis = if exact { "proved" } else { "estimate" };
    write!(f, "{game:>5}  {number:>4}  {hole:>4}  {best:>6}  {points:>6.1}  {cost:>6}")?;
    writeln!(f, "  {basis:<8}  {whose}{}: {fen}", kind.words())
}

/// Writes a table of losses, or nothing if it has no rows. `words` gives each row's heading.
fn write_rows<T: Copy>(
    f: &mut Formatter<'_>,
    title: &str,
    rows: &[Row<T>],
    words: fn(T) -> &'static str,
) -> fmt::Result {
    if !rows.is_empty() {
        writeln!(f, "\n{title:<22}  Points   Beans  Mistakes  Opponents' points")?;
    }
    for &Row { name, own, opponents, .. } in rows {
        let Total { mistakes, cost, points } = own;
        let name = words(name);
        let beans = cost as f64 / f64::from(BEAN);
        let theirs = opponents.points;
        writeln!(f, "{name:<22}  {points:>6.1}  {beans:>6.0}  {mistakes:>8}  {theirs:>17.1}")?;
    }
    Ok(())
}
