//! C and C++ with no build tool: what is compiled with a `main`, and where its headers are.

use std::collections::{BTreeMap, BTreeSet};

use super::project::{Project, SourceFile, is_fetched, is_header, reachable, recipe_from};
use super::roles::FileRole;
use super::working_folder::working_folder;
use crate::referee::contest::entries::files::Files;
use crate::referee::contest::entries::paths::{
    common_folder, ending_of, folder_of, name_of, relative, stem_of,
};
use crate::referee::contest::entries::recipe::{BuildStep, Recipe};
use crate::referee::languages::Blanks;

/// Headers of the system's whose names people also give to their own, with a capital.
const STANDARD: [&str; 5] = ["time.h", "string.h", "math.h", "limits.h", "memory.h"];

/// The endings of sources that are compiled.
pub(super) const C_ENDINGS: [&str; 4] = ["c", "cpp", "cc", "cxx"];

/// An `#include` as it is written.
struct IncludeLine<'a> {
    name: &'a str,
    /// It has quotes, and not angle brackets.
    is_quoted: bool,
}

/// A file of the entry that a line includes.
struct Include<'a> {
    file: &'a str,
    /// What the compiler must be told to find it.
    search: Option<HeaderSearch<'a>>,
}

/// A folder in which the compiler is to look for headers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HeaderSearch<'a> {
    option: &'static str,
    folder: &'a str,
}

/// The sources of C and C++, and their headers.
struct SourceTree<'p, 'a> {
    project: &'p Project<'a>,
    by_stem: BTreeMap<&'a str, Vec<&'a str>>,
}

pub(super) fn is_c_or_cpp(source: &SourceFile) -> bool {
    source.is_in("c") || source.is_in("cpp")
}

/// Whether it is a source that is compiled with some other file's `main`.
fn is_part(source: &SourceFile) -> bool {
    is_c_or_cpp(source) && !source.has_main
}

/// Lets each header be found in the case in which it is included, as on Windows and macOS.
///
/// It adds a file by that name, which includes the real one.
pub(super) fn prepare(files: &mut Files) {
    if !cfg!(target_os = "linux") {
        return;
    }
    let mut headers = BTreeMap::<String, Vec<&str>>::new();
    for path in files.paths().filter(|path| is_header(path)) {
        headers.entry(name_of(path).to_lowercase()).or_default().push(path);
    }
    let mut forwards = Vec::new();
    for path in files.paths() {
        if !is_header(path) && !C_ENDINGS.contains(&ending_of(path).as_str()) {
            continue;
        }
        for line in files.text(path).lines().filter_map(include_line) {
            let name = name_of(line.name);
            if !line.is_quoted || STANDARD.contains(&name) {
                continue;
            }
            if let Some([header]) = headers.get(&name.to_lowercase()).map(Vec::as_slice)
                && name_of(header) != name
                && !is_fetched(files, header)
            {
                let text = format!("#include \"{}\"\n", name_of(header));
                forwards.push((format!("{}{name}", folder_of(header)), text.into_bytes()));
            }
        }
    }
    files.0.extend(forwards);
}

/// Parses an `#include`. `None` if the line is something else.
fn include_line(line: &str) -> Option<IncludeLine<'_>> {
    let directive = line.trim_start().strip_prefix('#')?;
    let rest = directive.trim_start().strip_prefix("include")?.trim_start();
    let name = rest.split(['"', '<', '>']).nth(1)?;
    Some(IncludeLine { name, is_quoted: rest.starts_with('"') })
}

/// Notes which sources use which. A file uses what it includes, and a header uses the sources that
/// may define what it declares.
pub(super) fn link(project: &mut Project) {
    let tree = SourceTree::new(project);
    let mut uses = BTreeMap::<&str, Vec<&str>>::new();
    let mut parts = Vec::new();
    let mut mains = Vec::new();
    for &path in tree.by_stem.values().flatten() {
        let source = &project.sources[path];
        for include in tree.includes(path) {
            uses.entry(path).or_default().push(include.file);
            if tree.may_define(path, include.file) {
                uses.entry(include.file).or_default().push(path);
            }
        }
        if is_part(source) && source.role != FileRole::Spare {
            parts.push(path);
        } else if source.has_main && source.role == FileRole::Own {
            mains.push(path);
        }
    }
    // The parts of a lone program are its own, even those that no header tells of.
    if let [main] = mains[..] {
        uses.entry(main).or_default().extend(parts);
    }
    project.set_uses(uses.into_iter().collect());
}

