//! Answers as text for people.

use std::fmt::{self, Display, Formatter};

use super::answer::{Answer, ShardAnswer};
use super::checker::CheckCounts;
use super::race::RaceAnswer;
use super::value::Value;
use crate::engine::solver::Bounds;
use crate::game::Player;

pub(super) fn signed(margin: i32) -> String {
    if margin == 0 { "0".to_owned() } else { format!("{margin:+}") }
}

/// A margin, or its bounds.
pub(super) fn range(bounds: Bounds) -> String {
    let both = || format!("{}..{}", signed(bounds.lower), signed(bounds.upper));
    bounds.exact().map_or_else(both, signed)
}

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
        match self.check {
            None => Ok(()),
            Some(CheckCounts { visited: 0, .. }) if self.solved && self.checked.is_some() => Ok(()),
            Some(CheckCounts { visited: 0, .. }) => {
                field(f, "checked", "nothing: none of this is confirmed")
            }
            Some(CheckCounts { visited, has_move, .. }) => {
                let what = if self.race.is_some() {
                    "the table"
                } else if has_move && self.best.is_some() {
                    "the margin and the best move, not the rest of the line"
                } else {
                    "the margin"
                };
                let given = if self.lemmas > 0 { ", given the lemmas" } else { "" };
                field(f, "checked", format_args!("{visited} positions{given}: confirmed {what}"))
            }
        }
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
        let cell = |cell: &Value| match self.payoff {
            "result" => match (&cell.result, cell.lower, cell.upper) {
                (Some(result), ..) => result.clone(),
                (None, 0, _) => ">=0".to_owned(),
                (None, _, 0) => "<=0".to_owned(),
                _ => "?".to_owned(),
            },
            _ => range(cell.bounds()),
        };
        let width = self.cells.iter().flatten().map(|value| cell(value).len()).fold(2, usize::max);
        let row = |texts: &mut dyn Iterator<Item = String>| {
            texts.map(|text| format!("{text:>width$}")).collect::<Vec<_>>().join(" ")
        };
        field(f, "p1 \\ p2", row(&mut self.columns.iter().map(u8::to_string)))?;
        for (pick, cells) in self.rows.iter().zip(&self.cells) {
            field(f, &pick.to_string(), row(&mut cells.iter().map(cell)))?;
        }
        for player in [Player::P1, Player::P2] {
            let used = self.strategy(player).filter(|&(_, chance)| chance > 0.0);
            let picks = used.map(|(pick, chance)| format!("{pick} ({:.1}%)", 100.0 * chance));
            field(f, &format!("{player} picks"), picks.collect::<Vec<_>>().join(", "))?;
        }
        let upper =
            if self.lower < self.upper { format!("..{:+.3}", self.upper) } else { String::new() };
        let unit = if self.payoff == "result" { "p1's chance to win less p2's" } else { "beans" };
        field(f, "expected", format_args!("{:+.3}{upper} ({unit})", self.lower))
    }
}
