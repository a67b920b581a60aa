//! What is known of a conversation so far: which answers are owed, and which lines count as answers.

use super::pattern::Pattern;

/// The most output that is kept in memory for later, in bytes.
pub(super) const MAX_KEPT: usize = 16 << 20;

/// A line's first word, in lower case.
pub(super) fn verb(line: &str) -> String {
    line.split_whitespace().next().unwrap_or_default().to_ascii_lowercase()
}

/// What it costs to keep a line.
pub(super) fn weight(line: &str) -> usize {
    line.len() + 64
}

#[derive(Default)]
pub(super) struct Ledger {
    pub(super) skipped: Vec<Pattern>,
    pub(super) forbidden: Vec<Pattern>,
    bestmoves_owed: usize,
    responses_owed: usize,
    /// One of the responses owed is a `perft`'s.
    counting: bool,
}

impl Ledger {
    pub(super) fn sent(&mut self, command: &str) {
        match verb(command).as_str() {
            "go" => self.bestmoves_owed += 1,
            "query" | "movelist" => self.responses_owed += 1,
            "perft" | "split" => {
                (self.responses_owed, self.counting) = (self.responses_owed + 1, true)
            }
            _ => {}
        }
    }

    pub(super) fn heard(&mut self, line: &str) {
        match verb(line).as_str() {
            "bestmove" => self.bestmoves_owed = self.bestmoves_owed.saturating_sub(1),
            "response" => self.responses_owed = self.responses_owed.saturating_sub(1),
            _ => {}
        }
        self.counting &= self.responses_owed > 0;
    }

    /// Whether a `go` or a `perft` may still be running.
    pub(super) fn is_busy(&self) -> bool {
        self.bestmoves_owed > 0 || self.counting
    }

    /// The first word of an answer that is still to come.
    pub(super) fn owed(&self) -> Option<&'static str> {
        let response = (self.responses_owed > 0).then_some("response");
        (self.bestmoves_owed > 0).then_some("bestmove").or(response)
    }

    /// Whether a transcript must expect this line.
    pub(super) fn is_answer(&self, line: &str) -> bool {
        let among = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(line));
        among(&self.forbidden) || !(is_chatter(&verb(line)) || among(&self.skipped))
    }
}

/// Whether lines with this first word are skipped unless a transcript says otherwise.
pub(super) fn is_chatter(verb: &str) -> bool {
    matches!(verb, "info" | "id" | "option" | "")
}
