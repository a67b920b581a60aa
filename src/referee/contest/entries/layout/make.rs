//! C and C++ with a `Makefile` or a `CMakeLists.txt`: what to ask the tool for, and what it made.

use std::collections::BTreeSet;

use super::c::{self, C_ENDINGS};
use super::choice::{ADVICE, PROTOCOL_WORDS, prefer, two_ways};
use super::makefile::Makefile;
use super::project::{Candidate, Project, identifiers, recipe_from};
use super::roles::{FileRole, has_main_name, role};
use super::working_folder::working_folder;
use crate::referee::contest::entries::files::{Files, is_machine_code};
use crate::referee::contest::entries::paths::{
    ending_of, folder_of, folders_above, relative_program, stem_of,
};
use crate::referee::contest::entries::recipe::Recipe;
use crate::referee::contest::entries::refusal::{AdmissionStep, Refusal};
use crate::referee::contest::entries::text::before;
use crate::referee::languages::Blanks;

/// In the order in which `make` looks for them.
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const CMAKE: &str = "CMakeLists.txt";
/// With one of these, CMake builds another program than the bare sources give.
const CMAKE_CHOICES: [&str; 4] = ["definitions", "configure_file", "add_custom_command", " -D"];
const NOT_PROGRAMS: [&str; 6] = ["o", "obj", "so", "a", "dll", "dylib"];

/// Each source of C or C++ that has a `main`.
pub(super) fn candidates<'a>(project: &Project<'a>) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for (&path, source) in &project.sources {
        if !c::is_c_or_cpp(source) || !source.has_main {
            continue;
        }
        let mut named_in = None;
        // A makefile may build a sparring partner too, so it raises no file above its role.
        if source.role == FileRole::Own
            && let Some(makefile) = makefile_of(project, path)
            && Makefile::read(&project.files.text(makefile)).names_by_default(path)
        {
            named_in = Some(folder_of(makefile));
        }
        candidates.push(Candidate { path, is_program: true, named_in });
    }
    candidates
}

/// Builds with `make`, with CMake, or else with the bare compiler. `has_tool` says whether the
/// machine has a program.
pub(super) fn recipe<'a>(
    project: &Project<'a>,
    main: &'a str,
    has_tool: &dyn Fn(&str) -> bool,
) -> Recipe {
    if let Some(makefile) = makefile_of(project, main) {
        let goals = Makefile::read(&project.files.text(makefile)).goals();
        return with_tool(project, main, "make", makefile, goals);
    }
    let cmake_lists =
        folders_above(main).filter_map(|folder| project.files.find(&format!("{folder}{CMAKE}")));
    let Some(topmost) = cmake_lists.last() else { return c::recipe(project, main) };

    let manifests = project.manifests(&[CMAKE]);
    let text = Vec::from_iter(manifests.iter().map(|path| project.files.text(path))).join("\n");
    if !has_tool("cmake") && !CMAKE_CHOICES.iter().any(|word| text.contains(word)) {
        return Recipe { lacking_tool: Some("cmake".to_owned()), ..c::recipe(project, main) };
    }
    let target = match cmake_target(&text, main) {
        Some(name) => vec!["--target".to_owned(), name.to_owned()],
        None => Vec::new(),
    };
    with_tool(project, main, "cmake", topmost, target)
}

/// The recipe of a build tool that reads `manifest`. The words of `target` say what it is to build.
fn with_tool<'a>(
    project: &Project<'a>,
    main: &'a str,
    tool: &'static str,
    manifest: &'a str,
    target: Vec<String>,
) -> Recipe {
    let mut blanks = Blanks::default();
    blanks.set("target", target);
    let build_folder = folder_of(manifest);
    let mut recipe = recipe_from(project.languages.row(tool), &blanks, build_folder);
    recipe.folder = working_folder(project, main, Some(build_folder)).to_owned();
    recipe.discard.push(format!("{build_folder}.cmake/CMakeFiles"));
    if let Some(language) = project.sources[main].language {
        recipe.tools.extend(language.programs().map(str::to_owned));
    }
    if insists_on_clang(&project.files.text(manifest)) {
        recipe.tools.push("clang".to_owned());
    }
    recipe
}

/// Whether it has a line such as `CXX = clang++`, and no sign that this is only one of its choices.
fn insists_on_clang(manifest: &str) -> bool {
    let chooses_clang =
        |line: &str| line.starts_with('C') && line.contains('=') && line.contains("clang");
    manifest.lines().any(chooses_clang) && !manifest.contains("ifeq") && !manifest.contains("?=")
}

