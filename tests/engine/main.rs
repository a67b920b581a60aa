//! The engine and the solver, through the real binary on real pipes.

#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

#[path = "../common/mod.rs"]
mod common;

mod commands;
mod endings;
#[cfg(unix)]
mod launch;
mod model;
mod queue;
mod race;
mod search;
mod skill;
mod solve;
mod variants;

/// The word after `name` in a line.
fn field<T: std::str::FromStr>(line: &str, name: &str) -> T {
    let mut words = line.split(' ').skip_while(|word| *word != name);
    words.nth(1).and_then(|word| word.parse().ok()).unwrap_or_else(|| panic!("{name}: {line}"))
}

/// The `info` line just before a script's last `bestmove`.
fn last_info(lines: &[String]) -> &str {
    &lines[lines.iter().rposition(|line| line.starts_with("bestmove")).unwrap() - 1]
}

fn pv(line: &str) -> Vec<gobeta::Move> {
    line.split_once(" pv ").unwrap().1.split(' ').map(|hole| hole.parse().unwrap()).collect()
}
