//! Rust: modules, and the programs that a `Cargo.toml` has.

use std::collections::BTreeMap;

use super::project::{Candidate, Project, identifiers, is_fetched, recipe_from};
use super::working_folder::working_folder;
use crate::referee::contest::entries::files::Files;
use crate::referee::contest::entries::paths::{
    folder_of, folders_above, name_of, relative_program, resolve, stem_of,
};
use crate::referee::contest::entries::recipe::Recipe;
use crate::referee::contest::entries::refusal::{AdmissionStep, Refusal};
use crate::referee::languages::Blanks;

const MANIFEST: &str = "Cargo.toml";
/// What Cargo leaves beside the program.
const LEFTOVERS: [&str; 4] = ["deps", "build", "incremental", ".fingerprint"];

/// A binary target.
struct Program<'a> {
    package: String,
    manifest: &'a str,
    name: String,
    features: Vec<String>,
    /// It is what `cargo run` starts.
    is_default: bool,
}

/// Refuses a manifest that cannot be read, and takes out what only tests need.
///
/// Cargo would want even those packages from the network before it built anything.
pub(super) fn prepare(files: &mut Files) -> Result<(), Refusal> {
    let own = files.paths().filter(|path| name_of(path) == MANIFEST && !is_fetched(files, path));
    for path in Vec::from_iter(own.map(str::to_owned)) {
        let mut manifest: toml::Table = files.text(&path).parse().map_err(|error| {
            Refusal::new(AdmissionStep::Recognise, "its Cargo.toml cannot be read", error)
        })?;
        if manifest.remove("dev-dependencies").is_some() {
            files.put(&path, manifest.to_string());
        }
    }
    Ok(())
}

/// Notes which sources use which: the modules that each declares, and what it names of the entry's
/// own libraries.
pub(super) fn link(project: &mut Project) {
    let libraries = libraries(project);
    let mut uses = Vec::new();
    for (path, source) in project.in_language("rust") {
        let mut used = Vec::new();
        for line in source.text.lines() {
            used.extend(used_by_line(project, &libraries, path, line));
        }
        uses.push((path, used));
    }
    project.set_uses(uses);
}

/// The `src/lib.rs` of each package, by the name that code calls it.
fn libraries<'a>(project: &Project<'a>) -> BTreeMap<String, &'a str> {
    let mut libraries = BTreeMap::new();
    for manifest in project.manifests(&[MANIFEST]) {
        let table = project.toml(manifest);
        let name_in = |section: &str| table.get(section)?.get("name")?.as_str();
        if let Some(name) = name_in("lib").or(name_in("package"))
            && let Some(root) = project.source(&format!("{}src/lib.rs", folder_of(manifest)))
        {
            libraries.insert(name.replace('-', "_"), root);
        }
    }
    libraries
}

/// The sources that one line of the source at `path` uses.
fn used_by_line<'a>(
    project: &Project<'a>,
    libraries: &BTreeMap<String, &'a str>,
    path: &str,
    line: &str,
) -> Vec<&'a str> {
    let words = Vec::from_iter(identifiers(line));
    let mut used = Vec::new();
    for pair in words.windows(2) {
        if pair[0] == "mod" {
            used.extend(module(project, path, pair[1]));
        } else if let Some(&library) = libraries.get(pair[0]) {
            // Of a library, it uses the modules that it names, or else all.
            let named =
                Vec::from_iter(words.iter().filter_map(|word| module(project, library, word)));
            used.extend(if named.is_empty() { vec![library] } else { named });
        }
    }
    // As in `use engine::*;`, where no word follows the library's name.
    if line.contains("::")
        && let Some(&last) = words.last()
        && let Some(&library) = libraries.get(last)
    {
        used.push(library);
    }
    used
}

/// Each package's programs, and each `main` that is in no package.
pub(super) fn candidates<'a>(project: &Project<'a>) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for (path, program) in programs(project) {
        let named_in = if program.is_default { Some(folder_of(program.manifest)) } else { None };
        candidates.push(Candidate { path, is_program: true, named_in });
    }
    for (path, source) in project.in_language("rust") {
        if source.has_main && project.nearest(path, &[MANIFEST]).is_none() {
            candidates.push(Candidate { path, is_program: true, named_in: None });
        }
    }
    candidates
}

