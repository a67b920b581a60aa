//! `--html`: the match as a web page.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::output::note;
use crate::referee::records::Archive;
use crate::referee::report::{Audience, PAGE, PageStage, Pages, Selection};
use crate::referee::tournament::Judging;

#[derive(clap::Args)]
pub(super) struct HtmlFlags {
    /// Also write one web page, with charts and replays. A match keeps it up to date
    #[arg(long, value_name = "FILE")]
    pub(super) html: Option<PathBuf>,

    /// The games that the page can replay: all, none, or a list such as 7,100-200,forfeits
    /// [default: up to 10000, forfeits first]
    #[arg(long, value_name = "GAMES", requires = "html")]
    replays: Option<Selection>,

    /// Put the engines' commands, options and output on the page, and in --pgn. Do not publish them
    #[arg(long)]
    private: bool,
}

/// The file that `--html` names.
pub(super) struct PageFile {
    path: PathBuf,
    pages: Pages,
}

impl HtmlFlags {
    pub(super) fn audience(&self) -> Audience {
        if self.private { Audience::Private } else { Audience::Public }
    }

    /// The page to write, or `None` without `--html`.
    pub(super) fn file(&self, judging: Judging) -> Option<PageFile> {
        let pages = Pages::new(judging, self.replays.clone().unwrap_or_default(), self.audience());
        Some(PageFile { path: self.html.clone()?, pages })
    }
}

impl PageFile {
    /// Writes the page of a running match, and returns how long it took to make.
    pub(super) fn update(&mut self, folder: &Path) -> anyhow::Result<Duration> {
        // A pipe or a device cannot be replaced, so it gets only the last page.
        if self.path.exists() && !self.path.is_file() {
            return Ok(Duration::ZERO);
        }
        let start = Instant::now();
        let archive = Archive::open(&[folder.to_owned()])?;
        let page = self.pages.make(&archive, None, PageStage::Running)?;
        let work = start.elapsed();
        PAGE.write(&self.path, |out| page.write(out))?;
        Ok(work)
    }

    /// Writes the last page of the match in `folder`. `forfeits` is as for `write`.
    pub(super) fn finish(&mut self, folder: &Path, forfeits: Option<u64>) -> anyhow::Result<()> {
        let archive = Archive::open(&[folder.to_owned()])?;
        self.write(&archive, forfeits, PageStage::Ended)
    }

    /// Writes the page of the games in `archive`, and says so if it cannot replay them all.
    /// `forfeits` is how many forfeits the archive holds, if that is known.
    pub(super) fn write(
        &mut self,
        archive: &Archive,
        forfeits: Option<u64>,
        stage: PageStage,
    ) -> anyhow::Result<()> {
        let page = self.pages.make(archive, forfeits, stage)?;
        PAGE.write(&self.path, |out| page.write(out))?;
        let replays = page.replays;
        let games = page.view.games;
        if replays < games {
            note(format!("The page replays {replays} of {games} games; --replays chooses them."));
        }
        Ok(())
    }
}
