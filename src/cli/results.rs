//! The flags with which `match` and `report` publish the results.

use std::path::PathBuf;

use super::ci::CiFlags;
use super::html::HtmlFlags;
use super::output::{print, show};
use crate::referee::report::{CROSSTABLE, PAGE, STANDINGS};
use crate::referee::tournament::View;

#[derive(clap::Args)]
#[command(next_help_heading = "Results")]
pub(super) struct ResultFlags {
    #[command(flatten)]
    pub(super) printed: PrintFlags,

    /// Also write the standings as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Also write the crosstable as CSV
    #[arg(long, value_name = "FILE")]
    crosstable_csv: Option<PathBuf>,

    #[command(flatten)]
    ci: CiFlags,

    #[command(flatten)]
    pub(super) page: HtmlFlags,
}

/// What goes to standard output.
#[derive(clap::Args)]
pub(super) struct PrintFlags {
    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    /// Also print the rounds, the crosstable and each pairing's figures
    #[arg(long)]
    crosstable: bool,
}

impl PrintFlags {
    pub(super) fn show(&self, view: &View) -> anyhow::Result<()> {
        if self.crosstable && !self.json {
            // The `#` form of a view adds the rounds, the crosstable and the pairings.
            print(&format!("{view:#}"))?;
            return Ok(());
        }
        show(view, self.json)
    }
}

impl ResultFlags {
    /// Refuses a file that could not be written.
    pub(super) fn check(&self) -> anyhow::Result<()> {
        for (kind, path) in
            [(STANDINGS, &self.csv), (CROSSTABLE, &self.crosstable_csv), (PAGE, &self.page.html)]
        {
            if let Some(path) = path {
                kind.check(path)?;
            }
        }
        Ok(())
    }

    /// Every file that these flags name.
    pub(super) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let own = [&self.csv, &self.crosstable_csv, &self.page.html];
        own.into_iter().flatten().cloned().chain(self.ci.paths())
    }

    /// Writes each file that the flags ask for, except the page of `--html`.
    pub(super) fn write(&self, view: &View, fails_on_forfeit: bool) -> anyhow::Result<()> {
        if let Some(path) = &self.csv {
            STANDINGS.write(path, |out| view.write_standings_csv(out))?;
        }
        if let Some(path) = &self.crosstable_csv {
            CROSSTABLE.write(path, |out| view.write_crosstable_csv(out))?;
        }
        self.ci.write("match", &view.checks(fails_on_forfeit), &view.markdown(fails_on_forfeit))
    }
}
