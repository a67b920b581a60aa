//! The one table of how each language is recognised, built, started and told its memory.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;

/// What a line may hold in braces.
const BLANKS: [&str; 9] =
    ["main", "stem", "sources", "libraries", "classpath", "target", "program", "memory", "heap"];
/// The rows that are no language, and so have no endings.
const BUILD_TOOLS: [&str; 3] = ["cargo", "cmake", "make"];

static BUILT_IN: LazyLock<LanguageTable> = LazyLock::new(|| {
    let rows = toml::from_str(include_str!("languages.toml")).expect("the table is valid TOML");
    LanguageTable(BTreeMap::new()).with(rows).expect("the table's rows are valid")
});

/// The rows by name. What is read from a settings file is laid over the built-in rows.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "BTreeMap<String, WrittenRow>")]
pub(crate) struct LanguageTable(BTreeMap<String, LanguageRow>);

#[derive(Clone, Debug, Default)]
pub(crate) struct LanguageRow {
    pub(crate) name: String,
    /// Of its source files, in lower case and without the dot.
    pub(crate) endings: Vec<String>,
    /// What a source holds if a program can start there. With none, any source can.
    pub(crate) main: Option<Regex>,
    /// Each command's words, with blanks such as `{main}`.
    pub(crate) build: Vec<Vec<String>>,
    pub(crate) command: Vec<String>,
    /// Variables for the games.
    pub(crate) env: BTreeMap<String, String>,
    /// What the manager is told to install if a program is missing.
    pub(crate) install: Option<String>,
}

/// A row as it is written. What it leaves out stays as in the built-in row of that name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRow {
    endings: Option<Vec<String>>,
    main: Option<String>,
    build: Option<Lines>,
    command: Option<String>,
    env: Option<BTreeMap<String, String>>,
    install: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a command line, or a list of them")]
enum Lines {
    One(String),
    Many(Vec<String>),
}

