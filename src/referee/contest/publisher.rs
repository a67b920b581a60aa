//! Writes all that is read of a contest from what it has stored, so that no part is older than another.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::blunders::Blunders;
use super::entries::ClassRoster;
use super::feedback::{Games, write_feedback};
use super::marks::write_marks;
use super::register::ContestRegister;
use crate::referee::records::{Archive, StopRequest, has_games};
use crate::referee::report::{
    Audience, PAGE, PGN, PageStage, Pages, STANDINGS, Selection, write_pgn,
};
use crate::referee::tournament::Judging;

pub(crate) const PUBLIC: &str = "public";
const PAGE_FILE: &str = "index.html";
const STANDINGS_FILE: &str = "standings.csv";
const PGN_FILE: &str = "games.pgn";

pub(crate) struct Publisher {
    out: PathBuf,
    register: ContestRegister,
    judging: Judging,
    pages: Pages,
    blunders: Blunders,
}

impl Publisher {
    /// `out` is the folder of the games. While the contest `is_open` to entries, nobody has won it.
    pub(crate) fn new(out: &Path, register: ContestRegister, is_open: bool) -> Publisher {
        let judging = Judging { sprt: None, anchors: register.anchors.clone(), is_open };
        let mut public = judging.clone();
        for anchor in &mut public.anchors {
            if let Some(alias) = register.aliases.get(&anchor.name) {
                anchor.name.clone_from(alias);
            }
        }
        let pages = Pages::new(public, Selection::default(), Audience::Public);
        Publisher { out: out.to_owned(), register, judging, pages, blunders: Blunders::read(out) }
    }

    /// Refuses a file in `public` that is not ours to replace.
    pub(crate) fn check(&self) -> anyhow::Result<()> {
        for (kind, name) in [(PAGE, PAGE_FILE), (STANDINGS, STANDINGS_FILE), (PGN, PGN_FILE)] {
            kind.check(&self.out.join(PUBLIC).join(name))?;
        }
        Ok(())
    }

    /// Writes everything. Returns how long that took.
    pub(crate) fn publish(&mut self, stage: PageStage) -> anyhow::Result<Duration> {
        let start = Instant::now();
        // The feedback is written even if the public files cannot be.
        let public_outcome = self.write_public(stage);
        self.write_private(stage)?;
        public_outcome?;
        Ok(start.elapsed())
    }

    /// Writes the feedback and the marks.
    pub(crate) fn write_private(&mut self, stage: PageStage) -> anyhow::Result<()> {
        let games = if has_games(&self.out) { Some(self.read_games(stage)?) } else { None };
        write_feedback(&self.out, &self.register, games.as_ref())?;
        write_marks(&self.out, &self.register, games.as_ref().map(|games| &games.view))
    }

    /// The games under the entrants' own names, with the wins that they threw away.
    fn read_games(&mut self, stage: PageStage) -> anyhow::Result<Games> {
        let is_open = self.judging.is_open && stage != PageStage::Ended;
        let judging = Judging { is_open, ..self.judging.clone() };
        let mut games = Games::read(&self.archive()?, &judging)?;
        // Proofs would take a core from the games in play.
        if stage != PageStage::Running {
            games.prove_blunders(&mut self.blunders)?;
        }
        games.add_blunders(&self.blunders);
        Ok(games)
    }

    /// Writes the page, the PGN and the standings, under the entrants' aliases.
    fn write_public(&mut self, stage: PageStage) -> anyhow::Result<()> {
        let archive = self.archive()?;
        let aliases =
            archive.manifest.as_ref().map(|manifest| self.register.public_names(manifest));
        let archive = archive.with_aliases(aliases.unwrap_or_default());
        let page = self.pages.make(&archive, None, stage)?;
        let public = self.out.join(PUBLIC);
        PAGE.write(&public.join(PAGE_FILE), |out| page.write(out))?;
        write_pgn(&public.join(PGN_FILE), &archive, Audience::Public)?;
        STANDINGS.write(&public.join(STANDINGS_FILE), |out| page.view.write_standings_csv(out))
    }

    fn archive(&self) -> anyhow::Result<Archive> {
        Archive::open(std::slice::from_ref(&self.out))
    }
}

/// Writes a contest's results again after a ruling. It does nothing if `out` holds no contest, or
/// one that is running, which publishes the ruling itself.
pub(crate) fn republish(out: &Path) -> anyhow::Result<()> {
    let Some(register) = ContestRegister::read(out)? else {
        anyhow::ensure!(!out.join(PUBLIC).join(PAGE_FILE).exists(), "the contest has no register");
        return Ok(());
    };
    let has_new_class = register.class.is_none() && ClassRoster::read(out)?.is_some();
    anyhow::ensure!(!has_new_class, "the contest has not yet read its roster.csv");
    let Some(_idle) = StopRequest::hold_if_idle(out)? else { return Ok(()) };
    let is_open = false;
    Publisher::new(out, register, is_open).publish(PageStage::Ended)?;
    Ok(())
}
