//! From an entry's files to its recipe.

use std::collections::BTreeMap;

use super::choice::{ADVICE, choose};
use super::project::{Candidate, Project, is_fetched, recipe_from};
use super::roles::FileRole;
use super::settings_file::SettingsFile;
use super::without_shell::avoid_shell;
use super::working_folder::working_folder;
use super::{c, cargo, java, javascript, make, python};
use crate::io::excerpt;
use crate::referee::contest::entries::files::Files;
use crate::referee::contest::entries::paths::{ending_of, name_of, relative, stem_of};
use crate::referee::contest::entries::recipe::{BuildStep, Recipe, SCRIPT};
use crate::referee::contest::entries::refusal::{AdmissionStep, Refusal};
use crate::referee::languages::{Blanks, LanguageRow, LanguageTable};

/// The languages that have a file of their own here. Any other has only its row of the table.
const KNOWN: [&str; 6] = ["python", "javascript", "c", "cpp", "java", "rust"];

/// How to build and start an entry. `has_tool` says whether this machine has a program.
///
/// It also makes the few changes to the files that this machine needs.
pub(crate) fn find_recipe(
    files: &mut Files,
    languages: &LanguageTable,
    has_tool: &dyn Fn(&str) -> bool,
) -> Result<Recipe, Refusal> {
    mend_scripts(files);
    let settings = SettingsFile::find(files)?;
    c::prepare(files);
    let mut renamed = java::prepare(files);
    let mut recipe = match &settings.command {
        Some(command) => as_written(files, languages, &settings, command),
        None => {
            renamed.extend(name_lone_source(files, languages));
            cargo::prepare(files)?;
            by_language(files, languages, &settings, has_tool)?
        }
    };
    // The author knows the file by the name that he gave it.
    if let Some(main) = &mut recipe.main
        && let Some(as_sent) = renamed.remove(main)
    {
        *main = as_sent;
    }
    recipe.simple = settings.simple.unwrap_or(true);
    recipe.tools.dedup();
    Ok(recipe)
}

/// Takes CRLF and byte-order marks out of scripts, since a shell and `make` read neither.
fn mend_scripts(files: &mut Files) {
    let mut mended = Vec::new();
    for (path, bytes) in files.iter() {
        let without_mark = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let is_script = without_mark.starts_with(b"#!")
            || ["sh", "mk"].contains(&ending_of(path).as_str())
            || name_of(path).to_lowercase().ends_with("makefile");
        if is_script && !is_fetched(files, path) {
            let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
            if !is_malformed {
                mended.push((path.to_owned(), text.replace("\r\n", "\n").into_bytes()));
            }
        }
    }
    files.0.extend(mended);
}

/// Renames an entry's only file to `bot`, since the entrant's name could be that of a module of
/// Python's. A Java source keeps the name of its class.
///
/// Returns a map from the new path to the old one, which is empty if nothing is renamed.
fn name_lone_source(files: &mut Files, languages: &LanguageTable) -> BTreeMap<String, String> {
    let [only] = Vec::from_iter(files.paths())[..] else { return BTreeMap::new() };
    let only = only.to_owned();
    let ending = ending_of(&only);
    if languages.with_ending(&ending).is_none_or(|row| row.name == "java") {
        return BTreeMap::new();
    }
    let name = format!("bot.{ending}");
    files.rename(&only, &name);
    BTreeMap::from([(name, only)])
}

/// The recipe of an entry whose `entry.toml` gives its `command`.
fn as_written(
    files: &mut Files,
    languages: &LanguageTable,
    settings: &SettingsFile,
    command: &str,
) -> Recipe {
    let folder = &settings.folder;
    files.put(&format!("{folder}{SCRIPT}"), format!("{command}\n"));
    let mut recipe = Recipe {
        build: settings.build.iter().cloned().map(BuildStep::Shell).collect(),
        build_folder: folder.clone(),
        command: vec!["/bin/sh".to_owned(), SCRIPT.to_owned()],
        folder: folder.clone(),
        script: Some(command.to_owned()),
        tools: settings.programs(),
        ..Recipe::default()
    };
    if cfg!(windows) {
        avoid_shell(&mut recipe);
    }
    if recipe.tools.iter().any(|tool| tool == "make") {
        make::remove_old_builds(files);
    }
    if recipe.tools.iter().any(|tool| tool.starts_with("python")) {
        let project = Project::new(files, languages);
        let own = project.in_language("python").filter(|(_, source)| source.role == FileRole::Own);
        let own_paths = own.map(|(path, _)| path).collect();
        recipe.packages = python::packages(&project, folder, &own_paths);
    }
    recipe
}