/// One call of the compiler, with all the sources of the program that starts in `main`.
pub(super) fn recipe<'a>(project: &Project<'a>, main: &'a str) -> Recipe {
    let tree = SourceTree::new(project);
    let folder = working_folder(project, main, None);
    let compiled = tree.compiled_with(main);
    let is_cpp = |path: &str| project.sources[path].is_in("cpp");
    let has_cpp = compiled.iter().any(|path| is_cpp(path));

    let mut sources = Vec::new();
    for path in &compiled {
        let file = relative(folder, path);
        if has_cpp && !is_cpp(path) {
            // A compiler of C++ must be told that this one file is C.
            sources.extend(["-xc".to_owned(), file, "-xnone".to_owned()]);
        } else {
            sources.push(file);
        }
    }
    let mut search_options = Vec::new();
    for search in tree.searches_for(&compiled) {
        search_options.push(format!("{}{}", search.option, relative(folder, search.folder)));
    }
    let mut blanks = Blanks::default();
    blanks.set("main", [relative(folder, main)]);
    blanks.set("sources", sources);
    blanks.set("libraries", search_options);
    let row = project.languages.row(if has_cpp { "cpp" } else { "c" });
    let mut recipe = recipe_from(row, &blanks, folder);
    avoid_folder_called_bot(project, &mut recipe);
    recipe
}

/// Gives the program another name if a folder of the entry has the usual one.
pub(super) fn avoid_folder_called_bot(project: &Project, recipe: &mut Recipe) {
    if !project.files.has_folder(&format!("{}bot/", recipe.folder)) {
        return;
    }
    for step in &mut recipe.build {
        if let BuildStep::Run(words) = step
            && let Some(place) = words.windows(2).position(|pair| pair == ["-o", "bot"])
        {
            let output_name = place + 1;
            words[output_name] = "bot.out".to_owned();
            recipe.command[0] = recipe.command[0].replace("./bot", "./bot.out");
        }
    }
}

impl<'p, 'a> SourceTree<'p, 'a> {
    fn new(project: &'p Project<'a>) -> SourceTree<'p, 'a> {
        let mut by_stem = BTreeMap::<_, Vec<_>>::new();
        for (&path, source) in &project.sources {
            if source.language.is_none() || is_c_or_cpp(source) {
                by_stem.entry(stem_of(path)).or_default().push(path);
            }
        }
        SourceTree { project, by_stem }
    }

