//! Answers as text for people.

use std::fmt::{self, Display, Formatter};

use super::answer::{Answer, ShardAnswer};
use super::checker::CheckCounts;
use super::race::RaceAnswer;
use super::value::Value;
use crate::engine::search::Payoff;
use crate::engine::solver::Bounds;
use crate::game::Player;

/// A margin with its sign, as in "+3". Zero has none.
pub(super) fn signed(margin: i32) -> String {
    if margin == 0 { "0".to_owned() } else { format!("{margin:+}") }
}

/// A margin, or its bounds.
pub(super) fn range(bounds: Bounds) -> String {
    match bounds.exact() {
        Some(margin) => signed(margin),
        None => format!("{}..{}", signed(bounds.lower), signed(bounds.upper)),
    }
}

/// Writes one line of an answer: a name, and its value in the second column.
fn field(f: &mut Formatter<'_>, name: &str, value: impl Display) -> fmt::Result {
    writeln!(f, "{name:9} {value}")
}

impl Display for Answer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        field(f, "position", self.position)?;
        field(f, "leftovers", self.rules.leftovers)?;
        if !self.rules.variants().is_empty() {
            field(f, "rules", self.rules.variants().join(" "))?;
        }
        if !self.solved {
            field(f, "UNSOLVED", "the search was stopped; only these bounds are proved")?;
        }
        if let Some(holds) = self.holds {
            field(f, "holds", if holds { "yes" } else { "no" })?;
        }
        let open =
            if self.solved && self.race.is_some() { "depends on the picks" } else { "unknown" };
        field(f, "result", self.value.result.as_deref().unwrap_or(open))?;
        field(f, "margin", format_args!("{} (p1 minus p2)", range(self.value.bounds())))?;
        if let Some(race) = &self.race {
            race.fmt(f)?;
        } else if let Some(best) = self.best {
            field(f, "best", best)?;
            field(f, "line", self.line.iter().map(u8::to_string).collect::<Vec<_>>().join(" "))?;
        }
        field(f, "nodes", self.nodes)?;
        field(f, "time", format_args!("{} ms", self.time))?;
        if let Some(counts) = self.check
            && let Some(summary) = self.check_summary(counts)
        {
            field(f, "checked", summary)?;
        }
        Ok(())
    }
}

impl Answer {
    /// What the checker confirmed. `None` if the answer left it nothing to check.
    fn check_summary(&self, counts: CheckCounts) -> Option<String> {
        if counts.visited == 0 {
            if self.solved && self.checked.is_some() {
                return None;
            }
            return Some("nothing: none of this is confirmed".to_owned());
        }
        let what = if self.race.is_some() {
            "the table"
        } else if counts.has_move && self.best.is_some() {
            "the margin and the best move, not the rest of the line"
        } else {
            "the margin"
        };
        let given = if self.lemmas > 0 { ", given the lemmas" } else { "" };
        Some(format!("{} positions{given}: confirmed {what}", counts.visited))
    }
}

impl Display for ShardAnswer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ShardAnswer { shard, settled, jobs, .. } = self;
        let mark = if self.solved { "" } else { "UNSOLVED " };
        writeln!(f, "{mark}shard {shard}: {settled} of {jobs} jobs settled")
    }
}

impl Display for RaceAnswer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_table(f)?;
        for player in Player::BOTH {
            field(f, &format!("{player} picks"), self.strategy_text(player))?;
        }
        let upper =
            if self.lower < self.upper { format!("..{:+.3}", self.upper) } else { String::new() };
        let unit = match self.payoff {
            Payoff::Result => "p1's chance to win less p2's",
            Payoff::Margin => "beans",
        };
        field(f, "expected", format_args!("{:+.3}{upper} ({unit})", self.lower))
    }
}

impl RaceAnswer {
    /// Writes the race's outcomes, with p1's picks down the side and p2's along the top.
    fn write_table(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let lengths = self.cells.iter().flatten().map(|cell| self.cell_text(cell).len());
        // A hole's number takes two characters.
        let width = lengths.max().unwrap_or(0).max(2);
        field(f, "p1 \\ p2", aligned(self.columns.iter().map(u8::to_string), width))?;
        for (pick, cells) in self.rows.iter().zip(&self.cells) {
            let texts = cells.iter().map(|cell| self.cell_text(cell));
            field(f, &pick.to_string(), aligned(texts, width))?;
        }
        Ok(())
    }

    /// What is proved of one outcome: p1's margin, or the result if only that is at stake.
    fn cell_text(&self, cell: &Value) -> String {
        if self.payoff == Payoff::Margin {
            return range(cell.bounds());
        }
        match &cell.result {
            Some(result) => result.clone(),
            None if cell.lower == 0 => ">=0".to_owned(),
            None if cell.upper == 0 => "<=0".to_owned(),
            None => "?".to_owned(),
        }
    }

    /// The picks that a player uses, each with its chance.
    fn strategy_text(&self, player: Player) -> String {
        let used = self.strategy(player).filter(|&(_, chance)| chance > 0.0);
        let picks = used.map(|(pick, chance)| format!("{pick} ({:.1}%)", 100.0 * chance));
        picks.collect::<Vec<_>>().join(", ")
    }
}

/// A row of a table, with each text at the right of a column of this width.
fn aligned(texts: impl Iterator<Item = String>, width: usize) -> String {
    texts.map(|text| format!("{text:>width$}")).collect::<Vec<_>>().join(" ")
}
