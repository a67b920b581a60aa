//! The types of settings. Each is read from a flag's text, or from a value in a file.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A value in a file, of whatever type its writer gave it.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a text, a number, true or false, or a list of those")]
pub(super) enum Literal {
    Bool(bool),
    Whole(u64),
    Negative(i64),
    Decimal(f64),
    Text(String),
    List(Vec<Literal>),
}

/// As it would be typed after a flag.
impl Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Literal::Bool(value) => value.fmt(f),
            Literal::Whole(value) => value.fmt(f),
            Literal::Negative(value) => value.fmt(f),
            Literal::Decimal(value) => write!(f, "{value:?}"),
            Literal::Text(value) => value.fmt(f),
            Literal::List(items) => {
                Vec::from_iter(items.iter().map(Literal::to_string)).join(",").fmt(f)
            }
        }
    }
}

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Within<const MIN: u64, const MAX: u64>(u64);

impl<const MIN: u64, const MAX: u64> Within<MIN, MAX> {
    pub(crate) fn new(number: u64) -> Result<Self, String> {
        if (MIN..=MAX).contains(&number) {
            Ok(Within(number))
        } else if MAX == u64::MAX {
            Err(format!("{number} is not in {MIN}.."))
        } else {
            Err(format!("{number} is not in {MIN}..={MAX}"))
        }
    }

    pub(crate) fn get(self) -> u64 {
        self.0
    }
}

impl<const MIN: u64, const MAX: u64> FromStr for Within<MIN, MAX> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::new(text.trim().parse().map_err(|_| "expected a whole number")?)
    }
}

impl<'de, const MIN: u64, const MAX: u64> Deserialize<'de> for Within<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let number = match Literal::deserialize(from)? {
            Literal::Whole(number) => Self::new(number),
            Literal::Text(text) => text.parse(),
            _ => Err("expected a whole number".to_owned()),
        };
        number.map_err(D::Error::custom)
    }
}

/// A setting that is on or off. Its flag turns it on, and its key can also turn it off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Switch(pub(crate) bool);

impl Switch {
    /// A switch that was not given is off.
    pub(crate) fn is_on(given: Option<Switch>) -> bool {
        given == Some(Switch(true))
    }
}

impl FromStr for Switch {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Switch, &'static str> {
        match text.to_ascii_lowercase().as_str() {
            "" | "true" | "on" => Ok(Switch(true)),
            "false" | "off" | "auto" => Ok(Switch(false)),
            _ => Err("expected true or false"),
        }
    }
}

impl<'de> Deserialize<'de> for Switch {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Switch, D::Error> {
        match Literal::deserialize(from)? {
            Literal::Bool(is_on) => Ok(Switch(is_on)),
            Literal::Text(text) => text.parse().map_err(D::Error::custom),
            _ => Err(D::Error::custom("expected true or false")),
        }
    }
}

/// A setting with a notation of its own, such as a clock. A file need not quote it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Written<T>(pub(crate) T);

impl<T> Written<T> {
    pub(crate) fn get(self) -> T {
        self.0
    }
}

impl<T: FromStr> FromStr for Written<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        text.parse().map(Written)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Written<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Literal::deserialize(from)?.to_string().parse().map_err(D::Error::custom)
    }
}

impl<T: Display> Serialize for Written<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&self.0)
    }
}

/// The later values after the earlier, for a setting that may be repeated.
pub(super) fn joined<T>(mut earlier: Vec<T>, later: Vec<T>) -> Vec<T> {
    earlier.extend(later);
    earlier
}
