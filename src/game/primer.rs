//! The rules in words.

/// The rules for someone who has never seen the game, in paragraphs.
pub(crate) const PRIMER: &str = include_str!("primer.txt");
