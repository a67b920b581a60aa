//! A match as CI shows it: as Markdown, and as tests that fail when the exit code would.

use super::markdown::{Markdown, code};
use crate::check::{self, Failure};
use crate::io::sanitise;
use crate::stats::{Pairing, Standing, Summary, Verdict};

/// The places that are listed above the fold.
const PODIUM: usize = 5;

impl Summary {
    pub(crate) fn markdown(&self, fail_on_forfeit: bool) -> Markdown {
        let (has_passed, verdict) = self.outcome(code);
        let verdict = match has_passed {
            true if fail_on_forfeit && self.forfeits() > 0 => "Failed: games were forfeited".into(),
            true if self.sprt.is_some() => format!("Passed: {verdict}"),
            true => verdict,
            false => format!("Failed: {verdict}"),
        };
        let mut lines = Vec::from_iter(self.title.as_deref().map(code));
        lines.extend(self.no_verdict_note().as_deref().map(code));
        lines.extend(self.figures(code));
        lines.extend(self.test_notes().iter().map(|note| code(note)));
        let offenders = self.standings.iter().filter(|row| row.forfeits > 0).take(PODIUM);
        lines.extend(
            offenders.map(|row| format!("Forfeits by {}: {}", code(&row.name), row.forfeits)),
        );
        lines.extend(self.other_forfeits());
        Markdown { verdict, lines, details: self.to_string() }
    }

    /// One for the result, and if forfeits fail the match, one for each engine.
    pub(crate) fn checks(&self, fail_on_forfeit: bool) -> Vec<check::Verdict> {
        let check = |name: String, cause: Option<String>| check::Verdict {
            name,
            failure: cause.map(|cause| Failure { cause, ..Failure::default() }),
            ..check::Verdict::default()
        };
        let text = |name: &str| sanitise(name);
        let (has_passed, verdict) = self.outcome(text);
        let notes =
            self.no_verdict_note().into_iter().chain(self.figures(text)).chain(self.test_notes());
        let cause =
            Vec::from_iter([verdict].into_iter().chain(notes.map(|it| text(&it)))).join("; ");
        let name = if self.sprt.is_some() { "sequential test" } else { "all games played" };
        let mut checks = vec![check(name.to_owned(), (!has_passed).then_some(cause))];
        for Standing { name, forfeits, games, .. } in
            self.standings.iter().filter(|_| fail_on_forfeit)
        {
            let cause =
                (*forfeits > 0).then(|| format!("it forfeited {forfeits} of {games} games"));
            checks.push(check(format!("no forfeit by {}", text(name)), cause));
        }
        let others = self.other_forfeits().filter(|_| fail_on_forfeit);
        checks.extend(others.map(|cause| check("no other forfeit".to_owned(), Some(cause))));
        checks
    }

    /// Those that no row of the standings has.
    fn other_forfeits(&self) -> Option<String> {
        let listed = self.standings.iter().map(|row| row.forfeits).sum();
        let others = self.forfeits().saturating_sub(listed);
        (others > 0).then(|| format!("Forfeits by earlier versions or withdrawn engines: {others}"))
    }

    /// Whether the match has passed, and what came of it. `name` makes an engine's name safe.
    fn outcome(&self, name: fn(&str) -> String) -> (bool, String) {
        let pair = |Pairing { row, opponent, .. }: &Pairing| {
            format!("{} against {}", name(&row.name), name(opponent))
        };
        let pair = self.pairings.first().map_or("this match".to_owned(), pair);
        match self.sprt.as_ref().map(|test| test.verdict) {
            _ if self.no_result.is_some() => (false, "there is no result".to_owned()),
            Some(Some(Verdict::H1)) => (true, format!("H1 accepted for {pair}")),
            Some(Some(Verdict::H0)) => (false, format!("H0 accepted for {pair}")),
            Some(None) => (false, format!("the test is undecided for {pair}")),
            None if !self.is_complete() => (false, "the match is not complete".to_owned()),
            None if self.no_verdict_note().is_some() => (true, "This part is complete".to_owned()),
            None => match self.ranked()[..] {
                [leader, second, ..] if leader.rank.rank != second.rank.rank => {
                    (true, format!("{} is first after {} games", name(&leader.name), self.games))
                }
                _ => (true, format!("First place is shared after {} games", self.games)),
            },
        }
    }

    fn figures(&self, name: fn(&str) -> String) -> Vec<String> {
        let results =
            |row: &Standing| format!("won {}, drew {}, lost {}", row.wins, row.draws, row.losses);
        let mut lines = Vec::new();
        if let [Pairing { row, .. }] = &self.pairings[..] {
            let rating = row.rating.map_or(String::new(), |it| {
                let guide = if it.padded { ", only as a guide" } else { "" };
                format!(
                    ": Elo {:+.1} ± {:.1}, LOS {:.1}%{guide}",
                    it.elo,
                    it.elo_margin,
                    100.0 * it.los
                )
            });
            lines.push(format!("{} {}{rating}", name(&row.name), results(row)));
        } else {
            lines.extend(self.ranked().into_iter().take(PODIUM).filter_map(|row| {
                Some(format!("Place {}: {} {}", row.rank.place()?, name(&row.name), results(row)))
            }));
        }
        lines.extend(self.sprt.iter().map(|test| {
            let [lower, upper] = test.bounds;
            format!("SPRT of {}: LLR {:.2} ({lower:.2}, {upper:.2})", self.hypotheses, test.llr)
        }));
        lines
    }
}
