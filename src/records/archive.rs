//! Reads the folders of one match, or of its shards, as one set of games.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::format::GAMES;
use super::manifest::Manifest;
use super::plan::Plan;
use super::reader::read_games;
use super::record::Record;

pub(crate) struct Archive {
    files: Vec<PathBuf>,
    /// The settings, unless only files of games were given.
    pub(crate) plan: Option<Plan>,
    /// The match's id, and the path that it was taken from.
    identity: Option<(String, PathBuf)>,
    was_read: Cell<bool>,
}

impl Archive {
    /// Each path is a match's folder or a file of games. The match may still be running.
    pub(crate) fn open(paths: &[PathBuf]) -> anyhow::Result<Archive> {
        let mut archive =
            Archive { files: Vec::new(), plan: None, identity: None, was_read: Cell::new(false) };
        for path in paths {
            if !path.is_dir() {
                archive.files.push(path.clone());
                continue;
            }
            let (games, name) = (path.join(GAMES), path.display());
            ensure!(games.exists(), "{name} has no {GAMES}; give the --out folder of a match");
            archive.files.push(games);
            if let Some(manifest) = Manifest::read(path)? {
                archive.admit(manifest, path)?;
            }
        }
        Ok(archive)
    }

    fn admit(&mut self, manifest: Manifest, path: &Path) -> anyhow::Result<()> {
        let (id, first) = self.identity.get_or_insert((manifest.id.clone(), path.to_owned()));
        let plan = self.plan.get_or_insert_with(|| manifest.settings.clone());
        if *id != manifest.id {
            let difference = plan.of_any_length().difference(&manifest.settings.of_any_length());
            bail!(mismatch(path, first, &difference.unwrap_or("its id differs".into())));
        }
        plan.games = plan.games.max(manifest.settings.games);
        Ok(())
    }

    /// Gives `visit` each game with its file, in the order of the files. A game may come twice.
    pub(crate) fn each_game(
        &self,
        mut visit: impl FnMut(Record, &Path) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut identity = self.identity.clone();
        let again = self.was_read.replace(true);
        for path in &self.files {
            let name = path.display();
            ensure!(!again || path.is_file(), "{name} cannot be read twice; save it as a file");
            read_games(path, |record, _| {
                let (id, first) =
                    identity.get_or_insert_with(|| (record.match_id.clone(), path.clone()));
                let game = record.game;
                ensure!(*id == record.match_id, mismatch(path, first, &format!("see game {game}")));
                visit(record, path)
            })?;
        }
        Ok(())
    }
}

fn mismatch(path: &Path, first: &Path, difference: &str) -> String {
    let (path, first) = (path.display(), first.display());
    format!("{path} is from a different match than {first}: {difference}; report on each alone")
}
