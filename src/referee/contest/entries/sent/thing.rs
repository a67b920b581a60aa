//! One file or folder in `entries`, or in a download that lies there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::listing::{Content, Item, archive_ending};
use super::litter::{LitterSweep, is_litter};

#[derive(Clone)]
pub(super) struct Thing {
    pub(super) name: String,
    pub(super) is_folder: bool,
    /// The file itself, or what the folder holds. A link or a device has nothing.
    pub(super) items: Vec<Item>,
}

impl Thing {
    /// The file or folder at this path. A link is not followed.
    pub(super) fn at(path: PathBuf) -> Thing {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let kind = path.symlink_metadata().map(|facts| facts.file_type()).ok();
        let is_folder = kind.is_some_and(|kind| kind.is_dir());
        let mut items = Vec::new();
        if is_folder {
            items.push(Item { path: String::new(), content: Content::Tree(path) });
        } else if kind.is_some_and(|kind| kind.is_file()) {
            items.push(Item { path: name.clone(), content: Content::File(path) });
        }
        Thing { name, is_folder, items }
    }

    /// The things in a folder, in the order of their names, without what is hidden or is litter.
    pub(super) fn all_in(folder: &Path) -> io::Result<Vec<Thing>> {
        let mut things = Vec::new();
        for found in fs::read_dir(folder)? {
            things.push(Thing::at(found?.path()));
        }
        things.retain(Thing::could_be_entry);
        things.sort_by(|first, second| first.name.cmp(&second.name));
        Ok(things)
    }

    /// What is at the top of a folder or a zip. What cannot be read has nothing.
    pub(super) fn children(&self) -> Vec<Thing> {
        match &self.items[..] {
            [Item { content: Content::Tree(folder), .. }] => {
                Thing::all_in(folder).unwrap_or_default()
            }
            items if self.is_folder => grouped(items.to_vec()),
            [file] if archive_ending(&self.name) == Some(".zip") => {
                grouped(file.list_archive(LitterSweep::Thorough).unwrap_or_default())
            }
            _ => Vec::new(),
        }
    }

    /// Its name without a file's ending.
    pub(super) fn stem(&self) -> &str {
        let name = &self.name;
        if self.is_folder {
            return name;
        }
        match archive_ending(name) {
            Some(ending) => &name[..name.len() - ending.len()],
            None => name.rsplit_once('.').map_or(name, |(stem, _)| stem),
        }
    }

    /// Whether it could be an entry: it is neither hidden nor litter.
    fn could_be_entry(&self) -> bool {
        !self.name.starts_with('.') && !is_litter(&self.name)
    }
}

/// Groups an archive's items into the files and folders at its top.
fn grouped(items: Vec<Item>) -> Vec<Thing> {
    // A file and a folder may have one name.
    let mut things = BTreeMap::<(String, bool), Thing>::new();
    for Item { path, content } in items {
        let is_folder = path.contains('/');
        let (name, inside) = path.split_once('/').unwrap_or((&path, &path));
        let empty = Thing { name: name.to_owned(), is_folder, items: Vec::new() };
        let thing = things.entry((name.to_owned(), is_folder)).or_insert(empty);
        if !inside.is_empty() {
            thing.items.push(Item { path: inside.to_owned(), content });
        }
    }
    things.into_values().filter(Thing::could_be_entry).collect()
}
