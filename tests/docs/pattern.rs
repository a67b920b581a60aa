//! Compares what a command printed with what a page shows of it.

use regex_lite::Regex;

/// As a line of its own, it stands for any lines, or none.
pub const ANY_LINES: &str = "...";
const ANY_TEXT: &str = "[..]";

/// Spaces at the end of a line, and blank lines at the end of all, do not count.
pub fn fits(shown: &str, printed: &str) -> bool {
    let mut pattern = String::from("^");
    for line in shown.trim_end().lines().map(str::trim_end) {
        if line.trim_start() == ANY_LINES {
            pattern.push_str(r"(?:.*\n)*");
        } else {
            let parts = Vec::from_iter(line.split(ANY_TEXT).map(regex_lite::escape));
            pattern.push_str(&parts.join(".*"));
            pattern.push('\n');
        }
    }
    pattern.push('$');
    let mut text = String::new();
    for line in printed.trim_end().lines() {
        text.push_str(line.trim_end());
        text.push('\n');
    }
    Regex::new(&pattern).unwrap().is_match(&text)
}

#[test]
fn only_the_marked_parts_may_vary() {
    assert!(fits("a\n...\nd [..] s", "a\nb\nc\nd 1.5 s\n"));
    assert!(fits("a\n...\nb", "a  \nb\n\n"));
    assert!(fits("", ""));
    assert!(!fits("", "a\n"));
    assert!(!fits("a", "a\nb\n"));
    assert!(!fits("b", "a\nb\n"));
    assert!(!fits("a[..]b", "a\nb\n"));
    assert!(!fits("1.5", "125\n"));
}
