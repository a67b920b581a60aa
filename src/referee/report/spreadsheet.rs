//! The standings and the crosstable as CSV.

use std::collections::BTreeMap;
use std::io::{self, Write};

use csv::StringRecord;

use crate::io::sanitise;
use crate::referee::tournament::{Standing, View, rounded_elo};

const STANDINGS: &str =
    "rank,name,elo,elo_margin,group,unrated,games,wins,draws,losses,forfeits,points,score";
/// These follow, in a match that is played round by round.
const STAGES: [&str; 3] = ["reached", "stage_points", "buchholz"];
/// These follow where any row has something in them.
const AGAINST: &str = "score against ";
const LEFT_OUT: &str = "left_out";
const STATUS: &str = "status";
const CORNER: &str = "points against";
const MONTHS: &str =
    "january february march april may june july august september october november december";

/// A row of the standings as it is put together.
struct EntrantRow<'a> {
    name: &'a str,
    status: &'a str,
    cells: Vec<String>,
}

impl View {
    /// One row for each entrant, whether it played or was left out.
    pub(crate) fn write_standings_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut head = self.figure_headings();
        let mut rows = self.entrant_rows();
        for row in &mut rows {
            row.cells.resize(head.len(), String::new());
        }
        let left_out = &self.contest.left_out;
        if !left_out.is_empty() {
            head.push(LEFT_OUT.to_owned());
            for row in &mut rows {
                row.cells.push(or_blank(left_out.get(row.name).map(|why| as_text(why))));
            }
        }
        let has_status = !self.roster.disqualified.is_empty()
            || self.standings.iter().any(|row| row.status.is_some());
        if has_status {
            head.push(STATUS.to_owned());
            for row in &mut rows {
                row.cells.push(row.status.to_owned());
            }
        }
        let mut table = vec![head];
        table.extend(rows.into_iter().map(|row| row.cells));
        write_csv(out, &table)
    }

    /// The headings over the cells of `figures_of`.
    fn figure_headings(&self) -> Vec<String> {
        let mut head = Vec::from_iter(STANDINGS.split(',').map(String::from));
        if !self.stages.is_empty() {
            head.extend(STAGES.map(String::from));
        }
        head.extend(self.references.iter().map(|row| mark_heading(&row.name)));
        head
    }

    /// The standings, and then by name those who are left out or disqualified and have no row there.
    fn entrant_rows(&self) -> Vec<EntrantRow<'_>> {
        let mut rows = Vec::new();
        for row in &self.standings {
            let status = row.status.unwrap_or_default();
            rows.push(EntrantRow { name: &row.name, status, cells: self.figures_of(row) });
        }
        let mut absent = BTreeMap::new();
        for name in self.contest.left_out.keys() {
            absent.insert(name, "left out");
        }
        for ruling in &self.roster.disqualified {
            absent.insert(&ruling.name, "disqualified");
        }
        for (name, status) in absent {
            if self.row(name).is_none() {
                let no_rank = String::new();
                rows.push(EntrantRow { name, status, cells: vec![no_rank, as_text(name)] });
            }
        }
        rows
    }

    /// The cells of an entrant's row, from his rank to his scores against the references.
    fn figures_of(&self, row: &Standing) -> Vec<String> {
        let Standing { fitted, games, wins, draws, losses, forfeits, .. } = *row;
        let mut cells = vec![or_blank(row.rank()), as_text(&row.name)];
        cells.extend([fitted.elo, fitted.elo_margin].map(|elo| or_blank(elo.map(rounded_elo))));
        cells.extend([or_blank(fitted.group), or_blank(fitted.unrated)]);
        cells.extend([games, wins, draws, losses, forfeits].map(|count| count.to_string()));
        cells.extend([row.points.to_string(), decimal(row.score)]);
        if !self.stages.is_empty() {
            let stage = row.stage.clone().unwrap_or_default();
            cells.extend([stage.reached, or_blank(stage.stage_points), or_blank(stage.buchholz)]);
        }
        cells.extend(row.marks.iter().map(|mark| decimal(mark.counts.score)));
        cells
    }

    /// Writes the crosstable. A cell is the row's points against the column, since a spreadsheet
    /// would take wins, draws and losses such as 3-1-2 for a date.
    pub(crate) fn write_crosstable_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut head = vec![CORNER.to_owned()];
        head.extend(self.standings.iter().map(|row| as_text(&row.name)));
        let mut rows = vec![head];
        for row in &self.standings {
            let mut cells = vec![as_text(&row.name)];
            for place in 0..self.standings.len() {
                cells.push(or_blank(row.against(place).map(|counts| counts.points)));
            }
            rows.push(cells);
        }
        write_csv(out, &rows)
    }
}

