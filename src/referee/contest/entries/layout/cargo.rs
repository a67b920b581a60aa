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

pub(super) fn link(project: &mut Project) {
    let mut libraries = BTreeMap::new();
    for manifest in project.manifests(&[MANIFEST]) {
        let table = read(project, manifest);
        let name = ["lib", "package"].iter().find_map(|it| table.get(*it)?.get("name")?.as_str());
        let library = project.source(&format!("{}src/lib.rs", folder_of(manifest)));
        libraries.extend(name.map(|name| name.replace('-', "_")).zip(library));
    }
    let mut uses = Vec::new();
    for (path, source) in project.in_language("rust") {
        let mut used = Vec::new();
        for line in source.text.lines() {
            let words = Vec::from_iter(identifiers(line));
            for pair in words.windows(2) {
                if pair[0] == "mod" {
                    used.extend(module(project, path, pair[1]));
                } else if let Some(library) = libraries.get(pair[0]) {
                    // Of a library, it uses the modules that it names, or else all.
                    let named = words.iter().filter_map(|word| module(project, library, word));
                    let named = Vec::from_iter(named);
                    used.extend(if named.is_empty() { vec![*library] } else { named });
                }
            }
            if words.last().is_some_and(|word| libraries.contains_key(*word)) && line.contains("::")
            {
                used.extend(words.last().and_then(|word| libraries.get(*word)));
            }
        }
        uses.push((path, used));
    }
    project.set_uses(uses);
}

/// Each package's programs, and each `main` that is in no package.
pub(super) fn candidates<'a>(project: &Project<'a>) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for (path, program) in programs(project) {
        let named_in = program.is_default.then(|| folder_of(program.manifest));
        candidates.push(Candidate { path, is_program: true, named_in });
    }
    for (path, source) in project.in_language("rust") {
        if source.has_main && project.nearest(path, &[MANIFEST]).is_none() {
            candidates.push(Candidate { path, is_program: true, named_in: None });
        }
    }
    candidates
}

/// `None` if it is no package's program.
pub(super) fn recipe<'a>(project: &Project<'a>, main: &'a str) -> Option<Recipe> {
    let mut programs = programs(project);
    let program = programs.remove(main)?;
    let is_workspace =
        |folder: &&str| read(project, &format!("{folder}{MANIFEST}")).contains_key("workspace");
    let home = folder_of(program.manifest);
    let top = folders_above(program.manifest).find(is_workspace).unwrap_or(home);
    let folder = working_folder(project, main, Some(top));

    let mut target = Vec::new();
    if top != home {
        target.push(format!("--package={}", program.package));
    }
    if !programs.is_empty() {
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

fn read(project: &Project, manifest: &str) -> toml::Table {
    project.files.text(manifest).parse().unwrap_or_default()
}

/// The file of `mod NAME;` in `path`.
fn module<'a>(project: &Project<'a>, path: &str, name: &str) -> Option<&'a str> {
    let beside = folder_of(path);
    let below = format!("{beside}{}/", stem_of(path));
    let forms = [&below, beside].map(|it| [format!("{it}{name}.rs"), format!("{it}{name}/mod.rs")]);
    forms.as_flattened().iter().find_map(|form| project.source(form))
}

/// By their sources, as Cargo finds them.
fn programs<'a>(project: &Project<'a>) -> BTreeMap<&'a str, Program<'a>> {
    let mut programs = BTreeMap::new();
    for manifest in project.manifests(&[MANIFEST]) {
        let table = read(project, manifest);
        let of_package = |key: &str| table.get("package")?.get(key)?.as_str();
        let Some(package) = of_package("name") else { continue };
        let home = folder_of(manifest);

        let mut names = BTreeMap::new();
        names.extend(project.source(&format!("{home}src/main.rs")).map(|path| (path, package)));
        let bin = format!("{home}src/bin/");
        for path in project.files.under(&bin).filter_map(|path| project.source(path)) {
            let inside = &path[bin.len()..];
            let name = inside.strip_suffix("/main.rs").or(inside.strip_suffix(".rs"));
            names.extend(name.filter(|name| !name.contains('/')).map(|name| (path, name)));
        }
        let mut features = BTreeMap::new();
        for target in table.get("bin").and_then(toml::Value::as_array).into_iter().flatten() {
            let text = |key: &str| target.get(key)?.as_str();
            let Some(name) = text("name") else { continue };
            let path = text("path").and_then(|path| project.source(&resolve(home, path)?));
            names.extend(path.map(|path| (path, name)));
            let required = target.get("required-features").cloned();
            features.insert(name, required.and_then(|it| it.try_into().ok()).unwrap_or_default());
        }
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
    }
    programs
}
