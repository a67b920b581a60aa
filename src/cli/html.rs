//! `gobeta report --html`: the match as a web page.

use std::io::{self, Write};
use std::path::PathBuf;

use super::output::PAGE;
use crate::records::{Archive, Sprt};
use crate::report::{Page, Selection};
use crate::stats::Summary;

#[derive(clap::Args)]
pub(super) struct HtmlFlags {
    /// Also write one web page that works offline, with charts and replays
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// The games that the page can replay: all, none, or a list such as 7,100-200,forfeits
    /// [default: up to 10000, forfeits first]
    #[arg(long, value_name = "GAMES", requires = "html")]
    replays: Option<Selection>,
}

impl HtmlFlags {
    pub(super) fn check(&self) -> anyhow::Result<()> {
        self.html.iter().try_for_each(|path| PAGE.check(path))
    }

    /// Writes the page, if one was asked for. `summary` comes from a first reading of `archive`.
    pub(super) fn write(
        &self,
        archive: &Archive,
        sprt: Option<Sprt>,
        summary: &Summary,
    ) -> anyhow::Result<()> {
        let Some(path) = &self.html else { return Ok(()) };
        let selection = self.replays.clone().unwrap_or_default();
        let page = Page::new(archive, sprt, &selection, summary.forfeits())?;
        let (games, replays) = (page.summary.games, page.replays);
        PAGE.write(path, |out| page.write(out))?;
        if replays < games {
            let advice = "--replays chooses them";
            let _ =
                writeln!(io::stderr(), "The page replays {replays} of {games} games; {advice}.");
        }
        Ok(())
    }
}
