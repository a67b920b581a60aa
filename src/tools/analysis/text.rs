//! An analysis as text for a terminal.

use std::cmp::Reverse;
use std::fmt::{self, Formatter};

use super::analyst::{RatedMove, Survey};
use super::review::{Annotation, Review};
use crate::engine::eval::BEAN;
use crate::game::{Outcome, Player};
use crate::io::excerpt;

/// The moves of a line that fit on a row.
const LINE: usize = 14;
/// The moves of a game that fit on a screen.
const ROWS: usize = 24;
const MARGINS: &str =
    "A score is the mover's final lead in beans. Unless exact, it is an estimate.";

/// A score, and whether it is proved: then a whole number of beans is shown as one.
pub(crate) struct Beans(pub(crate) i32, pub(crate) bool);

impl fmt::Display for Beans {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // A race's exact score is an average over the picks, and need not be whole.
        let digits = if self.1 && self.0 % BEAN == 0 { 0 } else { 2 };
        let beans = f64::from(self.0) / f64::from(BEAN);
        let sign = if self.0 > 0 && f.sign_plus() { "+" } else { "" };
        f.pad(&format!("{sign}{beans:.digits$}"))
    }
}

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(outcome) = self.rules.outcome(&self.fen) {
            let [p1, p2] = self.rules.score(&self.fen);
            return writeln!(f, "{}\nThe game is over: {outcome}, {p1} to {p2}.", self.fen);
        }
        let verb = if self.fen.is_race() { "pick" } else { "move" };
        write!(f, "{}\n{} to {verb}.", self.fen, self.player)?;
        if let Some(best) = self.moves.first()
            && !self.fen.is_race()
        {
            let how = if best.exact { "is" } else { "is about" };
            let lead = Beans(best.score, best.exact);
            write!(
                f,
                " Hole {} is best, and {}'s final lead {how} {lead:+}.",
                best.hole, self.player
            )?;
        }
        writeln!(f, "\n\nHole   Score  Depth  Line")?;
        for RatedMove { hole, score, exact, depth, line, .. } in &self.moves {
            let depth = match depth {
                _ if *exact => "exact".to_owned(),
                0 => "book".to_owned(),
                _ => depth.to_string(),
            };
            let line: Vec<String> = line.iter().take(LINE).map(u8::to_string).collect();
            writeln!(
                f,
                "{hole:>4}  {:>+6}  {depth:>5}  {}",
                Beans(*score, *exact),
                line.join(" ")
            )?;
        }
        writeln!(f, "\n{MARGINS}")?;
        if self.fen.is_race() {
            writeln!(f, "A pick is scored against the best mix of the other player's picks.")?;
        }
        if let Some(RatedMove { hole, wdl: Some(wdl), exact: false, .. }) = self.moves.first() {
            let [win, draw, loss] = wdl.map(|share| f64::from(share) / 10.0);
            writeln!(
                f,
                "After {hole}, the chances are about {win:.0}% to win, {draw:.0}% to draw and {loss:.0}% to lose."
            )?;
        }
        if let Some(matrix) = &self.race {
            write!(f, "\n{matrix}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} (p1) against {} (p2)", self.name(Player::P1), self.name(Player::P2))?;
        match &self.ending {
            Some(ending) => writeln!(f, "Result: {ending}.")?,
            None => writeln!(f, "The game is not over.")?,
        }
        if self.moves.is_empty() {
            return writeln!(f, "No move was played.");
        }
        self.write_turning_point(f)?;
        self.write_total(f, Player::P1)?;
        self.write_total(f, Player::P2)?;
        self.write_costly_moves(f)
    }
}

impl Review {
    /// Lists the costliest moves and the turning point, in the order of play.
    fn write_costly_moves(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut listed = Vec::from_iter(self.moves.iter().filter(|it| it.cost > 0));
        if listed.is_empty() {
            return Ok(());
        }
        let costly = listed.len();
        listed.sort_by_key(|it| Reverse((self.turning_point == Some(it.number), it.cost)));
        listed.truncate(ROWS);
        listed.sort_by_key(|it| it.number);
        writeln!(f, "\nMove  Player  Hole   Score    Cost  Better")?;
        for annotation in listed {
            self.write_row(f, annotation)?;
        }
        write!(f, "\n{costly} of the {} moves cost something.", self.moves.len())?;
        if costly > ROWS {
            write!(f, " The table has the {ROWS} that matter most.")?;
        }
        writeln!(f, " --json gives every move.")?;
        writeln!(f, "{MARGINS}\nA cost is how much less a move scores than the best one.")
    }

    fn name(&self, player: Player) -> String {
        excerpt(if player == Player::P1 { &self.p1 } else { &self.p2 })
    }

    fn write_row(&self, f: &mut Formatter<'_>, annotation: &Annotation) -> fmt::Result {
        let Annotation { number, player, fen, hole, score, best, cost, exact, .. } = *annotation;
        let cost = Beans(cost, exact);
        let mut marks = Vec::new();
        if fen.is_race() {
            marks.push("pick");
        }
        if exact {
            marks.push("exact");
        }
        if self.turning_point == Some(number) {
            marks.push("<- turning point");
        }
        let score = Beans(score, exact);
        let marks = marks.join(" ");
        let row = format!("{number:>4}  {player:<6}  {hole:>4}  {score:>+6}  {cost:>6}  {best:>6}");
        writeln!(f, "{}", format!("{row}  {marks}").trim_end())
    }

    fn write_total(&self, f: &mut Formatter<'_>, player: Player) -> fmt::Result {
        let own = || self.moves.iter().filter(|it| it.player == player);
        let Some(worst) = own().filter(|it| it.cost > 0).max_by_key(|it| it.cost) else {
            return writeln!(f, "{player} gave nothing away.");
        };
        let total = Beans(own().map(|it| it.cost).sum(), own().all(|it| it.exact));
        let most = Beans(worst.cost, worst.exact);
        let number = worst.number;
        writeln!(f, "{player}'s moves cost {total} in all, and move {number} the most: {most}.")
    }

    fn write_turning_point(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(turn) = self.moves.iter().find(|it| Some(it.number) == self.turning_point) else {
            let Some(first) = self.moves.iter().find(|it| !it.fen.is_race()) else { return Ok(()) };
            let [result, _] = first.results();
            let how = basis(first);
            let held = if let Outcome::Win(winner) = result {
                format!("won for {winner}")
            } else {
                "drawn".into()
            };
            return writeln!(
                f,
                "No turning point: the game was {held} from the first turn on ({how})."
            );
        };
        let Annotation { number, player, fen, hole, score, best, best_score, exact, .. } = *turn;
        let [before, after] = turn.results().map(|result| match result {
            Outcome::Win(winner) if winner == player => "win",
            Outcome::Win(_) => "loss",
            Outcome::Draw => "draw",
        });
        let name = self.name(player);
        let how = basis(turn);
        let [score, best_score] = [score, best_score].map(|score| Beans(score, exact));
        writeln!(
            f,
            "Turning point: at move {number}, {name} turned a {before} into a {after} ({how})."
        )?;
        writeln!(
            f,
            "{player} played {hole} ({score:+}) instead of {best} ({best_score:+}) in\n  {fen}"
        )
    }
}

fn basis(annotation: &Annotation) -> &'static str {
    if annotation.exact { "proved" } else { "estimated" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exact_whole_score_loses_its_decimals() {
        let shown = [Beans(400, true), Beans(-50, true), Beans(133, true), Beans(400, false)];
        assert_eq!(shown.map(|beans| format!("{beans:+}")), ["+4", "-0.50", "+1.33", "+4.00"]);
    }
}
