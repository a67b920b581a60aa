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

/// Reads `inf`, `MOVES/MIN:SEC+INC` with any part but the seconds left out, or `hgSEC` for an
/// hourglass.
fn parse(text: &str) -> Option<TimeControl> {
    if means_infinite(text) {
        return Some(TimeControl::default());
    }
    let (moves_text, rest) = text.split_once('/').unwrap_or(("inf", text));
    // cutechess takes 0 moves for the whole game.
    let moves = if means_infinite(moves_text) { 0 } else { moves_text.trim().parse().ok()? };
    let moves = NonZeroU32::new(moves);

    let (time_text, increment_text) = rest.split_once('+').unwrap_or((rest, "0"));
    let after_hourglass = time_text.trim().strip_prefix("hg");
    let hourglass = after_hourglass.is_some();
    let base = to_millis(parse_time(after_hourglass.unwrap_or(time_text))?)?;
    let increment = to_millis(parse_seconds(increment_text)?)?;

    let has_time = base + increment > 0;
    let is_base_alone = moves.is_none() && increment == 0;
    if !has_time || (hourglass && !is_base_alone) {
        return None;
    }
    Some(TimeControl { base, increment, moves, hourglass })
}

fn means_infinite(text: &str) -> bool {
    matches!(text.trim(), "inf" | "infinite")
}

/// The seconds in `SEC` or `MIN:SEC`.
fn parse_time(text: &str) -> Option<f64> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    Some(60.0 * parse_amount(minutes)? + parse_seconds(seconds)?)
}

/// Reads a number of seconds, which may have an `s` after it.
fn parse_seconds(text: &str) -> Option<f64> {
    parse_amount(text.trim().strip_suffix('s').unwrap_or(text))
}

/// A number that is not negative.
fn parse_amount(text: &str) -> Option<f64> {
    let number: f64 = text.trim().parse().ok()?;
    if number >= 0.0 { Some(number) } else { None }
}

/// Seconds as whole milliseconds. `None` if that is longer than can be set.
fn to_millis(seconds: f64) -> Option<u64> {
    let millis = (seconds * 1000.0).round();
    if millis <= MAX_MILLIS as f64 { Some(millis as u64) } else { None }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [base, increment] = [self.base, self.increment].map(|millis| millis as f64 / 1000.0);
        if self.is_infinite() {
            write!(f, "inf")
        } else if self.hourglass {
            write!(f, "hg{base}")
        } else if let Some(moves) = self.moves {
            write!(f, "{moves}/{base}+{increment}")
        } else {
            write!(f, "{base}+{increment}")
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
