//! The sample match, its pages, and the outside programs that some tests need.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Ran, gobeta};

pub const SAMPLE: &str = "fixtures/matches/v1";
pub const SAVED: &str = "fixtures/saved/v1.json";

pub fn run(args: &[&str]) -> Ran {
    Ran::of(gobeta().args(args))
}

pub fn word(path: &Path) -> &str {
    path.to_str().unwrap()
}

pub fn sample_games() -> Vec<Value> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(SAMPLE).join("games.jsonl");
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The position before each move of a record, and then the last one.
pub fn positions(game: &Value) -> Vec<gobeta::Position> {
    let mut all = vec![game["fen"].as_str().unwrap().parse::<gobeta::Position>().unwrap()];
    for hole in game["moves"].as_array().unwrap() {
        all.push(all[all.len() - 1].play(hole.to_string().parse().unwrap()).unwrap());
    }
    all
}

/// Writes `games` into `folder` as a whole match, and makes a page of them there.
pub fn page_of(games: &[Value], folder: &Path, flags: &[&str]) -> (PathBuf, Ran) {
    let (file, page) = (folder.join("games.jsonl"), folder.join("page.html"));
    let line = |game: &Value| {
        let mut game = game.clone();
        game["planned"] = games.len().into();
        format!("{game}\n")
    };
    std::fs::write(&file, games.iter().map(line).collect::<String>()).unwrap();
    let ran = Ran::of(gobeta().args(["report", word(&file), "--html", word(&page)]).args(flags));
    (page, ran)
}

/// The program named by `variable`, or else the first of `names` on the PATH. If there is none, the
/// test is skipped and says so. CI sets the variable, so that it cannot skip.
pub fn tool(variable: &str, names: &[&str]) -> Option<PathBuf> {
    let on_path = || names.iter().find_map(|name| which::which(name).ok());
    let found = std::env::var_os(variable).map(PathBuf::from).or_else(on_path);
    if found.is_none() {
        // Unlike `eprintln!`, this is not captured by the test runner.
        let (test, name) = (std::thread::current(), names[0]);
        let test = test.name().unwrap_or("a test");
        let _ = writeln!(std::io::stderr(), "SKIPPED {test}: install {name}, or set {variable}");
    }
    found
}
