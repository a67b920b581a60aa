//! `roster.csv`: who is in the class, his alias, and which entrant he is.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::text::{decode, single_spaced};
use crate::io::excerpt;

const FILE: &str = "roster.csv";
const MAX_MIB: u64 = 4;
/// The most words of a name that count, since each adds a spelling.
const MAX_WORDS: usize = 16;
const HEADINGS: &str = "the headings 'alias' and 'name', 'id' or 'email'";
/// The headings that are read, without case, spaces or punctuation. Any other column is passed over.
const NAMES: [&str; 4] = ["name", "fullname", "student", "studentname"];
const FIRST_NAMES: [&str; 2] = ["firstname", "givenname"];
const LAST_NAMES: [&str; 3] = ["lastname", "surname", "familyname"];
const IDS: [&str; 14] = [
    "entry",
    "id",
    "identifier",
    "idnumber",
    "sid",
    "studentid",
    "sisuserid",
    "sisloginid",
    "email",
    "emailaddress",
    "username",
    "login",
    "github",
    "githubusername",
];

pub(crate) struct ClassRoster {
    /// In the file's order.
    pub(crate) students: Vec<Student>,
    /// The rows that have each id, and each spelling of a name.
    by_id: HashMap<String, BTreeSet<usize>>,
    by_name: HashMap<String, BTreeSet<usize>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Student {
    /// His name on the roster, or else his first id.
    pub(crate) name: String,
    /// No two students have the same one.
    pub(crate) alias: String,
}

/// What the download says of an entrant.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) name: String,
    /// Numbers, addresses and user names.
    pub(crate) ids: Vec<String>,
}

/// Whether a file is the roster. Case is ignored, since if a roster were passed over, the students'
/// real names would be published.
pub(crate) fn is_class_roster(file_name: &std::ffi::OsStr) -> bool {
    file_name.eq_ignore_ascii_case(FILE)
}

