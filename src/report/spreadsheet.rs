//! The standings and the crosstable as CSV.

use std::collections::HashMap;
use std::io::{self, Write};

use csv::StringRecord;

use crate::io::sanitise;
use crate::stats::{Pairing, Standing, Summary};

const STANDINGS: &str =
    "rank,name,elo,elo_margin,group,unrated,games,wins,draws,losses,forfeits,points,score";
const CORNER: &str = "points against";
const MONTHS: &str =
    "january february march april may june july august september october november december";

impl Summary {
    pub(crate) fn write_standings_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self.ranked().into_iter().map(|row| {
            let Standing { fitted, games, wins, draws, losses, forfeits, .. } = *row;
            let mut cells = vec![or_blank(row.rank.place()), as_text(&row.name)];
            cells.extend([fitted.elo, fitted.elo_margin].map(|elo| decimal(elo, 10.0)));
            cells.extend([or_blank(fitted.group), or_blank(fitted.unrated)]);
            cells.extend([games, wins, draws, losses, forfeits].map(|count| count.to_string()));
            cells.extend([row.points.to_string(), decimal(row.score, 1e4)]);
            cells
        });
        self.write_csv(out, STANDINGS.split(',').map(String::from).collect(), rows)
    }

    /// A cell is the row's points against the column. A spreadsheet would take 3-1-2 for a date.
    pub(crate) fn write_crosstable_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut points = HashMap::new();
        for Pairing { row, opponent, .. } in &self.pairings {
            points.insert((&row.name, opponent), row.points);
            points.insert((opponent, &row.name), row.games as f64 - row.points);
        }
        let ranked = self.ranked();
        let rows = ranked.iter().map(|row| {
            let cells = ranked.iter().map(|other| or_blank(points.get(&(&row.name, &other.name))));
            [as_text(&row.name)].into_iter().chain(cells).collect()
        });
        let names = ranked.iter().map(|row| as_text(&row.name));
        self.write_csv(out, [CORNER.to_owned()].into_iter().chain(names).collect(), rows)
    }

    fn write_csv(
        &self,
        out: &mut dyn Write,
        head: Vec<String>,
        rows: impl Iterator<Item = Vec<String>>,
    ) -> io::Result<()> {
        // Excel needs the mark to read UTF-8. It trips some scripts, so it is there only if needed.
        if self.standings.iter().any(|row| !sanitise(&row.name).is_ascii()) {
            out.write_all("\u{feff}".as_bytes())?;
        }
        let mut writer = csv::Writer::from_writer(out);
        [head].into_iter().chain(rows).try_for_each(|row| writer.write_record(row))?;
        writer.flush()
    }
}

/// Whether this is standings as they are written, with no column or note added.
pub(crate) fn is_standings(text: &str) -> bool {
    let Some(rows) = rows(text) else { return false };
    let is_text = |column| ["name", "unrated"].contains(&&rows[0][column]);
    let is_row = |row: &StringRecord| {
        row.iter().enumerate().all(|(column, cell)| is_text(column) || is_figure(cell))
    };
    rows[0].iter().eq(STANDINGS.split(',')) && rows[1..].iter().all(is_row)
}

/// The same for a crosstable, whose rows and columns have the same names.
pub(crate) fn is_crosstable(text: &str) -> bool {
    let Some(rows) = rows(text) else { return false };
    &rows[0][0] == CORNER
        && rows[0].iter().eq(rows.iter().map(|row| &row[0]))
        && rows[1..].iter().all(|row| row.iter().skip(1).all(is_figure))
}

/// `None` unless there are some, and all are of one length.
fn rows(text: &str) -> Option<Vec<StringRecord>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.into_records().collect::<Result<Vec<_>, _>>().ok().filter(|rows| !rows.is_empty())
}

fn is_figure(cell: &str) -> bool {
    cell.is_empty() || cell.parse::<f64>().is_ok()
}

/// Puts an apostrophe before a name that could be read as a formula, number, date or truth value.
fn as_text(name: &str) -> String {
    let name = sanitise(name);
    let lower = name.to_lowercase();
    let (word, rest) =
        lower.split_at(lower.find(|c: char| !c.is_alphabetic()).unwrap_or(lower.len()));
    let is_month = word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word));
    let is_date = is_month && !rest.is_empty() && !rest.contains(char::is_alphabetic);
    let is_value = word.is_empty() || is_date || ["true", "false"].contains(&lower.trim());
    if is_value { format!("'{name}") } else { name }
}

fn decimal(value: Option<f64>, scale: f64) -> String {
    // Adding zero turns -0 into 0.
    or_blank(value.map(|value| (value * scale).round() / scale + 0.0))
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