/// The words that take the place of each blank.
#[derive(Default)]
pub(crate) struct Blanks(BTreeMap<&'static str, Vec<String>>);

impl Default for LanguageTable {
    fn default() -> LanguageTable {
        BUILT_IN.clone()
    }
}

impl TryFrom<BTreeMap<String, WrittenRow>> for LanguageTable {
    type Error = String;

    fn try_from(rows: BTreeMap<String, WrittenRow>) -> Result<LanguageTable, String> {
        LanguageTable::default().with(rows)
    }
}

impl LanguageTable {
    /// The table with these rows changed or added.
    fn with(mut self, rows: BTreeMap<String, WrittenRow>) -> Result<LanguageTable, String> {
        for (name, written) in rows {
            let is_added = !self.0.is_empty() && !self.0.contains_key(&name);
            let row = self.0.entry(name.clone()).or_default();
            row.name.clone_from(&name);
            row.change(written).map_err(|why| format!("the language {name}: {why}"))?;
            if is_added && row.endings.is_empty() && !BUILD_TOOLS.contains(&name.as_str()) {
                return Err(format!("the language {name} needs endings, such as [\"rb\"]"));
            }
        }
        self.check_endings()?;
        Ok(self)
    }

    /// Fails if two languages have one ending.
    fn check_endings(&self) -> Result<(), String> {
        let mut owners = BTreeMap::new();
        for row in self.rows() {
            for ending in &row.endings {
                if let Some(other) = owners.insert(ending, &row.name) {
                    return Err(format!("both {other} and {} have the ending {ending}", row.name));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &LanguageRow> {
        self.0.values()
    }

    /// The language whose sources have this ending, in lower case.
    pub(crate) fn with_ending(&self, ending: &str) -> Option<&LanguageRow> {
        self.rows().find(|row| row.endings.iter().any(|own| own == ending))
    }

    /// One of the built-in rows, which a settings file can change but not remove.
    pub(crate) fn row(&self, name: &'static str) -> &LanguageRow {
        &self.0[name]
    }
}

impl LanguageRow {
    /// The installed programs that its lines start, such as `cc`. A blank or a relative path is
    /// something of the entry's, and is left out.
    pub(crate) fn programs(&self) -> impl Iterator<Item = &str> {
        let firsts = self.build.iter().chain([&self.command]).filter_map(|line| line.first());
        let is_the_machines = |word: &&String| {
            !word.contains('{') && (!word.contains('/') || Path::new(word).is_absolute())
        };
        firsts.filter(is_the_machines).map(String::as_str)
    }

    /// Takes over each part that is `written`.
    fn change(&mut self, written: WrittenRow) -> Result<(), String> {
        if let Some(endings) = written.endings {
            let plain = |ending: &String| ending.trim_start_matches(['*', '.']).to_lowercase();
            self.endings = endings.iter().map(plain).collect();
        }
        if let Some(main) = written.main {
            self.main = Some(Regex::new(&main).map_err(|why| format!("its main: {why}"))?);
        }
        if let Some(build) = written.build {
            let lines = match build {
                Lines::One(line) => vec![line],
                Lines::Many(lines) => lines,
            };
            self.build = lines.iter().map(|line| words(line)).collect::<Result<_, _>>()?;
            self.build.retain(|words| !words.is_empty());
        }
        if let Some(command) = written.command {
            self.command = words(&command)?;
        }
        self.env.extend(written.env.unwrap_or_default());
        self.install = written.install.or(self.install.take());
        if self.command.is_empty() {
            return Err("it needs a command, such as \"ruby {main}\"".to_owned());
        }
        Ok(())
    }
}

/// Fails if a line has a word in braces that is no blank.
fn check_blanks(line: &str) -> Result<(), String> {
    for (brace, _) in line.match_indices('{') {
        let after_brace = &line[brace + 1..];
        let name = after_brace.split('}').next().unwrap_or_default();
        let is_word = !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase());
        if is_word && !BLANKS.contains(&name) {
            let known = BLANKS.map(|blank| format!("{{{blank}}}")).join(", ");
            return Err(format!("expected one of {known}, found {{{name}}}"));
        }
    }
    Ok(())
}

/// The words of a command line, which no shell will run.
fn words(line: &str) -> Result<Vec<String>, String> {
    check_blanks(line)?;
    let words = shell_words::split(line).map_err(|why| format!("cannot read '{line}': {why}"))?;
    match words.iter().find(|word| ["&&", "||", ";", "|", ">"].contains(&word.as_str())) {
        Some(word) => Err(format!("no shell reads '{word}'; give build a list of lines")),
        None => Ok(words),
    }
}

impl Blanks {
    /// Has a blank, such as `main` for `{main}`, give way to these words.
    pub(crate) fn set(
        &mut self,
        blank: &'static str,
        words: impl IntoIterator<Item = impl Into<String>>,
    ) {
        self.0.insert(blank, words.into_iter().map(Into::into).collect());
    }

    /// Has a blank give way to no words at all.
    pub(crate) fn set_empty(&mut self, blank: &'static str) {
        self.0.insert(blank, Vec::new());
    }

    /// A command line with its blanks filled in. A blank that is a whole word becomes any number of
    /// words. One that is not set stays.
    pub(crate) fn fill(&self, line: &[String]) -> Vec<String> {
        let mut filled = Vec::new();
        for word in line {
            let blank = word.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
            match blank.and_then(|blank| self.0.get(blank)) {
                Some(words) => filled.extend_from_slice(words),
                None => filled.push(self.fill_word(word)),
            }
        }
        filled
    }

    /// One word with each blank in it replaced by that blank's words, joined by spaces.
    pub(crate) fn fill_word(&self, word: &str) -> String {
        let mut word = word.to_owned();
        for (blank, words) in &self.0 {
            word = word.replace(&format!("{{{blank}}}"), &words.join(" "));
        }
        word
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_added_or_changed_and_a_faulty_one_is_refused() {
        let text = "c.build = 'clang -o bot {sources}'\n\
                    ruby = { endings = ['.RB'], command = 'ruby {main}' }";
        let table: LanguageTable = toml::from_str(text).unwrap();
        assert_eq!(table.row("c").build, [["clang", "-o", "bot", "{sources}"]]);
        assert_eq!(table.row("c").command, ["./bot"]);
        assert_eq!(table.row("ruby").endings, ["rb"]);
        for (text, cause) in [
            ("ruby.command = 'ruby {main}'", "needs endings"),
            ("ruby.endings = ['rb']", "needs a command"),
            ("c.command = './bot {mian}'", "found {mian}"),
            ("c.build = 'a && b'", "list of lines"),
            ("c.endings = ['py']", "both c and python"),
            ("c.comand = 'x'", "comand"),
        ] {
            let error = toml::from_str::<LanguageTable>(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
