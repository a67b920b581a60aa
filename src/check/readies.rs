//! Pairs each `readyok` with its `isready`.
//!
//! One that was sent during a search is *loose*: its answer may come before or after the search's
//! lines. Any other is *fixed*. Answers look alike, so the first to come is the first one's.

use std::collections::VecDeque;

/// Whether each `isready` is loose, oldest first, until the transcript has passed its answer.
#[derive(Default)]
pub(super) struct Readies {
    answered: VecDeque<bool>,
    unanswered: VecDeque<bool>,
}

impl Readies {
    pub(super) fn sent(&mut self, is_loose: bool) {
        self.unanswered.push_back(is_loose);
    }

    /// Notes a `readyok`, and says whether it is loose.
    pub(super) fn heard(&mut self) -> bool {
        let is_loose = self.unanswered.pop_front();
        self.answered.extend(is_loose);
        is_loose == Some(true)
    }

    /// Whether the next `readyok` that the transcript expects is loose.
    pub(super) fn is_next_loose(&self) -> bool {
        self.answered.front().or(self.unanswered.front()) == Some(&true)
    }

    /// Passes the oldest loose answer, and says whether one had come.
    pub(super) fn take_loose(&mut self) -> bool {
        self.take(true)
    }

    pub(super) fn take_fixed(&mut self) {
        self.take(false);
    }

    fn take(&mut self, is_loose: bool) -> bool {
        let place = self.answered.iter().position(|&it| it == is_loose);
        place.and_then(|place| self.answered.remove(place)).is_some()
    }
}
