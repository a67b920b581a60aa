//! The lines on standard error while a long solve runs.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::gobeta;

#[test]
fn progress_tells_of_the_goal_that_was_asked_for() {
    let start = |flag: &str, margin: &str| {
        let mut command = gobeta();
        command.args(["solve", "--hash", "16", flag, margin, "startpos", "moves", "6", "15"]);
        command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let solves =
        [(start("--at-least", "1"), "at least +1"), (start("--at-most", "-1"), "at most -1")];
    let lines = solves.map(|(mut solve, goal)| {
        let mut lines = BufReader::new(solve.stderr.take().unwrap()).lines().map_while(Result::ok);
        // The proof numbers come once the goal has had a turn.
        let line = lines.by_ref().take(60).find(|line| line.contains("proof number"));
        solve.kill().unwrap();
        solve.wait().unwrap();
        (line.unwrap_or_default(), goal)
    });
    for (line, goal) in lines {
        assert!(line.contains(&format!("the goal, {goal}, is open after ")), "{line}");
    }
}
