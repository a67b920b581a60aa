//! The folder of a run of training: its flags, each generation's net, and the latest games.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};

use super::recipe::PARTS;
use super::sample::{self, Sample};
use crate::engine::eval::Net;
use crate::io::{Lock, read_text, write_atomically};

/// How `run.txt` starts, before its version and the flags.
const HEADER: &str = "gobeta training";
const VERSION: u32 = 4;
/// Flags of versions 2 and 3 that chose among nets which are now one.
const OLD_FLAGS: [&str; 4] =
    [" --leftovers uncounted", " --leftovers owner", " --passing", " --refine"];

pub(super) struct Folder {
    dir: PathBuf,
    _alone: Lock,
}

impl Folder {
    /// Makes or opens the folder, and locks it. It refuses one that a run with other `flags` has
    /// used, whose files would not fit this run.
    pub(super) fn open(dir: &Path, flags: &str) -> anyhow::Result<Folder> {
        fs::create_dir_all(dir).with_context(|| format!("cannot make {}", dir.display()))?;
        let path = dir.join("run.txt");
        let _alone = Lock::on_folder(dir)?;
        if path.exists() {
            let theirs = read_words(&path)?;
            ensure!(
                is_same_run(&theirs, flags),
                "{} holds another run ({theirs:?}); use a new folder",
                dir.display()
            );
        } else {
            save(&path, format!("{HEADER} {VERSION}: {flags}\n").as_bytes())?;
        }
        Ok(Folder { dir: dir.to_owned(), _alone })
    }

    /// The net that a run of versions 1 to 3 left here: its result, or else its last generation's.
    /// `None` if there is no such file.
    pub(super) fn old_net(&self) -> anyhow::Result<Option<Net>> {
        let mut names = Vec::from(["uncounted", "owner", "passing"].map(String::from));
        names.extend((1..100).rev().map(|number| format!("{number:02}")));
        for name in names {
            let path = self.dir.join(name + ".net");
            if path.exists() {
                return match Net::load(&path) {
                    Ok(net) => Ok(Some(net)),
                    Err(why) => Err(anyhow!("{why:#}; delete it to go on from the one before")),
                };
            }
        }
        Ok(None)
    }

    fn net_path(&self, number: usize) -> PathBuf {
        self.dir.join(format!("{number:03}.net"))
    }

    /// The last of the first `count` nets that has been made, and its number.
    pub(super) fn latest_net(&self, count: usize) -> anyhow::Result<Option<(usize, Net)>> {
        let Some(number) = (1..=count).rev().find(|&number| self.net_path(number).exists()) else {
            return Ok(None);
        };
        match Net::load(&self.net_path(number)) {
            Ok(net) => Ok(Some((number, net))),
            Err(why) => Err(anyhow!("{why:#}; go on in a new folder, with --from an earlier net")),
        }
    }

    pub(super) fn save_net(&self, number: usize, net: &Net) -> anyhow::Result<()> {
        save(&self.net_path(number), &net.encode())
    }

    /// Saves the finished net of the whole run.
    pub(super) fn save_result(&self, net: &Net) -> anyhow::Result<()> {
        save(&self.dir.join("gobeta.net"), &net.encode())
    }

    fn games_path(&self, number: usize, part: usize) -> PathBuf {
        self.dir.join(format!("{number:03}-{part:02}.games"))
    }

    pub(super) fn has_games(&self, number: usize, part: usize) -> bool {
        self.games_path(number, part).exists()
    }

    pub(super) fn save_games(
        &self,
        number: usize,
        part: usize,
        samples: &[Sample],
    ) -> anyhow::Result<()> {
        save(&self.games_path(number, part), &sample::to_file(samples))
    }

    /// Reads the samples of one part of generation `number`'s games.
    pub(super) fn games(&self, number: usize, part: usize) -> anyhow::Result<Vec<Sample>> {
        let path = self.games_path(number, part);
        if let Ok(file) = fs::read(&path)
            && let Some(samples) = sample::from_file(&file)
        {
            return Ok(samples);
        }
        let name = path.display();
        bail!("{name} is missing or damaged; go on in a new folder, with --from the last net")
    }

    /// Deletes a generation's games to free the disk. Errors are ignored, since a file that stays
    /// does no harm.
    pub(super) fn forget_games(&self, number: usize) {
        for part in 0..PARTS {
            let _ = fs::remove_file(self.games_path(number, part));
        }
    }
}

/// The words of a file of at most 1 MiB, with single spaces between them.
fn read_words(path: &Path) -> anyhow::Result<String> {
    let lines = read_text(path, 1).with_context(|| path.display().to_string())?;
    let words = Vec::from_iter(lines.iter().flat_map(|line| line.split_whitespace()));
    Ok(words.join(" "))
}

/// Whether the words of a `run.txt`, of any version, are those of a run with these flags.
fn is_same_run(words: &str, flags: &str) -> bool {
    let mut migrated = words.to_owned();
    for flag in OLD_FLAGS {
        migrated = migrated.replace(flag, "");
    }
    (1..=VERSION).any(|version| migrated == format!("{HEADER} {version}: {flags}"))
}

fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    Ok(write_atomically(path, |file| file.write_all(bytes))?)
}
