//! All that one source, such as the flags or a file, says of a match as a whole.

use serde::{Deserialize, Serialize};

use super::engine_settings::EngineSettings;
use super::game_settings::GameSettings;
use super::schedule_settings::ScheduleSettings;
use super::scoring::Scoring;

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
pub(crate) struct SharedSettings {
    #[command(flatten)]
    #[serde(flatten)]
    pub(crate) schedule: ScheduleSettings,

    #[command(flatten)]
    #[serde(flatten)]
    pub(crate) engine: EngineSettings,

    #[command(flatten)]
    #[serde(flatten)]
    pub(crate) scoring: Scoring,

    #[command(flatten)]
    #[serde(flatten)]
    pub(crate) game: GameSettings,
}

impl SharedSettings {
    /// These settings, with those `under` them wherever these say nothing.
    pub(crate) fn over(self, under: SharedSettings) -> SharedSettings {
        SharedSettings {
            schedule: self.schedule.over(under.schedule),
            engine: self.engine.over(under.engine),
            scoring: self.scoring.over(under.scoring),
            game: self.game.over(under.game),
        }
    }
}
