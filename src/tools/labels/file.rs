//! Reads the positions to label: one on each line, or a column of a CSV.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};

use crate::game::{Position, Rules, Start};
use crate::io::{LineReader, MAX_LINE};
use crate::referee::openings::parse_game;

/// In MiB. That is some millions of positions.
const MAX_FILE: u64 = 256;
/// The headings that a CSV's column of positions may have.
const HEADINGS: [&str; 2] = ["position", "fen"];
/// The comma is tried last, since a lone column may have positions that are not in quotes.
const DELIMITERS: [u8; 3] = *b"\t;,";
/// How far down a header is looked for.
const MAX_TITLE_LINES: usize = 100;

/// Where a CSV has its positions.
struct CsvHeader {
    /// The lines up to and including the header.
    lines: usize,
    delimiter: u8,
    column: usize,
}

/// Reads a list of positions, or a CSV's column of them. The path `-` is standard input. Lists of
/// moves are played from `start`.
pub(crate) fn read_positions(
    path: &Path,
    rules: Rules,
    start: Start,
) -> anyhow::Result<Vec<Position>> {
    let is_stdin = path.as_os_str() == "-";
    let name = if is_stdin { "standard input".to_owned() } else { path.display().to_string() };
    let text = if is_stdin { read_lines(io::stdin()) } else { open(path).and_then(read_lines) };
    let text = text.with_context(|| format!("cannot read {name}"))?;
    let positions = match CsvHeader::find(&text, rules, start) {
        Some(header) => header.read_column(&text, &name)?,
        None => read_list(&text, &name, rules, start)?,
    };
    ensure!(!positions.is_empty(), "{name}: expected a position on each line, found none");
    Ok(positions)
}

/// Opens the file, unless it is too large.
fn open(path: &Path) -> anyhow::Result<File> {
    let file = File::open(path)?;
    check_size(file.metadata()?.len())?;
    Ok(file)
}

fn check_size(bytes: u64) -> anyhow::Result<()> {
    ensure!(bytes <= MAX_FILE << 20, "expected at most {MAX_FILE} MiB, found more; split it");
    Ok(())
}

/// The text as UTF-8, with a line feed after each line.
fn read_lines(source: impl Read) -> anyhow::Result<String> {
    // A pipe has no size to ask for, so one byte too many is read, to show that there are more.
    let allowed = (MAX_FILE << 20) + 1;
    let mut source = source.take(allowed);
    let mut text = String::new();
    for (number, line) in (1..).zip(LineReader::new(&mut source)) {
        let line = line?;
        ensure!(
            !line.text.contains('\0'),
            "expected text, found NUL bytes in line {number}; save a spreadsheet as CSV"
        );
        ensure!(!line.cut, "expected at most {MAX_LINE} bytes in line {number}, found more");
        text.push_str(&line.text);
        text.push('\n');
    }
    let bytes_read = allowed - source.limit();
    check_size(bytes_read)?;
    Ok(text)
}

/// Reads a position, or the moves that lead to one, from each line. `name` is for errors.
fn read_list(text: &str, name: &str, rules: Rules, start: Start) -> anyhow::Result<Vec<Position>> {
    let mut positions = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        // The plain form is the usual one, and by far the quickest to read.
        if let Ok(position) = line.parse() {
            positions.push(position);
            continue;
        }
        let position = parse_game(line, rules, start);
        positions.extend(position.with_context(|| format!("{name}:{number}"))?);
    }
    Ok(positions)
}

/// A reader that takes the first row as data, allows rows of any length, and trims each cell.
fn csv_reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    builder.from_reader(text.as_bytes())
}

/// The line of `text` on which `row` starts. The reader counts blank lines before it as its own.
fn line_of(row: &StringRecord, text: &str) -> usize {
    let Some(start) = row.position() else { return 0 };
    let blank_lines = text.bytes().skip(start.byte() as usize).take_while(|&byte| byte == b'\n');
    start.line() as usize + blank_lines.count()
}

fn is_heading(cell: &str) -> bool {
    HEADINGS.iter().any(|heading| cell.eq_ignore_ascii_case(heading))
}

impl CsvHeader {
    /// The header, if the text is a CSV. A title may stand above it, but a position may not.
    fn find(text: &str, rules: Rules, start: Start) -> Option<CsvHeader> {
        for (number, line) in (1..).zip(text.lines()) {
            if let Some(header) = CsvHeader::parse(line, number) {
                return Some(header);
            }
            if let Ok(Some(_)) = parse_game(line, rules, start) {
                return None;
            }
            if number == MAX_TITLE_LINES {
                return None;
            }
        }
        None
    }

    /// The header, if `line` is one. `lines` is that line's number in the file, from 1.
    fn parse(line: &str, lines: usize) -> Option<CsvHeader> {
        if line.trim_start().starts_with('#') {
            return None;
        }
        for delimiter in DELIMITERS {
            let cells = csv_reader(line, delimiter).into_records().next()?.ok()?;
            if let Some(column) = cells.iter().position(is_heading) {
                return Some(CsvHeader { lines, delimiter, column });
            }
        }
        None
    }

    /// The positions in the rows below this header. `name` is what errors call the file.
    fn read_column(&self, text: &str, name: &str) -> anyhow::Result<Vec<Position>> {
        // All that follows the header's line.
        let rows = text.splitn(self.lines + 1, '\n').last().unwrap_or_default();
        let mut positions = Vec::new();
        for row in csv_reader(rows, self.delimiter).into_records() {
            let row = row?;
            let place = || format!("{name}:{}", self.lines + line_of(&row, rows));
            positions.extend(self.position_in(&row).with_context(place)?);
        }
        Ok(positions)
    }

    /// The row's position. `None` for an empty row, and for the repeated header of a joined file.
    fn position_in(&self, row: &StringRecord) -> anyhow::Result<Option<Position>> {
        let cell = row.get(self.column).unwrap_or_default();
        if row.iter().all(str::is_empty) || is_heading(cell) {
            return Ok(None);
        }
        match cell.parse() {
            Ok(position) => Ok(Some(position)),
            Err(why) => Err(anyhow!("column {}: {why}", self.column + 1)),
        }
    }
}
