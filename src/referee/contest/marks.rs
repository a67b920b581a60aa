//! `marks.csv`, for the manager alone: a row for each student, with his result or why he has none.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::register::{ContestRegister, Entered};
use crate::io::OutputFile;
use crate::referee::report::{as_text, decimal, mark_heading, or_blank, write_csv};
use crate::referee::tournament::{Standing, View, rounded_elo};

const FILE: &str = "marks.csv";
const WHO: &str = "student,alias,entry";
const RESULT: &str = "rank,elo,elo_margin,games,wins,draws,losses,forfeits,score";
const REMARKS: &str = "no_result,identical_to";
const MARKS: OutputFile =
    OutputFile::new("contest", |text| text.trim_start_matches('\u{feff}').starts_with(WHO));

/// It is written only for a class. The `view` is absent before the first game.
pub(super) fn write_marks(
    out: &Path,
    register: &ContestRegister,
    view: Option<&View>,
) -> anyhow::Result<()> {
    let Some(class) = &register.class else { return Ok(()) };
    let references = view.iter().flat_map(|view| &view.references);
    let mut head = Vec::from_iter(WHO.split(',').chain(RESULT.split(',')).map(String::from));
    head.extend(references.map(|row| mark_heading(&row.name)));
    let figures = head.len();
    head.extend(REMARKS.split(',').map(String::from));

    let standings: HashMap<&str, &Standing> =
        view.iter().flat_map(|view| &view.standings).map(|row| (row.name.as_str(), row)).collect();
    let row = |student: &str, alias: &str, entry: Option<&String>| {
        let entered = entry.and_then(|name| register.entrants.get(name));
        let standing = entry.and_then(|name| standings.get(name.as_str()).copied());
        let names = [student, alias, entry.map_or("", String::as_str)];
        let mut cells = Vec::from(names.map(text_or_blank));
        cells.extend(standing.map(result).unwrap_or_default());
        cells.resize(figures, String::new());
        cells.push(match view.zip(entry).and_then(|(view, name)| view.disqualification(name)) {
            Some(why) => as_text(&format!("disqualified: {why}")),
            None => text_or_blank(why_no_result(entry.is_some(), entered, standing)),
        });
        cells.push(text_or_blank(&entered.map(|it| it.identical.join(", ")).unwrap_or_default()));
        cells
    };
    let entry_of: HashMap<&String, &String> =
        register.aliases.iter().map(|(name, alias)| (alias, name)).collect();
    let mut rows = vec![head];
    for student in class {
        rows.push(row(&student.name, &student.alias, entry_of.get(&student.alias).copied()));
    }
    let listed: HashSet<&String> = class.iter().map(|student| &student.alias).collect();
    let has_row = |name: &String| register.aliases.get(name).is_some_and(|it| listed.contains(it));
    for name in register.entrants.keys().filter(|name| !has_row(name)) {
        rows.push(row("", "", Some(name)));
    }
    MARKS.write(&out.join(FILE), |out| write_csv(out, &rows))
}

fn result(row: &Standing) -> Vec<String> {
    let mut cells = vec![or_blank(row.rank())];
    cells.extend([row.fitted.elo, row.fitted.elo_margin].map(|elo| or_blank(elo.map(rounded_elo))));
    cells.extend(
        [row.games, row.wins, row.draws, row.losses, row.forfeits].map(|it| it.to_string()),
    );
    cells.push(decimal(row.score));
    cells.extend(row.marks.iter().map(|mark| decimal(mark.counts.score)));
    cells
}

/// Empty if he has a result that stands.
fn why_no_result<'a>(
    has_sent: bool,
    entered: Option<&'a Entered>,
    row: Option<&Standing>,
) -> &'a str {
    let status = row.and_then(|row| row.status);
    if status.is_none() && row.is_some_and(Standing::has_played) {
        return "";
    }
    match entered {
        Some(entered) => entered.hindrance.as_deref().or(status).unwrap_or("no games yet"),
        None if has_sent => "withdrawn",
        None => "nothing was sent",
    }
}

fn text_or_blank(text: &str) -> String {
    if text.is_empty() { String::new() } else { as_text(text) }
}
