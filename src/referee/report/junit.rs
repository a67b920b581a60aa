//! The results of tests as JUnit XML, which CI services display.

use std::io::{self, Write};

use super::test_result::TestResult;
use crate::io::escape_xml;

/// Writes the `tests` as one suite of this name.
pub(crate) fn write_junit(
    out: &mut dyn Write,
    suite: &str,
    tests: &[TestResult],
) -> io::Result<()> {
    let failures = tests.iter().filter(|test| test.failure.is_some()).count();
    let seconds: f64 = tests.iter().map(|test| test.elapsed.as_secs_f64()).sum();
    let totals =
        format!(r#"tests="{}" failures="{failures}" errors="0" time="{seconds:.3}""#, tests.len());
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, "<testsuites {totals}>\n<testsuite name=\"{suite}\" {totals}>")?;
    for test in tests {
        let name = escape_xml(&test.name);
        let seconds = test.elapsed.as_secs_f64();
        write!(out, r#"<testcase classname="{suite}" name="{name}" time="{seconds:.3}">"#)?;
        if let Some(summary) = test.summary()
            && let Some(failure) = &test.failure
        {
            let summary = escape_xml(&summary);
            let details = escape_xml(&failure.details());
            write!(out, "<failure message=\"{summary}\">{summary}\n{details}</failure>")?;
        }
        writeln!(out, "</testcase>")?;
    }
    writeln!(out, "</testsuite>\n</testsuites>")
}

/// Whether this is a file of ours, and not another test runner's.
pub(crate) fn is_junit(text: &str) -> bool {
    let is_ours = |name| text.contains(&format!("\n<testsuite name=\"{name}\" tests="));
    text.matches("<testsuite ").count() == 1
        && ["check", "compliance", "match", "suite"].into_iter().any(is_ours)
}
