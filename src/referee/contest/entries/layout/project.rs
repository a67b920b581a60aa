//! An entry's sources, which of them use which, and the places where a program could start.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::java_names::without_comments;
use super::roles::{FileRole, role};
use crate::referee::contest::entries::files::Files;
use crate::referee::contest::entries::paths::{
    common_folder, ending_of, folders_above, name_of, resolve,
};
use crate::referee::contest::entries::recipe::{BuildStep, Recipe};
use crate::referee::languages::{Blanks, LanguageRow, LanguageTable};

const HEADERS: [&str; 7] = ["h", "hpp", "hh", "hxx", "inc", "inl", "tpp"];

pub(super) struct Project<'a> {
    pub(super) files: &'a Files,
    pub(super) languages: &'a LanguageTable,
    /// With C's headers, and without the packages that a tool has fetched.
    pub(super) sources: BTreeMap<&'a str, SourceFile<'a>>,
}

pub(super) struct SourceFile<'a> {
    /// A header has none.
    pub(super) language: Option<&'a LanguageRow>,
    pub(super) text: Cow<'a, str>,
    pub(super) role: FileRole,
    /// It matches its language's `main`.
    pub(super) has_main: bool,
    /// The sources that it imports, includes or names.
    pub(super) uses: Vec<&'a str>,
}

/// A file where a program could start.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub(super) path: &'a str,
    /// It is written as a program, and is not just a script that nothing imports.
    pub(super) is_program: bool,
    /// The folder of a manifest that names it as the project's program.
    pub(super) named_in: Option<&'a str>,
}

impl SourceFile<'_> {
    /// Whether it is written in the language of this name.
    pub(super) fn is_in(&self, language: &str) -> bool {
        self.language.is_some_and(|row| row.name == language)
    }
}

impl<'a> Project<'a> {
    /// Finds the sources among the files. Their `uses` are empty until each language's `link` has
    /// run.
    pub(super) fn new(files: &'a Files, languages: &'a LanguageTable) -> Project<'a> {
        let mut paths = Vec::new();
        for path in files.paths().filter(|path| !is_fetched(files, path)) {
            if is_header(path) || language_of(files, languages, path).is_some() {
                paths.push(path);
            }
        }
        let top = common_folder(&paths);
        let mut sources = BTreeMap::new();
        for path in paths {
            let language = language_of(files, languages, path);
            let text = files.text(path);
            let has_main = language.is_some_and(|language| has_main(language, &text));
            let role = role(path, top);
            sources.insert(path, SourceFile { language, text, role, has_main, uses: Vec::new() });
        }
        Project { files, languages, sources }
    }

    /// The sources in the language of this name.
    pub(super) fn in_language(
        &self,
        name: &str,
    ) -> impl Iterator<Item = (&'a str, &SourceFile<'a>)> {
        let all = self.sources.iter().map(|(path, source)| (*path, source));
        all.filter(move |(_, source)| source.is_in(name))
    }

    /// The project's own copy of this path. `None` if no source has it.
    pub(super) fn source(&self, path: &str) -> Option<&'a str> {
        self.sources.get_key_value(path).map(|(path, _)| *path)
    }

    /// The source that `path` leads to from `folder`, if any.
    pub(super) fn source_from(&self, folder: &str, path: &str) -> Option<&'a str> {
        self.source(&resolve(folder, path)?)
    }

    /// Notes for each of these sources which others it uses.
    pub(super) fn set_uses(&mut self, uses: Vec<(&'a str, Vec<&'a str>)>) {
        for (path, used) in uses {
            if let Some(source) = self.sources.get_mut(path) {
                source.uses = used;
            }
        }
    }

    /// A source, and all that it uses through any number of others.
    pub(super) fn reach(&self, start: &'a str) -> BTreeSet<&'a str> {
        reachable(start, |path| self.sources[path].uses.clone())
    }

    /// The manifests with one of these names.
    pub(super) fn manifests(&self, names: &[&str]) -> Vec<&'a str> {
        let named = self.files.paths().filter(|path| names.contains(&name_of(path)));
        named.filter(|path| !is_fetched(self.files, path)).collect()
    }

    /// A file as TOML. One that cannot be read is empty.
    pub(super) fn toml(&self, path: &str) -> toml::Table {
        self.files.text(path).parse().unwrap_or_default()
    }

    pub(super) fn is_python_package(&self, folder: &str) -> bool {
        self.files.has(&format!("{folder}__init__.py"))
    }

    /// The nearest file with one of these names, in the folder of `path` or above it.
    pub(super) fn nearest(&self, path: &str, names: &[&str]) -> Option<&'a str> {
        for folder in folders_above(path) {
            for name in names {
                if let Some(file) = self.files.find(&format!("{folder}{name}")) {
                    return Some(file);
                }
            }
        }
        None
    }

    /// The scripts of a language that could be programs: those that nothing imports, and those that
    /// hold one of the `guards`, such as Python's `"__main__"`.
    pub(super) fn scripts(&self, language: &str, guards: &[&str]) -> Vec<Candidate<'a>> {
        let mut imported = BTreeSet::<&str>::new();
        for (path, source) in self.in_language(language) {
            // What only a test imports may still be the bot.
            if source.role != FileRole::Spare {
                imported.extend(source.uses.iter().filter(|used| **used != path));
            }
        }
        let mut candidates = Vec::new();
        for (path, source) in self.in_language(language) {
            let is_guarded = guards.iter().any(|guard| source.text.contains(guard));
            let is_program =
                is_guarded || source.text.contains("stdin") || source.text.contains("input(");
            if is_guarded || !imported.contains(path) {
                candidates.push(Candidate { path, is_program, named_in: None });
            }
        }
        candidates
    }
}