/// The recipe that the language of the entry's main file calls for.
fn by_language(
    files: &mut Files,
    languages: &LanguageTable,
    settings: &SettingsFile,
    has_tool: &dyn Fn(&str) -> bool,
) -> Result<Recipe, Refusal> {
    let mut project = Project::new(files, languages);
    python::link(&mut project);
    javascript::link(&mut project);
    c::link(&mut project);
    java::link(&mut project);
    cargo::link(&mut project);
    let main = main_file(&project, settings)?;
    let Some(row) = project.sources[main].language else {
        return Err(no_such_source(main));
    };
    let mut recipe = match row.name.as_str() {
        "python" => python::recipe(&project, main),
        "javascript" => javascript::recipe(&project, main),
        "c" | "cpp" => make::recipe(&project, main, has_tool),
        "java" => java::recipe(&project, main),
        "rust" => cargo::recipe(&project, main).unwrap_or_else(|| by_row(&project, row, main)),
        _ => by_row(&project, row, main),
    };
    if let Some(library) = make::library_build(&project, main) {
        recipe.build = library.build;
        recipe.build_folder = library.build_folder;
        recipe.tools.extend(library.tools);
    }
    let is_javascript = row.name == "javascript";
    let main = main.to_owned();
    if is_javascript {
        javascript::add_manifest(files, &main);
    }
    if recipe.tools.iter().any(|tool| tool == "make" || tool == "cmake") {
        make::remove_old_builds(files);
    }
    recipe.main = Some(main);
    Ok(recipe)
}

/// The source that plays: the one that `entry.toml` names, or else the one that is chosen.
fn main_file<'a>(project: &Project<'a>, settings: &SettingsFile) -> Result<&'a str, Refusal> {
    if let Some(main) = &settings.main {
        let path = project.source_from(&settings.folder, main);
        return path.ok_or_else(|| no_such_source(main));
    }
    let mut candidates = python::candidates(project);
    candidates.extend(javascript::candidates(project));
    candidates.extend(make::candidates(project));
    candidates.extend(java::candidates(project));
    candidates.extend(cargo::candidates(project));
    candidates.extend(candidates_in_other_languages(project));
    candidates.retain(|candidate| candidate.path.starts_with(&settings.folder));
    candidates.sort_by_key(|candidate| candidate.path);
    // What is wrong with a lone source, its compiler says best.
    let mut sources = project.sources.iter().filter(|(_, source)| source.language.is_some());
    match (sources.next(), sources.next()) {
        (Some((only, _)), None) => Ok(only),
        _ => choose(project, candidates),
    }
}

/// The sources that could start a program, in the languages that have only a row of the table.
fn candidates_in_other_languages<'a>(project: &Project<'a>) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for (&path, source) in &project.sources {
        if let Some(row) = source.language
            && !KNOWN.contains(&row.name.as_str())
            && (row.main.is_none() || source.has_main)
        {
            candidates.push(Candidate { path, is_program: source.has_main, named_in: None });
        }
    }
    candidates
}

fn no_such_source(path: &str) -> Refusal {
    let reason = format!("its main, {}, is no source file of it", excerpt(path));
    Refusal::new(AdmissionStep::Recognise, reason, ADVICE)
}

/// The recipe that a row of the table of languages gives. It builds `main` with the other sources
/// in its language, except spare ones and those with a `main` of their own.
fn by_row<'a>(project: &Project<'a>, row: &LanguageRow, main: &'a str) -> Recipe {
    let folder = working_folder(project, main, None);
    let mut sources = vec![main];
    for (path, source) in project.in_language(&row.name) {
        if path != main && !source.has_main && source.role != FileRole::Spare {
            sources.push(path);
        }
    }
    let mut blanks = Blanks::default();
    blanks.set("main", [relative(folder, main)]);
    blanks.set("stem", [stem_of(main)]);
    blanks.set("sources", sources.iter().map(|path| relative(folder, path)));
    blanks.set_empty("libraries");
    let mut recipe = recipe_from(row, &blanks, folder);
    c::avoid_folder_called_bot(project, &mut recipe);
    recipe
}
