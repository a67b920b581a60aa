//! The engine: the transcripts in `fixtures`, and the faults that a transcript cannot describe.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::common::{Engine, Ran, exit_code, gobeta, pipe};

#[test]
fn the_transcripts_pass() {
    Ran::of(gobeta().args(["check", "fixtures", "--timeout", "60000"])).assert(0, &[" 0 failed"]);
}

#[test]
fn the_examples_in_the_manual_pass() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain(["README.md", "protocol.md"].map(|page| root.join(page)));
    let pages =
        pages.filter(|page| fs::read_to_string(page).is_ok_and(|it| it.contains("\n```ugi")));
    let ran = Ran::of(gobeta().args(["check", "--timeout", "60000"]).args(pages));
    ran.assert(0, &["protocol.md", "rules.md"]);
}

#[test]
fn the_constants_of_the_search_are_listed_only_in_a_build_that_trains() {
    let listed = "option name contempt_below type spin default ";
    assert_eq!(pipe("ugi\n").iter().any(|line| line.starts_with(listed)), cfg!(feature = "train"));
}

/// The lines that must repeat from run to run, without the figures that need not.
fn repeatable(script: &str) -> Vec<String> {
    let steady = |line: &String| {
        let words: Vec<&str> = line.split(' ').collect();
        let timed = |at: &usize| matches!(words[..*at], [.., "time" | "nps"]);
        (0..words.len()).filter(|at| !timed(at)).map(|at| words[at]).collect::<Vec<_>>().join(" ")
    };
    pipe(script).iter().map(steady).collect()
}

fn answers(mut lines: Vec<String>) -> Vec<String> {
    lines.retain(|line| !line.starts_with("info") || line.starts_with("info string error"));
    lines
}

#[test]
fn perft_gives_the_known_counts() {
    let (mut script, mut known) = (String::new(), Vec::new());
    for row in include_str!("../../fixtures/rules/perft.tsv").lines().skip(1) {
        let [position, depth, paths] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        if paths.parse::<u64>().unwrap() < 10_000_000 {
            script += &format!("position fen {position}\nperft {depth}\n");
            known.push(format!("response {paths}"));
        }
    }
    assert_eq!(answers(pipe(script)), known);
}

#[test]
fn one_thread_repeats_itself_and_a_new_game_forgets() {
    let searches = "go depth 7\nmoves 3\ngo nodes 5000\n";
    let once = repeatable(&format!("start alternating\n{searches}"));
    let twice = repeatable(&format!("start alternating\n{searches}uginewgame\n{searches}"));
    assert_eq!(twice, [&once[..], &once[..]].concat());
}

#[test]
fn the_second_pick_never_depends_on_the_first() {
    for book in [true, false] {
        let after = |first| {
            repeatable(&format!(
                "setoption name OwnBook value {book}\nsetoption name Seed value 7\n\
                 position startpos moves {first}\ngo depth 3\n"
            ))
        };
        let sealed = after("?");
        assert!(["1", "5", "9"].map(after).iter().all(|shown| *shown == sealed));
    }
}

#[test]
fn no_two_lines_are_interleaved() {
    let round = "go depth 4\nisready\nshow\nisready\nquery moves\n";
    let lines = pipe(format!("start alternating\n{}", round.repeat(300)));
    let count = |start: &str| lines.iter().filter(|line| line.starts_with(start)).count();
    assert_eq!([count("readyok"), count("bestmove "), count("response ")], [600, 300, 300]);
    for line in &lines {
        let starts = ["info", "readyok", "bestmove", "response"].map(|it| line.matches(it).count());
        assert_eq!(starts.iter().sum::<usize>(), 1, "{line}");
    }
}

#[test]
fn movetime_is_spent_in_full_from_when_its_turn_comes() {
    let started = Instant::now();
    let lines = pipe(
        "start alternating\nsetoption name MoveOverhead value 0\ngo movetime 150\ngo movetime 150\n",
    );
    assert!(started.elapsed() >= Duration::from_millis(300));
    let last: Vec<&str> = lines[lines.len() - 2].split(' ').collect();
    let figure =
        |name| last[last.iter().position(|word| *word == name).unwrap() + 1].parse::<u64>();
    let [nodes, nps, time] = ["nodes", "nps", "time"].map(|name| figure(name).unwrap());
    assert!(
        time > 0 && (nodes * 1000 / (time + 1)..=nodes * 1000 / time).contains(&nps),
        "{last:?}"
    );
    assert_eq!(answers(lines).len(), 2);
}

