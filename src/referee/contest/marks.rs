//! `marks.csv`, for the manager alone: a row for each student, with his result or why he has none.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::feedback::standings_by_name;
use super::register::ContestRegister;
use crate::io::OutputFile;
use crate::referee::report::{as_text, decimal, mark_heading, or_blank, write_csv};
use crate::referee::tournament::{Standing, View, rounded_elo};

const FILE: &str = "marks.csv";
const WHO: &str = "student,alias,entry";
const RESULT: &str = "rank,elo,elo_margin,games,wins,draws,losses,forfeits,score";
const REMARKS: &str = "no_result,identical_to";
const MARKS: OutputFile =
    OutputFile::new("contest", |text| text.trim_start_matches('\u{feff}').starts_with(WHO));

/// Writes the file, if the contest has a class. The `view` is absent before the first game.
pub(super) fn write_marks(
    out: &Path,
    register: &ContestRegister,
    view: Option<&View>,
) -> anyhow::Result<()> {
    let Some(class) = &register.class else { return Ok(()) };
    let sheet = MarkSheet::new(register, view);
    let mut rows = vec![sheet.head()];
    let entry_by_alias: HashMap<&String, &str> =
        register.aliases.iter().map(|(name, alias)| (alias, name.as_str())).collect();
    for student in class {
        let entry = entry_by_alias.get(&student.alias).copied();
        rows.push(sheet.row(&student.name, &student.alias, entry));
    }
    // The entrants who have no row of the roster come last.
    let listed: HashSet<&String> = class.iter().map(|student| &student.alias).collect();
    for name in register.entrants.keys() {
        if !register.aliases.get(name).is_some_and(|alias| listed.contains(alias)) {
            rows.push(sheet.row("", "", Some(name)));
        }
    }
    MARKS.write(&out.join(FILE), |out| write_csv(out, &rows))
}

/// All that the rows are made from.
struct MarkSheet<'a> {
    register: &'a ContestRegister,
    view: Option<&'a View>,
    standings: HashMap<&'a str, &'a Standing>,
    /// The headings of the columns before the remarks.
    headings: Vec<String>,
}

impl<'a> MarkSheet<'a> {
    fn new(register: &'a ContestRegister, view: Option<&'a View>) -> MarkSheet<'a> {
        let mut headings =
            Vec::from_iter(WHO.split(',').chain(RESULT.split(',')).map(String::from));
        if let Some(view) = view {
            headings.extend(view.references.iter().map(|row| mark_heading(&row.name)));
        }
        let standings = view.map(standings_by_name).unwrap_or_default();
        MarkSheet { register, view, standings, headings }
    }

    /// The row of headings.
    fn head(&self) -> Vec<String> {
        let mut head = self.headings.clone();
        head.extend(REMARKS.split(',').map(String::from));
        head
    }

    /// One student's cells. `entry` is the name of what he sent, if he sent anything.
    fn row(&self, student: &str, alias: &str, entry: Option<&str>) -> Vec<String> {
        let mut cells = Vec::from([student, alias, entry.unwrap_or_default()].map(text_or_blank));
        if let Some(name) = entry
            && let Some(standing) = self.standings.get(name)
        {
            cells.extend(result(standing));
        }
        cells.resize(self.headings.len(), String::new());
        match entry {
            Some(name) => {
                cells.push(text_or_blank(&self.why_no_result(name)));
                cells.push(text_or_blank(&self.identical_to(name)));
            }
            None => cells.extend(["nothing was sent", ""].map(text_or_blank)),
        }
        cells
    }

    /// Why an entrant has no result, or an empty text if he has one that stands.
    fn why_no_result(&self, name: &str) -> String {
        if let Some(why) = self.view.and_then(|view| view.disqualification(name)) {
            return format!("disqualified: {why}");
        }
        let standing = self.standings.get(name).copied();
        let status = standing.and_then(|row| row.status);
        if status.is_none() && standing.is_some_and(Standing::has_played) {
            return String::new();
        }
        let Some(entered) = self.register.entrants.get(name) else { return "withdrawn".to_owned() };
        entered.hindrance.as_deref().or(status).unwrap_or("no games yet").to_owned()
    }

    /// The names of the others who sent the same files.
    fn identical_to(&self, name: &str) -> String {
        match self.register.entrants.get(name) {
            Some(entered) => entered.identical.join(", "),
            None => String::new(),
        }
    }
}

/// The cells under `RESULT`, and the scores against the references.
fn result(row: &Standing) -> Vec<String> {
    let mut cells = vec![or_blank(row.rank())];
    cells.extend([row.fitted.elo, row.fitted.elo_margin].map(|elo| or_blank(elo.map(rounded_elo))));
    cells.extend(
        [row.games, row.wins, row.draws, row.losses, row.forfeits].map(|count| count.to_string()),
    );
    cells.push(decimal(row.score));
    cells.extend(row.marks.iter().map(|mark| decimal(mark.counts.score)));
    cells
}

/// A cell that a spreadsheet takes for text. An empty one stays empty.
fn text_or_blank(text: &str) -> String {
    if text.is_empty() { String::new() } else { as_text(text) }
}
