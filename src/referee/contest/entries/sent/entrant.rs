//! Who has entered: each student of a download, and each other thing in `entries`.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Context;
use regex_lite::Regex;

use super::downloads::{Site, Upload, open_download, take_uploads};
use super::listing::{Item, archive_ending};
use super::litter::is_report;
use super::names::{entrant_name, name_of_format_1, plain_name};
use super::register::Register;
use super::thing::Thing;
use super::unpack::{unpack, unpack_as_format_1};
use crate::io::{excerpt, fingerprint};
use crate::referee::contest::entries::build::Builds;
use crate::referee::contest::entries::class_roster::{ClassRoster, Identity, Student};
use crate::referee::contest::entries::files::Files;
use crate::referee::contest::entries::paths::{BUILDS, ENTRIES, ending_of};
use crate::referee::contest::entries::refusal::Setback;
use crate::referee::languages::LanguageTable;

/// Stands for a download that was unpacked straight into `entries`.
const LOOSE: &str = "entries/";

/// Canvas numbers a file whose name the student has used before: `bot-1.py`.
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.+?)(?:-\d{1,2})+(\..*)?$").expect("it is valid"));

pub(crate) struct Submitter {
    pub(crate) name: String,
    pub(crate) student: Option<Student>,
    identity: Identity,
    /// What the manager must mend first.
    muddle: Option<String>,
    /// All that bears his name. There should be one, or copies of one.
    parcels: Vec<Parcel>,
    /// The names of the downloads that he is in.
    downloads: Vec<String>,
}

/// What one student has in one download, or one thing in `entries`.
#[derive(Default)]
struct Parcel {
    /// The name of that download or thing.
    origin: String,
    items: Vec<Item>,
    site: Option<Site>,
    serial: Option<u64>,
}

/// The entrants as they are found.
#[derive(Default)]
struct FoundEntrants {
    named: BTreeMap<String, Submitter>,
    /// By site and id.
    students: BTreeMap<(Site, String), Uploader>,
}

/// One student of one site.
struct Uploader {
    identity: Identity,
    /// By the download's name.
    parcels: BTreeMap<String, Parcel>,
}

impl Submitter {
    /// The entrants of the contest in `folder`, in the order of their names. It also stores who is
    /// in each download, in case one cannot be read later.
    pub(crate) fn all(
        folder: &Path,
        roster: Option<&ClassRoster>,
    ) -> anyhow::Result<Vec<Submitter>> {
        let entries = folder.join(ENTRIES);
        let things = Thing::all_in(&entries)
            .with_context(|| format!("cannot read {}", entries.display()))?;
        let builds = folder.join(BUILDS);
        let known = Register::read(&builds)?;
        let mut entrants = FoundEntrants::among(things, &builds, &known).into_entrants();
        let register = register_of(&entrants);
        if register != known {
            register.store(&builds)?;
        }
        if let Some(roster) = roster {
            assign_students(&mut entrants, roster);
        }
        Ok(entrants)
    }

    /// One entry, wherever it lies.
    pub(crate) fn of(path: PathBuf) -> Submitter {
        let thing = Thing::at(path);
        let mut entrant = Submitter::named(entrant_name(thing.stem()));
        entrant.add_thing(thing);
        entrant
    }

    /// An entrant who has sent nothing yet.
    fn named(name: String) -> Submitter {
        let identity = Identity { name: name.clone(), ids: Vec::new() };
        Submitter {
            name,
            student: None,
            identity,
            muddle: None,
            parcels: Vec::new(),
            downloads: Vec::new(),
        }
    }

    /// Adds a file or a folder to what he sent. A link or a device makes him wait for the manager.
    fn add_thing(&mut self, thing: Thing) {
        if thing.items.is_empty() {
            let name = excerpt(&thing.name);
            self.muddle = Some(format!("{name} is a link or a device; put the files themselves"));
        }
        self.parcels.push(Parcel { origin: thing.name, items: thing.items, ..Parcel::default() });
    }

    /// What he sent, unpacked. He waits for the manager if several things bear his name and differ.
    pub(crate) fn files(&self, languages: &LanguageTable) -> Result<Files, Setback> {
        if let Some(muddle) = &self.muddle {
            return Err(Setback::Waiting(muddle.clone()));
        }
        let parcels = self.parcels_with_code();
        if let [parcel] = parcels[..] {
            return parcel.files(languages);
        }
        if let Some(files) = files_if_alike(&parcels, languages) {
            return Ok(files);
        }
        let origins = Vec::from_iter(parcels.iter().map(|parcel| excerpt(&parcel.origin)));
        Err(Setback::Waiting(format!("it could be {}; keep only one", origins.join(" or "))))
    }

