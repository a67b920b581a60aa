//! The standings and the crosstable as CSV.

use std::collections::HashMap;
use std::io::{self, Write};

use csv::StringRecord;

use crate::io::sanitise;
use crate::settings::Contest;
use crate::stats::{Pairing, Standing, Summary};

const STANDINGS: &str =
    "rank,name,elo,elo_margin,group,unrated,games,wins,draws,losses,forfeits,points,score";
/// The columns that a contest adds.
const AGAINST: &str = "score against ";
const LEFT_OUT: &str = "left_out";
/// These follow, in a match that is played round by round.
const STAGES: [&str; 3] = ["reached", "stage_points", "buchholz"];
const CORNER: &str = "points against";
const MONTHS: &str =
    "january february march april may june july august september october november december";

impl Summary {
    pub(crate) fn write_standings_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let (reached, more) =
            (self.reached(), if self.stages.is_empty() { &[][..] } else { &STAGES });
        let Contest { left_out, references, .. } = &self.contest;
        let mut head = Vec::from_iter(STANDINGS.split(',').chain(more.to_vec()).map(String::from));
        head.extend(references.iter().map(|name| format!("{AGAINST}{}", sanitise(name))));
        head.extend((!left_out.is_empty()).then(|| LEFT_OUT.to_owned()));
        let width = head.len();
        let rows = self.ranked().into_iter().map(|row| {
            let Standing { fitted, games, wins, draws, losses, forfeits, .. } = *row;
            let mut cells = vec![or_blank(row.rank.place()), as_text(&row.name)];
            cells.extend([fitted.elo, fitted.elo_margin].map(|elo| decimal(elo, 10.0)));
            cells.extend([or_blank(fitted.group), or_blank(fitted.unrated)]);
            cells.extend([games, wins, draws, losses, forfeits].map(|count| count.to_string()));
            cells.extend([row.points.to_string(), decimal(row.score, 1e4)]);
            let place = reached.get(row.name.as_str()).cloned().unwrap_or_default();
            let place = [place.reached, or_blank(place.points), or_blank(place.buchholz)];
            cells.extend(place.into_iter().take(more.len()));
            cells.extend(references.iter().map(|it| decimal(self.score(&row.name, it), 1e4)));
            cells.resize(width, String::new());
            cells
        });
        let left_out = left_out.iter().map(|(name, why)| {
            let mut cells = vec![String::new(); width];
            (cells[1], cells[width - 1]) = (as_text(name), as_text(why));
            cells
        });
        self.write_csv(out, head, rows.chain(left_out))
    }

    /// One engine's score against another, from 0 to 1.
    pub(crate) fn score(&self, name: &str, against: &str) -> Option<f64> {
        self.pairings.iter().find_map(|Pairing { row, opponent, .. }| match [&row.name, opponent] {
            sides if sides == [name, against] => row.score,
            sides if sides == [against, name] => Some(1.0 - row.score?),
            _ => None,
        })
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
        let left_out = self.contest.left_out.iter().flat_map(|(name, why)| [name, why]);
        if self
            .standings
            .iter()
            .map(|row| &row.name)
            .chain(left_out)
            .any(|it| !sanitise(it).is_ascii())
        {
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
    let is_text = |column| ["name", "unrated", "reached", LEFT_OUT].contains(&&rows[0][column]);
    let is_row = |row: &StringRecord| {
        row.iter().enumerate().all(|(column, cell)| is_text(column) || is_figure(cell))
    };
    let is_added =
        |cell: &str| cell == LEFT_OUT || cell.starts_with(AGAINST) || STAGES.contains(&cell);
    let head = rows[0].iter().filter(|cell| !is_added(cell));
    head.eq(STANDINGS.split(',')) && rows[1..].iter().all(is_row)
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
pub(super) fn as_text(name: &str) -> String {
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

pub(super) fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