impl ClassRoster {
    /// The roster in a contest's folder, if it has one.
    pub(crate) fn read(folder: &Path) -> anyhow::Result<Option<ClassRoster>> {
        let Ok(listing) = folder.read_dir() else { return Ok(None) };
        let mut rosters = listing.flatten().filter(|file| is_class_roster(&file.file_name()));
        let Some(file) = rosters.next() else { return Ok(None) };
        ensure!(rosters.next().is_none(), "{} has two files called {FILE}", folder.display());
        let path = file.path();
        let parsed = read_file(&path).and_then(|text| ClassRoster::parse(&text));
        let roster = parsed.with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Some(roster))
    }

    /// Reads the CSV: a row of headings, perhaps under a title, and then a row for each student.
    fn parse(text: &str) -> anyhow::Result<ClassRoster> {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter(text)).has_headers(false).flexible(true);
        let mut roster =
            ClassRoster { students: Vec::new(), by_id: HashMap::new(), by_name: HashMap::new() };
        let mut headings = Vec::new();
        let mut aliases = BTreeSet::new();
        for record in reader.from_reader(text.as_bytes()).records() {
            let record = record?;
            let cells = Vec::from_iter(record.iter().map(single_spaced));
            if cells.iter().all(String::is_empty) {
                continue;
            }
            if headings.is_empty() {
                // A title may stand above the headings.
                if cells.iter().any(|cell| letters_and_digits(cell) == "alias") {
                    headings = read_headings(&cells)?;
                }
                continue;
            }
            let line = record.position().map_or(0, csv::Position::line);
            let row = RosterRow { headings: &headings, cells };
            roster.add(&row, &mut aliases).with_context(|| format!("line {line}"))?;
        }
        ensure!(!headings.is_empty(), "expected {HEADINGS}, found no 'alias'");
        ensure!(!roster.students.is_empty(), "expected a row for each student, found none");
        Ok(roster)
    }

    /// Adds the student of a row. `aliases` are those taken so far, in lower case.
    fn add(&mut self, row: &RosterRow, aliases: &mut BTreeSet<String>) -> anyhow::Result<()> {
        ensure!(
            row.cells.iter().skip(row.headings.len()).all(String::is_empty),
            "it has more cells than there are headings; put quotes around a name with a comma"
        );
        let alias = row.cells_under(&["alias"]).next().context("expected an alias, found none")?;
        ensure!(
            excerpt(alias) == alias && !alias.contains('\u{fffd}'),
            "expected an alias of 1 to 64 printable characters, found '{}'",
            excerpt(alias)
        );
        ensure!(aliases.insert(alias.to_lowercase()), "two students have the alias '{alias}'");

        let place = self.students.len();
        let mut name = row.name();
        for spelling in spellings(&name) {
            self.by_name.entry(spelling).or_default().insert(place);
        }
        for id in row.cells_under(&IDS) {
            self.by_id.entry(id_key(id)).or_default().insert(place);
        }
        if name.is_empty() {
            let Some(id) = row.cells_under(&IDS).next() else {
                bail!("expected a name or an id beside the alias '{alias}'");
            };
            name = id.to_owned();
        }
        self.students.push(Student { name, alias: alias.to_owned() });
        Ok(())
    }

    /// Each entrant's student, or what the manager must mend before that is sure.
    pub(crate) fn assign(&self, entrants: &[&Identity]) -> Vec<Result<Student, String>> {
        let matches = Vec::from_iter(entrants.iter().map(|entrant| self.match_row(entrant)));
        let mut counts = HashMap::<RowMatch, usize>::new();
        for &found in matches.iter().flatten() {
            *counts.entry(found).or_default() += 1;
        }
        matches.into_iter().map(|found| self.sole_student(found?, &counts)).collect()
    }

    /// The student of the row that was `found`, or an error if another entrant has as good a claim
    /// to it. `counts` says how many entrants have each match.
    fn sole_student(
        &self,
        found: RowMatch,
        counts: &HashMap<RowMatch, usize>,
    ) -> Result<Student, String> {
        // An id outweighs a namesake.
        let by_id = RowMatch { row: found.row, is_by_id: true };
        let is_outweighed = !found.is_by_id && counts.contains_key(&by_id);
        if is_outweighed || counts[&found] > 1 {
            return Err(format!("its row of {FILE} fits another entry too"));
        }
        Ok(self.students[found.row].clone())
    }

    /// The one row that has an id of the entrant's, or else his name.
    fn match_row(&self, entrant: &Identity) -> Result<RowMatch, String> {
        let mut rows = BTreeSet::<usize>::new();
        for id in entrant.ids.iter().chain([&entrant.name]) {
            if let Some(with_id) = self.by_id.get(&id_key(id)) {
                rows.extend(with_id);
            }
        }
        let is_by_id = !rows.is_empty();
        if !is_by_id && let Some(with_name) = self.by_name.get(&letters_and_digits(&entrant.name)) {
            rows.extend(with_name);
        }
        let advice = "put the entry's name in his row, in a column called 'entry'";
        match Vec::from_iter(rows)[..] {
            [row] => Ok(RowMatch { row, is_by_id }),
            [] => Err(format!("no row of {FILE} fits it; add the student, or {advice}")),
            _ => Err(format!("more than one row of {FILE} fits it; {advice}")),
        }
    }
}

/// The row that fits an entrant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RowMatch {
    row: usize,
    is_by_id: bool,
}

struct RosterRow<'a> {
    headings: &'a [String],
    cells: Vec<String>,
}

impl RosterRow<'_> {
    /// The cells under these headings that are not empty.
    fn cells_under(&self, wanted: &[&str]) -> impl Iterator<Item = &str> {
        let columns = self.headings.iter().zip(&self.cells);
        let columns = columns.filter(|(heading, _)| wanted.contains(&heading.as_str()));
        columns.map(|(_, cell)| cell.as_str()).filter(|cell| !cell.is_empty())
    }

    /// The student's full name, or else his first and last names joined. It is empty if there is
    /// none.
    fn name(&self) -> String {
        if let Some(name) = self.cells_under(&NAMES).next() {
            return name.to_owned();
        }
        let parts = self.cells_under(&FIRST_NAMES).chain(self.cells_under(&LAST_NAMES));
        Vec::from_iter(parts).join(" ")
    }
}

/// The text of a roster, unless it is too large or is no text.
fn read_file(path: &Path) -> anyhow::Result<String> {
    ensure!(path.is_file(), "expected a file");
    let mut bytes = Vec::new();
    let limit = MAX_MIB << 20;
    // One byte past the limit is enough to show that the file is too large.
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, "expected at most {MAX_MIB} MiB");
    let text = decode(&bytes);
    ensure!(!text.contains('\0'), "expected text; save the spreadsheet as CSV");
    Ok(text.into_owned())
}