    /// His files as a build of format 1 would have taken them.
    pub(crate) fn files_of_format_1(&self) -> Option<Files> {
        unpack_as_format_1(&self.parcels_with_code().first()?.items).ok()
    }

    /// His parcels without any that is a written report, such as a PDF. If he sent only reports,
    /// those.
    fn parcels_with_code(&self) -> Vec<&Parcel> {
        let with_code =
            Vec::from_iter(self.parcels.iter().filter(|parcel| !is_report(&parcel.origin)));
        if with_code.is_empty() { self.parcels.iter().collect() } else { with_code }
    }
}

impl Parcel {
    /// The parcel's files, unpacked.
    fn files(&self, languages: &LanguageTable) -> Result<Files, Setback> {
        match self.site {
            Some(Site::Canvas) => self.files_from_canvas(languages),
            _ => unpack(&self.items, languages),
        }
    }

    /// Unpacks the items without the numbers that Canvas has added to their names.
    fn files_from_canvas(&self, languages: &LanguageTable) -> Result<Files, Setback> {
        // The items are in the order of their upload, so the latest of each name stays.
        let mut latest = BTreeMap::new();
        for item in &self.items {
            let mut item = item.clone();
            let original = without_number(&item.path);
            let is_source = languages.with_ending(&ending_of(&original)).is_some();
            if is_source || archive_ending(&original).is_some() {
                item.path = original;
            }
            latest.insert(item.path.clone(), item);
        }
        let mut files = unpack(&Vec::from_iter(latest.into_values()), languages)?;
        // Other files, such as data, lose their numbers only now that the code can be read.
        for item in &self.items {
            let Some(parts) = NUMBERED.captures(&item.path) else { continue };
            // The number is the student's own if his code has it too, as in `net-2.bin`.
            let start = format!("{}-", &parts[1]);
            if !files.paths().any(|path| files.text(path).contains(&start)) {
                files.rename(&item.path, &without_number(&item.path));
            }
        }
        Ok(files)
    }
}

impl FoundEntrants {
    /// Sorts the things in `entries` into downloads and single entries.
    fn among(things: Vec<Thing>, builds: &Path, known: &Register) -> FoundEntrants {
        let mut found = FoundEntrants::default();
        let mut others = Vec::new();
        for thing in things {
            // Games may rest on the name that format 1 gave it, which knew no download.
            let old_name = name_of_format_1(thing.stem());
            if has_build_of_format_1(&builds.join(&old_name)) {
                found.add_thing(old_name, thing);
            } else {
                others.push(thing);
            }
        }
        match take_uploads(&mut others) {
            Ok(uploads) => found.add_uploads(LOOSE, uploads),
            Err(error) => found.add_unreadable(LOOSE, &error.to_string(), known),
        }
        for thing in others {
            match open_download(&thing) {
                Ok(Some(uploads)) => found.add_uploads(&thing.name, uploads),
                Ok(None) if known.downloads.contains_key(&thing.name) => {
                    found.add_unreadable(&thing.name, "it is no longer a whole download", known);
                }
                Ok(None) => found.add_thing(entrant_name(thing.stem()), thing),
                Err(error) => found.add_unreadable(&thing.name, &error.to_string(), known),
            }
        }
        found
    }

    /// The entrant of this name, who is added if he is new.
    fn entrant(&mut self, name: String) -> &mut Submitter {
        self.named.entry(name.clone()).or_insert_with(|| Submitter::named(name))
    }

    /// Adds a thing as the entry of the entrant of this name.
    fn add_thing(&mut self, name: String, thing: Thing) {
        // It may be named as a site names an upload.
        let uploads = take_uploads(&mut vec![thing.clone()]).unwrap_or_default();
        let upload = uploads.into_iter().next();
        let entrant = self.entrant(name);
        // A name that was kept or cut short must still find his row of the roster.
        if entrant.name != thing.stem() || upload.is_some() {
            entrant.identity.ids.push(entrant.name.clone());
        }
        match upload {
            Some(Upload { student, .. }) => {
                entrant.identity.name = student.name;
                entrant.identity.ids.extend(student.ids);
            }
            None => entrant.identity.name = thing.stem().to_owned(),
        }
        entrant.add_thing(thing);
    }

