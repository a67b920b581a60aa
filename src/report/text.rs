//! A summary as text for a terminal or a log.

use std::collections::HashMap;
use std::fmt::{self, Formatter};

use super::notes::SMALL_FIELD;
use crate::io::{excerpt, sanitise};
use crate::stats::{Pairing, Standing, Summary, Verdict};

/// A large field gets only its standings, unless it is shown with `{:#}`.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.title.iter().try_for_each(|title| writeln!(f, "{}", sanitise(title)))?;
        self.write_totals(f)?;
        let notes = [self.roster_notes(), self.stage_notes()].into_iter().flatten();
        notes.chain(self.ruling_notes()).try_for_each(|note| writeln!(f, "{note}"))?;
        if self.games > 0 {
            self.write_standings(f)?;
            self.write_notes(f)?;
        }
        if self.games > 0 && (self.standings.len() <= SMALL_FIELD || f.alternate()) {
            self.write_rounds(f)?;
            self.write_crosstable(f)?;
            self.pairings.iter().try_for_each(|pairing| self.write_pairing(f, pairing))?;
        } else if self.games > 0 {
            writeln!(f, "--crosstable adds the crosstable and each pairing's figures.")?;
        }
        let Some(test) = &self.sprt else { return Ok(()) };
        let verdict = match test.verdict {
            Some(Verdict::H0) => "H0 accepted",
            Some(Verdict::H1) => "H1 accepted",
            None => "undecided",
        };
        let (llr, [lower, upper]) = (test.llr, test.bounds);
        writeln!(
            f,
            "\nSPRT of {}: LLR {llr:.2} ({lower:.2}, {upper:.2}), {verdict}",
            self.hypotheses
        )?;
        self.test_notes().iter().try_for_each(|note| writeln!(f, "{note}"))
    }
}

impl Summary {
    /// One line on how the match stands, for a progress display.
    pub(crate) fn headline(&self) -> String {
        let results = |row: &Standing| format!("+{} ={} -{}", row.wins, row.draws, row.losses);
        let llr = self.sprt.as_ref().map_or(String::new(), |test| format!(", LLR {:.2}", test.llr));
        match (&self.pairings[..], &self.ranked()[..]) {
            ([Pairing { row, opponent, .. }], [_, _]) => {
                let (name, opponent) = (excerpt(&row.name), excerpt(opponent));
                format!("{name} vs {opponent}: {}, Elo {}{llr}", results(row), elo(row))
            }
            ([_, ..], [leader, second, ..]) if self.no_result.is_none() && leader.games > 0 => {
                let state =
                    if second.rank.tie_break.is_some() { "shares the lead" } else { "leads" };
                let (name, score) = (excerpt(&leader.name), percent(leader.score));
                format!("{name} {state}: {}, {score}", results(leader))
            }
            _ => String::new(),
        }
    }

    fn write_totals(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Summary { games, p1_wins, draws, p2_wins, .. } = self;
        let planned = self.planned.map_or(String::new(), |planned| format!(" of {planned}"));
        writeln!(f, "Games: {games}{planned} (p1 won {p1_wins}, drawn {draws}, p2 won {p2_wins})")?;
        self.no_verdict_note().iter().try_for_each(|note| writeln!(f, "{note}"))?;
        let endings: Vec<String> =
            self.terminations.iter().map(|(how, count)| format!("{how} {count}")).collect();
        if !endings.is_empty() {
            writeln!(f, "Endings: {}", endings.join(", "))?;
        }
        if self.picks_shown > 0 {
            writeln!(f, "Games in which p2 was shown p1's pick: {}", self.picks_shown)?;
        }
        if self.repeats > 0 {
            writeln!(f, "Repeated games, counted once: {}", self.repeats)?;
        }
        Ok(())
    }

    /// Two engines have only the Elo of their pairing. More are led by their fitted ratings.
    fn write_standings(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let counts = ["Games", "W", "D", "L", "Forfeits", "Points", "Score"].map(String::from);
        let (is_duel, reached) = (self.is_duel(), self.reached());
        let stage_columns = self.stage_columns();
        let line = |lead: [String; 2], counts: Vec<String>, [elo, fitted, group]: [String; 3]| {
            let group = (self.fit.groups.len() > 1).then_some(group);
            let (before, after) = if is_duel { (None, Some(elo)) } else { (Some(fitted), None) };
            lead.into_iter().chain(before).chain(group).chain(counts).chain(after).collect()
        };
        let ratings = ["Elo", "Fitted Elo", "Group"].map(String::from);
        let mut table: Vec<Vec<String>> =
            vec![line([String::new(), "Engine".into()], counts.to_vec(), ratings)];
        table[0].splice(2..2, stage_columns.iter().map(|&(heading, _)| heading.to_owned()));
        for row in self.ranked() {
            let counts = [row.games, row.wins, row.draws, row.losses, row.forfeits];
            let mut counts = counts.map(|count| count.to_string()).to_vec();
            counts.extend([format!("{:.1}", row.points), percent(row.score)]);
            let group = row.fitted.group.map_or("-".into(), |group| group.to_string());
            let lead = [
                row.rank.place().map_or("-".into(), |place| place.to_string()),
                excerpt(&row.name),
            ];
            let mut cells: Vec<String> =
                line(lead, counts, [elo(row), self.fitted_elo(row), group]);
            let place = reached.get(row.name.as_str());
            cells.splice(
                2..2,
                stage_columns.iter().map(|(_, cell)| place.and_then(cell).unwrap_or("-".into())),
            );
            table.push(cells);
        }
        // A stage's points have those for byes too, and stand in place of the games' own.
        if let Some(column) =
            table[0].iter().rposition(|it| it == "Points").filter(|_| !self.stages.is_empty())
        {
            table.iter_mut().for_each(|row| _ = row.remove(column));
        }
        write_table(f, table)
    }

