//! One line of a table, as a spreadsheet saves it.

/// The cells of a line, without their quotes and the spaces around them.
pub(crate) fn cells(line: &str, separator: u8) -> Vec<String> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false);
    let mut rows = builder.from_reader(line.as_bytes()).into_records();
    match rows.next() {
        Some(Ok(row)) => row.iter().map(|cell| cell.trim().to_owned()).collect(),
        _ => Vec::new(),
    }
}
