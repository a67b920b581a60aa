//! C and C++ with no build tool: what is compiled with a `main`, and where its headers are.

use std::collections::{BTreeMap, BTreeSet};

use super::project::{HEADERS, Project, SourceFile, is_fetched, recipe_from};
use super::roles::FileRole;
use super::working_folder::working_folder;
use crate::referee::contest::entries::files::Files;
use crate::referee::contest::entries::paths::{
    common_folder, ending_of, folder_of, name_of, relative, resolve, stem_of,
};
use crate::referee::contest::entries::recipe::{BuildStep, Recipe};
use crate::referee::languages::Blanks;

/// Headers of the system's whose names people also give to their own, with a capital.
const STANDARD: [&str; 5] = ["time.h", "string.h", "math.h", "limits.h", "memory.h"];

/// A file of the entry that a line includes.
struct Include<'a> {
    file: &'a str,
    /// The option that the compiler needs to find it, and the folder for that.
    search: Option<(&'static str, &'a str)>,
}

/// The sources of C and C++, and their headers.
struct SourceTree<'p, 'a> {
    project: &'p Project<'a>,
    by_stem: BTreeMap<&'a str, Vec<&'a str>>,
}

pub(super) fn is_c_or_cpp(source: &SourceFile) -> bool {
    source.language.is_some_and(|row| row.name == "c" || row.name == "cpp")
}

