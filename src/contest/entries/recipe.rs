//! How an entry is built and started: as its `entry.toml` says, or by its language.

use serde::{Deserialize, Serialize};

use super::files::{Files, split};
use super::java::classes;
use super::refusal::{Refusal, Step};
use crate::io::excerpt;
use crate::starter::Language;

const SETTINGS: &str = "entry.toml";
/// Holds an entrant's own `command`. Only the shell in the sandbox ever reads its words.
const SCRIPT: &str = ".gobeta-command";
const ADVICE: &str = "Send one bot, whose main file is bot.py, bot.js, bot.c, bot.cpp, Bot.java or \
    Cargo.toml. Or add an entry.toml with lines such as:\n  build = \"make\"\n  command = \"./bot\"";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Recipe {
    /// A script for the shell.
    pub(super) build: Option<String>,
    pub(super) command: Vec<String>,
    /// The entrant's own words, if `command` only runs those.
    pub(super) script: Option<String>,
    pub(super) simple: bool,
    /// The programs that it needs of the machine.
    pub(super) tools: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Given {
    build: Option<String>,
    command: Option<String>,
    simple: Option<bool>,
}

impl Recipe {
    /// Also lays the files out as the recipe expects them.
    pub(super) fn find(files: &mut Files) -> Result<Recipe, Refusal> {
        files.tidy();
        let named = files.paths().filter(|path| split(path).1.eq_ignore_ascii_case(SETTINGS));
        let settings = topmost(named.collect())?;
        let mut given = Given::default();
        if let Some(path) = &settings {
            given = toml::from_str(&files.text(path)).map_err(|error| {
                Refusal::new(Step::Recognise, format!("its {SETTINGS} cannot be read"), error)
            })?;
            files.enter(split(path).0);
        }
        let [build, command] =
            [given.build, given.command].map(|it| it.filter(|it| !it.trim().is_empty()));
        let words = build.iter().chain(&command).flat_map(|it| it.split(['\n', ';', '&', '|']));
        let tools =
            Vec::from_iter(words.filter_map(|it| Some(it.split_whitespace().next()?.into())));
        let mut recipe = match (command, &build) {
            (Some(command), _) => {
                put(files, SCRIPT, format!("{command}\n"));
                Recipe { script: Some(command), ..recipe(None, &["/bin/sh", SCRIPT], &[]) }
            }
            (None, Some(_)) => {
                let reason = format!("its {SETTINGS} has a build but no command");
                return Err(Refusal::new(
                    Step::Recognise,
                    reason,
                    "Add a line such as: command = \"./bot\"",
                ));
            }
            (None, None) => by_language(files)?,
        };
        recipe.tools.extend(tools);
        Ok(Recipe { build: build.or(recipe.build), simple: given.simple.unwrap_or(true), ..recipe })
    }
}

fn by_language(files: &mut Files) -> Result<Recipe, Refusal> {
    let (language, path) = main_file(files)?;
    let (folder, name) = split(&path);
    let ending = ending(name).to_lowercase();
    if language == Language::Java {
        return java(files, &path);
    }
    files.enter(folder);
    // An entrant's name could be an option to the compiler, or a module of Python's.
    let main = if ending == "toml" { "Cargo.toml".into() } else { format!("bot.{ending}") };
    files.rename(name, &main);
    Ok(match language {
        Language::Python => recipe(None, &["python3", &main], &["python3"]),
        Language::Javascript => {
            if !files.0.contains_key("package.json") {
                let is_module = files.text(&main).lines().any(|line| line.starts_with("import "));
                let kind = if is_module { "module" } else { "commonjs" };
                put(files, "package.json", format!("{{ \"type\": \"{kind}\" }}\n"));
            }
            recipe(None, &["node", &main], &["node"])
        }
        Language::C => compiled(files, &main, "cc", "-lm"),
        Language::Cpp => compiled(files, &main, "c++", "-std=gnu++20"),
        _ if ending == "toml" => cargo(files)?,
        _ => {
            let build = format!("rustc -O --edition 2021 -o bot {main}");
            recipe(Some(build), &["./bot"], &["rustc", "cc"])
        }
    })
}

/// The one with a starter's name, or else the only source.
fn main_file(files: &Files) -> Result<(Language, String), Refusal> {
    let sources = Vec::from_iter(files.paths().filter_map(|it| Some((language(it)?, it))));
    let is_named = |&&(_, path): &&(_, &str)| {
        let name = split(path).1.to_lowercase();
        name == "cargo.toml" || name.rsplit_once('.').is_some_and(|(stem, _)| stem == "bot")
    };
    let named = Vec::from_iter(sources.iter().filter(is_named));
    match (&named[..], &sources[..]) {
        ([], []) => {
            let found = Vec::from_iter(files.paths().take(5).map(excerpt)).join(", ");
            let detail =
                format!("Its files: {found}. Only .zip and .tar.gz are unpacked.\n{ADVICE}");
            Err(Refusal::new(Step::Recognise, "it has no source file in a known language", detail))
        }
        ([], [(language, path)]) => Ok((*language, (*path).into())),
        ([], [(_, first), (_, second), ..]) => Err(two_ways(first, second)),
        ([(language, first), ..], _) => match named.iter().find(|(other, _)| other != language) {
            Some((_, second)) => Err(two_ways(first, second)),
            None => {
                Ok((*language, topmost(named.iter().map(|it| it.1).collect())?.unwrap_or_default()))
            }
        },
    }
}

fn language(path: &str) -> Option<Language> {
    Some(match ending(path).to_lowercase().as_str() {
        "py" => Language::Python,
        "js" | "mjs" | "cjs" => Language::Javascript,
        "c" => Language::C,
        "cpp" | "cc" | "cxx" => Language::Cpp,
        "rs" => Language::Rust,
        "toml" if split(path).1.eq_ignore_ascii_case("Cargo.toml") => Language::Rust,
        "java" => Language::Java,
        _ => return None,
    })
}

fn ending(path: &str) -> &str {
    split(path).1.rsplit_once('.').map_or("", |(_, ending)| ending)
}

/// The path that is nearest the top. Deeper ones are parts of it, or old copies.
fn topmost(mut paths: Vec<&str>) -> Result<Option<String>, Refusal> {
    let depth = |path: &str| path.matches('/').count();
    paths.sort_by_key(|path| depth(path));
    match paths[..] {
        [first, second, ..] if depth(first) == depth(second) => Err(two_ways(first, second)),
        _ => Ok(paths.first().map(|&path| path.into())),
    }
}

fn two_ways(first: &str, second: &str) -> Refusal {
    Refusal::new(
        Step::Recognise,
        format!("it could be {} or {}", excerpt(first), excerpt(second)),
        ADVICE,
    )
}

/// With the sources beside it that are no programs themselves, and that it does not include.
fn compiled(files: &Files, main: &str, compiler: &str, flag: &str) -> Recipe {
    let code = files.text(main);
    let is_part = |path: &&str| {
        let is_beside = !path.contains('/') && language(path) == language(main) && *path != main;
        is_beside
            && !code.contains(&format!("#include \"{path}\""))
            && !files.text(path).replace(' ', "").contains("intmain(")
    };
    let sources = [main].into_iter().chain(files.paths().filter(is_part));
    let build = format!("{compiler} -O2 -pthread -o bot {} {flag}", arguments(sources));
    recipe(Some(build), &["./bot"], &[compiler])
}

fn cargo(files: &mut Files) -> Result<Recipe, Refusal> {
    let refuse =
        |detail: String| Refusal::new(Step::Recognise, "its Cargo.toml cannot be read", detail);
    let manifest: toml::Table =
        files.text("Cargo.toml").parse().map_err(|it: toml::de::Error| refuse(it.to_string()))?;
    let target = manifest.get("bin").and_then(|it| it.get(0)).or(manifest.get("package"));
    let name = target.and_then(|it| it.get("name")?.as_str());
    let name = name.ok_or_else(|| refuse("It needs a [package] with a name.".into()))?;
    files.0.retain(|path, _| !path.starts_with("target/"));
    let program = shell_words::quote(name);
    let build = format!(
        "cargo build --release --offline --target-dir target\n\
         mv target/release/{program} .bot && rm -r target"
    );
    Ok(recipe(Some(build), &["./.bot"], &["cargo", "rustc", "cc"]))
}

fn java(files: &mut Files, path: &str) -> Result<Recipe, Refusal> {
    let no_class =
        || Refusal::new(Step::Recognise, format!("{} has no class", excerpt(path)), ADVICE);
    let classes = classes(&files.text(path)).ok_or_else(no_class)?;
    let name = classes.public.unwrap_or("Bot".into());
    files.rename(path, &format!("{}{name}.java", split(path).0));
    // Its packages may lie beside its own folder, so the top is the folder that holds everything.
    let mut top = split(path).0;
    while !files.paths().all(|other| other.starts_with(top)) {
        top = split(&top[..top.len() - 1]).0;
    }
    files.enter(top);
    let sources = arguments(files.paths().filter(|path| ending(path) == "java"));
    let build = format!("javac -encoding UTF-8 -d classes {sources}");
    Ok(recipe(Some(build), &["java", "-cp", "classes", &classes.main], &["javac", "java"]))
}

fn arguments<'a>(paths: impl Iterator<Item = &'a str>) -> String {
    let plain =
        |path: &str| format!("{}{path}", if path.starts_with(['-', '@']) { "./" } else { "" });
    shell_words::join(paths.map(plain))
}

fn recipe(build: Option<String>, command: &[&str], tools: &[&str]) -> Recipe {
    let [command, tools] = [command, tools].map(|it| it.iter().map(|&word| word.into()).collect());
    Recipe { build, command, tools, ..Recipe::default() }
}

fn put(files: &mut Files, path: &str, text: String) {
    files.0.insert(path.into(), text.into_bytes());
}