    /// `main` first, and then each source that is part of its program and that nothing includes.
    fn compiled_with(&self, main: &'a str) -> Vec<&'a str> {
        let mut parts = self.parts_of(main);
        let mut included = BTreeSet::new();
        for path in parts.iter().chain([&main]) {
            included.extend(self.with_all_includes(path).into_iter().filter(|file| file != path));
        }
        parts.retain(|path| !included.contains(path));
        parts.insert(0, main);
        parts
    }

    /// The sources to compile with `main`: those whose headers it uses, and any others but spare
    /// ones, those in another program's folder, and C++ beside a `main` in C.
    fn parts_of(&self, main: &'a str) -> Vec<&'a str> {
        let other_programs = self.folders_of_other_programs(main);
        let mut used = self.with_all_includes(main);
        used.extend(self.project.reach(main));

        let mut parts = Vec::new();
        for (&path, source) in &self.project.sources {
            if !is_part(source) {
                continue;
            }
            let is_apart = source.role == FileRole::Spare
                || other_programs.iter().any(|folder| path.starts_with(folder));
            let is_other_language = ending_of(main) == "c" && ending_of(path) != "c";
            let belongs_by_default = !is_apart && !is_other_language;
            if self.has_header_among(path, &used) || belongs_by_default {
                parts.push(path);
            }
        }
        parts
    }

    /// The folders that hold some program's `main`, and not this one's.
    fn folders_of_other_programs(&self, main: &str) -> Vec<&'a str> {
        let mut folders = Vec::new();
        for (&path, source) in &self.project.sources {
            if source.has_main && is_c_or_cpp(source) && !main.starts_with(folder_of(path)) {
                folders.push(folder_of(path));
            }
        }
        folders
    }

    /// Whether the header that belongs to `part` is one of these `files`.
    fn has_header_among(&self, part: &'a str, files: &BTreeSet<&str>) -> bool {
        self.by_stem[stem_of(part)].iter().any(|&header| {
            header != part && files.contains(header) && self.nearest_part(header) == Some(part)
        })
    }

    /// Whether a source may define what a header that it includes declares.
    fn may_define(&self, path: &'a str, header: &'a str) -> bool {
        let source = &self.project.sources[path];
        if !is_part(source) {
            return false;
        }
        match self.nearest_part(header) {
            Some(nearest) => nearest == path,
            // A header with no source of its name is shared by all.
            None => source.role != FileRole::Spare,
        }
    }

    /// Where the compiler must look for all that these sources include.
    fn searches_for(&self, compiled: &[&'a str]) -> BTreeSet<HeaderSearch<'a>> {
        let mut searches = BTreeSet::new();
        for source in compiled {
            for path in self.with_all_includes(source) {
                searches.extend(self.includes(path).iter().filter_map(|include| include.search));
            }
        }
        searches
    }

    /// A file, and all that the compiler reads with it.
    fn with_all_includes(&self, start: &'a str) -> BTreeSet<&'a str> {
        reachable(start, |path| self.includes(path).iter().map(|include| include.file).collect())
    }

    /// The source that defines what a header declares: the nearest with its name and no `main`.
    fn nearest_part(&self, header: &'a str) -> Option<&'a str> {
        let namesakes = self.by_stem.get(stem_of(header))?.iter().copied();
        let parts = namesakes.filter(|path| is_part(&self.project.sources[*path]));
        parts.max_by_key(|path| self.closeness(header, path))
    }

    /// A key that is greater for a nearer file, and then for one that is not spare.
    fn closeness(&self, from: &str, to: &str) -> impl Ord + use<> {
        let shared_folder = common_folder(&[from, to]);
        let is_in_use = self.project.sources[to].role != FileRole::Spare;
        (shared_folder.len(), is_in_use)
    }

    /// The files of the entry that a source includes directly.
    fn includes(&self, path: &'a str) -> Vec<Include<'a>> {
        let lines = self.project.sources[path].text.lines().filter_map(include_line);
        lines.filter_map(|line| self.locate(path, &line)).collect()
    }

    /// The file of the entry that a line of the source `from` means, if any.
    fn locate(&self, from: &'a str, line: &IncludeLine) -> Option<Include<'a>> {
        let IncludeLine { name, is_quoted } = *line;
        if is_quoted && let Some(file) = self.project.source_from(folder_of(from), name) {
            return Some(Include { file, search: None });
        }
        let namesakes = self.by_stem.get(stem_of(name))?.iter().copied();
        let fitting =
            namesakes.filter(|file| name_of(file) == name_of(name) && file.ends_with(name));
        let file = fitting.max_by_key(|file| self.closeness(from, file))?;
        let folder = &file[..file.len() - name.len()];
        // `a/b.h` does not mean `data/b.h`.
        let is_whole_folder = folder == folder_of(folder);
        // An entry's own `time.h` must not hide the system's.
        let is_library =
            name.contains('/') || !name.ends_with(".h") || folder.ends_with("include/");
        let may_be_own = is_quoted || is_library;
        if !is_whole_folder || !may_be_own {
            return None;
        }
        let option = if is_quoted { "-iquote" } else { "-I" };
        Some(Include { file, search: Some(HeaderSearch { option, folder }) })
    }
}