    /// Adds each upload to its student's parcel of this download, the earliest first.
    fn add_uploads(&mut self, download: &str, mut uploads: Vec<Upload>) {
        uploads.sort_by_key(|upload| upload.serial);
        for Upload { site, student, serial, items } in uploads {
            let id = student.ids.first().unwrap_or(&student.name).clone();
            let new = Uploader { identity: student, parcels: BTreeMap::new() };
            let uploader = self.students.entry((site, id)).or_insert(new);
            let parcel = uploader.parcels.entry(download.to_owned()).or_default();
            // Each of Gradescope's folders is a whole submission.
            if site == Site::Gradescope {
                parcel.items.clear();
            }
            parcel.origin = download.to_owned();
            parcel.site = Some(site);
            parcel.serial = serial;
            parcel.items.extend(items);
        }
    }

    /// Makes each student who is `known` to have been in an unreadable download wait for the
    /// manager. If none is known, the download itself becomes an entrant who waits.
    fn add_unreadable(&mut self, download: &str, why: &str, known: &Register) {
        let muddle = format!("{}: {why}; replace it, or remove it", excerpt(download));
        let Some(students) = known.downloads.get(download) else {
            self.entrant(entrant_name(download)).muddle = Some(muddle);
            return;
        };
        for (name, identity) in students {
            let entrant = self.entrant(plain_name(name));
            entrant.identity.clone_from(identity);
            entrant.muddle = Some(muddle.clone());
            entrant.downloads.push(download.to_owned());
        }
    }

    /// Makes an entrant of each student too, and returns all in the order of their names.
    fn into_entrants(mut self) -> Vec<Submitter> {
        let students = std::mem::take(&mut self.students);
        let mut namesakes = HashMap::<(Site, String), usize>::new();
        for ((site, _), uploader) in &students {
            *namesakes.entry((*site, uploader.identity.name.clone())).or_default() += 1;
        }
        for ((site, id), Uploader { identity, parcels }) in students {
            let has_namesake = namesakes[&(site, identity.name.clone())] > 1;
            // Moodle calls everyone so when the marking is anonymous.
            let is_anonymous = ["", "Participant"].contains(&identity.name.as_str());
            let needs_id = has_namesake || is_anonymous;
            let name = if needs_id {
                name_with_id(&identity.name, site, id)
            } else {
                identity.name.clone()
            };
            let entrant = self.entrant(entrant_name(&name));
            entrant.identity = identity;
            if needs_id {
                entrant.identity.ids.push(entrant.name.clone());
            }
            entrant.downloads.extend(parcels.keys().cloned());
            let latest = parcels.values().filter_map(|parcel| parcel.serial).max();
            entrant.parcels.extend(parcels.into_values().filter(|parcel| parcel.serial == latest));
        }
        self.named.into_values().collect()
    }
}

/// A name that tells a student from his namesakes.
fn name_with_id(name: &str, site: Site, id: String) -> String {
    if site == Site::Gradescope {
        // An address or a student's number is not for publishing, so six digits of a hash stand in.
        format!("{name} {}", &fingerprint([id])[10..])
    } else {
        format!("{name} {id}")
    }
}

/// `bot.py` for `bot-1.py`.
fn without_number(path: &str) -> String {
    NUMBERED.replace(path, "$1$2").into_owned()
}

/// The files of the parcels, if all can be unpacked and hold the same.
fn files_if_alike(parcels: &[&Parcel], languages: &LanguageTable) -> Option<Files> {
    let (first, others) = parcels.split_first()?;
    let files = first.files(languages).ok()?;
    for other in others {
        if other.files(languages).ok()?.hash() != files.hash() {
            return None;
        }
    }
    Some(files)
}

/// Gives each entrant his row of the roster, or the reason why he has none.
fn assign_students(entrants: &mut [Submitter], roster: &ClassRoster) {
    let identities = Vec::from_iter(entrants.iter().map(|entrant| &entrant.identity));
    let students = roster.assign(&identities);
    for (entrant, student) in entrants.iter_mut().zip(students) {
        match student {
            Ok(student) => entrant.student = Some(student),
            Err(muddle) => entrant.muddle = Some(muddle),
        }
    }
}

/// Who is in each download.
fn register_of(entrants: &[Submitter]) -> Register {
    let mut register = Register::new();
    for entrant in entrants {
        for download in &entrant.downloads {
            let students = register.downloads.entry(download.clone()).or_default();
            students.insert(entrant.name.clone(), entrant.identity.clone());
        }
    }
    register
}

/// Whether any build in an entrant's folder was admitted under format 1.
fn has_build_of_format_1(builds: &Path) -> bool {
    Builds(builds.to_owned()).of_format_1().is_ok_and(|builds| !builds.is_empty())
}
