//! Runs the manual's `console` blocks, and compares what they print with what they show.
//!
//! - A line that begins with `$ ` is a command. It goes on after a `\`, and through a here-document.
//! - The lines after a command are its standard output and error together. There, a line `...`
//!   stands for any lines, and `[..]` for any text within a line.
//! - A command must succeed, unless the page shows some of what it prints, or `echo $?` follows.
//! - One `sh` runs all the commands of a page, in a new folder that has only a link to `fixtures`.
//! - A page with `<!-- needs: COMMAND -->` is skipped where that command fails, but never in CI.
//!
//! `GOBETA_PAGE=match.md` runs only that page.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use rayon::prelude::*;
use regex_lite::Regex;

use crate::common::GOBETA;
use crate::page::{Block, Page, ROOT, assert_none};
use crate::pattern::{ANY_LINES, fits};

const PROMPT: &str = "$ ";

struct Example {
    line: usize,
    command: String,
    shown: String,
}

struct Outcome {
    printed: String,
    has_succeeded: bool,
}

impl Example {
    fn all_in(block: &Block) -> Vec<Example> {
        let here_document = Regex::new(r#"<<\s*['"]?(\w+)"#).unwrap();
        let mut examples: Vec<Example> = Vec::new();
        let mut lines = (block.code.line..).zip(block.code.text.lines());
        while let Some((line, text)) = lines.next() {
            let Some(start) = text.strip_prefix(PROMPT) else {
                let example = examples.last_mut().expect("a console block begins with a command");
                example.shown.push_str(&format!("{text}\n"));
                continue;
            };
            let mut command = start.to_owned();
            let last_line = here_document.captures(start).map(|found| format!("\n{}", &found[1]));
            while command.ends_with('\\')
                || last_line.as_ref().is_some_and(|last| !command.ends_with(last))
            {
                let (_, more) = lines.next().expect("a command ends within its block");
                command.push_str(&format!("\n{more}"));
            }
            examples.push(Example { line, command, shown: String::new() });
        }
        examples
    }

    fn shows_output(&self) -> bool {
        self.shown.lines().any(|line| !["", ANY_LINES].contains(&line.trim()))
    }
}

/// A shell that finds the gobeta under test first.
fn shell() -> Command {
    let mut folders = vec![Path::new(GOBETA).parent().unwrap().to_owned()];
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap()));
    let mut shell = Command::new("sh");
    shell.env("PATH", env::join_paths(folders).unwrap()).stdin(Stdio::null());
    for variable in ["RUST_LOG", "COLUMNS", "CLICOLOR_FORCE", "GITHUB_STEP_SUMMARY"] {
        shell.env_remove(variable);
    }
    shell
}

/// The first command that the page needs, and that fails on this machine.
fn unmet_need(page: &Page) -> Option<&str> {
    let comments = page.html.iter().map(|html| html.trim());
    let mut needs = comments.filter_map(|it| it.strip_prefix("<!-- needs:")?.strip_suffix("-->"));
    needs.find(|need| !shell().args(["-c", need]).output().unwrap().status.success())
}

fn run(examples: &[Example]) -> Vec<Outcome> {
    let folder = tempfile::tempdir().unwrap();
    let outputs = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(Path::new(ROOT).join("fixtures"), folder.path().join("fixtures"))
        .unwrap();
    let mut script = String::new();
    for Example { line, command, .. } in examples {
        script.push_str(&format!("{{ {command}\n}} >\"$OUTPUTS/{line}\" 2>&1\n"));
        // The next command may ask for the exit code.
        script.push_str(&format!("last=$?; echo $last >\"$OUTPUTS/{line}.code\"; (exit $last)\n"));
    }
    let mut shell = shell();
    shell.args(["-c", &script]).current_dir(&folder).env("OUTPUTS", outputs.path());
    shell.status().unwrap();

    let read = |name: String| fs::read_to_string(outputs.path().join(name)).unwrap_or_default();
    let outcome = |example: &Example| Outcome {
        printed: read(example.line.to_string()),
        has_succeeded: read(format!("{}.code", example.line)).trim() == "0",
    };
    examples.iter().map(outcome).collect()
}

fn faults_of(page: &Page) -> Vec<String> {
    let blocks = page.blocks.iter().filter(|block| block.language == "console");
    let examples = Vec::from_iter(blocks.flat_map(Example::all_in));
    if let Some(need) = unmet_need(page) {
        let note = format!("{} needs `{}`", page.name(), need.trim());
        // `.ci/run` sets this once it has installed everything.
        if env::var_os("GOBETA_SANDBOX").is_some() {
            return vec![note];
        }
        eprintln!("skipped: {note}");
        return Vec::new();
    }
    let mut faults = Vec::new();
    for (place, (example, outcome)) in examples.iter().zip(run(&examples)).enumerate() {
        let Example { line, command, shown } = example;
        let Outcome { printed, has_succeeded } = outcome;
        let shows_code = examples.get(place + 1).is_some_and(|next| next.command == "echo $?");
        let heading = format!("{}:{line}: $ {command}", page.name());
        if !fits(shown, &printed) {
            faults.push(format!("{heading}\n--- the page shows\n{shown}--- it printed\n{printed}"));
        } else if !has_succeeded && !shows_code && !example.shows_output() {
            faults.push(format!("{heading}\n--- it failed\n{printed}"));
        }
    }
    faults
}

#[test]
fn the_examples_print_what_the_pages_show() {
    let mut pages = Page::all();
    if let Some(only) = env::var_os("GOBETA_PAGE") {
        pages.retain(|page| page.path.ends_with(&only));
        assert!(!pages.is_empty(), "there is no page {only:?}");
    }
    let faults: Vec<String> = pages.par_iter().flat_map(faults_of).collect();
    assert_none(&faults);
}

#[test]
fn a_wrong_example_is_noticed() {
    let source = "```console\n$ cat >note <<EOF\none\nEOF\n$ cat \\\n  note\ntwo\n$ false\n...\n\
                  $ false\n$ echo $?\n1\n```\n";
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, source).unwrap();
    let page = Page { path: Path::new(ROOT).join("page.md"), ..Page::read(file.path()) };
    let expected = [
        "page.md:5: $ cat \\\n  note\n--- the page shows\ntwo\n--- it printed\none\n",
        "page.md:8: $ false\n--- it failed\n",
    ];
    assert_eq!(faults_of(&page), expected);
}
