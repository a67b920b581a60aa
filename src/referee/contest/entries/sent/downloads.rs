//! The bulk downloads of Moodle, Canvas, Gradescope and GitHub Classroom: whose each file is.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::anyhow;
use regex_lite::{Captures, Regex};

use super::gradescope::{MAX_METADATA, METADATA, submitters};
use super::listing::Item;
use super::thing::Thing;
use crate::referee::contest::entries::class_roster::Identity;
use crate::referee::contest::entries::text::decode;

/// How a site names what one student sent. `serial` rises with each upload.
///
/// Moodle's is from `mod/assign/classes/downloader.php`, and Canvas's from `lib/content_zipper.rb`.
const PATTERNS: [(Site, &str); 5] = [
    (Site::Moodle, r"^(?<name>.+?)(?:_(?<id>\d+))?_assignsubmission_file_?(?<file>.*)$"),
    (Site::Moodle, r"^(?<name>.+?)(?:_(?<id>\d+))?_assignsubmission_[a-z]+"),
    (Site::Canvas, r"^(?:LATE_)?(?<name>anon_(?<id>[a-zA-Z\d]{5}))_(?<serial>\d+)_(?<file>.+)$"),
    (Site::Canvas, r"^(?<name>[^ .]+?)(?:_LATE|_late)?_(?<id>\d+)_(?<serial>\d+)_(?<file>.+)$"),
    (Site::Canvas, r"^(?<name>[^ .]+?)(?:_LATE|_late)?_(?<id>\d+)_(?:text|link)\.html$"),
];
/// `gh classroom clone student-repos` puts each repository, `SLUG-USER`, in `SLUG-submissions`.
const GITHUB_SUFFIX: &str = "-submissions";

static COMPILED: LazyLock<[(Site, Regex); 5]> = LazyLock::new(|| {
    PATTERNS.map(|(site, pattern)| (site, Regex::new(pattern).expect("the patterns are valid")))
});

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Site {
    Moodle,
    Canvas,
    Gradescope,
    GitHub,
}

/// A file or a folder of one student's.
pub(super) struct Upload {
    pub(super) site: Site,
    pub(super) student: Identity,
    /// A later upload has a higher one, on the sites that number them.
    pub(super) serial: Option<u64>,
    /// By the names that he gave them.
    pub(super) items: Vec<Item>,
}

/// Takes the students' uploads out of `things`, which lie side by side.
pub(super) fn take_uploads(things: &mut Vec<Thing>) -> anyhow::Result<Vec<Upload>> {
    let mut uploads = take_gradescope(things)?;
    for thing in std::mem::take(things) {
        match upload_by_name(&thing) {
            Some(upload) => uploads.push(upload),
            None => things.push(thing),
        }
    }
    Ok(uploads)
}

/// The uploads in a folder or a zip, if it is a whole class's download and not one entry.
pub(super) fn open_download(thing: &Thing) -> anyhow::Result<Option<Vec<Upload>>> {
    let mut children = thing.children();
    let mut name = thing.stem().to_owned();
    // A download is often in a folder of its own, inside the zip or the folder that it came as.
    if let [only] = &children[..]
        && only.is_folder
        && upload_by_name(only).is_none()
    {
        name.clone_from(&only.name);
        children = only.children();
    }
    if let Some(uploads) = github_uploads(&name, &children) {
        return Ok(Some(uploads));
    }
    let uploads = take_uploads(&mut children)?;
    // One bot's own files could be named as Canvas names them.
    let students = BTreeSet::from_iter(uploads.iter().map(|upload| &upload.student.name));
    let is_mostly_uploads = uploads.len() > children.len();
    let is_of_a_class = students.len() > 1 || name.contains("submissions");
    let is_sure = uploads.iter().any(|upload| upload.site != Site::Canvas)
        || (is_mostly_uploads && is_of_a_class);
    Ok(if is_sure { Some(uploads) } else { None })
}

/// The upload that a thing is, if it is named as Moodle or Canvas would name one.
fn upload_by_name(thing: &Thing) -> Option<Upload> {
    let (site, parts) = first_match(&thing.name)?;
    let part = |name| parts.name(name).map(|part| part.as_str());
    let mut items = Vec::new();
    // Without a file, it is a text or a link that he typed in.
    if let Some(file) = part("file") {
        items.clone_from(&thing.items);
        if let [item] = &mut items[..]
            && !thing.is_folder
        {
            item.path = file.to_owned();
        }
    }
    let ids = Vec::from_iter(part("id").map(str::to_owned));
    let student = Identity { name: part("name")?.to_owned(), ids };
    let serial = part("serial").and_then(|digits| digits.parse().ok());
    Some(Upload { site, student, serial, items })
}

/// The site of the first pattern that fits a name, and the name's parts.
fn first_match(name: &str) -> Option<(Site, Captures<'_>)> {
    for (site, pattern) in COMPILED.iter() {
        if let Some(parts) = pattern.captures(name) {
            return Some((*site, parts));
        }
    }
    None
}

/// Takes Gradescope's folders and its metadata out of `things`, and returns an upload for each
/// student of each folder. Unless both are there, it takes nothing.
fn take_gradescope(things: &mut Vec<Thing>) -> anyhow::Result<Vec<Upload>> {
    let metadata = things.iter().find(|thing| thing.name == METADATA && !thing.is_folder);
    let Some(metadata) = metadata.and_then(|thing| thing.items.first()) else {
        return Ok(Vec::new());
    };
    if things.iter().all(|thing| gradescope_serial(thing).is_none()) {
        return Ok(Vec::new());
    }
    let bytes = metadata.read(MAX_METADATA).map_err(|_| anyhow!("cannot read its {METADATA}"))?;
    let mut submitters =
        submitters(&decode(&bytes)).map_err(|why| anyhow!("cannot read its {METADATA}: {why}"))?;

    let mut uploads = Vec::new();
    for thing in std::mem::take(things) {
        if let Some(serial) = gradescope_serial(&thing) {
            let unknown = || vec![Identity { name: thing.name.clone(), ids: Vec::new() }];
            for student in submitters.remove(&thing.name).unwrap_or_else(unknown) {
                let items = thing.items.clone();
                uploads.push(Upload {
                    site: Site::Gradescope,
                    student,
                    serial: Some(serial),
                    items,
                });
            }
        } else if thing.name != METADATA {
            things.push(thing);
        }
    }
    Ok(uploads)
}

/// The number in a name such as `submission_1234`.
fn gradescope_serial(thing: &Thing) -> Option<u64> {
    thing.name.strip_prefix("submission_")?.parse().ok()
}

/// An upload for each repository, if the folder of this name is a clone from GitHub Classroom.
fn github_uploads(name: &str, children: &[Thing]) -> Option<Vec<Upload>> {
    let prefix = format!("{}-", name.strip_suffix(GITHUB_SUFFIX)?);
    let repositories = Vec::from_iter(children.iter().filter(|child| child.is_folder));
    if !repositories.iter().any(|child| child.name.starts_with(&prefix)) {
        return None;
    }
    let upload = |repository: &Thing| {
        let user = repository.name.strip_prefix(&prefix).unwrap_or(&repository.name);
        let student = Identity { name: user.to_owned(), ids: Vec::new() };
        Upload { site: Site::GitHub, student, serial: None, items: repository.items.clone() }
    };
    Some(repositories.into_iter().map(upload).collect())
}
