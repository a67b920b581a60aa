//! What must hold of each parser, whatever bytes it is given.
//!
//! The harness in `tests/fuzz` drives these under a fuzzer, and the tests below replay its samples.

use crate::engine::protocol::{Reply, parse_command, parse_reply};
use crate::game::{Hole, Leftovers, MAX_BEANS, Position, Rules, Start};
use crate::io::{LineReader, TextLine};
use crate::referee::openings::parse_opening;
use crate::referee::records::Record;
use crate::tools::check::{Action, Pattern, Transcript};

/// Panics if a parser mishandles these bytes.
pub type Target = fn(&[u8]);

/// Every target, by the name of its folder of samples.
pub const TARGETS: &[(&str, Target)] = &[
    ("commands", commands),
    ("positions", positions),
    ("replies", replies),
    ("transcripts", transcripts),
    ("openings", openings),
    ("records", records),
];

fn lines(bytes: &[u8]) -> impl Iterator<Item = TextLine> {
    LineReader::new(bytes).map_while(Result::ok)
}

fn assert_one_clean_line(line: &str) {
    let clean = !line.contains(char::is_control) && !line.contains("  ") && line == line.trim();
    assert!(clean, "{line:?}");
}

/// A command survives printing, and an error is fit to send.
fn commands(bytes: &[u8]) {
    for parsed in lines(bytes).filter_map(|line| parse_command(&line)) {
        match parsed {
            Ok(command) => {
                let printed = TextLine { text: command.to_string(), cut: false };
                assert_eq!(parse_command(&printed), Some(Ok(command)));
            }
            Err(bad) => assert_one_clean_line(&Reply::error(bad.cause).to_string()),
        }
    }
}

/// A position survives printing, and each of its moves keeps every bean.
fn positions(bytes: &[u8]) {
    let position = match String::from_utf8_lossy(bytes).parse::<Position>() {
        Ok(position) => position,
        Err(error) => return assert_one_clean_line(&error.to_string()),
    };
    let beans = |of: &Position| Hole::all().map(|hole| u32::from(of.beans(hole))).sum::<u32>();
    assert!(beans(&position) <= MAX_BEANS);
    let next = position.moves().filter_map(|hole| position.play(hole.into()).ok());
    for reached in next.chain([position]) {
        assert_eq!(reached.to_string().parse(), Ok(reached));
        assert_eq!(beans(&reached), beans(&position));
        assert!(reached.score(Leftovers::Owner).iter().sum::<u32>() <= beans(&position));
    }
}

/// What a reply says survives printing.
fn replies(bytes: &[u8]) {
    for reply in lines(bytes).filter_map(|line| parse_reply(&line.text).ok()) {
        let printed = reply.to_string();
        let again = parse_reply(&printed).map(|reply| reply.to_string());
        assert!(again.is_ok_and(|again| again.split_whitespace().eq(printed.split_whitespace())));
    }
}

/// A pattern survives printing, and what blessing would write for a line matches that line.
fn transcripts(bytes: &[u8]) {
    let lines: Vec<String> = lines(bytes).map(|line| line.text).collect();
    let blocks = Transcript::parse_markdown(&lines).unwrap_or_default();
    let plain = Transcript::parse(&lines, 1).inspect_err(|bad| assert_one_clean_line(&bad.cause));
    let matches = |written: String, line| written.parse::<Pattern>().unwrap().matches(line);
    for (_, action) in blocks.into_iter().chain(plain).flat_map(|it| it.steps).take(8) {
        let Action::Expect(pattern) = action else { continue };
        assert_eq!(pattern.to_string().parse().as_ref(), Ok(&pattern));
        let said = lines.iter().map(|line| line.trim_start_matches(['<', '>']).trim());
        for line in said.filter(|line| !line.is_empty()).take(8) {
            let (updated, changed) = pattern.updated(line);
            assert_eq!(changed == 0, pattern.matches(line));
            assert!(matches(updated, line) && matches(Pattern::quote(line), line));
        }
    }
}

/// An opening can be played from, and reads back as it is printed.
fn openings(bytes: &[u8]) {
    for line in lines(bytes) {
        for start in [Start::Simultaneous, Start::Alternating] {
            match parse_opening(&line.text, Rules::default(), start) {
                Ok(None) => {}
                Ok(Some(position)) => {
                    assert!(position.moves().any(|hole| position.play(hole.into()).is_ok()));
                    assert_eq!(
                        parse_opening(&position.to_string(), Rules::default(), start).unwrap(),
                        Some(position)
                    );
                }
                Err(error) => assert!(!error.to_string().contains(char::is_control)),
            }
        }
    }
}

/// A game's record that was read can be written and read again.
fn records(bytes: &[u8]) {
    for record in lines(bytes).filter_map(|line| Record::parse(&line.text).ok()) {
        let again = Record::parse(&serde_json::to_string(&record).unwrap()).unwrap();
        // JSON may change a time's last digit.
        assert_eq!(Record { times: record.times.clone(), ..again }, record);
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use rand::{Rng, SeedableRng};

    use super::*;

    /// Each sample as it is, and then with seeded damage, which is a small fuzzer of its own.
    #[test]
    fn no_sample_whole_or_damaged_upsets_its_parser() {
        let mut dice = rand_pcg::Pcg64::seed_from_u64(1);
        for (name, target) in TARGETS {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/fuzz").join(name);
            for entry in fs::read_dir(folder).unwrap() {
                let sample = fs::read(entry.unwrap().path()).unwrap();
                target(&sample);
                for _ in 0..300 {
                    let mut damaged = sample.clone();
                    for _ in 0..dice.random_range(1..8) {
                        let [from, to] = [(); 2].map(|()| dice.random_range(0..sample.len()));
                        damaged[to] = if dice.random() { sample[from] } else { dice.random() };
                    }
                    target(&damaged[..dice.random_range(sample.len() / 2..=sample.len())]);
                }
            }
            for length in 0..300 {
                target(&(0..length).map(|_| dice.random::<u8>()).collect::<Vec<u8>>());
            }
        }
    }
}