/// The heading over the scores against a reference.
pub(crate) fn mark_heading(reference: &str) -> String {
    format!("{AGAINST}{}", sanitise(reference))
}

/// Writes the rows, after a byte-order mark if any cell is not ASCII.
pub(crate) fn write_csv(out: &mut dyn Write, rows: &[Vec<String>]) -> io::Result<()> {
    // Excel needs the mark to read UTF-8. It trips some scripts, so it is there only if needed.
    if rows.iter().flatten().any(|cell| !cell.is_ascii()) {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = csv::Writer::from_writer(out);
    for row in rows {
        writer.write_record(row)?;
    }
    writer.flush()
}

/// Whether this is standings as they are written, with no column or note added.
pub(crate) fn is_standings(text: &str) -> bool {
    let Some(rows) = rows(text) else { return false };
    let head = &rows[0];
    let fixed = head.iter().filter(|heading| !is_optional_heading(heading));
    fixed.eq(STANDINGS.split(',')) && rows[1..].iter().all(|row| fits_headings(row, head))
}

/// Whether only some matches' standings have this column.
fn is_optional_heading(heading: &str) -> bool {
    [LEFT_OUT, STATUS].contains(&heading)
        || heading.starts_with(AGAINST)
        || STAGES.contains(&heading)
}

/// Whether the row has text only in the columns that are for text.
fn fits_headings(row: &StringRecord, head: &StringRecord) -> bool {
    let over_text = ["name", "unrated", "reached", LEFT_OUT, STATUS];
    head.iter().zip(row).all(|(heading, cell)| over_text.contains(&heading) || is_figure(cell))
}

/// Whether this is a crosstable as it is written: its rows and columns have the same names, and all
/// its other cells are figures.
pub(crate) fn is_crosstable(text: &str) -> bool {
    let Some(rows) = rows(text) else { return false };
    let head = &rows[0];
    let first_column = rows.iter().map(|row| &row[0]);
    let has_only_figures = rows[1..].iter().all(|row| row.iter().skip(1).all(is_figure));
    &head[0] == CORNER && head.iter().eq(first_column) && has_only_figures
}

/// The rows of a CSV, or `None` unless there are some and all are of one length.
fn rows(text: &str) -> Option<Vec<StringRecord>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    let rows: Vec<StringRecord> = reader.into_records().collect::<Result<_, _>>().ok()?;
    if rows.is_empty() { None } else { Some(rows) }
}

/// Whether a cell is a number or is empty.
fn is_figure(cell: &str) -> bool {
    cell.is_empty() || cell.parse::<f64>().is_ok()
}

/// Puts an apostrophe before a name that could be read as a formula, number, date or truth value.
pub(crate) fn as_text(name: &str) -> String {
    let name = sanitise(name);
    let lower = name.to_lowercase();
    let end_of_word = lower.find(|c: char| !c.is_alphabetic()).unwrap_or(lower.len());
    let (word, rest) = lower.split_at(end_of_word);
    let is_month = word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word));
    let is_date = is_month && !rest.is_empty() && !rest.contains(char::is_alphabetic);
    let is_value = word.is_empty() || is_date || ["true", "false"].contains(&lower.trim());
    if is_value { format!("'{name}") } else { name }
}

/// A share from 0 to 1, to four places.
pub(crate) fn decimal(share: Option<f64>) -> String {
    or_blank(share.map(|share| (share * 1e4).round() / 1e4))
}

/// A value as a cell, which is empty for `None`.
pub(crate) fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
