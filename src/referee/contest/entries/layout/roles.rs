//! What people's names for files and folders say that they are for.

use crate::referee::contest::entries::paths::{folder_of, stem_of};

const MAIN_NAMES: [&str; 5] = ["main", "__main__", "bot", "mybot", "index"];
const TESTS: &str = "test tests testing spec specs conftest unittest unittests";
const COPIES: &str = "old older backup backups bak archive archived legacy previous copy deprecated \
    releases versions";
const SPARRING: &str = "baseline baselines opponent opponents sparring rival rivals reference \
    example examples sample samples starter template demo demos";
const LIBRARIES: &str = "vendor third thirdparty 3rdparty external extern deps";
/// The words of a tool's name, or of its folder's.
const TOOLS: &str = "train trainer training tune tuner tuning learn selfplay datagen bench benches \
    benchmark benchmarks perft arena referee match compare plot analyse analyze \
    analysis gui human debug profile setup build config tools scripts experiments notebooks docs";
/// The words of a weak bot's name.
const WEAK_BOTS: &str = "random greedy dummy naive";

/// From the likeliest to be the bot, to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FileRole {
    Own,
    /// Its name suggests another job, but it could be the bot.
    Tool,
    /// A test, an old copy, or something in a folder of other people's programs.
    Spare,
}

/// What a file is for, by its path. `top` holds all the sources, so its own name says nothing.
pub(super) fn role(path: &str, top: &str) -> FileRole {
    let folders = words(folder_of(path.strip_prefix(top).unwrap_or(path)));
    let name = words(stem_of(path));
    // Java's packages are often `com.example`.
    let is_package = path.contains("com/example/") || path.contains("org/example/");
    let is_sparring = has_any(&folders, &[SPARRING]) && !is_package;
    if has_any(&folders, &[TESTS, COPIES, LIBRARIES]) || is_sparring {
        return FileRole::Spare;
    }
    if has_any(&name, &[TESTS, COPIES]) {
        return FileRole::Spare;
    }
    if has_any(&folders, &[TOOLS, WEAK_BOTS]) || has_any(&name, &[TOOLS, WEAK_BOTS, SPARRING]) {
        return FileRole::Tool;
    }
    FileRole::Own
}

/// Whether a name, such as that of a makefile's target, suggests tests or checks.
pub(super) fn is_test(name: &str) -> bool {
    has_any(&words(name), &[TESTS, "check lint"])
}

/// Whether it has a name that people give to the file where a program starts.
pub(super) fn has_main_name(path: &str) -> bool {
    let stem = stem_of(path).to_lowercase();
    MAIN_NAMES.contains(&stem.as_str()) || stem == "my_bot"
}

/// Whether any of the `words` is in one of the `lists`, each of which has spaces between its words.
fn has_any(words: &[String], lists: &[&str]) -> bool {
    let mut listed = lists.iter().flat_map(|list| list.split_whitespace());
    listed.any(|listed| words.iter().any(|word| word == listed))
}

/// A name's words, in lower case. `RandomBot`, `random_bot` and `randombot` have the same two.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for letter in name.chars() {
        if letter.is_uppercase() && last.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        last = letter;
    }
    let spaced = spaced.to_lowercase().replace("bot", " bot").replace("agent", " agent");
    spaced.split_whitespace().map(str::to_owned).collect()
}
