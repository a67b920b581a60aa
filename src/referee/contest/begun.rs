//! What earlier runs of a contest have left in the folder of its games.

use std::path::Path;

use super::remembered::Remembered;
use crate::referee::records::{Manifest, has_games};

/// How far a contest has come.
pub(super) enum Begun {
    No,
    /// It waited for the manager before its first game. Its flags hold, but its match starts afresh.
    WithoutGames(Manifest),
    WithGames(Manifest),
}

impl Begun {
    /// How far the contest whose games are in `out` has come.
    pub(super) fn read(out: &Path) -> anyhow::Result<Begun> {
        let has_games = has_games(out);
        if !has_games && !Remembered::exists(out) {
            return Ok(Begun::No);
        }
        Ok(match Manifest::read(out)? {
            None => Begun::No,
            Some(manifest) if has_games => Begun::WithGames(manifest),
            Some(manifest) => Begun::WithoutGames(manifest),
        })
    }
}
