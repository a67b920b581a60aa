//! What each language's starter is made of.

use std::sync::LazyLock;

use clap::ValueEnum;

use super::language_table::{Blanks, LanguageTable};
use crate::referee::process::local_name;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Language {
    #[value(alias = "py")]
    Python,
    #[value(alias = "js")]
    Javascript,
    C,
    #[value(alias = "c++")]
    Cpp,
    Rust,
    Java,
}

pub(crate) struct Starter {
    /// Each file's path and text. The bot's source comes first.
    pub(crate) files: &'static [(&'static str, &'static str)],
    needs: &'static str,
    pub(crate) build: Option<&'static str>,
    /// The file or folder that building or running it makes.
    pub(crate) output: Option<&'static str>,
    /// The bot's command line, in its own folder.
    pub(crate) run: &'static str,
}

const PACKAGE_JSON: &str = "{\n  \"private\": true,\n  \"type\": \"module\"\n}\n";
/// With a workspace of its own, it also builds inside another project's folder.
const CARGO_TOML: &str =
    "[package]\nname = \"bot\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[workspace]\n";

/// How a contest builds and starts one starter.
struct StarterLines {
    build: Option<String>,
    run: String,
}

/// In the order of `Language`'s variants.
static LINES: LazyLock<Vec<StarterLines>> = LazyLock::new(|| {
    let table = LanguageTable::default();
    Language::value_variants().iter().map(|language| language.lines(&table)).collect()
});

impl Language {
    /// The files and the commands of this language's starter bot.
    pub(crate) fn starter(self) -> Starter {
        let lines = &LINES[self as usize];
        Starter {
            files: self.files(),
            needs: self.needs(),
            build: lines.build.as_deref(),
            output: self.output(),
            run: &lines.run,
        }
    }

    /// Each file's path and text. The bot's source comes first.
    fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Language::Python => &[("bot.py", include_str!("bots/bot.py"))],
            Language::Javascript => {
                &[("bot.js", include_str!("bots/bot.js")), ("package.json", PACKAGE_JSON)]
            }
            Language::C => &[("bot.c", include_str!("bots/bot.c"))],
            Language::Cpp => &[("bot.cpp", include_str!("bots/bot.cpp"))],
            Language::Java => &[("Bot.java", include_str!("bots/Bot.java"))],
            Language::Rust => {
                &[("src/main.rs", include_str!("bots/bot.rs")), ("Cargo.toml", CARGO_TOML)]
            }
        }
    }

    /// What must be installed to run the starter, in words for its README.
    fn needs(self) -> &'static str {
        match self {
            Language::Python => "Python 3",
            Language::Javascript => "Node.js",
            Language::C => "a C11 compiler",
            Language::Cpp => "a C++20 compiler",
            Language::Java => "a JDK, 17 or later",
            Language::Rust => "Rust",
        }
    }

    /// The file or folder that building or running the starter makes, if any.
    fn output(self) -> Option<&'static str> {
        match self {
            Language::Python => Some("__pycache__"),
            Language::Javascript => None,
            Language::C | Language::Cpp => Some("bot"),
            Language::Java => Some("classes"),
            Language::Rust => Some("target"),
        }
    }

    /// The lines of the language's row of the table, filled in for its starter.
    fn lines(self, table: &LanguageTable) -> StarterLines {
        let row = table.row(match self {
            Language::Python => "python",
            Language::Javascript => "javascript",
            Language::C => "c",
            Language::Cpp => "cpp",
            Language::Java => "java",
            Language::Rust => "cargo",
        });
        let (source, _) = self.files()[0];
        let mut blanks = Blanks::default();
        blanks.set("main", [if self == Language::Java { "Bot" } else { source }]);
        blanks.set("sources", [source]);
        blanks.set_empty("libraries");
        blanks.set("classpath", ["classes"]);
        blanks.set_empty("target");
        blanks.set("program", ["target/release/bot"]);
        // No word of these lines needs quotes.
        let line = |words: &Vec<String>| blanks.fill(words).join(" ");
        StarterLines { build: row.build.first().map(line), run: line(&row.command) }
    }
}

/// Whether this is a starter's bot with nothing changed.
pub(crate) fn is_starter_source(text: &str) -> bool {
    Language::value_variants().iter().any(|language| {
        let (_, source) = language.files()[0];
        source.lines().eq(text.lines())
    })
}

impl Starter {
    /// What is made anew on each machine, and so must not be committed.
    pub(crate) fn gitignore(&self) -> String {
        let ignored = self.output.into_iter().chain(["*.exe", "games", "ci-results"]);
        ignored.map(|name| format!("/{name}\n")).collect()
    }

    /// How to build, try and enter the bot, in this system's shell.
    pub(crate) fn readme(&self) -> String {
        let build = match self.build {
            Some(line) => format!("# Build it, and again after each change.\n{}\n", as_typed(line)),
            None => String::new(),
        };
        let run = as_typed(self.run);
        let (source_path, _) = self.files[0];
        include_str!("readme.md")
            .replace("SHELL", if cfg!(windows) { "powershell" } else { "sh" })
            .replace("SOURCE", source_path)
            .replace("NEEDS", self.needs)
            .replace("BUILD\n", &build)
            .replace("ASK", &printing("position startpos moves 4 18", "go movetime 100"))
            .replace("COUNT", &printing("position startpos", "perft 5"))
            .replace("ENGINE", &as_one_word(&run))
            .replace("RUN", &run)
    }
}

/// A line of the table, with the name that its program has on this system.
fn as_typed(line: &str) -> String {
    match line.split_once(' ') {
        Some((program, arguments)) => format!("{} {arguments}", local_name(program)),
        None => line.to_owned(),
    }
}

/// A line in the quotes that make it one word in this system's shell.
fn as_one_word(line: &str) -> String {
    if cfg!(windows) {
        // `cmd` knows no single quotes.
        format!("\"{line}\"")
    } else {
        shell_words::quote(line).into_owned()
    }
}

/// A command that prints two lines.
fn printing(first: &str, second: &str) -> String {
    if cfg!(windows) {
        format!("'{first}', '{second}'")
    } else {
        format!("printf '{first}\\n{second}\\n'")
    }
}
