//! Fits each command's help to that command, since several take their flags from the same settings.

use clap::{Arg, Command};

use crate::referee::contest::{DEFAULT_CLOCK, DEFAULT_GAMES, DEFAULT_MEMORY};

/// Flags that a command accepts, though they are of no use to it.
const BESIDE_THE_POINT: [(&str, &str); 2] = [
    (
        "contest",
        "sprt alpha beta sprt-model shard gauntlet heads writes simple sandbox unlisted-options \
         restart freeze fresh-openings fresh-races",
    ),
    ("suite", "writes show-pick"),
];

/// The flags that `-h` shows, for each command that has too many for a screen or two.
const USUAL: [(&str, &str); 5] = [
    (
        "match",
        "engine config extend out format games rounds budget clock movetime depth nodes option \
         simple sprt openings concurrency json crosstable csv junit markdown html",
    ),
    (
        "contest",
        "check trust references watch json crosstable out format games rounds budget title log \
         clock movetime memory openings concurrency",
    ),
    ("report", "json crosstable pgn verdict csv junit markdown html sprt anchor"),
    (
        "tune",
        "engine param params out games clock movetime depth nodes option simple openings concurrency",
    ),
    ("suite", "engine min all json junit markdown movetime depth nodes option simple"),
];

/// Fits the help to each command: it rewords the flags of `contest`, and hides the flags that a
/// command accepts but has no use for.
pub(super) fn fitted(mut program: Command) -> Command {
    program = program.mut_subcommand("contest", |contest| contest.mut_args(for_a_contest));
    for (name, useless) in BESIDE_THE_POINT {
        let is_useless = |flag: &str| is_among(flag, useless);
        program = program.mut_subcommand(name, |command| hide(command, is_useless));
    }
    program
}

/// The program with the help of `-h`, which leaves out the flags that few need.
pub(super) fn abridged(mut program: Command) -> Command {
    for (name, usual) in USUAL {
        program = program.mut_subcommand(name, |command| show_only(command, usual));
    }
    program
}

/// Hides all of a command's flags but the space-separated `flags`, and adds a pointer to `--help`.
fn show_only(command: Command, flags: &str) -> Command {
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let after_help = format!("--help lists every flag.\n\n{examples}");
    hide(command.after_help(after_help), |flag| !is_among(flag, flags))
}

/// Rewords the help of a flag whose default or use differs between a contest and a match.
fn for_a_contest(flag: Arg) -> Arg {
    let help: &str = match flag.get_long().unwrap_or_default() {
        "out" => "The folder for the games and the results [default: DIR]",
        "games" => &format!(
            "Games in each meeting, or on a ladder for each entrant \
             [default: {DEFAULT_GAMES}, or as many as fit a --budget]"
        ),
        "clock" => &format!(
            "A clock for the game and an increment for each move, in seconds \
             [default: {DEFAULT_CLOCK}]"
        ),
        "memory" => &format!(
            "The most memory for an entry and its children. More forfeits the game \
             [default: {DEFAULT_MEMORY}]"
        ),
        "openings" => {
            "A file of openings, or builtin \
             [default: a secret opening for each pair, and the race in half of them]"
        }
        "seed" => "Decides the openings, and all else that is left to chance [default: a secret]",
        "concurrency" => "How many games to play at once [default: to suit the machine]",
        "affinity" => {
            "Pin each game's engines to cores of their own, from a list such as 2-7 [default: all]"
        }
        "engine" => "An engine of your own that competes with the entrants, given as to match",
        "anchor" => "Fix an engine's fitted rating, as in ada=1500 [default: the middle reference]",
        _ => return flag,
    };
    flag.help(help.to_owned())
}

/// Hides each flag whose long name `is_hidden`.
fn hide(command: Command, is_hidden: impl Fn(&str) -> bool) -> Command {
    command.mut_args(|flag| match flag.get_long() {
        Some(name) if is_hidden(name) => flag.hide(true),
        _ => flag,
    })
}

/// Whether `flag` is one of the space-separated `flags`.
fn is_among(flag: &str, flags: &str) -> bool {
    flags.split_whitespace().any(|listed| listed == flag)
}
