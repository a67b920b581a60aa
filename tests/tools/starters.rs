//! `gobeta starter`: each bot is built and used as its README says. Also the bots in the docs.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common::samples::{run, tool, word};
use crate::common::{GOBETA, Ran, pipe};

/// Wide enough that only a fault can miss a time limit.
pub const RELAXED: &str = "--margin 60000 --timeout 60000";

/// Runs a script in `folder`, with the program on the PATH.
pub fn shell(folder: &Path, script: &str) -> Ran {
    let path = Path::new(GOBETA).parent().unwrap().display();
    let mut shell = Command::new("sh");
    shell.env("PATH", format!("{path}:{}", std::env::var("PATH").unwrap()));
    Ran::of(shell.args(["-ec", script]).current_dir(folder).env_remove("CARGO_TARGET_DIR"))
}

fn block<'a>(page: &'a str, language: &str, number: usize) -> &'a str {
    page.split(&format!("```{language}\n")).nth(number).unwrap().split_once("```").unwrap().0
}

/// Counts from every position of the known turns, which has the endless relays, and at the limit on turns.
fn perfts() -> String {
    let turns = include_str!("../../fixtures/rules/turns.tsv").lines().skip(1);
    let starts = turns.map(|row| row.split('\t').next().unwrap()).filter(|it| !it.contains('?'));
    let limit = [
        "3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p1 198",
        "2,1,1,0,0,0,0,0,1/1,1,0,0,0,0,0,1,1 p2 199",
    ];
    starts.chain(limit).map(|start| format!("position fen {start}\nperft 3\n")).collect()
}

fn try_starter(language: &str, variable: &str, program: &str, engine: &str) {
    let Some(found) = tool(variable, &[program]) else { return };
    let folder = tempfile::tempdir().unwrap();
    let folder = &folder.path().join("my bot");
    run(&["starter", language, word(folder)]).assert(0, &["gobeta play --engine"]);
    let with_tool =
        |text: &str| text.replace(&format!("{program} "), &format!("{} ", word(&found)));
    let readme = fs::read_to_string(folder.join("README.md")).unwrap();
    let script = with_tool(block(&readme, "sh", 1))
        .replace("--for match", &format!("--for match --strict {RELAXED}"))
        .replace("--games 20", &format!("--games 4 --fail-on-forfeit {RELAXED}"));
    let said = ["bestmove 1", "response 33830", ": fit to enter", "normal 4", "Your pick"];
    shell(folder, &script).assert(0, &said);

    let engine = with_tool(engine);
    fs::write(folder.join("perfts"), perfts()).unwrap();
    let ours: Vec<String> =
        pipe(perfts()).into_iter().filter(|it| it.starts_with("response")).collect();
    let theirs = shell(folder, &format!("{engine} < perfts")).stdout;
    assert!(ours.len() > 300);
    assert_eq!(theirs.lines().collect::<Vec<_>>(), ours);
    let others = ["match simple --only depth,race", "match show-pick --only sealed-pick,race"];
    for runner in ["cutegames"].into_iter().chain(others) {
        let script =
            format!("gobeta compliance --for {runner} --strict {RELAXED} --engine '{engine}'");
        shell(folder, &script).assert(0, &[" 0 failed"]);
    }
    let plain = format!("gobeta compliance {RELAXED} --engine '{engine}'");
    shell(folder, &plain).assert(0, &["lacks stop", " 0 failed", ": fit to enter"]);
}

#[test]
fn the_python_starter_knows_the_rules_and_plays() {
    try_starter("python", "GOBETA_PYTHON", "python3", "python3 bot.py");
}

#[test]
fn the_javascript_starter_knows_the_rules_and_plays() {
    try_starter("javascript", "GOBETA_NODE", "node", "node bot.js");
}

#[test]
fn the_c_starter_knows_the_rules_and_plays() {
    try_starter("c", "GOBETA_CC", "cc", "./bot");
}

