//! Which program a command starts, and the cause that is given if it cannot.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common::{GOBETA, Ran, gobeta};

/// Another process writes it, since a file that this one has open cannot be run, and tests fork.
fn program(path: &Path, text: &str) {
    let write = "printf %s \"$1\" > \"$0\"; chmod +x \"$0\"";
    Ran::of(Command::new("sh").args(["-c", write]).arg(path).arg(text)).assert(0, &[]);
}

#[test]
fn a_script_that_cannot_start_gets_the_real_cause() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("t.ugi"), "> isready\n< readyok\n").unwrap();
    for (command, text, cause) in [
        ("./bot", "#!/bin/sh\r\nexit\r\n", "Windows line ends (CRLF)"),
        ("./bot", "#!/usr/bin/env sh\r\nexit\r\n", "Windows line ends (CRLF)"),
        ("sh bot", "cd .\r\nexit\r\n", "Windows line ends (CRLF)"),
        ("./bot", "\u{feff}#!/bin/sh\nexit\n", "byte-order mark"),
        ("./bot", "#!/no/such/python -u\n", "/no/such/python, is missing"),
        ("bot -x", "#!/bin/sh\n", "write ./bot"),
        ("./t.ugi", "", "chmod +x"),
        ("/", "", "it is a folder"),
    ] {
        program(&folder.path().join("bot"), text);
        let words = ["check", "t.ugi", "--engine", command];
        Ran::of(gobeta().current_dir(&folder).args(words)).assert(2, &["cannot start", cause]);
    }
}

#[test]
fn an_engine_with_a_folder_runs_no_program_by_a_guess() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("entry")).unwrap();
    for name in ["ours", "entry/sh", "entry/bot"] {
        program(&folder.path().join(name), &format!("#!/bin/sh\nexec '{GOBETA}'\n"));
    }
    for (command, code, said) in [
        ("sh -c ./bot", 2, "both on the PATH and in entry"),
        ("./ours", 2, "not found from its folder"),
        ("./sh", 0, ""),
        ("bot", 0, ""),
    ] {
        let out = tempfile::tempdir().unwrap();
        let mut call = gobeta();
        call.args(["match", "--engine", command, "dir=entry", "--engine", GOBETA]);
        call.args(["--depth=1", "--hash=1", "--games=2", "--out"]).arg(out.path());
        Ran::of(call.current_dir(&folder)).assert(code, &[said]);
    }
}
