//! What settles a dispute: logs, times, the PGN, and rulings.

use std::process::Stdio;

use serde_json::json;

use super::*;
use crate::common::exit_code;

fn overrule(place: &Place, flags: &str) -> Ran {
    run(&format!("overrule {} {flags}", place.word("out")))
}

#[cfg(unix)]
#[test]
fn a_log_has_both_engines_lines_with_their_times() {
    let place = Place::new();
    let bad = mock(&[">go*", "printf 'oh \\033[2J no' >&2; exit 3"]);
    place.play(&format!("--engine gobeta --engine {bad} --depth 1 --games 2 --log")).assert(2, &[]);
    let log = place.read("out/logs/1.log");
    for line in [
        " p1 > ugi",
        " p1 < bestmove ",
        " p2 > go depth 1",
        " p2 ! oh \u{fffd}[2J no",
        "# p1win, crash",
    ] {
        assert!(log.contains(line), "{line} in {log}");
    }
    let lines = log.lines().filter(|line| !line.starts_with('#'));
    assert!(
        lines
            .map(|line| line.split_whitespace().next().unwrap().parse::<f64>().unwrap())
            .is_sorted()
    );
    assert!(place.read("out/logs/2.log").starts_with("# gobeta log 1, game 2, started 2"));
}

#[cfg(unix)]
#[test]
fn logs_keep_within_their_sizes() {
    let place = Place::new();
    let flood = mock(&[">go*", "yes | head -n 20000 >&2; yes | head -n 20000 >&3; say bestmove 0"]);
    let words = format!("--engine {flood} --engine gobeta --depth 1 --games 8 --log --log-limit 1");
    place.play(&words).assert(2, &["has reached 1 MiB", "8 of 8"]);
    let log = place.read("out/logs/1.log");
    assert!(
        ["p1 > ugi", "lines are left out", "p1 < bestmove 0"].iter().all(|it| log.contains(it))
    );
    let files = fs::read_dir(place.path("out/logs")).unwrap();
    assert!(files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() <= 1 << 20);
}

#[cfg(unix)]
#[test]
fn a_ruling_counts_and_shows_everywhere_and_the_original_stays() {
    let place = Place::new();
    let words = format!(
        "--engine {} name=bad --engine gobeta --depth 1 --games 2",
        mock(&[">*moves * * * *", "exit 3"])
    );
    place.play(&words).assert(0, &[]);
    let played = place.read("out/games.jsonl");
    overrule(&place, "--game 1 --result draw --why first").assert(0, &["is now a draw"]);
    overrule(&place, "--game 1 --result 1-0 --why 'our } fault <b>'").assert(0, &["a win for bad"]);
    assert_eq!(place.read("out/games.jsonl"), played);
    assert_eq!(place.read("out/rulings.jsonl").lines().count(), 2);
    let pgn = place.read("out/games.pgn");
    for text in
        ["[Result \"1-0\"]", "[OriginalResult \"0-1\"]", "adjudication", "our ) fault <b>} 1-0"]
    {
        assert!(pgn.replace('\n', " ").contains(text), "{text} in {pgn}");
    }
    let shown = "Game 1, bad vs gobeta, is overruled from p2win to p1win: our } fault <b>";
    for ran in [
        place.play(&words),
        place.report(""),
        run(&format!("report {}", place.word("out/games.jsonl"))),
    ] {
        ran.assert(0, &[shown]);
    }
    let summary = json(&place.report(&format!("--json --pgn {}", place.word("all.pgn"))));
    let (row, ruling) = (&summary["pairings"][0], &summary["rulings"][0]);
    assert_eq!(json!([row["wins"], row["forfeits"], ruling["original"]]), json!([1, 2, "p2win"]));
    assert_eq!(place.read("all.pgn"), pgn);

    for (flags, cause) in [
        ("--game 3 --result draw --why x", "has no game 3"),
        ("--game 1 --result win --why x", "p1win, p2win or draw"),
        ("--game 1 --result draw --why ' '", "expected --why"),
    ] {
        overrule(&place, flags).assert(2, &[cause]);
    }
    // A game that is played again is not the one that was ruled on.
    place.write("out/games.jsonl", format!("{}\n", played.lines().nth(1).unwrap()));
    assert!(!place.play(&words).stdout.contains("overruled"));
}

