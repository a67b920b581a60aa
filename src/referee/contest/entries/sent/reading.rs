//! Reads what was listed into `Files`, within the limits of an entry.

use std::collections::BTreeMap;

use super::listing::{Content, Item, MAX_FILES, MAX_MIB, MAX_PATH, too_large};
use crate::io::excerpt;
use crate::referee::contest::entries::files::Files;
use crate::referee::contest::entries::paths::{folder_of, resolve};
use crate::referee::contest::entries::refusal::{AdmissionStep, Refusal, Setback};

/// In bytes: of one part of a path.
const MAX_NAME: usize = 255;
/// The longest chain of links that is followed.
const MAX_LINKS: usize = 16;

/// Reads the items. Of two with one path, the later holds, and a link becomes a copy of its target.
pub(super) fn read_items(items: &[Item]) -> Result<Files, Setback> {
    if items.len() > MAX_FILES {
        return Err(too_large());
    }
    let mut reader = Reader { files: Files::default(), room: MAX_MIB << 20 };
    let mut links = BTreeMap::new();
    for item in items {
        let path = checked_path(&item.path)?;
        if path.is_empty() {
            continue;
        }
        let link = match &item.content {
            Content::SymbolicLink(target) => resolve(folder_of(&path), target),
            Content::HardLink(target) => resolve("", target),
            Content::Folder | Content::Tree(_) => {
                reader.add(&format!("{path}/"), Vec::new())?;
                continue;
            }
            Content::File(_) | Content::Zipped(..) | Content::Bytes(_) => {
                reader.add(&path, item.read(reader.room)?)?;
                continue;
            }
        };
        let Some(target) = link else {
            let reason = format!("the link {} leads out of it", excerpt(&path));
            return Err(refuse(reason, "Leave the link out, or send the file itself."));
        };
        links.insert(path, target);
    }
    for (path, target) in &links {
        reader.copy(end_of_chain(&links, target), path)?;
    }
    let files = reader.files;
    if let Some(path) = files.paths().find(|path| files.has_folder(&format!("{path}/"))) {
        let reason = format!("{} is both a file and a folder", excerpt(path));
        return Err(refuse(reason, "Pack it again."));
    }
    Ok(files)
}

/// Where `target` leads, if it is itself one of the `links`.
fn end_of_chain<'a>(links: &'a BTreeMap<String, String>, mut target: &'a str) -> &'a str {
    for _ in 1..MAX_LINKS {
        let Some(next) = links.get(target) else { break };
        target = next;
    }
    target
}

struct Reader {
    files: Files,
    /// In bytes.
    room: u64,
}

impl Reader {
    /// Adds a file, and fails if the entry is then too large.
    fn add(&mut self, path: &str, bytes: Vec<u8>) -> Result<(), Setback> {
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        self.files.put(path, bytes);
        if self.files.0.len() > MAX_FILES { Err(too_large()) } else { Ok(()) }
    }

    /// Copies a file or a folder, if it is there.
    fn copy(&mut self, from: &str, to: &str) -> Result<(), Setback> {
        let originals = Vec::from_iter(self.files.at_or_under(from).map(str::to_owned));
        for original in originals {
            let path = format!("{to}{}", &original[from.len()..]);
            checked_path(&path)?;
            self.add(&path, self.files.0[&original].clone())?;
        }
        Ok(())
    }
}

/// A path in its plain form, unless no file of an entry may have it.
fn checked_path(written: &str) -> Result<String, Setback> {
    let fault = match resolve("", written) {
        None => "leads out of it",
        Some(path)
            if path.len() > MAX_PATH || path.split('/').any(|part| part.len() > MAX_NAME) =>
        {
            "is too long"
        }
        Some(path) if path.contains('\0') => "is no name",
        Some(path) => return Ok(path),
    };
    let reason = format!("the path {} {fault}", excerpt(written));
    Err(refuse(reason, "Pack the bot's own folder again, with plain names."))
}

fn refuse(reason: String, advice: &str) -> Setback {
    Refusal::new(AdmissionStep::Unpack, reason, advice).into()
}
