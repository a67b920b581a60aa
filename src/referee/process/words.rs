//! What the words of a command mean on every system.

/// The name and the value of `NAME=VALUE`.
pub(super) fn assignment(word: &str) -> Option<(&str, &str)> {
    let (name, value) = word.split_once('=')?;
    let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_name { Some((name, value)) } else { None }
}

/// A path, with the home folder in place of a `~` at its start.
pub(crate) fn with_home(path: &str) -> String {
    shellexpand::tilde(path).into_owned()
}