#[cfg(unix)]
#[test]
fn a_ruling_made_during_a_match_is_in_its_results() {
    let place = Place::new();
    let wait = format!(
        "[ -z $played ] || until [ -e {} ]; do sleep 0.01; done; played=1; pass",
        place.word("on")
    );
    let words = format!(
        "--engine {} --engine gobeta --depth 1 --games 2 --handshake 60000 {MARKS}",
        mock(&[">uginewgame", &wait])
    );
    let results = fs::File::create(place.path("results")).unwrap();
    let mut referee = place.command(&words).stdout(results).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| place.read("out/games.jsonl").ends_with('\n'));
    overrule(&place, "--game 1 --result draw --why agreed").assert(0, &[]);
    place.write("on", "");
    assert_eq!(exit_code(&mut referee), Some(0));
    assert!(place.read("results").contains("to draw: agreed"));
    assert!(place.read("out/games.pgn").contains("[OriginalResult "));
}

#[cfg(unix)]
#[test]
fn the_pgn_has_the_title_the_times_and_a_comment_on_each_move() {
    let place = Place::new();
    let talker = mock(&["<info*", "", "<bestmove*", "echo info depth 9 score cp -125; pass"]);
    let words = format!("--engine {talker} tc=40/60 depth=1 --engine gobeta --depth 1 --games 1");
    place
        .play(&format!("{words} --title 'The \"Spring\" Cup'"))
        .assert(0, &["The \"Spring\" Cup\n"]);
    // The title is kept, and is no part of the settings.
    place.play(&words).assert(0, &["Spring", "Resuming"]);
    let (pgn, game) = (place.read("out/games.pgn"), &place.games()[0]);
    let (started, moves) =
        (game["started"].as_str().unwrap(), game["moves"].as_array().unwrap().len());
    for text in [
        r#"[Event "The \"Spring\" Cup"]"#,
        &format!("[Date \"{}\"]", started[..10].replace('-', ".")),
        &format!("[GameStartTime \"{} UTC\"]", &started[..23]),
        &format!("[PlyCount \"{moves}\"]"),
        "[GameDuration \"00:0",
        "[WhiteTimeControl \"40/60\"]",
        "[BlackTimeControl \"inf\"]",
        " {-1.25/9 ",
    ] {
        assert!(pgn.contains(text), "{text} in {pgn}");
    }
    assert_eq!(pgn.matches("s}").count(), moves);
    for _ in 0..2 {
        place.report(&format!("--pgn {}", place.word("all.pgn"))).assert(0, &[]);
    }
}

#[test]
fn the_sample_of_an_event_is_read() {
    let texts =
        ["Sample <b>Cup", "Games: 2 of 2", "memory 2", "not counted: b", "from p1win to p2win"];
    run("report fixtures/matches/event").assert(0, &texts);
    run("report fixtures/matches/event --verdict").assert(2, &["c never made a move"]);
}

#[cfg(unix)]
#[test]
fn a_ruling_that_stands_is_no_error_and_leaves_no_pgn_without_it() {
    let place = Place::new();
    place.play(&format!("{PAIR} --games 20")).assert(0, &[]);
    let ruling = format!("overrule {} --game 1 --result draw --why full", place.word("out"));
    // A limit on the size of files makes writes fail as a full disk does.
    let limited = |blocks| format!("trap '' XFSZ; ulimit -f {blocks}; {} {ruling}", quoted(GOBETA));
    shell(&limited(0)).assert(2, &["cannot write"]);
    assert!(!place.report("").stdout.contains("overruled"));
    shell(&limited(8)).assert(0, &["is now a draw", "the ruling stands"]);
    assert!(!place.path("out/games.pgn").exists());
    place.play(&format!("{PAIR} --games 20")).assert(0, &["overruled"]);
    assert!(place.read("out/games.pgn").contains("[OriginalResult "));
}
