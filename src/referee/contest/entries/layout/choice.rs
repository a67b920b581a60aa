//! Chooses the file that plays. When two could, it refuses.

use std::collections::BTreeSet;

use super::project::{Candidate, Project, identifiers, quoted};
use super::roles::{FileRole, has_main_name};
use crate::io::excerpt;
use crate::referee::contest::entries::paths::{depth_of, folder_of};
use crate::referee::contest::entries::refusal::{AdmissionStep, Refusal};
use crate::referee::languages::is_starter_source;

/// No bot can do without these.
pub(super) const PROTOCOL_WORDS: [&str; 3] = ["ugiok", "readyok", "bestmove"];
/// A program with one of these starts others, and so speaks the protocol from the referee's side.
const SPAWNERS: [&str; 5] =
    ["subprocess", "child_process", "ProcessBuilder", "popen(", "Stdio::piped"];
const KEYWORDS: [&str; 12] = [
    "if", "elif", "else", "for", "while", "switch", "case", "match", "try", "catch", "with",
    "print",
];
/// With more programs than this, an entry is no one bot.
const MAX_CANDIDATES: usize = 500;
/// How many of its files the refusal of an entry with no program names.
const FILES_NAMED: usize = 5;
pub(super) const ADVICE: &str = "Send one bot. Or add an entry.toml that names the file that plays:\n  \
    main = \"src/agent.py\"\nor that says how to build and start it:\n  build = \"make\"\n  \
    command = \"./bot\"";

/// The path of the file that plays. Each hint in turn narrows the candidates down, and the entry is
/// refused unless exactly one is left.
pub(super) fn choose<'a>(
    project: &Project<'a>,
    candidates: Vec<Candidate<'a>>,
) -> Result<&'a str, Refusal> {
    if candidates.len() > MAX_CANDIDATES {
        return Err(two_ways(candidates[0].path, candidates[1].path));
    }
    let programs = candidates.iter().map(|candidate| candidate.path).collect();
    let chooser = Chooser { project, programs };
    let mut left = chooser.likeliest(candidates);
    prefer(&mut left, |candidate| !is_starter_source(&project.sources[candidate.path].text));
    prefer_named_by_manifest(&mut left);
    chooser.prefer_fronts(&mut left);
    prefer_main_name(&mut left);
    match left[..] {
        [] => Err(nothing_to_start(project)),
        [only] => Ok(only.path),
        [first, second, ..] => Err(two_ways(first.path, second.path)),
    }
}

/// Keeps the candidates that a manifest names, if that manifest's folder holds all the candidates.
fn prefer_named_by_manifest(left: &mut Vec<Candidate>) {
    let all = left.clone();
    let holds_all = |folder: &str| all.iter().all(|other| other.path.starts_with(folder));
    prefer(left, |candidate| candidate.named_in.is_some_and(holds_all));
}

/// Keeps the candidates with a name such as `main` or `bot`, if no candidate is nearer the top.
/// Deeper down, such a name is that of some part, or of a copy.
fn prefer_main_name(left: &mut Vec<Candidate>) {
    let top = left.iter().map(|candidate| depth_of(candidate.path)).min().unwrap_or_default();
    prefer(left, |candidate| has_main_name(candidate.path) && depth_of(candidate.path) == top);
}

/// Keeps only the items that pass the `test`. If none passes, all are kept.
pub(super) fn prefer<T>(all: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    if all.iter().any(&test) {
        all.retain(test);
    }
}

/// The refusal of an entry in which either of two files could be meant.
pub(super) fn two_ways(first: &str, second: &str) -> Refusal {
    let reason = format!("it could be {} or {}", excerpt(first), excerpt(second));
    Refusal::new(AdmissionStep::Recognise, reason, ADVICE)
}

