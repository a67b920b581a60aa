//! `gobeta match`: referees games between engines, and says who is stronger.

use std::io::{self, Write};
use std::process::ExitCode;

use rand::TryRngCore;
use serde_json::json;

use super::flags::Args;
use super::live::LivePage;
use super::progress::Progress;
use crate::arena::{Config, Match};
use crate::cli::output::show;
use crate::cli::verdict;
use crate::io::{EXIT_INTERRUPTED, Stop, stop_on_signals};
use crate::rules::{Outcome, Player};

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (config, stop) = (args.config()?, Stop::default());
    if args.psyleague {
        return psyleague(config, &stop);
    }
    args.results.check(config.out.as_deref())?;
    let Config { fail_on_forfeit, out, anchor, .. } = config.clone();
    let mut page = None;
    let summary = Match { config }.run(&stop, |done, planned, sprt| {
        stop_on_signals(stop.clone());
        let file = args.results.page.file(sprt, anchor);
        page = file.zip(out).map(|(file, folder)| LivePage::start(file, folder));
        Progress::new(done, planned, sprt).telling(page.as_ref().map(LivePage::news))
    });
    let published = page.map_or(Ok(()), |page| page.finish(summary.as_ref().ok()));
    let summary = summary?;
    show(&summary, args.json)?;
    args.results.write_csv(&summary).and(published)?;
    if stop.is_set() {
        let _ = writeln!(io::stderr(), "Interrupted. The same command resumes.");
        return Ok(ExitCode::from(EXIT_INTERRUPTED));
    }
    verdict::exit_code(&summary, fail_on_forfeit)
}

/// One game, and its result as that league manager reads it. A forfeit is a result, so it exits with 0.
fn psyleague(mut config: Config, stop: &Stop) -> anyhow::Result<ExitCode> {
    // Each game of a league is a run of its own, and must not repeat the last one's opening.
    config.seed = config.seed.or_else(|| rand::rngs::OsRng.try_next_u64().ok());
    stop_on_signals(stop.clone());
    let warn = |warning| _ = writeln!(io::stderr(), "warning: {warning}");
    let Some(game) = (Match { config }).play_one(stop, &warn)? else {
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
