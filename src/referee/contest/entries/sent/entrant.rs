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
    /// By site and id, and then by download.
    students: BTreeMap<(Site, String), (Identity, BTreeMap<String, Parcel>)>,
}

impl Submitter {
    /// Those of the contest in `folder`, in the order of their names.
    pub(crate) fn all(
        folder: &Path,
        roster: Option<&ClassRoster>,
    ) -> anyhow::Result<Vec<Submitter>> {
        let entries = folder.join(ENTRIES);
        let things = Thing::all_in(&entries);
        let things = things.with_context(|| format!("cannot read {}", entries.display()))?;
        let builds = folder.join(BUILDS);
        let known = Register::read(&builds)?;
        let mut field = FoundEntrants::default();
        let mut others = Vec::new();
        for thing in things {
            // Games may rest on the name that format 1 gave it, which knew no download.
            let old_name = name_of_format_1(thing.stem());
            if has_build_of_format_1(&builds.join(&old_name)) {
                field.add_thing(old_name, thing);
            } else {
                others.push(thing);
            }
        }
        match take_uploads(&mut others) {
            Ok(uploads) => field.add_uploads(LOOSE, uploads),
            Err(error) => field.add_unreadable(LOOSE, &error.to_string(), &known),
        }
        for thing in others {
            match open_download(&thing) {
                Ok(Some(uploads)) => field.add_uploads(&thing.name, uploads),
                Ok(None) if known.downloads.contains_key(&thing.name) => {
                    field.add_unreadable(&thing.name, "it is no longer a whole download", &known);
                }
                Ok(None) => field.add_thing(entrant_name(thing.stem()), thing),
                Err(error) => field.add_unreadable(&thing.name, &error.to_string(), &known),
            }
        }
        let mut entrants = field.into_entrants();
        let register = register_of(&entrants);
        if register != known {
            register.store(&builds)?;
        }
        if let Some(roster) = roster {
            let students = roster.assign(&Vec::from_iter(entrants.iter().map(|it| &it.identity)));
            for (entrant, student) in entrants.iter_mut().zip(students) {
                match student {
                    Ok(student) => entrant.student = Some(student),
                    Err(muddle) => entrant.muddle = Some(muddle),
                }
            }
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

    fn add_thing(&mut self, thing: Thing) {
        if thing.items.is_empty() {
            let name = excerpt(&thing.name);
            self.muddle = Some(format!("{name} is a link or a device; put the files themselves"));
        }
        self.parcels.push(Parcel { origin: thing.name, items: thing.items, ..Parcel::default() });
    }

    pub(crate) fn files(&self, languages: &LanguageTable) -> Result<Files, Setback> {
        if let Some(muddle) = &self.muddle {
            return Err(Setback::Waiting(muddle.clone()));
        }
        let parcels = self.parcels_with_code();
        if let [parcel] = parcels[..] {
            return parcel.files(languages);
        }
        let mut copies = parcels.iter().map(|parcel| parcel.files(languages).ok());
        if let Some(first) = copies.next().flatten()
            && copies.all(|other| other.is_some_and(|other| other.hash() == first.hash()))
        {
            return Ok(first);
        }
        let origins = Vec::from_iter(parcels.iter().map(|parcel| excerpt(&parcel.origin)));
        Err(Setback::Waiting(format!("it could be {}; keep only one", origins.join(" or "))))
    }

    /// His files as a build of format 1 would have taken them.
    pub(crate) fn files_of_format_1(&self) -> Option<Files> {
        unpack_as_format_1(&self.parcels_with_code().first()?.items).ok()
    }

    /// All but a report that lies beside his code.
    fn parcels_with_code(&self) -> Vec<&Parcel> {
        let with_code = Vec::from_iter(self.parcels.iter().filter(|it| !is_report(&it.origin)));
        if with_code.is_empty() { self.parcels.iter().collect() } else { with_code }
    }
}

impl Parcel {
    fn files(&self, languages: &LanguageTable) -> Result<Files, Setback> {
        if self.site != Some(Site::Canvas) {
            return unpack(&self.items, languages);
        }
        // The items are in the order of their upload, so the latest of each name stays.
        let mut latest = BTreeMap::new();
        for item in &self.items {
            let mut item = item.clone();
            let original = NUMBERED.replace(&item.path, "$1$2").into_owned();
            let is_source = languages.with_ending(&ending_of(&original)).is_some();
            if is_source || archive_ending(&original).is_some() {
                item.path = original;
            }
            latest.insert(item.path.clone(), item);
        }
        let mut files = unpack(&Vec::from_iter(latest.into_values()), languages)?;
        for item in &self.items {
            let Some(parts) = NUMBERED.captures(&item.path) else { continue };
            // The number is the student's own if his code has it too, as in `net-2.bin`.
            let start = format!("{}-", &parts[1]);
            if !files.paths().any(|path| files.text(path).contains(&start)) {
                files.rename(&item.path, &NUMBERED.replace(&item.path, "$1$2"));
            }
        }
        Ok(files)
    }
}

impl FoundEntrants {
    fn entrant(&mut self, name: String) -> &mut Submitter {
        self.named.entry(name.clone()).or_insert_with(|| Submitter::named(name))
    }

    fn add_thing(&mut self, name: String, thing: Thing) {
        let student = take_uploads(&mut vec![thing.clone()]).into_iter().flatten().next();
        let entrant = self.entrant(name);
        // A name that was kept or cut short must still find his row of the roster.
        if entrant.name != thing.stem() || student.is_some() {
            entrant.identity.ids.push(entrant.name.clone());
        }
        entrant.identity.name = thing.stem().to_owned();
        if let Some(Upload { student, .. }) = student {
            entrant.identity.name = student.name;
            entrant.identity.ids.extend(student.ids);
        }
        entrant.add_thing(thing);
    }

    fn add_uploads(&mut self, download: &str, mut uploads: Vec<Upload>) {
        uploads.sort_by_key(|upload| upload.serial);
        for Upload { site, student, serial, items } in uploads {
            let id = student.ids.first().unwrap_or(&student.name).clone();
            let (_, parcels) =
                self.students.entry((site, id)).or_insert((student, BTreeMap::new()));
            let parcel = parcels.entry(download.to_owned()).or_default();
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

    /// Those who were in the download wait for it. If nobody is known, it waits under its own name.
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

    fn into_entrants(mut self) -> Vec<Submitter> {
        let students = std::mem::take(&mut self.students);
        let mut namesakes = HashMap::<_, usize>::new();
        for ((site, _), (student, _)) in &students {
            *namesakes.entry((*site, student.name.clone())).or_default() += 1;
        }
        for ((site, id), (student, parcels)) in students {
            // Moodle calls everyone so when the marking is anonymous.
            let is_shared = namesakes[&(site, student.name.clone())] > 1
                || ["", "Participant"].contains(&student.name.as_str());
            let name = match site {
                _ if !is_shared => student.name.clone(),
                // An address or a student's number is not for publishing.
                Site::Gradescope => format!("{} {}", student.name, &fingerprint([id])[10..]),
                _ => format!("{} {id}", student.name),
            };
            let entrant = self.entrant(entrant_name(&name));
            entrant.identity = student;
            if is_shared {
                entrant.identity.ids.push(entrant.name.clone());
            }
            entrant.downloads.extend(parcels.keys().cloned());
            let latest = parcels.values().map(|parcel| parcel.serial).max().flatten();
            entrant.parcels.extend(parcels.into_values().filter(|parcel| parcel.serial == latest));
        }
        self.named.into_values().collect()
    }
}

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
