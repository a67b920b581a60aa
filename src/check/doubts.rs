//! What blessing must not store unnoticed: errors, and figures that differ from run to run.

use super::failure::{Failure, printable};
use super::ledger::verb;

/// Whether a line, or a pattern, is an engine's complaint.
pub(super) fn is_error(line: &str) -> bool {
    let line = line.split_whitespace().collect::<Vec<_>>().join(" ").to_ascii_lowercase();
    let text = line.strip_prefix("info string ").unwrap_or(&line);
    text.starts_with("error") || text.starts_with("unknown command")
}

/// The failure of a file that would come to expect the error `text`, after `line`.
pub(super) fn refusal(line: usize, text: &str) -> Failure {
    let cause = format!(
        "not blessed, since the engine answered with an error: '{}'; mend the command, or if the \
         error is meant, expect it with a '<' line of your own",
        printable(text)
    );
    Failure::new(Some(line), cause)
}

/// Whether a `go` ends by a count alone, and so gets as far in every run.
pub(super) fn is_counted_search(go: &str) -> bool {
    let go = go.to_ascii_lowercase();
    let has = |names: &[&str]| go.split_whitespace().any(|word| names.contains(&word));
    has(&["depth", "nodes"]) && !has(&["infinite", "movetime", "p1time", "p2time"])
}

/// `pattern`, with wildcards for the figures that depend on the machine. In a search that the
/// clock or a `stop` ends, that is all of them.
pub(super) fn steadied(pattern: &str, is_timed: bool) -> String {
    if verb(pattern) != "info" {
        return pattern.to_owned();
    }
    // Free text has no figures that we know of.
    let is_timed = is_timed && pattern.split_whitespace().nth(1) != Some("string");
    let mut words: Vec<&str> = Vec::new();
    for word in pattern.split_whitespace() {
        let is_figure = word.parse::<f64>().is_ok();
        match words.last().copied() {
            Some("pv") if is_timed && is_figure => {
                words.push("...");
                break;
            }
            Some("time" | "nps" | "cpuload") if is_figure => words.push("*"),
            Some(name) if is_timed && is_figure && name != "multipv" => words.push("*"),
            _ => words.push(word),
        }
    }
    words.join(" ")
}
