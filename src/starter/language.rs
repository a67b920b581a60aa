//! What each language's starter is made of.

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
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

pub(super) struct Starter {
    /// Each file's path and text. The bot's source comes first.
    pub(super) files: &'static [(&'static str, &'static str)],
    needs: &'static str,
    pub(super) build: Option<&'static str>,
    /// The file or folder that building or running it makes.
    pub(super) output: Option<&'static str>,
    /// The bot's command line, in its own folder.
    pub(super) run: &'static str,
}

const PACKAGE_JSON: &str = "{\n  \"private\": true,\n  \"type\": \"module\"\n}\n";
/// With a workspace of its own, it also builds inside another project's folder.
const CARGO_TOML: &str =
    "[package]\nname = \"bot\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[workspace]\n";

impl Language {
    pub(super) fn starter(self) -> Starter {
        match self {
            Language::Python => Starter {
                files: &[("bot.py", include_str!("bots/bot.py"))],
                needs: "Python 3",
                build: None,
                output: Some("__pycache__"),
                run: "python3 bot.py",
            },
            Language::Javascript => Starter {
                files: &[("bot.js", include_str!("bots/bot.js")), ("package.json", PACKAGE_JSON)],
                needs: "Node.js",
                build: None,
                output: None,
                run: "node bot.js",
            },
            Language::C => Starter {
                files: &[("bot.c", include_str!("bots/bot.c"))],
                needs: "a C11 compiler",
                build: Some("cc -O2 -o bot bot.c"),
                output: Some("bot"),
                run: "./bot",
            },
            Language::Cpp => Starter {
                files: &[("bot.cpp", include_str!("bots/bot.cpp"))],
                needs: "a C++17 compiler",
                build: Some("c++ -std=c++17 -O2 -o bot bot.cpp"),
                output: Some("bot"),
                run: "./bot",
            },
            Language::Java => Starter {
                files: &[("Bot.java", include_str!("bots/Bot.java"))],
                needs: "a JDK, 17 or later",
                build: Some("javac -d classes Bot.java"),
                output: Some("classes"),
                run: "java -cp classes Bot",
            },
            Language::Rust => Starter {
                files: &[("src/main.rs", include_str!("bots/bot.rs")), ("Cargo.toml", CARGO_TOML)],
                needs: "Rust",
                build: Some("cargo build --release"),
                output: Some("target"),
                run: "target/release/bot",
            },
        }
    }
}

impl Starter {
    /// What is made anew on each machine, and so must not be committed.
    pub(super) fn gitignore(&self) -> String {
        let ignored = self.output.into_iter().chain(["games", "ci-results"]);
        ignored.map(|name| format!("/{name}\n")).collect()
    }

    /// How to build, try and enter the bot.
    pub(super) fn readme(&self) -> String {
        let build = |line| format!("# Build it, and again after each change.\n{line}\n");
        include_str!("readme.md")
            .replace("SOURCE", self.files[0].0)
            .replace("NEEDS", self.needs)
            .replace("BUILD\n", &self.build.map(build).unwrap_or_default())
            .replace("ENGINE", &shell_words::quote(self.run))
            .replace("RUN", self.run)
    }
}
