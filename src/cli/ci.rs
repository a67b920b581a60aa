//! `--junit` and `--markdown`: a result in the forms that CI services show.

use std::path::{Path, PathBuf};

use super::output::{JUNIT, MARKDOWN};
use crate::check::{Verdict, write_junit};
use crate::report::Markdown;

#[derive(Default, clap::Args)]
pub(super) struct CiFlags {
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Also write the verdict as Markdown, for a job's summary or a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

impl CiFlags {
    /// Refuses a file that could not be written, unless it is in a folder that is `to_be_made`.
    pub(super) fn check(&self, to_be_made: Option<&Path>) -> anyhow::Result<()> {
        self.junit.iter().try_for_each(|path| JUNIT.check_unless_in(to_be_made, path))?;
        self.markdown.iter().try_for_each(|path| MARKDOWN.check_unless_in(to_be_made, path))
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        [&self.junit, &self.markdown].into_iter().flatten().cloned()
    }

    pub(super) fn write(
        &self,
        command: &str,
        checks: &[Verdict],
        markdown: &Markdown,
    ) -> anyhow::Result<()> {
        if let Some(path) = &self.junit {
            JUNIT.write(path, |out| write_junit(out, command, checks))?;
        }
        self.markdown
            .iter()
            .try_for_each(|path| MARKDOWN.write(path, |out| write!(out, "{markdown}")))
    }
}
