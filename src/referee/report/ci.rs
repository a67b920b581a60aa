//! A match as CI shows it: as Markdown, and as tests that fail when the exit code would.

use super::markdown::{Markdown, code};
use super::test_result::{TestFailure, TestResult};
use crate::io::sanitise;
use crate::referee::tournament::{Conclusion, Standing, View, percent};

/// The places that are listed above the fold.
const PODIUM: usize = 5;

impl View {
    /// The verdict and the main figures, with the whole text folded beneath.
    pub(crate) fn markdown(&self, fails_on_forfeit: bool) -> Markdown {
        let outcome = self.outcome(code);
        let verdict = match self.conclusion(fails_on_forfeit) {
            Conclusion::Passed if self.sprt.is_none() => outcome,
            Conclusion::Passed => format!("Passed: {outcome}"),
            Conclusion::Forfeited if self.passes_but_for_forfeits() => {
                "Failed: games were forfeited".to_owned()
            }
            _ => format!("Failed: {outcome}"),
        };
        let mut lines = Vec::from_iter(self.title.as_deref().map(code));
        lines.extend(self.notes.no_verdict.as_deref().map(code));
        lines.extend(self.figures(code));
        lines.extend(self.notes.test.iter().map(|note| code(note)));
        for row in self.standings.iter().filter(|row| row.forfeits > 0).take(PODIUM) {
            lines.push(format!("Forfeits by {}: {}", code(&row.name), row.forfeits));
        }
        lines.extend(self.other_forfeits());
        Markdown { verdict, lines, details: self.to_string() }
    }

    /// A test for the result, and if forfeits fail the match, one for each engine.
    pub(crate) fn checks(&self, fails_on_forfeit: bool) -> Vec<TestResult> {
        let name = if self.sprt.is_some() { "sequential test" } else { "all games played" };
        let cause =
            if self.passes_but_for_forfeits() { None } else { Some(self.cause_of_failure()) };
        let mut checks = vec![check(name, cause)];
        if !fails_on_forfeit {
            return checks;
        }
        for Standing { name, forfeits, games, .. } in &self.standings {
            let cause = format!("it forfeited {forfeits} of {games} games");
            let name = format!("no forfeit by {}", sanitise(name));
            checks.push(check(&name, if *forfeits > 0 { Some(cause) } else { None }));
        }
        if let Some(cause) = self.other_forfeits() {
            checks.push(check("no other forfeit", Some(cause)));
        }
        checks
    }

    /// Whether the match passes if forfeits are not held against it.
    fn passes_but_for_forfeits(&self) -> bool {
        let fails_on_forfeit = false;
        self.conclusion(fails_on_forfeit) == Conclusion::Passed
    }

    /// One line on why the match fails: its outcome, its figures and any notes.
    fn cause_of_failure(&self) -> String {
        let plain = |name: &str| sanitise(name);
        let mut parts = vec![self.outcome(plain)];
        parts.extend(self.notes.no_verdict.clone());
        parts.extend(self.figures(plain));
        parts.extend_from_slice(&self.notes.test);
        sanitise(parts.join("; "))
    }

    /// A line about the forfeits that no row of the standings has, if there are any.
    fn other_forfeits(&self) -> Option<String> {
        let listed = self.standings.iter().map(|row| row.forfeits).sum();
        match self.totals.forfeits.saturating_sub(listed) {
            0 => None,
            others => {
                Some(format!("Forfeits in games that no row of the standings counts: {others}"))
            }
        }
    }

    /// What came of the match, with no full stop. `safe` makes an engine's name safe.
    fn outcome(&self, safe: fn(&str) -> String) -> String {
        if self.no_result.is_none() && self.sprt.is_none() {
            if !self.state.is_complete {
                return "The match is not complete".to_owned();
            } else if self.notes.no_verdict.is_some() {
                return "This part is complete".to_owned();
            }
        }
        let headline = self.headline.text(safe);
        headline.strip_suffix('.').unwrap_or(&headline).to_owned()
    }

    /// The lines that give a duel's score or the first places, and then any test's state.
    fn figures(&self, safe: fn(&str) -> String) -> Vec<String> {
        let mut lines = Vec::new();
        if self.state.is_duel
            && let [pairing] = &self.pairings[..]
        {
            let counts = pairing.counts;
            let mut line = safe(&pairing.name) + &results(counts.wins, counts.draws, counts.losses);
            if let Some(rating) = pairing.rating {
                line += &format!(": Elo {}, LOS {}", pairing.shown.elo, percent(Some(rating.los)));
                if rating.padded {
                    line += ", only as a guide";
                }
            }
            lines.push(line);
        } else {
            for row in self.standings.iter().take(PODIUM) {
                let Some(place) = row.rank() else { continue };
                let results = results(row.wins, row.draws, row.losses);
                lines.push(format!("Place {place}: {}{results}", safe(&row.name)));
            }
        }
        lines.extend(self.test_line());
        lines
    }
}

/// The words that follow an engine's name, with a space before them.
fn results(wins: u64, draws: u64, losses: u64) -> String {
    format!(" won {wins}, drew {draws}, lost {losses}")
}

/// The result of a check, which has failed if there is a `cause`.
fn check(name: &str, cause: Option<String>) -> TestResult {
    let failure = cause.map(|cause| TestFailure { cause, ..TestFailure::default() });
    TestResult { name: name.to_owned(), failure, ..TestResult::default() }
}
