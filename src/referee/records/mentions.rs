//! Whether the name of a file occurs in a script, a settings file or a compiled program.
//!
//! It is a search for words, and knows the grammar of no language.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::file_kind::{FileKind, ending};

/// The largest files that are searched, in bytes.
const MAX_PROGRAM: u64 = 64 << 20;
const MAX_SCRIPT: usize = 1 << 20;
const MAX_SETTINGS: usize = 64 << 10;
/// A shorter run of letters in a compiled program is chance.
const SHORTEST_STRING: usize = 4;
/// Every build of gobeta holds this word. It loads only the files that its options name.
const GOBETA_MARK: &str = "GOBETA_SIMD";
const QUOTES: [char; 3] = ['"', '\'', '`'];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// A shell's script, in which any word may be a file or a program.
    Shell,
    /// Any other script, in which a file's name is quoted or imported.
    Script,
    Settings,
    Compiled,
}

pub(super) struct Mentions {
    pub(super) form: Form,
    /// Without its lines of comment. Of a compiled program, only the strings.
    text: String,
    /// The words of the lines that import something.
    imports: BTreeSet<String>,
}

impl Mentions {
    /// `None` if the file cannot be read, or can tell nothing of other files.
    pub(super) fn read(path: &Path, kind: FileKind) -> Option<Mentions> {
        let name = path.file_name()?.to_string_lossy();
        let is_program = kind == FileKind::Code || matches!(ending(&name), "class" | "jar");
        let limit = if is_program { MAX_PROGRAM } else { MAX_SETTINGS as u64 };
        let size = fs::metadata(path).ok()?.len();
        // A file of the kernel's has no size, and may never end.
        if size == 0 || size > limit {
            return None;
        }
        let bytes = fs::read(path).ok()?;
        let is_binary = bytes.contains(&0);
        if is_binary {
            return if is_program { Mentions::of_program(&bytes) } else { None };
        }
        let start = &bytes[..bytes.len().min(MAX_SCRIPT)];
        let text = String::from_utf8_lossy(start);
        Some(Mentions::of_text(&text, form(&name, &text, kind)))
    }

    /// The printable strings of a compiled program. `None` if it is gobeta.
    fn of_program(bytes: &[u8]) -> Option<Mentions> {
        let mut text = String::new();
        for run in bytes.split(|byte| !matches!(byte, b' '..=b'~')) {
            if run.len() >= SHORTEST_STRING {
                text += &String::from_utf8_lossy(run);
                text.push('\n');
            }
        }
        if text.contains(GOBETA_MARK) {
            return None;
        }
        Some(Mentions { form: Form::Compiled, text, imports: BTreeSet::new() })
    }

    /// Reads a script or a settings file. Lines of comment are left out, and imports are noted.
    fn of_text(whole: &str, form: Form) -> Mentions {
        let mut text = String::new();
        let mut imports = BTreeSet::new();
        for line in whole.trim_start_matches('\u{feff}').lines().map(str::trim) {
            if line.starts_with('#') || line.starts_with("//") {
                continue;
            }
            text += line;
            text.push('\n');
            let words = Vec::from_iter(line.split(|letter| !is_of_a_word(letter)));
            if words.iter().any(|&word| matches!(word, "import" | "import_module" | "require")) {
                imports.extend(words.into_iter().map(str::to_owned));
            }
        }
        Mentions { form, text, imports }
    }

    /// Whether the text mentions a file or a folder of this name. A name with no dot could be any
    /// word, so in a script or a program it must look like part of a path.
    pub(super) fn has_name(&self, name: &str) -> bool {
        let has_ending = name.contains('.');
        match self.form {
            // A compiler may run one string into the next.
            Form::Compiled if has_ending => self.text.contains(name),
            Form::Compiled => self.text.contains(&format!("{name}/")),
            Form::Script if !has_ending => self.has_as_path(name),
            _ => self.has_word(name),
        }
    }

    /// Whether `word` occurs whole, and not only as part of a longer word or file name.
    pub(super) fn has_word(&self, word: &str) -> bool {
        self.surroundings(word).next().is_some()
    }

    /// Whether the name is quoted or beside a slash, and so is no word of a sentence.
    pub(super) fn has_as_path(&self, name: &str) -> bool {
        self.surroundings(name).any(|[before, after]| {
            let is_quoted = QUOTES.contains(&before) && QUOTES.contains(&after);
            before == '/' || after == '/' || is_quoted
        })
    }

    /// Whether the program may build a file's name that begins with `word`, as in `"model" +
    /// number`.
    pub(super) fn has_start(&self, word: &str) -> bool {
        self.surroundings(word).any(|[before, _]| match self.form {
            Form::Shell | Form::Settings => true,
            Form::Script => before == '/' || QUOTES.contains(&before),
            Form::Compiled => before == '/' || before == '\n',
        })
    }

    /// Whether it has an ending without a name, as in `*.npz`, `{epoch}.npz` or `%d.npz`.
    pub(super) fn has_pattern(&self, ending: &str) -> bool {
        !ending.is_empty()
            && ["", "%d", "%s"].iter().any(|blank| self.has_word(&format!("{blank}.{ending}")))
    }

    pub(super) fn imports(&self, module: &str) -> bool {
        !module.is_empty() && self.imports.contains(module)
    }

    /// Each run of the letters that paths are usually made of.
    pub(super) fn words(&self) -> BTreeSet<&str> {
        let ends_word = |letter| !is_of_a_word(letter) && !"./~+".contains(letter);
        self.text.split(ends_word).filter(|word| !word.is_empty()).collect()
    }

    /// The letters before and after each place where `word` stands whole.
    fn surroundings<'a>(&'a self, word: &'a str) -> impl Iterator<Item = [char; 2]> + 'a {
        // Most words are absent, which `contains` finds out far sooner.
        let is_present = !word.is_empty() && self.text.contains(word);
        let text = if is_present { &self.text } else { "" };
        text.match_indices(word).filter_map(move |(start, _)| {
            let before = text[..start].chars().next_back().unwrap_or('\n');
            let mut rest = text[start + word.len()..].chars();
            let after = rest.next().unwrap_or('\n');
            let has_ending = after == '.' && rest.next().is_some_and(is_of_a_word);
            let is_whole = !is_of_a_word(before) && !is_of_a_word(after) && !has_ending;
            if is_present && is_whole { Some([before, after]) } else { None }
        })
    }
}

/// The form of a file of text, by its `#!` line if it has one, and otherwise by its name.
fn form(name: &str, text: &str, kind: FileKind) -> Form {
    let first_line = text.lines().next().unwrap_or_default();
    if first_line.starts_with("#!") {
        let is_for_shell = first_line.split_whitespace().any(|word| word.ends_with("sh"));
        if is_for_shell { Form::Shell } else { Form::Script }
    } else if kind != FileKind::Code {
        Form::Settings
    } else if matches!(ending(name), "" | "bash" | "bat" | "cmd" | "sh" | "zsh") {
        Form::Shell
    } else {
        Form::Script
    }
}

fn is_of_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '-'
}
