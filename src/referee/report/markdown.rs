//! A result as Markdown, for a CI job's summary or a pull request: the verdict, and then the rest folded.

use std::fmt::{self, Formatter};

use super::test_result::TestResult;
use crate::io::sanitise;

/// The last line of each summary starts so. The rest of it says which command's it is.
const MARK: &str = "<!-- gobeta summary 1";
/// In bytes. GitHub refuses a comment of over 65,536 characters.
const MAX_DETAILS: usize = 50_000;
/// The most failures that are listed above the fold.
const MAX_FAILURES: usize = 5;

pub(crate) struct Markdown {
    /// This and the `lines` are Markdown, in which all text from outside has been through `code`.
    pub(crate) verdict: String,
    pub(crate) lines: Vec<String>,
    /// Plain text.
    pub(crate) details: String,
}

/// One summary of ours in a file.
struct SummarySection<'a> {
    text: &'a str,
    /// Says which command's it is.
    key: &'a str,
    /// The rest of the file.
    after: &'a str,
}

impl Markdown {
    /// The first few failures, with the evidence for all of them folded.
    pub(crate) fn of_checks(verdict: String, checks: &[TestResult]) -> Markdown {
        let mut markdown = Markdown { verdict, lines: Vec::new(), details: String::new() };
        for check in checks {
            let (Some(summary), Some(failure)) = (check.summary(), &check.failure) else {
                continue;
            };
            if markdown.lines.len() < MAX_FAILURES {
                markdown.lines.push(code(&summary));
            }
            markdown.details += &format!("{summary}\n{}", failure.details());
        }
        markdown
    }
}

impl fmt::Display for Markdown {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "### {}\n", self.verdict)?;
        for line in &self.lines {
            writeln!(f, "- {line}")?;
        }
        if !self.details.is_empty() {
            let shown = &self.details[..self.details.floor_char_boundary(MAX_DETAILS)];
            let text = Vec::from_iter(shown.lines().map(sanitise)).join("\n");
            let fence = fence(&text, 3);
            let cut = if shown == self.details { "" } else { "\n..." };
            writeln!(f, "\n<details><summary>Details</summary>\n")?;
            writeln!(f, "{fence}text\n{text}{cut}\n{fence}\n\n</details>")?;
        }
        Ok(())
    }
}

/// Text as a code span. Escapes would not do: GitHub would still link an @name or a #number.
pub(crate) fn code(text: &str) -> String {
    let text = sanitise(text);
    let fence = fence(&text, 1);
    let gap = if text.contains('`') { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// The backticks to put around `text`: at least `least`, and one more than it has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// A file's `text` with this summary under this `key`: in place of the last under that key, or at
/// the end. All else is kept.
pub(crate) fn with_section(text: &str, key: &str, summary: &Markdown) -> String {
    // Whatever is appended to the file starts after a blank line.
    let section = format!("{summary}\n{MARK} {key} -->\n\n");
    let mut new = String::new();
    let mut rest = text;
    while let Some(old) = first_section(rest) {
        if old.key == key || old.key.is_empty() {
            return new + &section + old.after;
        }
        new += old.text;
        rest = old.after;
    }
    new += rest;
    while !new.is_empty() && !new.ends_with("\n\n") {
        new.push('\n');
    }
    new + &section
}

/// The summary of ours with which `text` starts, if it does.
fn first_section(text: &str) -> Option<SummarySection<'_>> {
    let (_, marked) = text.strip_prefix("### ")?.split_once(&format!("\n\n{MARK} "))?;
    let (key, after) = marked.split_once("-->")?;
    let after = after.trim_start_matches('\n');
    Some(SummarySection { text: &text[..text.len() - after.len()], key: key.trim(), after })
}

/// Whether this is summaries of ours, with nothing around them.
pub(crate) fn is_markdown(text: &str) -> bool {
    let mut rest = text;
    while let Some(section) = first_section(rest) {
        rest = section.after;
    }
    rest.trim().is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_leave_its_span_or_its_block() {
        assert_eq!(["@a *b*", "`a``\n"].map(code), ["`@a *b*`", "``` `a``\u{fffd} ```"]);
        let details = format!("````\n</details>\r# x\n{}", "é".repeat(MAX_DETAILS));
        let text = Markdown { verdict: "Passed".into(), lines: Vec::new(), details }.to_string();
        assert!(
            text.contains("`````text\n````\n</details>\u{fffd}# x\n")
                && text.contains("é\n...\n`````\n")
        );
        assert!(text.len() < 60_000);
    }

    #[test]
    fn a_summary_replaces_only_that_of_its_own_command() {
        let summary = |verdict: &str| Markdown::of_checks(verdict.into(), &[]);
        let both =
            with_section(&with_section("", "check", &summary("One")), "match", &summary("Two"));
        let again = with_section(&both, "check", &summary("Three"));
        assert_eq!(again, both.replace("One", "Three"));
        assert!(is_markdown(&again) && !is_markdown(&(again + "A note of mine.")));
        assert!(
            with_section("# Tests", "match", &summary("Two")).starts_with("# Tests\n\n### Two")
        );
    }
}
