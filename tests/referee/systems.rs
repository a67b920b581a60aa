//! What must work alike on every system.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::tempdir;

use crate::common::place::wait_until;
use crate::common::samples::tool;
use crate::common::{GOBETA, Ran, gobeta, path_with_gobeta};

const RELAXED: &str = "--margin 60000 --timeout 60000";
const PYTHONS: &[&str] = if cfg!(windows) { &["python", "py"] } else { &["python3"] };

/// The program in `folder`, with itself on the PATH.
fn command(folder: &Path, words: &str) -> Command {
    let mut command = gobeta();
    command.args(shell_words::split(words).unwrap());
    command.current_dir(folder).env("PATH", path_with_gobeta());
    command
}

fn run(folder: &Path, words: &str) -> Ran {
    Ran::of(&mut command(folder, words))
}

/// The number and the moves of each game that is stored whole.
fn games(out: &Path) -> Vec<String> {
    let text = fs::read_to_string(out.join("games.jsonl")).unwrap_or_default();
    let mut games = Vec::new();
    for game in text.lines().flat_map(serde_json::from_str::<serde_json::Value>) {
        games.push(format!("{} {}", game["game"], game["moves"]));
    }
    games.sort();
    games
}

#[test]
fn a_match_that_is_killed_resumes_to_the_same_games() {
    let root = tempdir().unwrap();
    let root = root.path();
    let words = "match --engine gobeta name=a --engine gobeta name=b --depth 2 --hash 1 \
                 --option Seed=1 --seed 1 --openings builtin --games 60 --out";
    let mut killed = command(root, &format!("{words} killed"));
    let mut killed = killed.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| !games(&root.join("killed")).is_empty());
    killed.kill().unwrap();
    killed.wait().unwrap();
    run(root, &format!("{words} killed")).assert(0, &[]);
    run(root, &format!("{words} whole")).assert(0, &[]);
    assert_eq!(games(&root.join("whole")).len(), 60);
    assert_eq!(games(&root.join("killed")), games(&root.join("whole")));
}

#[test]
fn the_c_starter_is_built_as_its_readme_says_and_is_fit_to_enter() {
    let Some(_) = tool("GOBETA_CC", &["cc", "gcc"]) else { return };
    let root = tempdir().unwrap();
    let folder = &root.path().join("my bot");
    let readme = run(root.path(), "starter c 'my bot'").stdout;
    let build = readme.lines().find(|line| line.contains(" -o bot ")).unwrap();
    let build = Vec::from_iter(build.split(' '));
    Ran::of(Command::new(which::which(build[0]).unwrap()).args(&build[1..]).current_dir(folder))
        .assert(0, &[]);
    let compliance = format!("compliance --for match --engine ./bot {RELAXED}");
    run(folder, &compliance).assert(0, &[": fit to enter"]);
    let check = format!("contest 'my bot' --check --depth 1 --handshake 60000 {RELAXED}");
    run(root.path(), &check).assert(0, &["my bot is fit to play"]);
}

#[test]
fn the_python_starter_is_fit_to_enter_by_the_manuals_commands() {
    let Some(_) = tool("GOBETA_PYTHON", PYTHONS) else { return };
    let root = tempdir().unwrap();
    let folder = &root.path().join("mine");
    run(root.path(), "starter python mine").assert(0, &[]);
    let script = Path::new(".").join("bot.py");
    let engine = format!("--engine 'python3 {}'", script.display());
    let compliance = format!("compliance --for match {engine} --only depth {RELAXED}");
    run(folder, &compliance).assert(0, &[" 0 failed"]);
    let check = format!("contest mine --check --depth 1 --handshake 60000 {RELAXED}");
    run(root.path(), &check).assert(0, &["mine is fit to play"]);
}

#[test]
fn with_no_sandbox_ones_own_entry_is_checked_and_a_contests_is_not() {
    let root = tempdir().unwrap();
    let root = root.path();
    for folder in ["mine", "cup/entries/theirs"] {
        fs::create_dir_all(root.join(folder)).unwrap();
        let program = std::path::absolute(GOBETA).unwrap();
        let settings = format!("command = \'\'\'\"{}\"\'\'\'", program.display());
        fs::write(root.join(folder).join("entry.toml"), settings).unwrap();
    }
    let check = |entry: &str| {
        let mut check = command(
            root,
            &format!("contest {entry} --check --depth 1 --handshake 60000 {RELAXED}"),
        );
        Ran::of(check.env("PATH", root.join("no-programs")))
    };
    let said = ["no sandbox here", "mine is fit to play", "could not try:\n  the sandbox"];
    check("mine").assert(0, &said);
    check("cup/entries/theirs").assert(2, &["the sandbox does not work here", "--trust"]);
}

/// The engine's child keeps a file locked, so the lock tells whether it still runs.
#[test]
fn what_an_engine_starts_ends_when_gobeta_is_killed() {
    let root = tempdir().unwrap();
    let root = root.path();
    let child = "gobeta solve startpos --hash 1 --checkpoint work --checkpoint-every 5";
    fs::write(root.join("bot.cmd"), format!("@{child}\r\n")).unwrap();
    fs::write(root.join("bot.sh"), format!("{child} & wait")).unwrap();
    fs::write(root.join("t.ugi"), "> isready\n! within 600000\n< readyok\n").unwrap();
    let mut check = command(root, "check t.ugi --engine");
    check.arg(if cfg!(windows) { "bot" } else { "sh bot.sh" });
    let mut check = check.stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| root.join("work").exists());
    let lock = File::options().write(true).open(root.join(".work.lock")).unwrap();
    assert!(lock.try_lock().is_err());
    check.kill().unwrap();
    check.wait().unwrap();
    wait_until(|| lock.try_lock().is_ok());
}

#[cfg(windows)]
#[test]
fn a_command_is_read_as_people_type_it_on_windows() {
    let root = tempdir().unwrap();
    let root = root.path();
    fs::create_dir(root.join("my bots")).unwrap();
    fs::copy(GOBETA, root.join("bot.exe")).unwrap();
    fs::copy(GOBETA, root.join(r"my bots\other.exe")).unwrap();
    fs::write(root.join("launcher.cmd"), "@bot.exe\r\n").unwrap();
    fs::write(root.join("bot.py"), "print()").unwrap();
    fs::write(root.join("t.ugi"), "> isready\n< readyok\n").unwrap();
    let check = |engine: &str| {
        let mut check = command(root, "check t.ugi --margin 60000 --engine");
        Ran::of(check.arg(engine).env("BOTS", root.join("my bots")))
    };
    for engine in ["bot", r".\bot", r#"".\my bots\other""#, r"%BOTS%\other.exe", "launcher"] {
        check(engine).assert(0, &["1 passed"]);
    }
    check("bot.py").assert(2, &["name its interpreter"]);
}

#[test]
fn a_starters_workflow_pins_this_version_and_needs_no_variable() {
    let root = tempdir().unwrap();
    run(root.path(), "starter c . --ci").assert(0, &[]);
    let read = |name: &str| fs::read_to_string(root.path().join(name)).unwrap();
    let workflow = read(".github/workflows/bot.yml");
    assert!(workflow.contains(concat!("GOBETA_TAG: \"v", env!("CARGO_PKG_VERSION"), "\"")));
    assert!(!workflow.contains("vars.") && !workflow.contains("@REPOSITORY@"));
    assert!(!read("ci.sh").contains('\r'));
    assert_eq!(read(".gitattributes"), "/ci.sh text eol=lf\n");
}
