//! The results as text for a terminal or a log. The answer comes first.

use std::fmt::{self, Formatter};

use super::columns::{TextColumn, write_table};
use super::rounds::write_rounds;
use crate::io::{excerpt, sanitise};
use crate::referee::stats::Hypothesis;
use crate::referee::tournament::{Counts, Pairing, Standing, UNKNOWN, View, lead, percent};

/// With `{:#}`, a tournament has its rounds, its crosstable and each pairing's figures too.
impl fmt::Display for View {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(title) = &self.title {
            writeln!(f, "{}", sanitise(title))?;
        }
        writeln!(f, "{}", self.headline)?;
        self.write_totals(f)?;
        write_lines(f, &self.notes.roster)?;
        write_lines(f, &self.notes.left_out)?;
        write_lines(f, &self.notes.rulings)?;
        if self.games > 0 && self.state.is_duel {
            self.write_duel(f)?;
        } else if self.games > 0 {
            self.write_tournament(f)?;
        }
        if let Some(line) = self.test_line() {
            writeln!(f, "{line}")?;
        }
        write_lines(f, &self.notes.test)
    }
}

impl View {
    /// One line on how the match stands, for a progress display.
    pub(crate) fn progress_line(&self) -> String {
        match &self.pairings[..] {
            [Pairing { name, opponent, counts, shown, .. }] if self.state.is_duel => {
                let Counts { wins, draws, losses, .. } = counts;
                let llr = self.sprt.as_ref().map(|test| format!(", LLR {:.2}", test.llr));
                format!(
                    "{} vs {}: +{wins} ={draws} -{losses}, Elo {}{}",
                    excerpt(name),
                    excerpt(opponent),
                    shown.elo,
                    llr.unwrap_or_default()
                )
            }
            _ => self.headline.to_string(),
        }
    }

    /// How the sequential test stands, if there is one.
    pub(super) fn test_line(&self) -> Option<String> {
        let test = self.sprt.as_ref()?;
        let verdict = match test.verdict {
            Some(Hypothesis::H0) => "H0 accepted",
            Some(Hypothesis::H1) => "H1 accepted",
            None => "undecided",
        };
        let [lower, upper] = test.bounds;
        let llr = test.llr;
        Some(format!(
            "SPRT of {}: LLR {llr:.2} ({lower:.2}, {upper:.2}), {verdict}",
            self.hypotheses
        ))
    }

    /// Writes how many games were played, who won them and how they ended.
    fn write_totals(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let totals = &self.totals;
        let planned = self.planned.map_or(String::new(), |planned| format!(" of {planned}"));
        writeln!(
            f,
            "Games: {}{planned} (p1 won {}, drawn {}, p2 won {})",
            self.games, totals.p1_wins, totals.draws, totals.p2_wins
        )?;
        write_lines(f, self.notes.no_verdict.as_slice())?;
        if !totals.terminations.is_empty() {
            let endings = totals.terminations.iter().map(|(how, count)| format!("{how} {count}"));
            writeln!(f, "Endings: {}", Vec::from_iter(endings).join(", "))?;
        }
        if totals.picks_shown > 0 {
            writeln!(f, "Games in which p2 was shown p1's pick: {}", totals.picks_shown)?;
        }
        if totals.repeats > 0 {
            writeln!(f, "Repeated games, counted once: {}", totals.repeats)?;
        }
        Ok(())
    }

    /// Writes the figures of a match of two engines. With `{:#}` the crosstable follows.
    fn write_duel(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for pairing in &self.pairings {
            write_pairing(f, pairing)?;
        }
        if self.totals.forfeits > 0 {
            writeln!(f, "  Forfeits: {}", self.list_by_engine(|row| row.forfeits.to_string()))?;
        }
        if self.state.is_rated && self.state.is_fitted {
            writeln!(f, "  Fitted Elo: {}", self.list_by_engine(|row| row.shown.elo.clone()))?;
        }
        write_lines(f, &self.notes.cautions)?;
        if f.alternate() { self.write_crosstable(f) } else { Ok(()) }
    }

    /// Each engine's name and this figure of its own, as in `ada 2, bo 0`.
    fn list_by_engine(&self, figure: fn(&Standing) -> String) -> String {
        let items =
            self.standings.iter().map(|row| format!("{} {}", excerpt(&row.name), figure(row)));
        Vec::from_iter(items).join(", ")
    }

    /// Writes the standings and their notes. With `{:#}` the rounds, the crosstable and each
    /// pairing's figures follow.
    fn write_tournament(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_standings(f)?;
        writeln!(f)?;
        write_lines(f, &self.notes.cautions)?;
        write_lines(f, &self.notes.method)?;
        if !f.alternate() {
            let rounds = if self.stages.is_empty() { "" } else { "the rounds, " };
            return writeln!(
                f,
                "--crosstable adds {rounds}the crosstable and each pairing's figures."
            );
        }
        write_rounds(f, &self.stages)?;
        self.write_crosstable(f)?;
        for pairing in &self.pairings {
            write_pairing(f, pairing)?;
        }
        Ok(())
    }

