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

/// A command is suggested if it is within this many edits of what was typed.
const MAX_TYPOS: usize = 2;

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

/// Reads what the person typed. A blank line is `None`. An error is a line to show to the person.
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

/// What to tell a person who has typed a word that is neither a command nor a hole.
fn advice(word: &str) -> String {
    if word.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) {
        return format!("There is no hole {word}: they are numbered 1 to 18.");
    }
    let names = WORDS.map(|(name, _)| name);
    let whole_words = names.into_iter().filter(|name| name.len() > 1);
    match whole_words.min_by_key(|name| typos(word, name)) {
        Some(name) if typos(word, name) <= MAX_TYPOS => {
            format!("There is no command '{word}'. Did you mean '{name}'?")
        }
        _ => format!("There is no command '{word}'. Type a hole's number, or 'help'."),
    }
}

/// How many edits would make `word` into `name`. The start of the name needs none.
fn typos(word: &str, name: &str) -> usize {
    if name.starts_with(word) { 0 } else { strsim::damerau_levenshtein(name, word) }
}
