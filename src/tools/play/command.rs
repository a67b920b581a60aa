//! What a person may type.

use std::path::PathBuf;

use crate::game::Hole;
use crate::io::excerpt;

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
pub(super) enum PlayerCommand {
    Play(Hole),
    Hint,
    Undo,
    Board,
    Rules,
    Save(Option<PathBuf>),
    Help,
    Quit,
}

const WORDS: [(&str, PlayerCommand); 11] = [
    ("hint", PlayerCommand::Hint),
    ("undo", PlayerCommand::Undo),
    ("board", PlayerCommand::Board),
    ("rules", PlayerCommand::Rules),
    ("save", PlayerCommand::Save(None)),
    ("help", PlayerCommand::Help),
    ("quit", PlayerCommand::Quit),
    ("show", PlayerCommand::Board),
    ("exit", PlayerCommand::Quit),
    ("q", PlayerCommand::Quit),
    ("?", PlayerCommand::Help),
];

/// A blank line is `None`. An error is a line to show to the person.
pub(super) fn parse(line: &str) -> Result<Option<PlayerCommand>, String> {
    let line = line.trim();
    if line.is_empty() {
        return Ok(None);
    }
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let word = excerpt(word).to_lowercase();
    let rest = rest.trim();
    let command = match WORDS.into_iter().find(|(name, _)| *name == word) {
        Some((_, command)) => command,
        None => PlayerCommand::Play(word.parse().map_err(|_| advice(&word))?),
    };
    match command {
        _ if rest.is_empty() => Ok(Some(command)),
        PlayerCommand::Save(_) => Ok(Some(PlayerCommand::Save(Some(path(rest))))),
        _ => Err(format!("Type '{word}' by itself, without '{}'.", excerpt(rest))),
    }
}

/// Takes a name as a shell would have: without its quotes, and with `~` for the home folder.
fn path(text: &str) -> PathBuf {
    let text = text.trim_matches(['"', '\'']);
    if let Some(rest) = text.strip_prefix("~/")
        && let Some(home) = std::env::home_dir()
    {
        return home.join(rest);
    }
    text.into()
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
