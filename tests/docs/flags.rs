//! The commands that the manual shows and the tests do not run, such as those for a cluster, name
//! only commands and flags that the program has.

use regex_lite::Regex;

use crate::help::help;
use crate::page::{Page, assert_none};

/// It tells of flags that are gone.
const CHANGELOG: &str = "changelog.md";
const TRAINING_COMMANDS: [&str; 4] = ["train", "train-guide", "train-wdl", "book"];

/// What the program lacks, of all that the calls of it in some shell code use.
fn unknown_words(code: &str) -> Vec<String> {
    let call = Regex::new(r#"(?:^|[\s"'(/])gobeta +([a-z][a-z-]*)(?: ([^\n|;&#]*)|\n|$)"#).unwrap();
    let quoted = Regex::new(r#"'[^']*'|"[^"]*""#).unwrap();
    let flag = Regex::new(r"(?:^|\s)(--[a-z][a-z-]*)").unwrap();
    // After `--engine`, gobeta is an engine, and what follows it is a key.
    let code = code.replace("\\\n", " ").replace("--engine gobeta", "--engine ENGINE");
    let mut unknown = Vec::new();
    for found in call.captures_iter(&code) {
        let command = &found[1];
        if command == "help" || !cfg!(feature = "train") && TRAINING_COMMANDS.contains(&command) {
            continue;
        }
        let Some(help) = help(&[command]) else {
            unknown.push(format!("gobeta {command}"));
            continue;
        };
        let arguments = quoted.replace_all(found.get(2).map_or("", |rest| rest.as_str()), "");
        for used in flag.captures_iter(&arguments) {
            let entry =
                Regex::new(&format!(r"(?m)^ {{2,6}}(-\w, )?{}(\s|\[|$)", &used[1])).unwrap();
            if !entry.is_match(&help) {
                unknown.push(format!("gobeta {command} {}", &used[1]));
            }
        }
    }
    unknown
}

#[test]
fn commands_that_are_not_run_use_flags_that_exist() {
    let comment = Regex::new(r"(?m)(^|\s)# .*").unwrap();
    let mut faults = Vec::new();
    for page in Page::all().iter().filter(|page| !page.path.ends_with(CHANGELOG)) {
        let blocks = page.blocks.iter().filter(|block| ["sh", "toml"].contains(&&*block.language));
        // A span with no flag may be the first line of a file, such as `gobeta checkpoint 2`.
        let spans = page.spans.iter().filter(|span| span.text.contains(" --"));
        for code in blocks.map(|block| &block.code).chain(spans) {
            for words in unknown_words(&comment.replace_all(&code.text, "")) {
                faults.push(format!("{}:{}: there is no `{words}`", page.name(), code.line));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn an_unknown_command_or_flag_is_noticed() {
    let code = "seq 8 | parallel gobeta match --engine 'bot --fast' --shard {}/8 \\\n --game 2\n\
                gobeta rank games\n";
    assert_eq!(unknown_words(code), ["gobeta match --game", "gobeta rank"]);
}