    /// Writes the table of standings, with only the columns that mean something in this match.
    fn write_standings(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows = &self.standings;
        let mut columns = vec![
            self.column("", |row| Some(row.rank()?.to_string())),
            TextColumn::of_text("Engine", rows.iter().map(|row| excerpt(&row.name))),
        ];
        if self.state.shows_reached {
            columns.push(self.column("Reached", |row| Some(row.stage.as_ref()?.reached.clone())));
        }
        if self.state.shows_stage_points {
            columns.push(self.column("Points", |row| row.stage.as_ref()?.stage_points.map(tenths)));
        }
        if self.state.shows_buchholz {
            columns.push(self.column("Buchholz", |row| row.stage.as_ref()?.buchholz.map(tenths)));
        }
        columns.push(self.column("Fitted Elo", |row| Some(row.shown.elo.clone())));
        if self.fit.groups.len() > 1 {
            columns.push(self.column("Group", |row| Some(row.fitted.group?.to_string())));
        }
        columns.extend([
            self.count_column("Games", |row| row.games),
            self.count_column("W", |row| row.wins),
            self.count_column("D", |row| row.draws),
            self.count_column("L", |row| row.losses),
            self.count_column("Forfeits", |row| row.forfeits),
        ]);
        // A stage's points have those for byes too, and stand in place of the games' own.
        if self.stages.is_empty() {
            columns.push(self.column("Points", |row| Some(tenths(row.points))));
        }
        columns.push(self.column("Score", |row| Some(row.shown.score.clone())));
        for (place, reference) in self.references.iter().enumerate() {
            let heading = format!("vs {}", excerpt(&reference.name));
            let score = |row: &Standing| Some(percent(row.marks.get(place)?.counts.score));
            columns.push(self.column(&heading, score));
        }
        if rows.iter().any(|row| row.status.is_some()) {
            let statuses = rows.iter().map(|row| row.status.unwrap_or_default().to_owned());
            columns.push(TextColumn::of_text("", statuses));
        }
        write_table(f, &columns)
    }

    /// A column with a figure for each row of the standings, where it is known.
    fn column(&self, heading: &str, figure: impl Fn(&Standing) -> Option<String>) -> TextColumn {
        let cells = self.standings.iter().map(|row| figure(row).unwrap_or(UNKNOWN.into()));
        TextColumn::of_figures(heading, cells)
    }

    fn count_column(&self, heading: &str, count: fn(&Standing) -> u64) -> TextColumn {
        self.column(heading, |row| Some(count(row).to_string()))
    }

    /// Writes each entrant's wins, draws and losses against each other, whose column is his place.
    fn write_crosstable(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows = &self.standings;
        let mut columns = vec![
            TextColumn::of_figures("", (1..=rows.len()).map(|place| place.to_string())),
            TextColumn::of_text("W-D-L", rows.iter().map(|row| excerpt(&row.name))),
        ];
        for place in 0..rows.len() {
            let cell = |row: &Standing| match row.against(place) {
                Some(Counts { wins, draws, losses, .. }) => format!("{wins}-{draws}-{losses}"),
                None => ".".to_owned(),
            };
            columns.push(TextColumn::of_figures(&(place + 1).to_string(), rows.iter().map(cell)));
        }
        write_table(f, &columns)
    }
}

/// Writes two engines' results against each other, and their rating if they have one.
fn write_pairing(f: &mut Formatter<'_>, pairing: &Pairing) -> fmt::Result {
    let Counts { wins, draws, losses, pentanomial, .. } = pairing.counts;
    write!(f, "\n{} vs {}", excerpt(&pairing.name), excerpt(&pairing.opponent))?;
    match pairing.versions {
        Some([ours, theirs]) => writeln!(f, ", in versions {ours} and {theirs}")?,
        None => writeln!(f)?,
    }
    let score = &pairing.shown.score;
    writeln!(f, "  W/D/L {wins}/{draws}/{losses}, pentanomial {pentanomial:?}, score {score}")?;
    let Some(rating) = pairing.rating else { return Ok(()) };
    let nelo = lead(rating.nelo, rating.nelo_margin);
    writeln!(f, "  Elo {}, nElo {nelo}, LOS {}", pairing.shown.elo, percent(Some(rating.los)))?;
    if rating.padded {
        writeln!(f, "  Every result was alike, so these ratings are only a guide.")?;
    }
    Ok(())
}

fn write_lines(f: &mut Formatter<'_>, lines: &[String]) -> fmt::Result {
    for line in lines {
        writeln!(f, "{line}")?;
    }
    Ok(())
}

pub(super) fn tenths(points: f64) -> String {
    format!("{points:.1}")
}