#[test]
fn the_cpp_starter_knows_the_rules_and_plays() {
    try_starter("c++", "GOBETA_CXX", "c++", "./bot");
}

#[test]
fn the_java_starter_knows_the_rules_and_plays() {
    try_starter("java", "GOBETA_JAVAC", "javac", "java -cp classes Bot");
}

#[test]
fn the_rust_starter_knows_the_rules_and_plays() {
    try_starter("rust", "CARGO", "cargo", "target/release/bot");
}

#[test]
fn a_starter_replaces_nothing_and_is_written_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, mine) = (folder.path(), ["Cargo.toml", "README.md"]);
    mine.iter().for_each(|name| fs::write(folder.join(name), "mine").unwrap());
    std::os::unix::fs::symlink("elsewhere", folder.join("bot.c")).unwrap();
    run(&["starter", "rust", word(folder)]).assert(2, &["Cargo.toml exists already"]);
    run(&["starter", "c", word(folder)]).assert(2, &["bot.c exists already"]);
    run(&["starter", "c", word(&folder.join("README.md"))]).assert(2, &["expected a folder"]);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 3);

    run(&["starter", "python", word(folder)]).assert(0, &["python3 bot.py"]);
    assert!(folder.join("bot.py").is_file());
    assert_eq!(mine.map(|name| fs::read_to_string(folder.join(name)).unwrap()), ["mine"; 2]);
}

#[test]
fn the_bots_in_the_docs_are_fit_and_the_five_line_one_plays_everywhere() {
    let Some(python) = tool("GOBETA_PYTHON", &["python3"]) else { return };
    let (page, folder) = (include_str!("../../docs/bots.md"), tempfile::tempdir().unwrap());
    let (five, folder) = (block(page, "python", 1), folder.path());
    assert_eq!(five.lines().count(), 5);
    fs::write(folder.join("five.py"), five).unwrap();
    let engine = format!("--engine '{} five.py'", word(&python));
    let suite = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/suites/endings.tsv");
    let script = format!(
        "gobeta compliance --for match {engine} simple {RELAXED}
         gobeta match {engine} simple --engine gobeta --depth 1 --games 2 --passing --out games
         gobeta suite '{suite}' {engine} simple --depth 1 --min 10%
         echo 4 | gobeta play {engine} simple margin=60000"
    );
    let ran = shell(folder, &script);
    ran.assert(0, &[": fit to enter", "normal 2", " right (", "The race: p1 picked 4"]);
    assert!(!ran.stdout.contains("ended with"), "{ran:?}");
    let forgetful = format!("gobeta compliance --for match {engine} {RELAXED} --only depth");
    shell(folder, &forgetful).assert(1, &["IndexError", "put 'simple' after its command"]);
    let broken = "while read c r; do case $c in ugi) echo ugiok;; isready) echo readyok;; go) FAULT;; esac; done";
    let check = |fault: &str, flags: &str| {
        fs::write(folder.join("broken.sh"), broken.replace("FAULT", fault)).unwrap();
        shell(folder, &format!("gobeta compliance --for match --engine 'sh broken.sh' {flags}"))
    };
    let crashed = check("echo typo >&2; exit 1", RELAXED);
    crashed.assert(1, &["typo", "it crashes as above"]);
    assert!(
        crashed.stdout.matches("to mend").count() == 1 && !crashed.stdout.contains("'simple'"),
        "{crashed:?}"
    );
    check(":", "--only movetime").assert(1, &["to mend: flush"]);

    run(&["starter", "python", word(folder)]).assert(0, &[]);
    let starter = fs::read_to_string(folder.join("bot.py")).unwrap();
    let (start, end) =
        (starter.find("def evaluate").unwrap(), starter.find("# The rules").unwrap());
    let better = [&starter[..start], block(page, "python", 2), &starter[end..]].concat();
    fs::write(folder.join("bot.py"), better).unwrap();
    let script =
        format!("gobeta compliance --for match --engine '{} bot.py' {RELAXED}", word(&python));
    shell(folder, &script).assert(0, &[": fit to enter"]);
}