/// Has Cargo build the program that starts in `main`. `None` if that is no package's program.
pub(super) fn recipe<'a>(project: &Project<'a>, main: &'a str) -> Option<Recipe> {
    let mut programs = programs(project);
    let program = programs.remove(main)?;
    let is_workspace =
        |folder: &&str| project.toml(&format!("{folder}{MANIFEST}")).contains_key("workspace");
    let home = folder_of(program.manifest);
    let top = folders_above(program.manifest).find(is_workspace).unwrap_or(home);
    let folder = working_folder(project, main, Some(top));

    let mut target = Vec::new();
    if top != home {
        target.push(format!("--package={}", program.package));
    }
    let has_other_programs = !programs.is_empty();
    if has_other_programs {
        target.push(format!("--bin={}", program.name));
    }
    if !program.features.is_empty() {
        target.push(format!("--features={}", program.features.join(",")));
    }
    let mut blanks = Blanks::default();
    blanks.set("target", target);
    let file = format!("{top}target/release/{}{}", program.name, std::env::consts::EXE_SUFFIX);
    blanks.set("program", [relative_program(folder, &resolve("", &file)?)]);
    let mut recipe = recipe_from(project.languages.row("cargo"), &blanks, top);
    recipe.folder = folder.to_owned();
    recipe.discard = LEFTOVERS.map(|name| format!("{top}target/release/{name}")).into();
    recipe.tools.extend(["rustc".to_owned(), "cc".to_owned()]);
    Some(recipe)
}

/// The file of `mod NAME;` in `path`.
fn module<'a>(project: &Project<'a>, path: &str, name: &str) -> Option<&'a str> {
    let beside = folder_of(path);
    let below = format!("{beside}{}/", stem_of(path));
    for folder in [&below, beside] {
        for form in [format!("{folder}{name}.rs"), format!("{folder}{name}/mod.rs")] {
            if let Some(file) = project.source(&form) {
                return Some(file);
            }
        }
    }
    None
}

/// The programs of every package, by their sources.
fn programs<'a>(project: &Project<'a>) -> BTreeMap<&'a str, Program<'a>> {
    let mut programs = BTreeMap::new();
    for manifest in project.manifests(&[MANIFEST]) {
        programs.extend(programs_of(project, manifest));
    }
    programs
}

/// The programs of one package: those in Cargo's usual places, and those of its `[[bin]]` tables.
fn programs_of<'a>(project: &Project<'a>, manifest: &'a str) -> BTreeMap<&'a str, Program<'a>> {
    let table = project.toml(manifest);
    let of_package = |key: &str| table.get("package")?.get(key)?.as_str();
    let Some(package) = of_package("name") else { return BTreeMap::new() };
    let home = folder_of(manifest);

    let mut names = usual_programs(project, home, package);
    let mut features = BTreeMap::new();
    let targets = table.get("bin").and_then(toml::Value::as_array);
    for target in targets.into_iter().flatten() {
        let Some(name) = target.get("name").and_then(toml::Value::as_str) else { continue };
        if let Some(written) = target.get("path").and_then(toml::Value::as_str)
            && let Some(path) = project.source_from(home, written)
        {
            names.insert(path, name);
        }
        features.insert(name, required_features(target));
    }

    let mut programs = BTreeMap::new();
    for (&path, &name) in &names {
        let program = Program {
            package: package.to_owned(),
            manifest,
            name: name.to_owned(),
            features: features.remove(name).unwrap_or_default(),
            is_default: names.len() == 1 || of_package("default-run") == Some(name),
        };
        programs.insert(path, program);
    }
    programs
}

/// The names of `src/main.rs` and of the programs in `src/bin`, by their sources.
fn usual_programs<'a: 'n, 'n>(
    project: &Project<'a>,
    home: &str,
    package: &'n str,
) -> BTreeMap<&'a str, &'n str> {
    let mut names = BTreeMap::new();
    if let Some(path) = project.source(&format!("{home}src/main.rs")) {
        names.insert(path, package);
    }
    let bin = format!("{home}src/bin/");
    for path in project.files.under(&bin).filter_map(|path| project.source(path)) {
        let inside = &path[bin.len()..];
        if let Some(name) = inside.strip_suffix("/main.rs").or(inside.strip_suffix(".rs"))
            && !name.contains('/')
        {
            names.insert(path, name);
        }
    }
    names
}

/// The features that a `[[bin]]` table says its program needs.
fn required_features(target: &toml::Value) -> Vec<String> {
    let Some(required) = target.get("required-features") else { return Vec::new() };
    required.clone().try_into().unwrap_or_default()
}
