//! The help, the completions, the client in the docs, and what only a real terminal shows.

use std::process::Command;

use crate::common::samples::{run, tool};
use crate::common::{GOBETA, Ran};

fn python() -> Option<Command> {
    tool("GOBETA_PYTHON", &["python3"]).map(Command::new)
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let help = run(&["--help"]).stdout;
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<&str> = names.filter(|name| !["", "help"].contains(name)).collect();
    assert!(names.contains(&"play"), "{help}");
    for name in &names {
        run(&[name, "--help"]).assert(0, &["Example", &format!("gobeta {name}")]);
    }
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        run(&["completions", shell]).assert(0, &[&names[..], &["replays"]].concat());
    }
}

#[test]
fn the_client_in_the_docs_plays_a_game() {
    let Some(mut python) = python() else { return };
    let page = include_str!("../../docs/python.md");
    let client = page.split_once("```python").unwrap().1.split_once("```").unwrap().0;
    // Isolated and without site packages, it has the standard library alone.
    let ran = Ran::of(python.args(["-I", "-S", "-c", client, GOBETA]));
    ran.assert(0, &["moves: ", "refused: "]);
    let field = |name| ran.stdout.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    let start = gobeta::Position::start(gobeta::Start::Simultaneous);
    let end =
        field("moves: ").split(' ').fold(start, |at, hole| at.play(hole.parse().unwrap()).unwrap());
    assert_eq!(field("result: "), end.outcome(gobeta::Leftovers::Uncounted).unwrap().to_string());
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_a_hint_line_editing_and_colour() {
    let on_terminal = |args: &str, no_color: &str, dialogue: &[&str]| {
        let mut python = python()?;
        python.args(["-c", include_str!("terminal.py"), GOBETA, args]).args(dialogue);
        python.env("TERM", "xterm").env("NO_COLOR", no_color);
        Some(Ran::of(python.env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE")))
    };
    let Some(engine) = on_terminal("", "", &["", "quit\n"]) else { return };
    assert!(
        engine.stderr.contains("'help'") && engine.stderr.contains("'gobeta play'"),
        "{engine:?}"
    );
    assert_eq!(engine.stderr.lines().count(), 1);
    assert_eq!(run(&[]).stderr, "", "a runner's pipe gets no hint");

    // Ctrl-A goes to the start of the line, and Ctrl-D ends the input.
    let dialogue = ["9)> ", "ules\x01r\r", "exactly four", "", "9)> ", "\x04"];
    for no_color in ["", "1"] {
        let game = on_terminal("play --pace 0", no_color, &dialogue).unwrap();
        game.assert(0, &["exactly four"]);
        assert_eq!(game.stdout.contains("\x1b[36m"), no_color.is_empty(), "{game:?}");
    }

    let ctrl_c = |dialogue| on_terminal("play --pace 10000 --start alternating", "1", dialogue);
    ctrl_c(&["9)> ", "\x03"]).unwrap().assert(0, &[]);
    ctrl_c(&["9)> ", "1\r", "Lap 1", "\x03"]).unwrap().assert(130, &["To go on from here"]);
}
