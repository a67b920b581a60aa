//! The files that an engine may load though its settings do not name them.
//!
//! A folder may also hold other engines, notes, logs and the match's own output. So each file that
//! is there is taken only for a reason: the engine mentions it, or it looks like the engine's model.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::fs::{self, Metadata};
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::file_kind::{FileKind, ending, stem};
use super::format::LOCK;
use super::mentions::{Form, Mentions};
use super::named_files::modules;
use crate::referee::process::CommandLine;

/// The most files of one engine that are searched for names.
const MAX_SOURCES: usize = 200;
/// How far below an engine's folder the search goes.
const MAX_DEPTH: usize = 4;
/// A folder with more files than this is a collection, of which only those named are taken.
const MAX_WHOLE_FOLDER: usize = 1000;
/// Where the system keeps its own programs.
const SYSTEM_FOLDERS: [&str; 4] = ["/bin", "/sbin", "/usr/bin", "/usr/sbin"];

/// A file that is part of an engine.
#[derive(Clone)]
pub(super) struct EngineFile {
    /// The engine's own path for it.
    pub(super) name: String,
    /// Our path for it.
    pub(super) path: PathBuf,
    pub(super) kind: FileKind,
}

impl EngineFile {
    pub(super) fn new(name: String, path: PathBuf, facts: &Metadata) -> EngineFile {
        let kind = FileKind::of(&path, is_executable(facts));
        EngineFile { name, path, kind }
    }

    fn file_name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }
}

/// The files that an engine may load, found by searching its `named` files for names, and then
/// those files in turn. `None` if none of the `named` could be searched.
///
/// `skips` says which files and folders to leave out, given the engine's path and ours.
pub(super) fn nearby_files(
    launch: &CommandLine,
    named: &[EngineFile],
    skips: &dyn Fn(&str, &Path) -> bool,
) -> Option<Vec<EngineFile>> {
    // An installed program that is given a script is only its interpreter.
    let has_own_code = named.iter().any(|file| file.kind == FileKind::Code && !is_installed(file));
    let sources = named.iter().filter(|file| !(has_own_code && is_installed(file)));
    let mut finder = Finder {
        launch,
        skips,
        unread: sources.cloned().collect(),
        listings: HashMap::new(),
        mentioned: BTreeMap::new(),
        guessed: BTreeMap::new(),
    };
    let mut sources_read = 0;
    while sources_read < MAX_SOURCES
        && let Some(file) = finder.unread.pop_front()
    {
        let was_searched = finder.read(&file);
        if was_searched {
            sources_read += 1;
        }
    }
    if sources_read == 0 {
        return None;
    }
    Some(finder.finish(named))
}

struct Finder<'a> {
    launch: &'a CommandLine,
    skips: &'a dyn Fn(&str, &Path) -> bool,
    unread: VecDeque<EngineFile>,
    listings: HashMap<PathBuf, Rc<FolderContents>>,
    mentioned: BTreeMap<String, EngineFile>,
    /// Models whose full names occur nowhere.
    guessed: BTreeMap<String, EngineFile>,
}

#[derive(Default)]
struct FolderContents {
    files: Vec<EngineFile>,
    folders: Vec<String>,
}

/// A file of the engine that is being searched for the names of others.
struct SearchedFile<'a> {
    name: &'a str,
    mentions: Mentions,
}

/// How closely a folder belongs to the engine.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    /// People keep all sorts of things in it.
    Shared,
    /// The engine lies in it, or mentions it in passing.
    Own,
    /// The engine has its path.
    Data,
    /// The engine imports it.
    Package,
}