/// The refusal of an entry that has no candidate.
fn nothing_to_start(project: &Project) -> Refusal {
    let found = Vec::from_iter(project.files.paths().take(FILES_NAMED).map(excerpt)).join(", ");
    if !project.sources.is_empty() {
        let reason = "none of its own sources has a main";
        return Refusal::new(
            AdmissionStep::Recognise,
            reason,
            format!("Its files: {found}.\n{ADVICE}"),
        );
    }
    let endings = project.languages.rows().flat_map(|row| &row.endings);
    let endings = Vec::from_iter(endings.map(String::as_str)).join(" .");
    let detail = format!(
        "Its files: {found}.\nA source's name ends in one of .{endings}. Only .zip and .tar.gz \
         are unpacked.\n{ADVICE}"
    );
    Refusal::new(AdmissionStep::Recognise, "it has no source file in a known language", detail)
}

struct Chooser<'p, 'a> {
    project: &'p Project<'a>,
    /// The candidates' paths.
    programs: BTreeSet<&'a str>,
}

impl<'a> Chooser<'_, 'a> {
    /// The candidates of the best role that has a bot: those that speak the protocol, or else those
    /// that are written as programs. If no role has either, all those of the best role.
    ///
    /// So a bot that seems not to speak the protocol fails its trial, and is not replaced by a
    /// sparring partner that does.
    fn likeliest(&self, candidates: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let has_own_code = self.project.sources.values().any(|source| source.role == FileRole::Own);
        let mut last_resort = Vec::new();
        for role in [FileRole::Own, FileRole::Tool, FileRole::Spare] {
            if role == FileRole::Spare && has_own_code {
                break;
            }
            let mut tier = candidates.clone();
            tier.retain(|candidate| self.role(candidate) == role);
            let mut speakers = tier.clone();
            speakers.retain(|candidate| self.speaks(candidate.path));
            if !speakers.is_empty() {
                return speakers;
            }
            let mut programs = tier.clone();
            programs.retain(|candidate| candidate.is_program || has_main_name(candidate.path));
            if !programs.is_empty() {
                return programs;
            }
            if last_resort.is_empty() {
                last_resort = tier;
            }
        }
        last_resort
    }

    /// Drops each candidate that another one loads, since the one that loads it is what is started.
    fn prefer_fronts(&self, left: &mut Vec<Candidate<'a>>) {
        let all = left.clone();
        let has_front = |path| all.iter().any(|other| self.is_front_of(other.path, path));
        prefer(left, |candidate| !has_front(candidate.path));
    }

    /// The role that its name suggests, unless a manifest or its code says otherwise.
    fn role(&self, candidate: &Candidate) -> FileRole {
        let source = &self.project.sources[candidate.path];
        // A manifest outweighs a name, unless it is some other project's, in a folder inside.
        if candidate.named_in == Some("") {
            return FileRole::Own;
        }
        let is_referee = SPAWNERS.iter().any(|word| source.text.contains(word))
            && !has_main_name(candidate.path)
            && !source.text.contains("sys.stdin")
            && !source.text.contains("process.stdin");
        if is_referee { source.role.max(FileRole::Tool) } else { source.role }
    }

    /// Whether the protocol's words are in the program that starts here.
    fn speaks(&self, start: &'a str) -> bool {
        let mut seen = BTreeSet::new();
        let mut open = vec![start];
        open.extend(self.named_by(start));
        while let Some(path) = open.pop() {
            if !seen.insert(path) {
                continue;
            }
            let source = &self.project.sources[path];
            if PROTOCOL_WORDS.iter().any(|word| source.text.contains(word)) {
                return true;
            }
            for &used in &source.uses {
                // A trainer imports the bot too, but only for its search.
                if !self.programs.contains(used) || self.runs(path, used) {
                    open.push(used);
                }
            }
        }
        false
    }

    /// The sources that a main file loads by a name in quotes, as `runpy` and `importlib` do.
    fn named_by(&self, path: &'a str) -> Vec<&'a str> {
        let mut named = Vec::new();
        if !has_main_name(path) {
            return named;
        }
        for name in self.project.sources[path].text.lines().flat_map(quoted) {
            for file in [name.to_owned(), format!("{}.py", name.replace('.', "/"))] {
                named.extend(self.project.source_from(folder_of(path), &file));
            }
        }
        named
    }

    /// Whether `front` is a launcher of `other`: it loads that one, and is not loaded by it. A file
    /// with a name such as `main` has a launcher only in another such file.
    fn is_front_of(&self, front: &'a str, other: &'a str) -> bool {
        let is_plausible = has_main_name(front) || !has_main_name(other);
        front != other && is_plausible && self.loads(front, other) && !self.loads(other, front)
    }

    /// Whether `user` imports a source, or loads it by its name.
    fn loads(&self, user: &'a str, used: &'a str) -> bool {
        self.project.sources[user].uses.contains(&used) || self.named_by(user).contains(&used)
    }

    /// Whether `user` calls the part of another `program` that answers the referee. Where that
    /// cannot be told, it is taken to.
    fn runs(&self, user: &str, program: &str) -> bool {
        if user.ends_with("__main__.py") {
            return true;
        }
        let program_text = &self.project.sources[program].text;
        let mut entry_points = protocol_functions(program_text);
        // A constructor is called by another name.
        let has_constructor =
            entry_points.contains("__init__") || entry_points.contains("constructor");
        if entry_points.is_empty() || has_constructor {
            return true;
        }
        entry_points.extend(called_when_main(program_text));
        let user_text = &self.project.sources[user].text;
        entry_points.iter().any(|name| mentions(user_text, name))
    }
}

