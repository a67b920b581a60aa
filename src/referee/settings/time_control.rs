//! A clock for a whole game, as cutechess-cli and fastchess write it: `MOVES/MIN:SEC+INC`.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::game::NotationError;

/// The longest time that can be set, in milliseconds: over eleven days.
pub(crate) const MAX_MILLIS: u64 = 1_000_000_000;

/// Times are in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct TimeControl {
    pub(crate) base: u64,
    pub(crate) increment: u64,
    /// `base` is added again after each so many moves.
    pub(crate) moves: Option<NonZeroU32>,
    /// The time that the opponent uses is added.
    pub(crate) hourglass: bool,
}

impl TimeControl {
    /// Whether it was written `inf`, which means no clock.
    pub(crate) fn is_infinite(self) -> bool {
        self == TimeControl::default()
    }

    /// The time for the first move. An increment alone is given before it too.
    pub(crate) fn initial(self) -> u64 {
        if self.base == 0 { self.increment } else { self.base }
    }
}

impl FromStr for TimeControl {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<TimeControl, NotationError> {
        const FORMS: &str = "seconds and an increment, such as 10+0.1, 1:30+1 or 40/60";
        parse(&text.to_ascii_lowercase()).ok_or_else(|| NotationError::expected(FORMS, text))
    }
}

fn parse(text: &str) -> Option<TimeControl> {
    let is_infinite = |text: &str| ["inf", "infinite"].contains(&text.trim());
    if is_infinite(text) {
        return Some(TimeControl::default());
    }
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| *number >= 0.0);
    let seconds = |text: &str| number(text.trim().strip_suffix('s').unwrap_or(text));
    let millis = |seconds: f64| {
        let millis = (seconds * 1000.0).round();
        (millis <= MAX_MILLIS as f64).then_some(millis as u64)
    };
    let (moves, rest) = text.split_once('/').unwrap_or(("inf", text));
    // cutechess takes 0 moves for the whole game.
    let moves = if is_infinite(moves) { None } else { NonZeroU32::new(moves.trim().parse().ok()?) };
    let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
    let hourglass = time.trim().strip_prefix("hg");
    let time = hourglass.unwrap_or(time);
    let (minutes, time) = time.split_once(':').unwrap_or(("0", time));
    let base = millis(60.0 * number(minutes)? + seconds(time)?)?;
    let increment = millis(seconds(increment)?)?;
    let is_sound =
        base + increment > 0 && (hourglass.is_none() || moves.is_none() && increment == 0);
    is_sound.then_some(TimeControl { base, increment, moves, hourglass: hourglass.is_some() })
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [base, increment] = [self.base, self.increment].map(|millis| millis as f64 / 1000.0);
        match self.moves {
            _ if self.is_infinite() => write!(f, "inf"),
            _ if self.hourglass => write!(f, "hg{base}"),
            Some(moves) => write!(f, "{moves}/{base}+{increment}"),
            None => write!(f, "{base}+{increment}"),
        }
    }
}

impl TryFrom<String> for TimeControl {
    type Error = NotationError;

    fn try_from(text: String) -> Result<TimeControl, NotationError> {
        text.parse()
    }
}

impl From<TimeControl> for String {
    fn from(control: TimeControl) -> String {
        control.to_string()
    }
}
