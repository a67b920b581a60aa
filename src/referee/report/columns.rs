//! A table as lines of text.

use std::fmt::{self, Formatter};

/// A heading and its cells.
pub(super) struct Column {
    cells: Vec<String>,
    is_text: bool,
}

impl Column {
    /// It is set to the right.
    pub(super) fn of_figures(heading: &str, cells: impl IntoIterator<Item = String>) -> Column {
        Column { cells: [heading.to_owned()].into_iter().chain(cells).collect(), is_text: false }
    }

    /// It is set to the left.
    pub(super) fn of_text(heading: &str, cells: impl IntoIterator<Item = String>) -> Column {
        Column { is_text: true, ..Column::of_figures(heading, cells) }
    }

    fn width(&self) -> usize {
        self.cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0)
    }
}

/// Writes a blank line, and then the columns, which are all of one length.
pub(super) fn write_table(f: &mut Formatter<'_>, columns: &[Column]) -> fmt::Result {
    let widths = Vec::from_iter(columns.iter().map(Column::width));
    writeln!(f)?;
    for row in 0..columns.first().map_or(0, |column| column.cells.len()) {
        let mut cells = Vec::new();
        for (column, &width) in columns.iter().zip(&widths) {
            let cell = &column.cells[row];
            cells.push(if column.is_text {
                format!("{cell:<width$}")
            } else {
                format!("{cell:>width$}")
            });
        }
        writeln!(f, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}
