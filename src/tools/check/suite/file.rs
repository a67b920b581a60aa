//! A suite's file: a table with a position in each row.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, anyhow, ensure};

use super::problem::{Problem, RESULTS, spaced};
use crate::game::{Game, Hole, Leftovers, Move, Position, Rules, Turn};
use crate::game::{named_rules, rules_line_of_results};
use crate::io::{cells, excerpt, is_padding, read_text};

/// The largest file, in MiB: some 200,000 positions.
const MAX_FILE: u64 = 16;
/// From the commands in `docs/suites.md`.
const BUILT_IN: &str = include_str!("../../../../fixtures/suites/endings.tsv");
const HEADER: &str = "the header 'position wins draws losses', with tabs between its words";

pub(crate) struct Suite {
    pub(crate) rules: Rules,
    pub(crate) problems: Vec<Problem>,
}

/// Where a file keeps what.
struct Columns {
    separator: u8,
    position: usize,
    results: [usize; 3],
    grade: Option<usize>,
}

impl Suite {
    pub(crate) fn read(path: &Path) -> anyhow::Result<Suite> {
        Suite::parse(&read_text(path, MAX_FILE)?, path.display())
    }

    pub(crate) fn built_in() -> anyhow::Result<Suite> {
        Suite::parse(&Vec::from_iter(BUILT_IN.lines().map(String::from)), "the built-in suite")
    }

    /// Reads the lines of a suite. `name` is what errors call the file.
    fn parse(lines: &[String], name: impl Display) -> anyhow::Result<Suite> {
        let mut suite = Suite { rules: Rules::default(), problems: Vec::new() };
        let mut columns = None;
        for (line, text) in (1..).zip(lines) {
            if has_content(text) {
                suite.take(line, text, &mut columns).with_context(|| format!("{name}:{line}"))?;
            }
        }
        ensure!(columns.is_some(), "{name}: expected {HEADER}, found none");
        ensure!(!suite.problems.is_empty(), "{name}: expected positions, found only the header");
        Ok(suite)
    }

    /// Takes in one line: the rules, a header, a position, or a title above the header. Files that
    /// were joined repeat their headers.
    fn take(
        &mut self,
        line: usize,
        text: &str,
        columns: &mut Option<Columns>,
    ) -> anyhow::Result<()> {
        if let Some(rules) = named_rules(text, Leftovers::default())? {
            let fits = self.problems.is_empty() || rules == self.rules;
            ensure!(
                fits,
                "expected the rules of the positions above, found others; split the file"
            );
            self.rules = rules;
        } else if !has_board(text)
            && let Some(header) = Columns::of(text)
        {
            *columns = Some(header);
        } else if let Some(columns) = columns {
            self.problems.push(columns.problem(line, text, self.rules)?);
        } else {
            ensure!(!has_board(text), "expected {HEADER}, found none above this position");
        }
        Ok(())
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(line) = rules_line_of_results(self.rules) {
            writeln!(out, "{line}")?;
        }
        writeln!(out, "position\t{}\tgrade", RESULTS.join("\t"))?;
        for Problem { position, holes, grade, .. } in &self.problems {
            let [wins, draws, losses] = holes.each_ref().map(|holes| spaced(holes));
            let grade = grade.as_deref().unwrap_or_default();
            writeln!(out, "{position}\t{wins}\t{draws}\t{losses}\t{grade}")?;
        }
        Ok(())
    }
}

/// Whether this has the form of `Suite::write`: its header, and then only positions.
pub(crate) fn is_suite(text: &str) -> bool {
    let mut lines = text.lines().skip_while(|line| line.starts_with("rules "));
    lines.next() == Some("position\twins\tdraws\tlosses\tgrade") && lines.all(has_board)
}

/// The words of a cell, which spaces or commas may part.
fn listed_words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

/// Reads a word under this `heading` as a move in `position`.
fn legal_move(word: &str, position: &Position, heading: &'static str) -> anyhow::Result<Hole> {
    // A data frame writes a column that has gaps as decimals.
    let number = word.strip_suffix(".0").unwrap_or(word);
    let hole: Hole = number.parse().context(heading)?;
    position.check(hole).map_err(|why| anyhow!("expected a legal move, found {hole}: {why}"))?;
    Ok(hole)
}

/// Whether the line is neither empty nor a comment. A spreadsheet pads an empty row with
/// separators, and may quote a comment.
fn has_content(line: &str) -> bool {
    let text = line.trim_start_matches(is_padding);
    !text.is_empty() && !text.starts_with('#')
}

/// Whether the line seems to hold a board: two sides of nine holes have a slash and 16 commas.
fn has_board(line: &str) -> bool {
    line.contains('/') && line.matches(',').count() >= 16
}

impl Columns {
    /// The columns, if `line` is a header. A spreadsheet may have saved it as CSV.
    fn of(line: &str) -> Option<Columns> {
        [b'\t', b';', b','].into_iter().find_map(|separator| Columns::split_by(line, separator))
    }

    /// The columns, if `line` is a header with this separator. Only the grade may be missing.
    fn split_by(line: &str, separator: u8) -> Option<Columns> {
        let names = cells(line, separator);
        let find = |wanted| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
        let [wins, draws, losses] = RESULTS.map(find);
        let results = [wins?, draws?, losses?];
        Some(Columns { separator, position: find("position")?, results, grade: find("grade") })
    }

    /// Reads the row `text`, which is on this `line` of its file.
    fn problem(&self, line: usize, text: &str, rules: Rules) -> anyhow::Result<Problem> {
        let cells = cells(text, self.separator);
        // An editor may have trimmed the tabs before empty cells at the end.
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        let game = Game::new(rules, cell(self.position).parse::<Position>()?);
        let position = game.position();
        ensure!(
            game.outcome().is_none(),
            "expected a game still to be played, found one that is over"
        );
        let grade = self.grade.map(|column| excerpt(&cell(column).to_lowercase()));
        let mut problem = Problem {
            line,
            position,
            holes: Default::default(),
            grade: grade.filter(|grade| !grade.is_empty()),
        };
        for (result, column) in self.results.into_iter().enumerate() {
            for word in listed_words(cell(column)) {
                let hole = legal_move(word, &position, RESULTS[result])?;
                ensure!(
                    problem.result(hole).is_none(),
                    "expected each hole once, found {hole} twice"
                );
                problem.holes[result].push(hole);
            }
        }
        ensure!(
            !problem.right().is_empty(),
            "expected a hole under wins, draws or losses, found none"
        );
        let is_sealed = position.turn() == Turn::SecondPick(Move::Sealed);
        ensure!(!is_sealed, "expected p1's real pick, found '?'; it is sealed when it is sent");
        Ok(problem)
    }
}
