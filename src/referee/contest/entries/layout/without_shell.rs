//! Runs the commands of an `entry.toml` on Windows, which has no POSIX shell of its own.

use crate::referee::contest::entries::recipe::{BuildStep, Recipe, SCRIPT};

/// A `*` is not among these, since compilers on Windows expand it themselves.
const SHELL_MARKS: [char; 9] = ['$', '`', '|', '&', ';', '<', '>', '(', '~'];
/// What is built into a shell, or comes with one.
const SHELL_COMMANDS: [&str; 12] =
    [".", "cd", "chmod", "cp", "echo", "export", "for", "if", "mkdir", "mv", "rm", "set"];

/// Rewrites a recipe to start its plain commands directly. If any other is left, the recipe asks
/// for `sh` on the PATH.
pub(super) fn avoid_shell(recipe: &mut Recipe) {
    let mut needs_shell = false;
    for step in std::mem::take(&mut recipe.build) {
        if let BuildStep::Shell(script) = &step
            && let Some(commands) = plain_commands(script)
        {
            recipe.build.extend(commands.into_iter().map(BuildStep::Run));
        } else {
            needs_shell = true;
            recipe.build.push(step);
        }
    }
    let commands = recipe.script.as_deref().and_then(plain_commands);
    if let Some([only]) = commands.as_deref() {
        recipe.command.clone_from(only);
    } else {
        needs_shell = true;
        recipe.command = vec!["sh".to_owned(), SCRIPT.to_owned()];
    }
    if needs_shell {
        recipe.tools.push("sh".to_owned());
    }
}

/// The words of each command, if the script only runs one program after another.
fn plain_commands(script: &str) -> Option<Vec<Vec<String>>> {
    let mut commands = Vec::new();
    for command in script.lines().flat_map(|line| line.split("&&")) {
        if command.contains(SHELL_MARKS) || command.ends_with('\\') {
            return None;
        }
        let words = shell_words::split(command.trim_start().trim_start_matches("exec ")).ok()?;
        let Some(program) = words.first() else { continue };
        if program.contains('=') || SHELL_COMMANDS.contains(&program.as_str()) {
            return None;
        }
        commands.push(words);
    }
    Some(commands)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without_shell(build: &str, command: &str) -> Recipe {
        let build = vec![BuildStep::Shell(build.to_owned())];
        let mut recipe = Recipe { build, script: Some(command.to_owned()), ..Recipe::default() };
        avoid_shell(&mut recipe);
        recipe
    }

    #[test]
    fn only_what_is_more_than_plain_commands_asks_for_a_shell() {
        let plain = without_shell("cc -c a.c && cc -c b.c\n\ncc -o bot a.o", "exec ./bot 'a b'");
        assert_eq!(plain.build.len(), 3);
        assert_eq!(plain.build[1].to_string(), "cc -c b.c");
        assert_eq!(plain.command, ["./bot", "a b"]);
        assert!(plain.tools.is_empty());
        for script in ["cd src && make", "A=1 ./bot", "./bot 2>log", "./bot $HOME", "a \\\nb"] {
            assert_eq!(without_shell(script, "./bot").tools, ["sh"], "{script}");
            assert_eq!(without_shell("make", script).command, ["sh", SCRIPT], "{script}");
        }
    }
}
