//! The flags with which `match` and `report` rate the engines and publish the results.

use std::path::{Path, PathBuf};

use super::ci::CiFlags;
use super::html::HtmlFlags;
use super::output::{CROSSTABLE, PAGE, STANDINGS, print, show};
use crate::stats::Summary;

#[derive(clap::Args)]
#[command(next_help_heading = "Results")]
pub(crate) struct ResultFlags {
    /// Print the rounds, the crosstable and each pairing's figures even for over ten engines
    #[arg(long)]
    crosstable: bool,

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

impl ResultFlags {
    /// A contest's: the page, the standings and the games in one folder, and all kept up to date.
    pub(super) fn public(folder: &Path) -> ResultFlags {
        let (ci, page) = (CiFlags::default(), HtmlFlags::public(folder));
        ResultFlags { crosstable: false, csv: None, crosstable_csv: None, ci, page }
    }

    /// Refuses a file that could not be written, unless it is in a folder that is `to_be_made`.
    pub(super) fn check(&self, to_be_made: Option<&Path>) -> anyhow::Result<()> {
        let files =
            [(STANDINGS, &self.csv), (CROSSTABLE, &self.crosstable_csv), (PAGE, &self.page.html)];
        for (kind, path) in files {
            path.iter().try_for_each(|path| kind.check_unless_in(to_be_made, path))?;
        }
        self.ci.check(to_be_made)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        [&self.csv, &self.crosstable_csv, &self.page.html]
            .into_iter()
            .flatten()
            .cloned()
            .chain(self.ci.paths())
    }

    pub(super) fn write_verdict(
        &self,
        summary: &Summary,
        fail_on_forfeit: bool,
    ) -> anyhow::Result<()> {
        self.ci.write("match", &summary.checks(fail_on_forfeit), &summary.markdown(fail_on_forfeit))
    }

    pub(super) fn show(&self, summary: &Summary, json: bool) -> anyhow::Result<()> {
        if self.crosstable && !json {
            Ok(_ = print(&format!("{summary:#}"))?)
        } else {
            show(summary, json)
        }
    }

    pub(super) fn write_csv(&self, summary: &Summary) -> anyhow::Result<()> {
        if let Some(path) = &self.csv {
            STANDINGS.write(path, |out| summary.write_standings_csv(out))?;
        }
        if let Some(path) = &self.crosstable_csv {
            CROSSTABLE.write(path, |out| summary.write_crosstable_csv(out))?;
        }
        Ok(())
    }
}
