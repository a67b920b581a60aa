//! A sentence whose names are kept apart, since each output makes names safe in its own way.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::io::excerpt;

#[derive(Clone, Default)]
pub(crate) struct Sentence(Vec<Piece>);

#[derive(Clone, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Piece {
    /// Our own words.
    Words(String),
    /// Text from a user.
    Name(String),
}

impl Sentence {
    /// One that begins with this name.
    pub(super) fn about(name: &str) -> Sentence {
        Sentence::default().name(name)
    }

    /// A sentence that begins with these words of our own.
    pub(super) fn of(words: impl Into<String>) -> Sentence {
        Sentence::default().words(words)
    }

    /// Appends words of our own.
    pub(super) fn words(mut self, words: impl Into<String>) -> Sentence {
        self.0.push(Piece::Words(words.into()));
        self
    }

    /// Appends a name, which is text from a user.
    pub(super) fn name(mut self, name: &str) -> Sentence {
        self.0.push(Piece::Name(name.to_owned()));
        self
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.0
    }

    /// As text, with each name passed through `safe`.
    pub(crate) fn text(&self, safe: impl Fn(&str) -> String) -> String {
        let mut text = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Words(words) => text += words,
                Piece::Name(name) => text += &safe(name),
            }
        }
        text
    }
}

/// For a terminal.
impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(excerpt))
    }
}

impl Serialize for Sentence {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&self.text(str::to_owned))
    }
}