impl Finder<'_> {
    /// Searches a file for the names of others, and takes those as part of the engine. Returns
    /// whether it could be searched.
    fn read(&mut self, file: &EngineFile) -> bool {
        let is_installed_binary = is_installed(file) && !is_script(&file.path);
        if file.kind == FileKind::Writing || is_installed_binary {
            return false;
        }
        let Some(mentions) = Mentions::read(&file.path, file.kind) else { return false };
        let source = SearchedFile { name: file.file_name(), mentions };
        // A program from the PATH has a bare name, which says nothing of where it is.
        let is_where_named = self.launch.path(&file.name).is_file();
        let own_path = if is_where_named { Path::new(&file.name) } else { &file.path };
        let folder = without_dot_parts(own_path.parent().unwrap_or(Path::new("")));
        let tie = if self.is_shared(&folder) { Tie::Shared } else { Tie::Own };
        self.look_in(&folder, tie, &source, 0);
        if folder != Path::new("") {
            self.look_in(Path::new(""), Tie::Shared, &source, 0);
        }
        if source.mentions.form != Form::Compiled {
            self.follow_paths(&folder, &source.mentions);
        }
        true
    }

    /// Takes the files in `folder` that the `source` uses, and notes those that it may load as
    /// guesses. Then it does the same in each subfolder that belongs to the engine.
    fn look_in(&mut self, folder: &Path, tie: Tie, source: &SearchedFile, depth: usize) {
        let listing = self.list(folder);
        let tie = if listing.files.len() > MAX_WHOLE_FOLDER { Tie::Shared } else { tie };
        for file in &listing.files {
            if source.uses(file, tie) {
                self.take(file.clone());
            } else if source.may_load(file, tie) {
                self.guessed.insert(file.name.clone(), file.clone());
            }
        }
        if depth == MAX_DEPTH {
            return;
        }
        for name in &listing.folders {
            if let Some(inner_tie) = source.tie_to(name, tie) {
                self.look_in(&folder.join(name), inner_tie, source, depth + 1);
            }
        }
    }

    /// Takes the files that lie elsewhere, such as `../build/engine` or a program on the PATH.
    fn follow_paths(&mut self, folder: &Path, mentions: &Mentions) {
        for word in mentions.words() {
            if word.contains('/') {
                let path = shellexpand::tilde(word);
                self.take_if_there(Path::new(&*path));
                // What stood before the slash may have been the script's folder, as in `$here/`.
                self.take_if_there(&folder.join(word.trim_start_matches('/')));
                if let Some((_, rest)) = word.split_once("/../") {
                    self.take_if_there(&folder.join("..").join(rest));
                }
            } else if mentions.form == Form::Shell {
                self.take_command(folder, word, mentions);
            }
        }
    }

    /// Takes the program or the module that a word of a shell's script runs, if it runs one.
    fn take_command(&mut self, folder: &Path, word: &str, mentions: &Mentions) {
        if let Some(path) = self.launch.find(word)
            && !is_of_the_system(&path)
        {
            let file = EngineFile { name: word.to_owned(), path, kind: FileKind::Code };
            self.mentioned.entry(file.name.clone()).or_insert(file);
        }
        if ["-m", "node"].iter().any(|before| mentions.has_word(&format!("{before} {word}"))) {
            for module in modules(word).into_iter().chain([format!("{word}/__main__.py")]) {
                self.take_if_there(Path::new(&module));
                self.take_if_there(&folder.join(module));
            }
        }
    }

    /// Takes the file that the engine has this path for, unless it is the system's or is left out.
    fn take_if_there(&mut self, name: &Path) {
        let name = without_dot_parts(name).display().to_string();
        let path = self.launch.path(&name);
        if let Ok(facts) = fs::metadata(&path)
            && facts.is_file()
            && !is_of_the_system(&path)
            && !path.starts_with("/dev")
            && !path.starts_with("/sys")
            && !self.is_under_skipped(&name)
        {
            self.take(EngineFile::new(name, path, &facts));
        }
    }

    /// Whether a file is left out, or a folder on the way to it. Those above an absolute path's
    /// own folder have nothing to do with the engine.
    fn is_under_skipped(&self, name: &str) -> bool {
        let levels = if Path::new(name).is_absolute() { 2 } else { usize::MAX };
        let mut parts = Path::new(name).ancestors().take(levels).filter_map(Path::to_str);
        parts.any(|part| !part.is_empty() && (self.skips)(part, &self.launch.path(part)))
    }

    /// Notes a file as part of the engine, and as one to be searched in its turn.
    fn take(&mut self, file: EngineFile) {
        if file.kind != FileKind::Writing && !self.mentioned.contains_key(&file.name) {
            self.unread.push_back(file.clone());
            self.mentioned.insert(file.name.clone(), file);
        }
    }

    /// What a folder holds, in order. Hidden files and the folders of matches are left out.
    fn list(&mut self, folder: &Path) -> Rc<FolderContents> {
        if let Some(listing) = self.listings.get(folder) {
            return Rc::clone(listing);
        }
        let mut listing = FolderContents::default();
        for file_name in names_in(&self.our_path(folder)) {
            let name = folder.join(&file_name).display().to_string();
            let path = self.launch.path(&name);
            if file_name.starts_with('.') || (self.skips)(&name, &path) {
                continue;
            }
            let Ok(facts) = fs::metadata(&path) else { continue };
            if facts.is_file() {
                listing.files.push(EngineFile::new(name, path, &facts));
            } else if facts.is_dir() && !path.join(LOCK).exists() {
                listing.folders.push(file_name);
            }
        }
        let listing = Rc::new(listing);
        self.listings.insert(folder.to_owned(), Rc::clone(&listing));
        listing
    }

    /// Whether it is the working folder, the home folder or that for temporary files, or above one.
    fn is_shared(&self, folder: &Path) -> bool {
        let Ok(folder) = fs::canonicalize(self.our_path(folder)) else { return true };
        let working = self.our_path(Path::new(""));
        let common = [Some(working), std::env::home_dir(), Some(std::env::temp_dir())];
        let mut real_paths = common.into_iter().flatten().flat_map(fs::canonicalize);
        real_paths.any(|path| path.starts_with(&folder)) || is_on_the_path(&folder)
    }

    /// Our path for a folder of the engine's. It is never empty, so it can be listed.
    fn our_path(&self, folder: &Path) -> PathBuf {
        Path::new(".").join(self.launch.path("")).join(folder)
    }

    /// The files that were mentioned, and those that were guessed. A guess is dropped if the engine
    /// names a model with the same ending, since that is then the one that it loads.
    fn finish(self, named: &[EngineFile]) -> Vec<EngineFile> {
        let known = self.mentioned.values().chain(named);
        let models = known.filter(|file| file.kind == FileKind::Model);
        let mut endings = BTreeSet::from_iter(models.map(|file| ending(file.file_name())));
        // These come in sets, of which a command names only the first.
        endings.retain(|&ending| !matches!(ending, "class" | "jar"));
        let mut guessed = Vec::from_iter(self.guessed.into_values());
        guessed.retain(|file| !endings.contains(ending(file.file_name())));
        self.mentioned.into_values().chain(guessed).collect()
    }
}

