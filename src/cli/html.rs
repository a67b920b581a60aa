//! `--html`: the match as a web page.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::output::{PAGE, STANDINGS, write_pgn};
use crate::records::Archive;
use crate::report::{Pages, Selection, Stage};
use crate::settings::{Anchor, Sprt};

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
    pub(super) private: bool,

    /// `standings.csv` and `games.pgn` are written beside each page.
    #[arg(skip)]
    with_data: bool,
}

/// The file that `--html` names.
pub(super) struct PageFile {
    path: PathBuf,
    pages: Pages,
    with_data: bool,
}

impl HtmlFlags {
    pub(super) fn public(folder: &Path) -> HtmlFlags {
        HtmlFlags {
            html: Some(folder.join("index.html")),
            replays: None,
            private: false,
            with_data: true,
        }
    }

    pub(super) fn file(&self, sprt: Option<Sprt>, anchors: Vec<Anchor>) -> Option<PageFile> {
        let pages =
            Pages::new(sprt, anchors, self.replays.clone().unwrap_or_default(), self.private);
        Some(PageFile { path: self.html.clone()?, pages, with_data: self.with_data })
    }
}

impl PageFile {
    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// `forfeits` is how many the archive holds, if that is known. Returns how long the page
    /// took to make, without the wait for the disk.
    pub(super) fn write(
        &mut self,
        archive: &Archive,
        forfeits: Option<u64>,
        stage: Stage,
    ) -> anyhow::Result<Duration> {
        let start = Instant::now();
        let page = self.pages.make(archive, forfeits, stage)?;
        let work = start.elapsed();
        let (games, replays) = (page.summary.games, page.replays);
        PAGE.write(&self.path, |out| page.write(out))?;
        if self.with_data {
            let beside = |name| self.path.with_file_name(name);
            write_pgn(&beside("games.pgn"), archive, false)?;
            STANDINGS
                .write(&beside("standings.csv"), |out| page.summary.write_standings_csv(out))?;
        }
        if replays < games && stage != Stage::Running {
            let note = format!("The page replays {replays} of {games} games");
            let _ = writeln!(io::stderr(), "{note}; --replays chooses them.");
        }
        Ok(work)
    }
}