#[test]
fn after_the_end_of_input_an_answer_does_not_wait_for_a_later_search() {
    let mut engine = Engine::start();
    engine.send("start alternating\ngo movetime 100\nquery p1turn\ngo movetime 3600000\n");
    engine.input = None;
    assert!(engine.answer().unwrap().starts_with("bestmove"));
    assert_eq!(engine.answer().unwrap(), "response true");
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let clean = "start alternating\nmoves 9\nquery fen\n";
    let typed =
        "\u{feff}START\tAlternating \r\n\r\n# a comment\r\n  Moves 9 # claims\r\nquery  FEN";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| typed.encode_utf16().flat_map(bytes).collect();
    for script in [typed.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(pipe(script), ["response 3,3,3,3,3,3,3,3,0/4,4,4*,3,3,3,3,3,3 p2 1"]);
    }
    let unmarked: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(pipe(unmarked)[0].contains("UTF-16 needs a byte-order mark"));
}

#[test]
fn bytes_that_are_not_text_get_an_error_and_do_no_harm() {
    let lines = pipe(b"\xFD\xFE\xFF\ngo \xC3\x28\nquery \x1b[2J\nquery p1turn\n");
    let found: Vec<_> = lines.iter().map(|it| it.split(" found ").last().unwrap()).collect();
    let expected = [
        "'\u{fffd}\u{fffd}\u{fffd}'",
        "'\u{fffd}('",
        "bestmove none",
        "'\u{fffd}[2J'",
        "response none",
        "response true",
    ];
    assert_eq!(found, expected);
}

#[test]
fn an_overlong_line_is_refused_without_being_held() {
    let mut engine = Engine::start();
    engine.send("go ");
    (0..64).for_each(|_| engine.send("1".repeat(1 << 20)));
    engine.send("\nquery p1turn\n");
    assert!(
        engine.line().unwrap().contains("at most 1048576 bytes, found a longer one starting 'go'")
    );
    assert_eq!(
        [engine.line().unwrap(), engine.line().unwrap()],
        ["bestmove none", "response true"]
    );
    #[cfg(target_os = "linux")]
    assert!(engine.peak_mebibytes() < 16);
}

#[cfg(target_os = "linux")]
#[test]
fn a_hash_larger_than_memory_is_an_error_and_the_old_table_stays() {
    let script = |between| format!("start alternating\ngo depth 7\n{between}\ngo depth 7\n");
    let mut refused = repeatable(&script("setoption name Hash value 1048576"));
    let error = "info string error: option Hash: expected what fits in memory, found '1048576'; it stays 16";
    refused.remove(refused.iter().position(|line| line == error).unwrap());
    assert_eq!(refused, repeatable(&script("")));
    assert_ne!(refused, repeatable(&script("setoption name Hash value 2")));
}

#[cfg(unix)]
#[test]
fn closing_the_output_ends_the_engine_quietly_whatever_it_does() {
    for command in ["", "go infinite", "go movetime 3600000", "perft 99"] {
        let mut engine = gobeta();
        engine.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut engine = engine.spawn().unwrap();
        let mut input = engine.stdin.take().unwrap();
        writeln!(input, "start alternating\n{command}\nisready").unwrap();
        let output = BufReader::new(engine.stdout.take().unwrap());
        assert!(output.lines().any(|line| line.unwrap() == "readyok"));
        assert_eq!(exit_code(&mut engine), Some(0), "{command}");
        assert_eq!(engine.wait_with_output().unwrap().stderr, b"");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn input_that_cannot_be_read_and_output_that_cannot_be_written_are_reported() {
    let open = |path| fs::File::open(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    Ran::of(gobeta().stdin(open("src"))).assert(0, &["error: cannot read standard input"]);
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let ran = Ran::of(gobeta().stdin(open("Cargo.toml")).stdout(full));
    ran.assert(2, &["cannot write to standard output"]);
}

#[test]
fn logs_go_to_standard_error_and_only_when_asked_for() {
    let script = || fs::File::open(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")).unwrap();
    let quiet = Ran::of(gobeta().stdin(script()));
    let logged = Ran::of(gobeta().stdin(script()).env("RUST_LOG", "trace"));
    assert_eq!((quiet.stderr.as_str(), &quiet.stdout), ("", &logged.stdout));
    assert!(logged.stderr.contains("> [package]"));
}

#[test]
fn latency_gives_every_figure() {
    let small = ["latency", "--tries", "5", "--commands", "1100", "--movetime", "5", "--hash", "1"];
    Ran::of(gobeta().args(small)).assert(0, &["stop to bestmove", "1100 commands"]);
    let ran = Ran::of(gobeta().args(small).arg("--json"));
    let figures: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(figures["stop_to_bestmove"]["tries"], 5);
    assert!(figures["commands_per_second"].as_f64().unwrap() > 0.0);
    #[cfg(target_os = "linux")]
    assert!(figures["peak_mib_after_search"].as_f64().unwrap() > 1.0);
}

#[test]
fn an_overlong_list_of_moves_ends_the_game_as_nobodys_forfeit() {
    let lines = pipe(format!("moves{}\nquery gameover\nquery result\n", " 1".repeat(1 << 19)));
    assert_eq!(lines[1..], ["response true", "response none"]);
}
