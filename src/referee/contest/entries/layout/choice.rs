//! Chooses the file that plays. When two could, it refuses.

use std::collections::BTreeSet;

use super::project::{Candidate, Project, identifiers, quoted};
use super::roles::{FileRole, has_main_name};
use crate::io::excerpt;
use crate::referee::contest::entries::paths::{depth_of, folder_of, resolve};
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
pub(super) const ADVICE: &str = "Send one bot. Or add an entry.toml that names the file that plays:\n  \
    main = \"src/agent.py\"\nor that says how to build and start it:\n  build = \"make\"\n  \
    command = \"./bot\"";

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
    prefer(&mut left, |it| !is_starter_source(&project.sources[it.path].text));
    let all = left.clone();
    let is_named = |it: &Candidate| {
        it.named_in.is_some_and(|folder| all.iter().all(|other| other.path.starts_with(folder)))
    };
    prefer(&mut left, is_named);
    let all = left.clone();
    prefer(&mut left, |it| !all.iter().any(|other| chooser.is_front_of(other.path, it.path)));
    // A main file's name decides only near the top. Deeper down it is some part's, or a copy.
    let top = left.iter().map(|it| depth_of(it.path)).min().unwrap_or_default();
    prefer(&mut left, |it| has_main_name(it.path) && depth_of(it.path) == top);
    match left[..] {
        [] => Err(nothing_to_start(project)),
        [only] => Ok(only.path),
        [first, second, ..] => Err(two_ways(first.path, second.path)),
    }
}

/// Keeps those that pass, if any does.
pub(super) fn prefer<T>(all: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    if all.iter().any(&test) {
        all.retain(test);
    }
}

pub(super) fn two_ways(first: &str, second: &str) -> Refusal {
    let reason = format!("it could be {} or {}", excerpt(first), excerpt(second));
    Refusal::new(AdmissionStep::Recognise, reason, ADVICE)
}

fn nothing_to_start(project: &Project) -> Refusal {
    let found = Vec::from_iter(project.files.paths().take(5).map(excerpt)).join(", ");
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
    /// Those of the best role that speak the protocol.
    ///
    /// A bot that seems not to speak it must fail its trial, and not give way to a sparring partner.
    fn likeliest(&self, candidates: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let has_own_code = self.project.sources.values().any(|source| source.role == FileRole::Own);
        let mut silent = Vec::new();
        for role in [FileRole::Own, FileRole::Tool, FileRole::Spare] {
            if role == FileRole::Spare && has_own_code {
                break;
            }
            let mut tier = candidates.clone();
            tier.retain(|candidate| self.role(candidate) == role);
            let speakers = Vec::from_iter(tier.iter().copied().filter(|it| self.speaks(it.path)));
            if !speakers.is_empty() {
                return speakers;
            }
            if tier.iter().any(|it| it.is_program || has_main_name(it.path)) {
                prefer(&mut tier, |it| it.is_program || has_main_name(it.path));
                return tier;
            }
            if silent.is_empty() {
                silent = tier;
            }
        }
        silent
    }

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
            // A trainer imports the bot too, but only for its search.
            let is_followed = |used: &&str| !self.programs.contains(used) || self.runs(path, used);
            open.extend(source.uses.iter().copied().filter(is_followed));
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
                named.extend(
                    resolve(folder_of(path), &file).and_then(|it| self.project.source(&it)),
                );
            }
        }
        named
    }

    /// Whether `front` is the way in to `other`: it runs that one, perhaps with its own model.
    fn is_front_of(&self, front: &'a str, other: &'a str) -> bool {
        let is_plausible = has_main_name(front) || !has_main_name(other);
        let uses = |user: &'a str, used| {
            self.project.sources[user].uses.contains(&used) || self.named_by(user).contains(&used)
        };
        front != other && is_plausible && uses(front, other) && !uses(other, front)
    }

    /// Whether `user` calls the part of another program that answers the referee.
    fn runs(&self, user: &str, program: &str) -> bool {
        if user.ends_with("__main__.py") {
            return true;
        }
        let text = &self.project.sources[user].text;
        let program = &self.project.sources[program].text;
        let mut entrances = enclosing_names(program);
        // A constructor is called by another name.
        if entrances.is_empty()
            || entrances.contains("__init__")
            || entrances.contains("constructor")
        {
            return true;
        }
        let guarded = program.lines().skip_while(|line| !line.contains("__main__"));
        for line in guarded {
            let is_own_function = |name: &str| program.contains(&format!("\ndef {name}("));
            let is_bare_method =
                |name: &str| line.contains(&format!(".{name}()")) && name != "parse_args";
            entrances
                .extend(identifiers(line).filter(|it| is_own_function(it) || is_bare_method(it)));
        }
        let imports =
            text.lines().filter(|line| line.contains("import") || line.contains("require"));
        let imported = BTreeSet::from_iter(imports.flat_map(identifiers));
        entrances.iter().any(|&name| match name {
            // It has a `main` of its own.
            "main" => text.contains(".main") || imported.contains(name),
            _ => identifiers(text).any(|word| word == name),
        })
    }
}

/// The names of the functions around the protocol's first word, and of those that call them.
fn enclosing_names(text: &str) -> BTreeSet<&str> {
    let lines = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()));
    let mut names = BTreeSet::new();
    let mut wanted = BTreeSet::from(PROTOCOL_WORDS);
    // A loop that calls a handler that answers is three deep.
    for _ in 0..3 {
        let mut around: Vec<(usize, Option<&str>)> = Vec::new();
        for line in &lines {
            let indent = line.len() - line.trim_start().len();
            around.retain(|(outer, _)| *outer < indent);
            if identifiers(line).any(|word| wanted.contains(word)) {
                names.extend(around.iter().filter_map(|(_, name)| *name));
            }
            let head = line.split_once('(').filter(|_| !line.contains("class "));
            let name = head.and_then(|(head, _)| identifiers(head).last());
            around.push((indent, name.filter(|name| !KEYWORDS.contains(name))));
        }
        wanted.extend(&names);
    }
    names
}
