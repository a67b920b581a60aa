//! An analysis as text for a terminal.

use std::cmp::Reverse;
use std::fmt::{self, Formatter};

use super::analyst::{RatedMove, Survey};
use super::beans::Beans;
use super::review::{Annotation, Review};
use crate::game::{Outcome, Player};
use crate::io::excerpt;

/// The moves of a line that fit on a row.
const LINE: usize = 14;
/// The moves of a game that fit on a screen.
const ROWS: usize = 24;
const MARGINS: &str =
    "A score is the mover's final lead in beans. Unless exact, it is an estimate.";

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
            let lead = Beans { hundredths: best.score, exact: best.exact };
            write!(
                f,
                " Hole {} is best, and {}'s final lead {how} {lead:+}.",
                best.hole, self.player
            )?;
        }
        writeln!(f, "\n\nHole   Score  Depth  Line")?;
        for rated in &self.moves {
            write_rated_move(f, rated)?;
        }
        writeln!(f, "\n{MARGINS}")?;
        if self.fen.is_race() {
            writeln!(f, "A pick is scored against the best mix of the other player's picks.")?;
        }
        if let Some(RatedMove { hole, wdl: Some(wdl), exact: false, .. }) = self.moves.first() {
            let [win, draw, loss] = wdl.map(|thousandths| f64::from(thousandths) / 10.0);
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

/// Writes a move's row: its hole, its score, the depth searched and the play expected.
fn write_rated_move(f: &mut Formatter<'_>, rated: &RatedMove) -> fmt::Result {
    let RatedMove { hole, exact, .. } = *rated;
    let score = Beans { hundredths: rated.score, exact };
    let depth = match rated.depth {
        _ if exact => "exact".to_owned(),
        0 => "book".to_owned(),
        depth => depth.to_string(),
    };
    let line: Vec<String> = rated.line.iter().take(LINE).map(u8::to_string).collect();
    writeln!(f, "{hole:>4}  {score:>+6}  {depth:>5}  {}", line.join(" "))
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
        match self.moves.iter().find(|annotation| self.is_turning_point(annotation)) {
            Some(turn) => self.write_turning_point(f, turn)?,
            None => self.write_steady_result(f)?,
        }
        self.write_total(f, Player::P1)?;
        self.write_total(f, Player::P2)?;
        self.write_costly_moves(f)
    }
}

impl Review {
    /// Lists the costliest moves and the turning point, in the order of play.
    fn write_costly_moves(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut listed = Vec::from_iter(self.moves.iter().filter(|annotation| annotation.cost > 0));
        if listed.is_empty() {
            return Ok(());
        }
        let costly = listed.len();
        // The turning point is kept first, and then the costliest.
        listed.sort_by_key(|annotation| {
            (!self.is_turning_point(annotation), Reverse(annotation.cost))
        });
        listed.truncate(ROWS);
        listed.sort_by_key(|annotation| annotation.number);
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

    fn is_turning_point(&self, annotation: &Annotation) -> bool {
        self.turning_point == Some(annotation.number)
    }

    fn name(&self, player: Player) -> String {
        excerpt(if player == Player::P1 { &self.p1 } else { &self.p2 })
    }

    /// Writes one move's row in the table of costly moves.
    fn write_row(&self, f: &mut Formatter<'_>, annotation: &Annotation) -> fmt::Result {
        let Annotation { number, player, fen, hole, score, best, cost, exact, .. } = *annotation;
        let cost = Beans { hundredths: cost, exact };
        let mut marks = Vec::new();
        if fen.is_race() {
            marks.push("pick");
        }
        if exact {
            marks.push("exact");
        }
        if self.is_turning_point(annotation) {
            marks.push("<- turning point");
        }
        let score = Beans { hundredths: score, exact };
        let marks = marks.join(" ");
        let row = format!("{number:>4}  {player:<6}  {hole:>4}  {score:>+6}  {cost:>6}  {best:>6}");
        writeln!(f, "{}", format!("{row}  {marks}").trim_end())
    }

    /// Says what a player's moves cost in all, and which cost the most.
    fn write_total(&self, f: &mut Formatter<'_>, player: Player) -> fmt::Result {
        let own =
            Vec::from_iter(self.moves.iter().filter(|annotation| annotation.player == player));
        let costliest = own.iter().max_by_key(|annotation| annotation.cost);
        let Some(worst) = costliest.filter(|annotation| annotation.cost > 0) else {
            return writeln!(f, "{player} gave nothing away.");
        };
        let total = Beans {
            hundredths: own.iter().map(|annotation| annotation.cost).sum(),
            exact: own.iter().all(|annotation| annotation.exact),
        };
        let most = Beans { hundredths: worst.cost, exact: worst.exact };
        let number = worst.number;
        writeln!(f, "{player}'s moves cost {total} in all, and move {number} the most: {most}.")
    }

    /// For a game with no turning point: the result that held from its first turn on.
    fn write_steady_result(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let first_turn = self.moves.iter().find(|annotation| !annotation.fen.is_race());
        let Some(first_turn) = first_turn else { return Ok(()) };
        let [result, _] = first_turn.results();
        let held = match result {
            Outcome::Win(winner) => format!("won for {winner}"),
            Outcome::Draw => "drawn".to_owned(),
        };
        let how = basis(first_turn);
        writeln!(f, "No turning point: the game was {held} from the first turn on ({how}).")
    }

    /// Says how the move `turn` changed the result, and what was better.
    fn write_turning_point(&self, f: &mut Formatter<'_>, turn: &Annotation) -> fmt::Result {
        let Annotation { number, player, fen, hole, score, best, best_score, exact, .. } = *turn;
        let [before, after] = turn.results().map(|result| match result {
            Outcome::Win(winner) if winner == player => "win",
            Outcome::Win(_) => "loss",
            Outcome::Draw => "draw",
        });
        let name = self.name(player);
        let how = basis(turn);
        let [score, best_score] =
            [score, best_score].map(|score| Beans { hundredths: score, exact });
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

/// The word for how sure a move's cost is.
fn basis(annotation: &Annotation) -> &'static str {
    if annotation.exact { "proved" } else { "estimated" }
}