impl SearchedFile<'_> {
    /// Whether this source mentions the `file`, by name, by a pattern or by its folder. `tie` is
    /// how closely that folder belongs to the engine.
    fn uses(&self, file: &EngineFile, tie: Tie) -> bool {
        let name = file.file_name();
        let mentions = &self.mentions;
        match file.kind {
            FileKind::Writing => false,
            FileKind::Code => self.runs(name, tie),
            FileKind::Model => mentions.has_name(name) || mentions.imports(stem(name)),
            FileKind::Data if mentions.form == Form::Compiled => {
                name.contains('.') && mentions.has_name(name)
            }
            FileKind::Data => {
                matches!(tie, Tie::Data | Tie::Package)
                    || mentions.has_name(name)
                    || mentions.has_pattern(ending(name))
            }
        }
    }

    /// Whether it runs or imports the code of this name. Code beside an engine is often another
    /// engine, so a bare word is too little to go by.
    fn runs(&self, name: &str, tie: Tie) -> bool {
        let mentions = &self.mentions;
        match mentions.form {
            Form::Compiled => false,
            Form::Script => {
                let is_module = tie == Tie::Package || mentions.imports(stem(name));
                let is_same_language = ending(name) == ending(self.name);
                (is_module && is_same_language) || mentions.has_as_path(name)
            }
            Form::Shell | Form::Settings => {
                mentions.has_as_path(name) || (name.contains('.') && mentions.has_word(name))
            }
        }
    }

    /// Whether this source might load the `file` without spelling out its name. That holds for data
    /// that is named like the source, and for a model in the engine's own folder or with a hint of
    /// its name in the source.
    fn may_load(&self, file: &EngineFile, tie: Tie) -> bool {
        let name = file.file_name();
        if file.kind != FileKind::Model {
            return file.kind == FileKind::Data && stem(name) == stem(self.name);
        }
        let first_word = name.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or(name);
        tie != Tie::Shared
            || stem(name) == stem(self.name)
            || self.mentions.has_pattern(ending(name))
            || self.mentions.has_start(stem(name))
            || self.mentions.has_start(first_word)
    }

    /// How closely a folder belongs to the engine, if it does at all. `outer` is the tie to the one
    /// above.
    fn tie_to(&self, folder: &str, outer: Tie) -> Option<Tie> {
        let mentions = &self.mentions;
        let is_executable = false;
        if FileKind::of(Path::new(folder), is_executable) == FileKind::Writing {
            // Among a training run's logs there may be the model that it made.
            let is_mentioned = mentions.has_name(folder) || mentions.has_as_path(folder);
            if is_mentioned { Some(Tie::Shared) } else { None }
        } else if outer == Tie::Package || mentions.imports(folder) {
            Some(Tie::Package)
        } else if outer == Tie::Data
            || (mentions.form != Form::Compiled && mentions.has_as_path(folder))
        {
            Some(Tie::Data)
        } else if mentions.has_name(folder) {
            Some(Tie::Own)
        } else {
            None
        }
    }
}

/// The names in a folder, as far as they can be read.
fn names_in(folder: &Path) -> BTreeSet<String> {
    let Ok(entries) = fs::read_dir(folder) else { return BTreeSet::new() };
    entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

/// A path without its `./`.
fn without_dot_parts(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

/// Whether it is a program that the engine's command finds by the PATH, or one of the system's.
fn is_installed(file: &EngineFile) -> bool {
    let is_found_by_name = file.path.is_absolute() && !file.name.contains(std::path::is_separator);
    is_of_the_system(&file.path)
        || (is_found_by_name && file.path.parent().is_some_and(is_on_the_path))
}

fn is_of_the_system(path: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

fn is_on_the_path(folder: &Path) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders).any(|listed| listed == folder)
}

fn is_script(path: &Path) -> bool {
    let Ok(mut file) = fs::File::open(path) else { return false };
    let mut start = [0; 2];
    file.read_exact(&mut start).is_ok() && start == *b"#!"
}

#[cfg(unix)]
fn is_executable(facts: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(facts) & 0o111 != 0
}

/// Elsewhere a program is known by its ending.
#[cfg(not(unix))]
fn is_executable(_: &Metadata) -> bool {
    false
}
