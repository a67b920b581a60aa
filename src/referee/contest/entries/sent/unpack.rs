//! Takes the packing off what was sent: archives, litter, reports, and a folder around everything.

use std::path::Path;

use super::listing::{Content, Item, MAX_FILES, MAX_MIB, archive_ending, list_folder};
use super::litter::{Litter, LitterSweep, is_report};
use super::reading::read_items;
use crate::io::excerpt;
use crate::referee::contest::entries::files::Files;
use crate::referee::contest::entries::paths::{ending_of, folder_of, name_of};
use crate::referee::contest::entries::refusal::{AdmissionStep, Refusal, Setback};
use crate::referee::languages::LanguageTable;

/// The most bytes of a built entry in `tar`'s form, with its headers.
pub(crate) const MAX_BUILT_TAR: u64 = (MAX_MIB + 32) << 20;
/// How many archives deep an entry may lie.
const MAX_NESTING: usize = 3;
const NESTING_OF_FORMAT_1: usize = 2;

/// The files of an entry, without their packing.
pub(super) fn unpack(sent: &[Item], languages: &LanguageTable) -> Result<Files, Setback> {
    let mut items = swept(sent.to_vec(), LitterSweep::Thorough)?;
    for _ in 0..MAX_NESTING {
        let Some(place) = packed_code(&items, languages)? else { break };
        let archive = items.remove(place);
        items = with_contents_of(&archive, items)?;
    }
    if items.iter().any(|item| item.is_file() && !is_own_report(item)) {
        items.retain(|item| !is_own_report(item));
    }
    // Only a developer's tools make it so large. If the bot misses a package, its trial says so.
    if items.len() > MAX_FILES {
        items.retain(|item| !item.path.split('/').any(|part| part == "node_modules"));
    }
    let mut files = read_items(&items)?;
    while let Some(wrapper) = wrapper(&files) {
        files.enter(&wrapper);
    }
    Ok(files)
}

/// What an archive holds, with any files but reports that lay `beside` it.
fn with_contents_of(archive: &Item, mut beside: Vec<Item>) -> Result<Vec<Item>, Setback> {
    let inside = swept(archive.list_archive(LitterSweep::Thorough)?, LitterSweep::Thorough)?;
    beside.retain(|item| !is_own_report(item));
    if !beside.iter().any(Item::is_file) {
        return Ok(inside);
    }
    beside.extend(moved_to(inside, folder_of(&archive.path)));
    Ok(beside)
}

/// The files of an entry as an older gobeta unpacked them for builds of format 1: only the system's
/// litter is removed, and a folder around everything stays.
pub(super) fn unpack_as_format_1(sent: &[Item]) -> Result<Files, Setback> {
    let mut items = swept(sent.to_vec(), LitterSweep::Light)?;
    for _ in 0..NESTING_OF_FORMAT_1 {
        if let [only] = Vec::from_iter(items.iter().filter(|item| item.is_file()))[..]
            && archive_ending(&only.path).is_some()
        {
            items = swept(only.list_archive(LitterSweep::Light)?, LitterSweep::Light)?;
        }
    }
    read_items(&items)
}

/// The files in the tar that a build in the sandbox prints.
pub(crate) fn read_built_tar(bytes: Vec<u8>) -> Result<Files, Setback> {
    let archive = Item { path: "built.tar".to_owned(), content: Content::Bytes(bytes.into()) };
    read_items(&archive.list_archive(LitterSweep::Light)?)
}

/// The files that a build with no sandbox has left in its folder.
pub(crate) fn read_built_folder(folder: &Path) -> Result<Files, Setback> {
    read_items(&list_folder(folder, "", LitterSweep::Light)?)
}

/// The items without their litter, and with each folder on the disk replaced by what it holds.
fn swept(sent: Vec<Item>, sweep: LitterSweep) -> Result<Vec<Item>, Setback> {
    let mut items = Vec::new();
    for item in sent {
        match &item.content {
            Content::Tree(folder) => items.extend(list_folder(folder, &item.path, sweep)?),
            _ => items.push(item),
        }
    }
    let litter = Litter::among(&Vec::from_iter(items.iter().map(|item| item.path.as_str())), sweep);
    items.retain(|item| !litter.holds(&item.path));
    Ok(items)
}

/// Whether it is the author's written report. A vendored crate's manual is not, and must stay,
/// since Cargo checks that it is there.
fn is_own_report(item: &Item) -> bool {
    is_report(&item.path) && !item.path.contains("vendor/")
}

/// The index of the archive that holds the code. `None` if there is code outside any archive, or no
/// archive. With two archives, the entry is refused.
fn packed_code(items: &[Item], languages: &LanguageTable) -> Result<Option<usize>, Refusal> {
    let is_code = |item: &Item| {
        languages.with_ending(&ending_of(&item.path)).is_some()
            || name_of(&item.path).eq_ignore_ascii_case("entry.toml")
    };
    if items.iter().any(is_code) {
        return Ok(None);
    }
    let is_archive = |item: &Item| item.is_file() && archive_ending(&item.path).is_some();
    let mut places = (0..items.len()).filter(|&place| is_archive(&items[place]));
    match (places.next(), places.next()) {
        (Some(first), Some(second)) => {
            let [first, second] = [first, second].map(|place| excerpt(&items[place].path));
            let reason = format!("it could be {first} or {second}");
            let advice = "Send one archive, with all that the bot needs.";
            Err(Refusal::new(AdmissionStep::Unpack, reason, advice))
        }
        (only, _) => Ok(only),
    }
}

/// An archive's items, put in `folder` without any one folder that is around them all.
fn moved_to(mut items: Vec<Item>, folder: &str) -> Vec<Item> {
    let wrapper = sole_folder(items.iter().map(|item| item.path.as_str())).unwrap_or_default();
    for item in &mut items {
        item.path = format!("{folder}{}", &item.path[wrapper.len()..]);
    }
    items
}

/// The folder at the top that holds all these paths, if there is one.
fn sole_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> Option<String> {
    let (name, _) = paths.next()?.split_once('/')?;
    let folder = format!("{name}/");
    if paths.all(|path| path.starts_with(&folder)) { Some(folder) } else { None }
}

/// The one folder that holds everything, if it is mere packing. `None` if it is a package or the
/// code names it, since it must then stay.
fn wrapper(files: &Files) -> Option<String> {
    let folder = sole_folder(files.paths())?;
    let is_package =
        files.has(&format!("{folder}__init__.py")) || files.has(&format!("{folder}__main__.py"));
    if is_package || is_mentioned(files, folder.trim_end_matches('/')) {
        None
    } else {
        Some(folder)
    }
}

/// Whether any file imports a package of this name, or has a path through such a folder.
fn is_mentioned(files: &Files, name: &str) -> bool {
    let mentions = [
        format!("from {name}."),
        format!("from {name} import"),
        format!("import {name}."),
        format!("package {name};"),
        format!("package {name}."),
        format!("\"{name}/"),
        format!("'{name}/"),
        format!("./{name}/"),
    ];
    let mut texts = files.iter().filter_map(|(_, bytes)| str::from_utf8(bytes).ok());
    texts.any(|text| mentions.iter().any(|mention| text.contains(mention)))
}