/// Whether a source names this function of another's.
fn mentions(text: &str, function: &str) -> bool {
    if function != "main" {
        return identifiers(text).any(|word| word == function);
    }
    // It has a `main` of its own, so the bare word says nothing.
    let imports = text.lines().filter(|line| line.contains("import") || line.contains("require"));
    text.contains(".main") || imports.flat_map(identifiers).any(|word| word == "main")
}

/// The functions of its own, and the methods, that a script calls under `if __name__ == "__main__"`.
fn called_when_main(text: &str) -> Vec<&str> {
    let mut called = Vec::new();
    for line in text.lines().skip_while(|line| !line.contains("__main__")) {
        for name in identifiers(line) {
            let is_own_function = text.contains(&format!("\ndef {name}("));
            let is_bare_method = line.contains(&format!(".{name}()")) && name != "parse_args";
            if is_own_function || is_bare_method {
                called.push(name);
            }
        }
    }
    called
}

/// The names of the functions that hold the protocol's words, and of those that call them.
fn protocol_functions(text: &str) -> BTreeSet<&str> {
    /// A loop that calls a handler that answers is three deep.
    const CALL_DEPTH: usize = 3;
    let mut names = BTreeSet::new();
    let mut wanted = BTreeSet::from(PROTOCOL_WORDS);
    for _ in 0..CALL_DEPTH {
        names.extend(functions_around(text, &wanted));
        wanted.extend(&names);
    }
    names
}

/// The names of the functions in which any `wanted` word stands, as the indentation shows.
fn functions_around<'t>(text: &'t str, wanted: &BTreeSet<&str>) -> BTreeSet<&'t str> {
    struct OuterLine<'t> {
        indent: usize,
        function: Option<&'t str>,
    }
    let mut names = BTreeSet::new();
    let mut around: Vec<OuterLine> = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let indent = line.len() - line.trim_start().len();
        around.retain(|outer| outer.indent < indent);
        if identifiers(line).any(|word| wanted.contains(word)) {
            names.extend(around.iter().filter_map(|outer| outer.function));
        }
        around.push(OuterLine { indent, function: function_begun_by(line) });
    }
    names
}

/// The word before a line's first bracket, if that could name a function that it defines.
fn function_begun_by(line: &str) -> Option<&str> {
    if line.contains("class ") {
        return None;
    }
    let (head, _) = line.split_once('(')?;
    identifiers(head).last().filter(|name| !KEYWORDS.contains(name))
}