/// `start`, and every file that is reached from it by any number of steps to the `next` ones.
pub(super) fn reachable<'a>(
    start: &'a str,
    next: impl Fn(&'a str) -> Vec<&'a str>,
) -> BTreeSet<&'a str> {
    let mut reached = BTreeSet::new();
    let mut open = vec![start];
    while let Some(path) = open.pop() {
        if reached.insert(path) {
            open.extend(next(path));
        }
    }
    reached
}

pub(super) fn is_header(path: &str) -> bool {
    HEADERS.contains(&ending_of(path).as_str())
}

/// A recipe from a row of the table. Its commands run in `folder`.
pub(super) fn recipe_from(row: &LanguageRow, blanks: &Blanks, folder: &str) -> Recipe {
    Recipe {
        build: row.build.iter().map(|line| BuildStep::Run(blanks.fill(line))).collect(),
        build_folder: folder.to_owned(),
        command: blanks.fill(&row.command),
        folder: folder.to_owned(),
        env: row.env.clone(),
        tools: row.programs().map(str::to_owned).collect(),
        ..Recipe::default()
    }
}

/// The identifiers of a text.
pub(super) fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.filter(|word| !word.is_empty())
}

/// What stands between quotes in one line.
pub(super) fn quoted(line: &str) -> Vec<&str> {
    let mut strings = Vec::new();
    for quote in ['"', '\'', '`'] {
        // Every second piece is inside a pair of quotes.
        strings.extend(line.split(quote).skip(1).step_by(2));
    }
    strings
}

/// A file's language, by its ending. A command often has none, and names it in its `#!` line.
fn language_of<'a>(
    files: &Files,
    languages: &'a LanguageTable,
    path: &str,
) -> Option<&'a LanguageRow> {
    if name_of(path).contains('.') {
        return languages.with_ending(&ending_of(path));
    }
    let script = files.0[path].strip_prefix(b"#!")?;
    let first_line = script.split(|byte| *byte == b'\n').next()?;
    let words = Vec::from_iter(identifiers(str::from_utf8(first_line).ok()?));
    let is_named = |name: &String| words.contains(&name.as_str());
    let mut interpreted = languages.rows().filter(|row| row.build.is_empty());
    interpreted.find(|row| is_named(&row.name) || row.command.first().is_some_and(is_named))
}

/// Whether a source's `text` matches its language's pattern for the start of a program.
fn has_main(language: &LanguageRow, text: &str) -> bool {
    let Some(main) = &language.main else { return false };
    // A `main` that is commented out is common in these.
    if ["c", "cpp", "java"].contains(&language.name.as_str()) {
        return text.contains("main") && main.is_match(&without_comments(text));
    }
    main.is_match(text)
}

/// Whether npm, pip or `cargo vendor` put it there.
pub(super) fn is_fetched(files: &Files, path: &str) -> bool {
    path.split('/').any(|part| ["node_modules", "site-packages"].contains(&part))
        || folders_above(path).any(|folder| files.has(&format!("{folder}.cargo-checksum.json")))
}