    fn fitted_elo(&self, row: &Standing) -> String {
        // Adding zero turns -0 into 0.
        let elo = row.fitted.elo.map(|elo| (elo * 10.0).round() / 10.0 + 0.0);
        let anchors = &self.fit.anchors;
        match elo.zip(row.fitted.elo_margin) {
            Some((elo, _)) if anchors.iter().any(|it| it.name == row.name) => {
                format!("{elo:.1} (anchor)")
            }
            Some((elo, margin)) if anchors.is_empty() => format!("{elo:+.1} +/- {margin:.1}"),
            Some((elo, margin)) => format!("{elo:.1} +/- {margin:.1}"),
            None => "-".into(),
        }
    }

    /// Whether all the games are those of one pairing.
    fn is_duel(&self) -> bool {
        self.standings.len() <= 2 && !self.keeps_games
    }

    fn write_notes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.no_result.is_some() {
            return Ok(());
        } else if !self.is_rated() {
            return writeln!(f, "\nEvery game was forfeited, so nobody is rated.");
        }
        let mut notes = self.cautions();
        if !self.is_duel() {
            notes.extend(self.method());
        } else if self.fit.anchors.is_empty() {
            notes.clear();
        } else {
            let rated = |row: &Standing| format!("{} {}", excerpt(&row.name), self.fitted_elo(row));
            let ratings: Vec<String> = self.standings.iter().map(rated).collect();
            notes.push(format!("Fitted Elo: {}", ratings.join(", ")));
        }
        if notes.is_empty() { Ok(()) } else { writeln!(f, "\n{}", notes.join("\n")) }
    }

    fn write_crosstable(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut cells = HashMap::new();
        for Pairing { row: Standing { name, wins, draws, losses, .. }, opponent, .. } in
            &self.pairings
        {
            cells.insert((name, opponent), format!("{wins}-{draws}-{losses}"));
            cells.insert((opponent, name), format!("{losses}-{draws}-{wins}"));
        }
        let ranked = self.ranked();
        let ranks = (1..=self.standings.len()).map(|rank| rank.to_string());
        let mut table =
            vec![[String::new(), "W-D-L".into()].into_iter().chain(ranks.clone()).collect()];
        for (rank, row) in ranks.zip(&ranked) {
            let against = |other| cells.remove(&(&row.name, other)).unwrap_or_else(|| ".".into());
            let results = ranked.iter().map(|other| &other.name).map(against);
            table.push([rank, excerpt(&row.name)].into_iter().chain(results).collect());
        }
        write_table(f, table)
    }

    fn write_pairing(&self, f: &mut Formatter<'_>, pairing: &Pairing) -> fmt::Result {
        let Pairing { row, opponent, llr } = pairing;
        let (Some(rating), Some(llr)) = (row.rating, llr) else { return Ok(()) };
        let Standing { wins, draws, losses, pentanomial, .. } = row;
        writeln!(f, "\n{} vs {}", excerpt(&row.name), excerpt(opponent))?;
        writeln!(f, "  W/D/L {wins}/{draws}/{losses}, pentanomial {pentanomial:?}")?;
        writeln!(f, "  Elo {}, nElo {:+.1} +/- {:.1}", elo(row), rating.nelo, rating.nelo_margin)?;
        writeln!(f, "  LOS {}, LLR {llr:.2} for {}", percent(Some(rating.los)), self.hypotheses)?;
        if rating.padded {
            writeln!(f, "  Every result was alike, so these ratings are only a guide.")?;
        }
        Ok(())
    }
}

fn elo(row: &Standing) -> String {
    row.rating
        .map_or("-".into(), |rating| format!("{:+.1} +/- {:.1}", rating.elo, rating.elo_margin))
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

/// Writes a blank line and the rows. The second column holds names, and is set to the left.
fn write_table(f: &mut Formatter<'_>, rows: Vec<Vec<String>>) -> fmt::Result {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).filter_map(width).collect();
    writeln!(f)?;
    for row in &rows {
        for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
            match column {
                0 => write!(f, "{cell:>width$}")?,
                1 => write!(f, "  {cell:<width$}")?,
                _ => write!(f, "  {cell:>width$}")?,
            }
        }
        writeln!(f)?;
    }
    Ok(())
}
