//! `docs/reference.md` is the program's own help, so that each flag is described once.

use std::path::Path;
use std::{env, fs};

use regex_lite::Regex;

use crate::help::help;
use crate::page::ROOT;

const PAGE: &str = "docs/reference.md";
/// All of the page above this heading is written by hand.
const FIRST_HEADING: &str = "\n## gobeta\n";
const REMAKE: &str = "GOBETA_BLESS=1 cargo test --features train --test docs reference";

fn commands(overview: &str) -> Vec<String> {
    let (_, rest) = overview.split_once("\nCommands:\n").unwrap();
    let list = rest.split("\n\n").next().unwrap();
    let name = Regex::new(r"(?m)^  (\S+)").unwrap();
    let names = name.captures_iter(list).map(|found| found[1].to_owned());
    names.filter(|name| name != "help").collect()
}

/// Without the blank lines between flags, and the flag that every command has.
fn as_block(help: &str) -> String {
    let help_flag = Regex::new(r"(?m)^  -h, --help\s+Print help.*\n").unwrap();
    let empty_section = Regex::new(r"(?m)^Options:\n(\n|\z)").unwrap();
    let gap = Regex::new(r"\n *\n( {6}|  -|  <|  \[)").unwrap();
    let text = gap.replace_all(help, "\n$1");
    let text = help_flag.replace_all(&text, "");
    let text = empty_section.replace_all(&text, "");
    let lines = Vec::from_iter(text.trim_end().lines().map(str::trim_end));
    format!("```text\n{}\n```\n", lines.join("\n"))
}

fn made_from_help() -> String {
    let overview = help(&[]).unwrap();
    let commands = commands(&overview);
    let links = Vec::from_iter(commands.iter().map(|name| format!("[{name}](#{name})")));
    let mut text = format!("{FIRST_HEADING}\n{}\n\n{}", links.join(" ·\n"), as_block(&overview));
    for name in &commands {
        text.push_str(&format!("\n## {name}\n\n{}", as_block(&help(&[name]).unwrap())));
    }
    text
}

#[test]
fn the_reference_is_up_to_date() {
    let path = Path::new(ROOT).join(PAGE);
    let stored = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (introduction, _) = stored.split_once(FIRST_HEADING).unwrap();
    let wanted = format!("{introduction}{}", made_from_help());
    if env::var_os("GOBETA_BLESS").is_some() {
        fs::write(&path, wanted).unwrap();
    } else {
        assert!(stored == wanted, "{PAGE} is out of date. To make it again:\n{REMAKE}");
    }
}
