//! A summary as text for a terminal or a log.

use std::collections::HashMap;
use std::fmt::{self, Formatter};

use crate::io::excerpt;
use crate::stats::{Pairing, Standing, Summary, Verdict};

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_totals(f)?;
        if self.games > 0 {
            self.write_standings(f)?;
            self.write_crosstable(f)?;
            self.pairings.iter().try_for_each(|pairing| self.write_pairing(f, pairing))?;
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
        )
    }
}

impl Summary {
    /// One line on how the match stands, for a progress display.
    pub(crate) fn headline(&self) -> String {
        let (row, against) = match (&self.pairings[..], &self.standings[..]) {
            ([only], [_, _]) => (&only.row, format!("vs {}", excerpt(&only.opponent))),
            (_, [leader, ..]) if self.games > 0 => (leader, "leads".to_owned()),
            _ => return String::new(),
        };
        let Standing { wins, draws, losses, .. } = row;
        let name = excerpt(&row.name);
        let llr = self.sprt.as_ref().map_or(String::new(), |test| format!(", LLR {:.2}", test.llr));
        format!("{name} {against}: +{wins} ={draws} -{losses}, Elo {}{llr}", elo(row))
    }

    fn write_totals(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Summary { games, p1_wins, draws, p2_wins, .. } = self;
        let planned = self.planned.map_or(String::new(), |planned| format!(" of {planned}"));
        writeln!(f, "Games: {games}{planned} (p1 won {p1_wins}, drawn {draws}, p2 won {p2_wins})")?;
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

    fn write_standings(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let head = ["", "Engine", "Games", "W", "D", "L", "Forfeits", "Points", "Score", "Elo"];
        let rows = (1..).zip(&self.standings).map(|(rank, row): (u64, _)| {
            let mut cells = vec![rank.to_string(), excerpt(&row.name)];
            let counts = [row.games, row.wins, row.draws, row.losses, row.forfeits];
            cells.extend(counts.map(|count| count.to_string()));
            cells.extend([format!("{:.1}", row.points), percent(row.score), elo(row)]);
            cells
        });
        write_table(f, [head.map(String::from).to_vec()].into_iter().chain(rows).collect())
    }

    fn write_crosstable(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut cells = HashMap::new();
        for Pairing { row: Standing { name, wins, draws, losses, .. }, opponent, .. } in
            &self.pairings
        {
            cells.insert((name, opponent), format!("{wins}-{draws}-{losses}"));
            cells.insert((opponent, name), format!("{losses}-{draws}-{wins}"));
        }
        let ranks = (1..=self.standings.len()).map(|rank| rank.to_string());
        let mut table =
            vec![[String::new(), "W-D-L".into()].into_iter().chain(ranks.clone()).collect()];
        for (rank, row) in ranks.zip(&self.standings) {
            let against = |other| cells.remove(&(&row.name, other)).unwrap_or_else(|| ".".into());
            let results = self.standings.iter().map(|other| &other.name).map(against);
            table.push([rank, excerpt(&row.name)].into_iter().chain(results).collect());
        }
        write_table(f, table)
    }

    fn write_pairing(&self, f: &mut Formatter<'_>, pairing: &Pairing) -> fmt::Result {
        let Pairing { row, opponent, llr } = pairing;
        let Some(rating) = row.rating else { return Ok(()) };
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