/// The first separator in the line of headings. It is a semicolon where the comma is a decimal sign.
fn delimiter(text: &str) -> u8 {
    let has_headings =
        |line: &&str| letters_and_digits(line).contains("alias") && line.contains([',', ';', '\t']);
    let headings = text.lines().find(has_headings).unwrap_or_default();
    headings.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',')
}

/// The headings as they are compared. Fails if no column could identify a student.
fn read_headings(cells: &[String]) -> anyhow::Result<Vec<String>> {
    let headings = Vec::from_iter(cells.iter().map(|cell| letters_and_digits(cell)));
    let has = |wanted: &[&str]| headings.iter().any(|heading| wanted.contains(&heading.as_str()));
    ensure!(
        has(&NAMES) || has(&LAST_NAMES) || has(&IDS),
        "expected {HEADINGS}, found '{}'",
        excerpt(&cells.join(","))
    );
    Ok(headings)
}

/// The letters and digits, in lower case. Accents are joined to them, which macOS writes apart.
fn letters_and_digits(text: &str) -> String {
    text.to_lowercase().nfc().filter(|letter| letter.is_alphanumeric()).collect()
}

/// An id as it is compared. Moodle's worksheet has `Participant 517660` for a download's `517660`.
fn id_key(id: &str) -> String {
    let id = String::from_iter(id.to_lowercase().nfc());
    id.strip_prefix("participant ").unwrap_or(&id).to_owned()
}

/// The name begun at each of its words, since sites differ on whether the family name comes first.
fn spellings(name: &str) -> Vec<String> {
    let mut words = Vec::from_iter(name.split([' ', ',']).map(letters_and_digits).take(MAX_WORDS));
    words.retain(|word| !word.is_empty());
    let mut spellings = Vec::new();
    for _ in 0..words.len() {
        spellings.push(words.concat());
        words.rotate_left(1);
    }
    spellings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn aliases(roster: &str, entrants: &[(&str, &str)]) -> Vec<String> {
        let identity = |(name, id): &(&str, &str)| Identity {
            name: name.to_string(),
            ids: vec![id.to_string()],
        };
        let entrants = Vec::from_iter(entrants.iter().map(identity));
        let students = ClassRoster::parse(roster).unwrap().assign(&Vec::from_iter(&entrants));
        students.into_iter().map(|it| it.map_or_else(|why| why, |it| it.alias)).collect()
    }

    #[test]
    fn a_row_is_matched_by_an_id_or_by_the_name_in_either_order() {
        let roster = "Class 7, spring\n\n Full Name ;E-mail;ALIAS\r\nAda Alder;;Owl\r\n;;\r\nBirch, Bö;;Fox\r\n\
                      Cy Cedar;CY@example.org;Elk";
        let entrants = [("alderada", "7"), ("Bo\u{308} Birch", "8"), ("C. C.", "cy@example.org")];
        assert_eq!(aliases(roster, &entrants), ["Owl", "Fox", "Elk"]);
    }

    #[test]
    fn a_match_that_is_not_sure_is_not_made() {
        let roster = "name,id,alias\nAda A,1,Owl\nAda A,2,Fox\nBo B,3,Elk\nCy C,4,Ant";
        let entrants =
            [("Ada A", "9"), ("Ada A", "2"), ("Bo B", ""), ("bbo", ""), ("Cy", ""), ("Cy C", "")];
        let found = aliases(roster, &entrants);
        let expected = ["more than one row", "Fox", "another entry", "another", "no row", "Ant"];
        for (found, expected) in found.iter().zip(expected) {
            assert!(found.contains(expected), "{found}");
        }
    }

    #[test]
    fn a_faulty_roster_is_refused_with_its_line() {
        for (roster, cause) in [
            ("Ada,Owl", "expected the headings"),
            ("name,alias", "found none"),
            ("name,alias\nAda,", "line 2: expected an alias"),
            ("name,alias\nAda,Owl\nBo,owl", "line 3: two students"),
            ("name,alias\nAlder, Ada,Owl", "put quotes"),
        ] {
            let error = format!("{:#}", ClassRoster::parse(roster).err().unwrap());
            assert!(error.contains(cause), "{error}");
        }
    }
}
