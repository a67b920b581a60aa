//! C and C++ with a `Makefile` or a `CMakeLists.txt`: what to ask the tool for, and what it made.

use std::collections::{BTreeMap, BTreeSet};

use super::c;
use super::choice::{ADVICE, PROTOCOL_WORDS, prefer, two_ways};
use super::project::{Candidate, Project, identifiers, recipe_from};
use super::roles::{FileRole, has_main_name, is_test, role};
use super::working_folder::working_folder;
use crate::referee::contest::entries::files::{Files, is_machine_code};
use crate::referee::contest::entries::paths::{
    ending_of, folder_of, folders_above, relative_program, stem_of,
};
use crate::referee::contest::entries::recipe::Recipe;
use crate::referee::contest::entries::refusal::{AdmissionStep, Refusal};
use crate::referee::languages::Blanks;

/// In the order in which `make` looks for them.
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const CMAKE: &str = "CMakeLists.txt";
/// With one of these, CMake builds another program than the bare sources give.
const CMAKE_CHOICES: [&str; 4] = ["definitions", "configure_file", "add_custom_command", " -D"];
const NOT_PROGRAMS: [&str; 6] = ["o", "obj", "so", "a", "dll", "dylib"];
/// In bytes. Variables that name each other could otherwise grow without end.
const MAX_EXPANSION: usize = 4096;

/// As much of a makefile as says what it builds.
#[derive(Default)]
struct Makefile {
    variables: BTreeMap<String, String>,
    /// Each target's prerequisites.
    rules: BTreeMap<String, Vec<String>>,
    /// The words of each target's commands.
    commands: BTreeMap<String, Vec<String>>,
    first: Option<String>,
}

pub(super) fn candidates<'a>(project: &Project<'a>) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for (&path, source) in &project.sources {
        if c::is_c_or_cpp(source) && source.has_main {
            let is_built = |makefile: &&str| {
                source.role != FileRole::Spare
                    && names_by_default(&project.files.text(makefile), path)
            };
            // It may build a sparring partner too, so it raises no file above its role.
            let makefile = makefile_of(project, path).filter(is_built);
            let named_in = makefile.map(folder_of).filter(|_| source.role == FileRole::Own);
            candidates.push(Candidate { path, is_program: true, named_in });
        }
    }
    candidates
}

/// `has_tool` says whether the machine has a program.
pub(super) fn recipe<'a>(
    project: &Project<'a>,
    main: &'a str,
    has_tool: &dyn Fn(&str) -> bool,
) -> Recipe {
    let mut blanks = Blanks::default();
    let cmake = folders_above(main).filter_map(|it| project.files.find(&format!("{it}{CMAKE}")));
    let (row, manifest) = if let Some(makefile) = makefile_of(project, main) {
        blanks.set("target", Makefile::read(&project.files.text(makefile)).goals());
        ("make", makefile)
    } else if let Some(manifest) = cmake.last() {
        let manifests = project.manifests(&[CMAKE]);
        let text = Vec::from_iter(manifests.iter().map(|it| project.files.text(it))).join("\n");
        if !has_tool("cmake") && !CMAKE_CHOICES.iter().any(|word| text.contains(word)) {
            return Recipe { lacking_tool: Some("cmake".to_owned()), ..c::recipe(project, main) };
        }
        let target = cmake_target(&text, main).map(|target| ["--target", target]);
        blanks.set("target", target.into_iter().flatten());
        ("cmake", manifest)
    } else {
        return c::recipe(project, main);
    };
    let build_folder = folder_of(manifest);
    let mut recipe = recipe_from(project.languages.row(row), &blanks, build_folder);
    recipe.folder = working_folder(project, main, Some(build_folder)).to_owned();
    recipe.discard.push(format!("{build_folder}.cmake/CMakeFiles"));
    let compilers = project.sources[main].language.into_iter().flat_map(|row| row.programs());
    recipe.tools.extend(compilers.map(str::to_owned));
    let text = project.files.text(manifest);
    let is_chosen =
        |line: &str| line.starts_with('C') && line.contains('=') && line.contains("clang");
    if text.lines().any(is_chosen) && !text.contains("ifeq") && !text.contains("?=") {
        recipe.tools.push("clang".to_owned());
    }
    recipe
}

/// The build of a library of C that a script loads, if the entry has one.
pub(super) fn library_build(project: &Project, main: &str) -> Option<Recipe> {
    let mut manifests = project.manifests(&MAKEFILES).into_iter();
    let makefile = manifests.find(|it| project.files.text(it).contains("-shared"))?;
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
    let sources =
        BTreeSet::from_iter(files.paths().map(|path| (stem_of(path).to_owned(), ending_of(path))));
    files.0.retain(|path, bytes| {
        let has_source =
            |ending: &&str| sources.contains(&(stem_of(path).to_owned(), ending.to_string()));
        match ending_of(path).as_str() {
            "o" | "obj" | "d" => !["c", "cpp", "cc", "cxx"].iter().any(has_source),
            "a" | "dll" | "dylib" => true,
            _ => !is_machine_code(bytes),
        }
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
    let mut programs = Vec::from_iter(built.iter().filter(|(path, bytes)| {
        is_machine_code(bytes) && !sent.has(path) && !NOT_PROGRAMS.contains(&&*ending_of(path))
    }));
    let main = recipe.main.as_deref().map(stem_of).unwrap_or_default();
    let role_of = |path: &str| role(stem_of(path), "");
    prefer(&mut programs, |(path, _)| stem_of(path) == main);
    prefer(&mut programs, |(path, _)| role_of(path) == FileRole::Own);
    prefer(&mut programs, |(_, bytes)| speaks(bytes));
    prefer(&mut programs, |(path, _)| has_main_name(path));
    // A makefile often copies its program to the top.
    programs.dedup_by_key(|(_, bytes)| *bytes);
    let program = match programs[..] {
        [(only, _)] => only,
        [] => return Err(Refusal::new(AdmissionStep::Build, "its build makes no program", ADVICE)),
        [(first, _), (second, _), ..] => return Err(two_ways(first, second)),
    };
    let mut blanks = Blanks::default();
    blanks.set("program", [relative_program(&recipe.folder, program)]);
    recipe.command = blanks.fill(&recipe.command);
    Ok(())
}

fn speaks(program: &[u8]) -> bool {
    let text = String::from_utf8_lossy(program);
    PROTOCOL_WORDS.iter().any(|word| text.contains(word))
}

/// The nearest one above a source, unless CMake wrote it on the author's machine.
fn makefile_of<'a>(project: &Project<'a>, path: &str) -> Option<&'a str> {
    let makefile = project.nearest(path, &MAKEFILES)?;
    let text = project.files.text(makefile);
    let is_cmakes = text.contains("CMAKE generated") || identifiers(&text).any(|it| it == "cmake");
    if is_cmakes { None } else { Some(makefile) }
}

