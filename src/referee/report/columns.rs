//! A table as lines of text.

use std::fmt::{self, Formatter};

/// A heading and its cells.
pub(super) struct TextColumn {
    cells: Vec<String>,
    is_text: bool,
}

impl TextColumn {
    /// A column that is aligned to the right.
    pub(super) fn of_figures(heading: &str, cells: impl IntoIterator<Item = String>) -> TextColumn {
        let mut column = TextColumn { cells: vec![heading.to_owned()], is_text: false };
        column.cells.extend(cells);
        column
    }

    /// A column that is aligned to the left.
    pub(super) fn of_text(heading: &str, cells: impl IntoIterator<Item = String>) -> TextColumn {
        TextColumn { is_text: true, ..TextColumn::of_figures(heading, cells) }
    }

    fn width(&self) -> usize {
        self.cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0)
    }
}

/// Writes a blank line, and then the columns, which are all of one length.
pub(super) fn write_table(f: &mut Formatter<'_>, columns: &[TextColumn]) -> fmt::Result {
    let widths = Vec::from_iter(columns.iter().map(TextColumn::width));
    writeln!(f)?;
    let height = columns.first().map_or(0, |column| column.cells.len());
    for row in 0..height {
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
