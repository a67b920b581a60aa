//! `gobeta overrule`: an arbiter's ruling on one game.

use std::path::PathBuf;
use std::process::ExitCode;

use super::output::{print, warn};
use crate::io::excerpt;
use crate::records::{Overruled, overrule};
use crate::rules::{Outcome, Player};

/// Set the result of a game by a ruling, and keep the original
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gobeta overrule games --game 17 --result draw --why 'The power failed'"
)]
pub(super) struct Args {
    /// The --out folder that holds the game. Its match may be running
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The game's number
    #[arg(long, value_name = "N")]
    game: u64,

    /// p1win, p2win or draw; or 1-0, 0-1 or 1/2-1/2
    #[arg(long, value_name = "R", value_parser = result)]
    result: Outcome,

    /// The reason, which every report shows
    #[arg(long, value_name = "TEXT")]
    why: String,
}

fn result(text: &str) -> Result<Outcome, &'static str> {
    match text {
        "1-0" => Ok(Outcome::Win(Player::P1)),
        "0-1" => Ok(Outcome::Win(Player::P2)),
        "1/2-1/2" => Ok(Outcome::Draw),
        _ => text.parse().map_err(|_| "expected p1win, p2win or draw"),
    }
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let Overruled { played, was_relied_on, failure } =
        overrule(&args.folder, args.game, args.result, &args.why)?;
    let says = |result| match result {
        Outcome::Win(player) => format!("a win for {}", excerpt(played.name(player))),
        Outcome::Draw => "a draw".to_owned(),
    };
    let (game, p1, p2) = (played.game, excerpt(&played.p1), excerpt(&played.p2));
    let (now, was) = (says(args.result), says(played.result));
    // The ruling stands, so nothing from here on is an error.
    let _ =
        print(&format!("Game {game}, {p1} against {p2}, is now {now}. As played, it was {was}.\n"));
    if was_relied_on {
        let _ = print(
            "Later pairings rest on this game. The ruling changes the standings, but not those \
             pairings, nor the games already played.\n",
        );
    }
    if let Some(error) = failure {
        warn(format!("the ruling stands, but games.pgn is gone until the next run: {error:#}"));
    }
    Ok(ExitCode::SUCCESS)
}