/// Lets each header be found in the case in which it is included, as on Windows and macOS.
pub(super) fn prepare(files: &mut Files) {
    if !cfg!(target_os = "linux") {
        return;
    }
    let is_header = |path: &&str| HEADERS.contains(&ending_of(path).as_str());
    let mut headers = BTreeMap::<_, Vec<_>>::new();
    for path in files.paths().filter(is_header) {
        headers.entry(name_of(path).to_lowercase()).or_default().push(path);
    }
    let is_source = |path: &&str| ["c", "cpp", "cc", "cxx"].contains(&ending_of(path).as_str());
    let mut forwards = Vec::new();
    for path in files.paths().filter(|path| is_header(path) || is_source(path)) {
        for (written, is_quoted) in included_names(&files.text(path)) {
            let name = name_of(written);
            if let Some([header]) = headers.get(&name.to_lowercase()).map(Vec::as_slice)
                && is_quoted
                && !STANDARD.contains(&name)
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

/// The name in each `#include`, and whether it is in quotes.
fn included_names(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.lines().filter_map(|line| {
        let directive = line.trim_start().strip_prefix('#')?;
        let rest = directive.trim_start().strip_prefix("include")?.trim_start();
        Some((rest.split(['"', '<', '>']).nth(1)?, rest.starts_with('"')))
    })
}

/// A file uses what it includes, and a header uses the sources that may define what it declares.
pub(super) fn link(project: &mut Project) {
    let tree = SourceTree::new(project);
    let mut uses = BTreeMap::<_, Vec<_>>::new();
    let mut parts = Vec::new();
    let mut mains = Vec::new();
    for &path in tree.by_stem.values().flatten() {
        let source = &project.sources[path];
        let is_part = is_c_or_cpp(source) && !source.has_main;
        for Include { file, .. } in tree.includes(path) {
            uses.entry(path).or_default().push(file);
            let is_its_header = stem_of(file) == stem_of(path)
                && tree.nearest_part(file).is_some_and(|nearest| nearest == path);
            let is_shared_header =
                source.role != FileRole::Spare && tree.nearest_part(file).is_none();
            if is_part && (is_its_header || is_shared_header) {
                uses.entry(file).or_default().push(path);
            }
        }
        if is_part && source.role != FileRole::Spare {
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

pub(super) fn recipe<'a>(project: &Project<'a>, main: &'a str) -> Recipe {
    let tree = SourceTree::new(project);
    let folder = working_folder(project, main, None);
    let compiled = tree.compiled_with(main);
    let is_cpp = |path: &&str| project.sources[*path].language.is_some_and(|it| it.name == "cpp");
    let has_cpp = compiled.iter().any(is_cpp);

    let mut sources = Vec::new();
    for path in &compiled {
        let file = relative(folder, path);
        if has_cpp && !is_cpp(path) {
            sources.extend(["-xc".to_owned(), file, "-xnone".to_owned()]);
        } else {
            sources.push(file);
        }
    }
    let mut searches = BTreeSet::new();
    for path in compiled.iter().flat_map(|path| tree.included_by(path)) {
        searches.extend(tree.includes(path).iter().filter_map(|include| include.search));
    }
    let mut blanks = Blanks::default();
    blanks.set("main", [relative(folder, main)]);
    blanks.set("sources", sources);
    blanks.set(
        "libraries",
        searches.iter().map(|(option, it)| format!("{option}{}", relative(folder, it))),
    );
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
            words[place + 1] = "bot.out".to_owned();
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
        let sources = &self.project.sources;
        let other_mains = sources.iter().filter(|(_, it)| it.has_main && is_c_or_cpp(it));
        let other_homes = other_mains.map(|(path, _)| folder_of(path));
        let other_homes = Vec::from_iter(other_homes.filter(|home| !main.starts_with(home)));
        let own_headers = self.included_by(main);
        let reach = self.project.reach(main);

        let mut parts = Vec::new();
        for (&path, source) in sources.iter().filter(|(_, it)| is_c_or_cpp(it) && !it.has_main) {
            let has_header = |headers: &BTreeSet<&str>| {
                let mut named =
                    self.by_stem[stem_of(path)].iter().filter(|it| headers.contains(*it));
                named.any(|header| *header != path && self.nearest_part(header) == Some(path))
            };
            let is_apart = source.role == FileRole::Spare
                || other_homes.iter().any(|home| path.starts_with(home));
            let is_other_language = ending_of(main) == "c" && ending_of(path) != "c";
            if has_header(&own_headers) || has_header(&reach) || !is_apart && !is_other_language {
                parts.push(path);
            }
        }
        let mut included = BTreeSet::new();
        for path in parts.iter().chain([&main]) {
            included.extend(self.included_by(path).into_iter().filter(|file| file != path));
        }
        parts.retain(|path| !included.contains(path));
        parts.insert(0, main);
        parts
    }

    /// A file, and all that the compiler reads with it.
    fn included_by(&self, start: &'a str) -> BTreeSet<&'a str> {
        let mut reached = BTreeSet::new();
        let mut open = vec![start];
        while let Some(path) = open.pop() {
            if reached.insert(path) {
                open.extend(self.includes(path).iter().map(|include| include.file));
            }
        }
        reached
    }

    /// The source that has a header's name and is nearest to it.
    fn nearest_part(&self, header: &'a str) -> Option<&'a str> {
        let named = self.by_stem.get(stem_of(header))?.iter().copied();
        let is_part = |path: &&str| {
            let source = &self.project.sources[*path];
            is_c_or_cpp(source) && !source.has_main
        };
        named.filter(is_part).max_by_key(|path| self.closeness(header, path))
    }

    fn closeness(&self, from: &str, to: &str) -> (usize, bool) {
        (common_folder(&[from, to]).len(), self.project.sources[to].role != FileRole::Spare)
    }

    fn includes(&self, path: &'a str) -> Vec<Include<'a>> {
        let mut includes = Vec::new();
        for (name, is_quoted) in included_names(&self.project.sources[path].text) {
            includes.extend(self.locate(path, name, is_quoted));
        }
        includes
    }

    fn locate(&self, from: &'a str, name: &str, is_quoted: bool) -> Option<Include<'a>> {
        let beside = resolve(folder_of(from), name).and_then(|path| self.project.source(&path));
        if let Some(file) = beside.filter(|_| is_quoted) {
            return Some(Include { file, search: None });
        }
        let named = self.by_stem.get(stem_of(name))?.iter().copied();
        let fits = named.filter(|file| name_of(file) == name_of(name) && file.ends_with(name));
        let file = fits.max_by_key(|file| self.closeness(from, file))?;
        let folder = &file[..file.len() - name.len()];
        // An entry's own `time.h` must not hide the system's.
        let is_library =
            name.contains('/') || !name.ends_with(".h") || folder.ends_with("include/");
        let option = if is_quoted { "-iquote" } else { "-I" };
        let is_found = folder == folder_of(folder) && (is_quoted || is_library);
        is_found.then_some(Include { file, search: Some((option, folder)) })
    }
}
