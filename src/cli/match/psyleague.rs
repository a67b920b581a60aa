//! `gobeta match --psyleague`: one game, and its result as that league manager reads it.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use serde_json::json;

use super::settings::Setup;
use crate::arena::{Referee, Schedule};
use crate::io::{EXIT_INTERRUPTED, Shard, Stop};
use crate::rules::{Outcome, Player};

/// The first engine is p1, since the league shuffles them. A forfeit is a result, so it exits with 0.
pub(super) fn run(setup: Setup) -> anyhow::Result<ExitCode> {
    let Setup { plan, openings, handshake, .. } = setup;
    let count = plan.engines.len();
    ensure!(count == 2, "--psyleague plays one game between two engines, but there are {count}");
    let schedule = Schedule::new(&plan, openings, Shard::WHOLE);
    let fixture = schedule.fixtures().next().context("there is no game to play")?;
    let warn = |warning| _ = writeln!(io::stderr(), "warning: {warning}");
    let Some(game) = Referee::new(&plan, handshake, &warn)?.play(&fixture, &Stop::default())?
    else {
        return Ok(ExitCode::from(EXIT_INTERRUPTED));
    };
    let players = [Player::P1, Player::P2];
    let result = json!({
        "ranks": players.map(|player| u8::from(game.result == Outcome::Win(player.opponent()))),
        "errors": players.map(|player| u8::from(game.offender() == Some(player))),
        "test_data": { "moves": game.moves.len(), "termination": game.termination },
        "player_data": game.score.map(|beans| json!({ "beans": beans })),
    });
    writeln!(io::stdout(), "{result}")?;
    Ok(ExitCode::SUCCESS)
}
