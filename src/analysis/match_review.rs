//! The analysis of a match: why each engine lost what it lost. As text, as JSON and for the page.

use std::fmt::{self, Formatter};

use serde::Serialize;
use serde_json::{Value, json};

use super::analyst::VERSION;
use super::losses::{Losses, Row, Total};
use super::mistake::{Kind, Mistake, Phase};
use super::review::Annotation;
use super::reviewed::{Reviewed, Reviewer};
use super::text::Beans;
use crate::eval::BEAN;
use crate::io::excerpt;
use crate::records::Record;
use crate::rules::Player;
use crate::settings::Plan;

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
    /// Judges the `engines` by these games, and lists the `top` moves of each.
    pub(crate) fn review_match(
        &self,
        games: Vec<Record>,
        plan: Option<&Plan>,
        engines: &[String],
        top: usize,
        tick: &(dyn Fn() + Sync),
    ) -> MatchReview {
        let mut games = self.review(games, tick);
        let lists =
            Vec::from_iter(engines.iter().map(|name| self.costliest(&mut games, name, top)));
        let losses = |(name, list): (&String, _)| Losses::new(name, &games, plan, list);
        MatchReview {
            version: VERSION,
            engines: engines.iter().zip(lists).map(losses).collect(),
            games,
        }
    }
}

impl MatchReview {
    /// What `analysis.js` draws.
    pub(crate) fn for_page(&self) -> Value {
        let game = |game: &Reviewed| {
            let for_p1 = |mover, score: i32| if mover == Player::P1 { score } else { -score };
            let end = game.record.positions().pop().zip(game.end);
            let scores = game.moves.iter().map(|it| for_p1(it.player, it.best_score));
            let scores = scores.chain(end.map(|(end, (score, _))| for_p1(end.mover(), score)));
            let mistake = |Mistake { annotation: it, kind, .. }| {
                json!([it.number, it.best.number(), it.cost, it.exact, kind])
            };
            let mistakes = Value::from_iter(game.mistakes().map(mistake));
            (
                game.record.game.to_string(),
                json!({ "scores": Value::from_iter(scores), "mistakes": mistakes }),
            )
        };
        let kinds = Kind::ALL.map(|it| json!([it, it.words()]));
        let phases = Phase::ALL.map(|it| json!([it, it.words()]));
        json!({
            "engines": self.engines,
            "clocks": Value::from_iter(self.engines.iter().map(|it| it.clock.to_string())),
            "words": Value::from_iter(kinds.into_iter().chain(phases)),
            "legend": LEGEND,
            "games": Value::from_iter(self.games.iter().map(game)),
        })
    }
}

impl fmt::Display for MatchReview {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.engines.iter().try_for_each(|engine| writeln!(f, "{engine}"))?;
        writeln!(f, "{}", LEGEND.replace(". ", ".\n"))
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Losses { name, wins, draws, losses, kinds, phases, clock, costliest } = self;
        writeln!(f, "{}: won {wins}, drew {draws}, lost {losses}", excerpt(name))?;
        write_rows(f, "What went wrong", kinds, Kind::words)?;
        write_rows(f, "Where", phases, Phase::words)?;
        writeln!(f, "\n{clock}\n")?;
        if costliest.is_empty() {
            return writeln!(f, "No move of its own was found to be a mistake.");
        }
        writeln!(
            f,
            "Its costliest moves\n Game  Move  Hole  Better  Points   Beans  Basis     Kind, and position"
        )?;
        for Mistake { game, annotation, points, kind, .. } in costliest {
            let Annotation { number, fen, hole, best, cost, exact, .. } = *annotation;
            let cost = Beans(cost, exact);
            let basis = if exact { "proved" } else { "estimate" };
            write!(f, "{game:>5}  {number:>4}  {hole:>4}  {best:>6}  {points:>6.1}  {cost:>6}")?;
            writeln!(f, "  {basis:<8}  {}: {fen}", kind.words())?;
        }
        Ok(())
    }
}

fn write_rows<T: Copy>(
    f: &mut Formatter<'_>,
    title: &str,
    rows: &[Row<T>],
    words: fn(T) -> &'static str,
) -> fmt::Result {
    if !rows.is_empty() {
        writeln!(f, "\n{title:<22}  Points   Beans  Mistakes  Opponents' points")?;
    }
    rows.iter().try_for_each(|&Row { name, own: Total { mistakes, cost, points }, opponents }| {
        let name = words(name);
        let beans = cost as f64 / f64::from(BEAN);
        let theirs = opponents.points;
        writeln!(f, "{name:<22}  {points:>6.1}  {beans:>6.0}  {mistakes:>8}  {theirs:>17.1}")
    })
}