/// Whether a plain `make` builds this source by its name, and not through a wildcard.
fn names_by_default(text: &str, source: &str) -> bool {
    let makefile = Makefile::read(text);
    let mut open = makefile.goals();
    if open.is_empty() {
        open.extend(makefile.default_goal());
    }
    let mut words = BTreeSet::new();
    while let Some(word) = open.pop() {
        if words.insert(word.clone()) {
            open.extend(makefile.rules.get(&word).into_iter().flatten().cloned());
            open.extend(makefile.commands.get(&word).into_iter().flatten().cloned());
        }
    }
    let is_plain = words.iter().all(|word| !word.contains('*') && !word.contains("$(shell"));
    // The program's own name says nothing of its source, if it has a rule.
    let is_it = |word: &String| {
        stem_of(word) == stem_of(source)
            && (word.contains('.') || !makefile.rules.contains_key(word))
    };
    is_plain && words.iter().any(is_it)
}

/// The program that has this source, if its name is written out.
fn cmake_target<'a>(text: &'a str, main: &str) -> Option<&'a str> {
    let calls = text.split("add_executable").skip(1).filter_map(|call| call.split(')').next());
    for call in calls {
        let mut words = call.split(['(', ' ', '\t', '\r', '\n', '"']).filter(|it| !it.is_empty());
        let target = words.next()?;
        if !target.contains('$') && words.any(|word| word.contains('.') && main.ends_with(word)) {
            return Some(target);
        }
    }
    None
}

impl Makefile {
    fn read(text: &str) -> Makefile {
        let mut makefile = Makefile::default();
        let mut targets = Vec::new();
        for line in text.replace("\r\n", "\n").replace("\\\n", " ").lines() {
            let line = line.split('#').next().unwrap_or_default();
            let assignment = line.split_once('=');
            if line.starts_with('\t') {
                let words = makefile.expand(line);
                if let Some(target) = targets.first() {
                    makefile.commands.entry(String::clone(target)).or_default().extend(words);
                }
            } else if let Some((name, value)) = assignment
                && !name.trim_end_matches(':').contains(':')
            {
                let value = makefile.expand(value).join(" ");
                let key = name.trim_matches([' ', '\t', ':', '?', '+']).to_owned();
                let known = makefile.variables.entry(key).or_default();
                *known = if name.ends_with('+') { format!("{known} {value}") } else { value };
            } else if let Some((left, right)) = line.split_once(':') {
                targets = makefile.expand(left);
                let needs = makefile.expand(right.split(';').next().unwrap_or_default());
                for target in targets.iter().take(16) {
                    makefile.rules.entry(target.clone()).or_default().extend(needs.clone());
                    if makefile.first.is_none() && !target.starts_with('.') && !target.contains('%')
                    {
                        makefile.first = Some(target.clone());
                    }
                }
            }
        }
        makefile
    }

    fn expand(&self, text: &str) -> Vec<String> {
        let mut expanded = String::new();
        let mut parts = text.split('$');
        expanded.extend(parts.next());
        for part in parts {
            let reference = part.strip_prefix(['(', '{']).and_then(|it| it.split_once([')', '}']));
            let value = reference.and_then(|(name, rest)| {
                Some((self.variables.get(name.split(':').next()?)?, rest))
            });
            match value.filter(|_| expanded.len() < MAX_EXPANSION) {
                Some((value, rest)) => expanded.extend([value, rest]),
                None => expanded.extend(["$", part]),
            }
        }
        expanded.split_whitespace().map(str::to_owned).collect()
    }

    fn default_goal(&self) -> Option<String> {
        self.variables.get(".DEFAULT_GOAL").or(self.first.as_ref()).cloned()
    }

    /// What to ask for, if a plain `make` would build tests, run something, or only print its help.
    fn goals(&self) -> Vec<String> {
        let Some(goal) = self.default_goal() else { return Vec::new() };
        if goal == "help" || goal == "clean" {
            let build =
                ["build", "all", "release"].into_iter().find(|it| self.rules.contains_key(*it));
            return Vec::from_iter(build.map(str::to_owned));
        }
        let mut needs = self.rules.get(&goal).cloned().unwrap_or_default();
        let is_extra = |need: &String| is_test(need) || need == "run";
        let only_runs = goal == "run" || is_test(&goal);
        let only_lists = !self.commands.contains_key(&goal) && needs.iter().any(is_extra);
        needs.retain(|need| !is_extra(need));
        let is_clear = needs.iter().all(|need| !need.contains('$') && !need.starts_with('-'));
        if (only_runs || only_lists) && is_clear { needs } else { Vec::new() }
    }
}