/// The build of a library of C that a script loads, if the entry has one.
pub(super) fn library_build(project: &Project, main: &str) -> Option<Recipe> {
    let mut manifests = project.manifests(&MAKEFILES).into_iter();
    let makefile = manifests.find(|path| project.files.text(path).contains("-shared"))?;
    let reach = project.reach(project.source(main)?);
    if !reach.iter().any(|path| project.sources[path].text.contains("ctypes")) {
        return None;
    }
    let mut blanks = Blanks::default();
    blanks.set("target", Makefile::read(&project.files.text(makefile)).goals());
    Some(recipe_from(project.languages.row("make"), &blanks, folder_of(makefile)))
}

/// Removes what the author's own machine built, which `make` would take to be up to date.
pub(super) fn remove_old_builds(files: &mut Files) {
    let mut source_stems = BTreeSet::new();
    for path in files.paths() {
        if C_ENDINGS.contains(&ending_of(path).as_str()) {
            source_stems.insert(stem_of(path).to_owned());
        }
    }
    files.0.retain(|path, bytes| match ending_of(path).as_str() {
        // These stay only if they cannot be made again.
        "o" | "obj" | "d" => !source_stems.contains(stem_of(path)),
        "a" | "dll" | "dylib" => true,
        _ => !is_machine_code(bytes),
    });
}

/// Puts the program that the build has made in the place of `{program}`.
pub(crate) fn fill_in_program(
    recipe: &mut Recipe,
    sent: &Files,
    built: &Files,
) -> Result<(), Refusal> {
    if !recipe.command.iter().any(|word| word.contains("{program}")) {
        return Ok(());
    }
    let main_stem = recipe.main.as_deref().map(stem_of).unwrap_or_default();
    let program = built_program(main_stem, sent, built)?;
    let mut blanks = Blanks::default();
    blanks.set("program", [relative_program(&recipe.folder, program)]);
    recipe.command = blanks.fill(&recipe.command);
    Ok(())
}

/// The path of the bot among the programs that the build has added.
fn built_program<'a>(main_stem: &str, sent: &Files, built: &'a Files) -> Result<&'a str, Refusal> {
    let mut programs = Vec::new();
    for (path, bytes) in built.iter() {
        let is_program =
            is_machine_code(bytes) && !NOT_PROGRAMS.contains(&ending_of(path).as_str());
        if is_program && !sent.has(path) {
            programs.push((path, bytes));
        }
    }
    prefer(&mut programs, |(path, _)| stem_of(path) == main_stem);
    prefer(&mut programs, |(path, _)| role(stem_of(path), "") == FileRole::Own);
    prefer(&mut programs, |(_, bytes)| speaks(bytes));
    prefer(&mut programs, |(path, _)| has_main_name(path));
    // A makefile often copies its program to the top.
    programs.dedup_by_key(|(_, bytes)| *bytes);
    match programs[..] {
        [(only, _)] => Ok(only),
        [] => Err(Refusal::new(AdmissionStep::Build, "its build makes no program", ADVICE)),
        [(first, _), (second, _), ..] => Err(two_ways(first, second)),
    }
}

/// Whether a compiled program holds any of the protocol's words.
fn speaks(program: &[u8]) -> bool {
    let text = String::from_utf8_lossy(program);
    PROTOCOL_WORDS.iter().any(|word| text.contains(word))
}

/// The nearest makefile above a source, unless CMake wrote it on the author's machine.
fn makefile_of<'a>(project: &Project<'a>, path: &str) -> Option<&'a str> {
    let makefile = project.nearest(path, &MAKEFILES)?;
    let text = project.files.text(makefile);
    let is_cmakes =
        text.contains("CMAKE generated") || identifiers(&text).any(|word| word == "cmake");
    if is_cmakes { None } else { Some(makefile) }
}

/// The name of the `add_executable` in CMake's `text` that lists the source `main`. `None` if there
/// is none, or only one whose name is a variable.
fn cmake_target<'a>(text: &'a str, main: &str) -> Option<&'a str> {
    for call in text.split("add_executable").skip(1) {
        let arguments = before(call, ')');
        let mut words =
            arguments.split(['(', ' ', '\t', '\r', '\n', '"']).filter(|word| !word.is_empty());
        let target = words.next()?;
        if !target.contains('$') && words.any(|word| word.contains('.') && main.ends_with(word)) {
            return Some(target);
        }
    }
    None
}
