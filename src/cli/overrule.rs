//! `gobeta overrule`: an arbiter's ruling on one game, or on an entrant.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ArgGroup;

use super::output::{print, warn};
use crate::game::{Outcome, Player};
use crate::io::excerpt;
use crate::referee::arena::{Overruled, disqualify, overrule, reinstate, update_pgn};
use crate::referee::contest::republish;

const AFTER_HELP: &str = "\
Examples:
  gobeta overrule games --game 17 --result draw --why 'The power failed'
  gobeta overrule cup --disqualify ada --why 'It read another entry'";

/// Set a game's result, or disqualify an entrant, by a ruling that keeps the original
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(group(ArgGroup::new("subject").required(true).args(["game", "disqualify", "reinstate"])))]
pub(super) struct OverruleArgs {
    /// The folder of a match or a contest, which may be running
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The game's number
    #[arg(long, value_name = "N", requires = "result")]
    game: Option<u64>,

    /// p1win, p2win or draw; or 1-0, 0-1 or 1/2-1/2
    #[arg(long, value_name = "R", value_parser = parse_result, conflicts_with_all = ["disqualify", "reinstate"])]
    result: Option<Outcome>,

    /// Take an entrant's place away. It plays no more, whatever it sends
    #[arg(long, value_name = "NAME")]
    disqualify: Option<String>,

    /// Take a disqualification back
    #[arg(long, value_name = "NAME")]
    reinstate: Option<String>,

    /// The reason, which every report shows
    #[arg(long, value_name = "TEXT")]
    why: String,
}

fn parse_result(text: &str) -> Result<Outcome, &'static str> {
    match text {
        "1-0" => Ok(Outcome::Win(Player::P1)),
        "0-1" => Ok(Outcome::Win(Player::P2)),
        "1/2-1/2" => Ok(Outcome::Draw),
        _ => text.parse().map_err(|_| "expected p1win, p2win or draw"),
    }
}

pub(super) fn run(args: &OverruleArgs) -> anyhow::Result<ExitCode> {
    let folder = &args.folder;
    let mut text = String::new();
    if let (Some(game), Some(result)) = (args.game, args.result) {
        let overruled = overrule(folder, game, result, &args.why)?;
        text = describe(&overruled, result);
    } else if let Some(name) = &args.disqualify {
        disqualify(folder, name, &args.why)?;
        text = format!("{} is disqualified.\n", excerpt(name));
    } else if let Some(name) = &args.reinstate {
        reinstate(folder, name, &args.why)?;
        text = format!("{} is no longer disqualified.\n", excerpt(name));
    }
    // The ruling stands, so nothing from here on is an error.
    let _ = print(&text);
    if let Err(error) = update_pgn(folder) {
        warn(format!("the ruling stands, but games.pgn is gone until the next run: {error:#}"));
    }
    if let Err(error) = republish(folder) {
        warn(format!("the ruling stands, but is not published until the next run: {error:#}"));
    }
    Ok(ExitCode::SUCCESS)
}

/// Tells the arbiter what the game's result is now, and what it was as played.
fn describe(overruled: &Overruled, ruled: Outcome) -> String {
    let Overruled { played, was_relied_on } = overruled;
    let in_words = |result| match result {
        Outcome::Win(player) => format!("a win for {}", excerpt(played.name(player))),
        Outcome::Draw => "a draw".to_owned(),
    };
    let mut text = format!(
        "Game {}, {} against {}, is now {}. As played, it was {}.\n",
        played.game,
        excerpt(&played.p1),
        excerpt(&played.p2),
        in_words(ruled),
        in_words(played.result)
    );
    if *was_relied_on {
        text += "Later pairings rest on this game. The ruling changes the standings, but not those \
                 pairings, nor the games already played.\n";
    }
    text
}
