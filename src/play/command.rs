//! What a person may type.

use std::path::PathBuf;

use nom::bytes::complete::take_till;
use nom::{IResult, Parser};

use crate::io::excerpt;
use crate::rules::Hole;

pub(super) const HELP: &str = "\
  NUMBER       play that hole
  hint         suggest a move
  undo         take back your last move
  board        draw the board again
  rules        explain the game
  save [FILE]  save the game, to go on with it or to analyse it
  help         list these commands
  quit         leave";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Command {
    Play(Hole),
    Hint,
    Undo,
    Board,
    Rules,
    Save(Option<PathBuf>),
    Help,
    Quit,
}

const WORDS: [(&str, Command); 11] = [
    ("hint", Command::Hint),
    ("undo", Command::Undo),
    ("board", Command::Board),
    ("rules", Command::Rules),
    ("save", Command::Save(None)),
    ("help", Command::Help),
    ("quit", Command::Quit),
    ("show", Command::Board),
    ("exit", Command::Quit),
    ("q", Command::Quit),
    ("?", Command::Help),
];

/// A blank line is `None`. An error is a line to show to the person.
pub(super) fn parse(line: &str) -> Result<Option<Command>, String> {
    let split: IResult<&str, &str> = take_till(char::is_whitespace).parse(line.trim());
    let (rest, word) = split.map_or(("", line), |(rest, word)| (rest.trim(), word));
    let word = excerpt(word).to_lowercase();
    let known = WORDS.into_iter().find(|(name, _)| *name == word).map(|(_, command)| command);
    match known.or_else(|| word.parse().ok().map(Command::Play)) {
        _ if word.is_empty() => Ok(None),
        Some(Command::Save(_)) if !rest.is_empty() => Ok(Some(Command::Save(Some(path(rest))))),
        Some(command) if rest.is_empty() => Ok(Some(command)),
        Some(_) => Err(format!("Type '{word}' by itself, without '{}'.", excerpt(rest))),
        None => Err(advice(&word)),
    }
}

/// Takes a name as a shell would have: without its quotes, and with `~` for the home folder.
fn path(text: &str) -> PathBuf {
    let text = text.trim_matches(['"', '\'']);
    let at_home = text.strip_prefix("~/").zip(std::env::home_dir());
    at_home.map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}

fn advice(word: &str) -> String {
    if word.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) {
        return format!("There is no hole {word}: they are numbered 1 to 18.");
    }
    let names = WORDS.map(|(name, _)| name).into_iter().filter(|name| name.len() > 1);
    let distance = |name: &&str| {
        if name.starts_with(word) { 0 } else { strsim::damerau_levenshtein(name, word) }
    };
    match names.min_by_key(distance).filter(|name| distance(name) <= 2) {
        Some(name) => format!("There is no command '{word}'. Did you mean '{name}'?"),
        None => format!("There is no command '{word}'. Type a hole's number, or 'help'."),
    }
}
