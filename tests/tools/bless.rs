//! `gobeta check --bless`.

use std::fs;

use crate::check::check_in;
use crate::common::{Ran, mock};

/// How blessing ended, and the file afterwards.
fn bless(transcript: &str, flags: &[&str]) -> (Ran, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.ugi");
    fs::write(&path, transcript).unwrap();
    let ran = check_in(folder.path(), &[&["t.ugi", "--bless"], flags].concat());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    (ran, fs::read_to_string(path).unwrap())
}

/// In `diff`, a line that starts with `-` is only in the old file, and with `+` only in the new.
#[track_caller]
fn assert_blessed(diff: &str) {
    let without = |mark| -> String {
        let lines = diff.lines().map(str::trim).filter(|line| !line.starts_with(mark));
        lines.map(|line| format!("{}\n", line.trim_start_matches(['+', '-']))).collect()
    };
    let (ran, blessed) = bless(&without('+'), &[]);
    ran.assert(0, &["1 blessed"]);
    assert_eq!(blessed, without('-'));
}

#[test]
fn bare_commands_get_their_answers() {
    assert_blessed(
        "> ugi
         +< ugiok
         > start alternating
         > go movetime 5 searchmoves 4
         +< bestmove 4
         # a comment
         > go infinite searchmoves 5
         > isready
         +< readyok
         > query p1turn
         > stop
         +< bestmove 5
         +< response true
         > perft 2
         +< response 72
         > quit",
    );
}

#[test]
fn comments_layout_and_wildcards_that_still_match_are_kept() {
    assert_blessed(
        "> start alternating
         > query p1turn
         > query score
         > query gameover
         # in order
         -< response false
         +< response true
         -< response {0..9} 7
         +< response {0..9} 0
         < response   *
         > query p1turn
         -< response gone
         < response {true|false}

         > go depth 1 searchmoves 2
         > isready
         < readyok
         -< info depth 1 ... pv 3 ...
         +< info depth 1 ... pv 2 ...
         -< info string gone
         ! within 60000
         < bestmove *
         > go movetime 3600000
         < info ...
         > stop
         < bestmove *",
    );
}

#[test]
fn a_new_command_among_old_ones_gets_its_own_line() {
    assert_blessed(
        "! forbid info string error: ...
         > query score
         +< response 0 0
         > moves 19
         < info string error: ...
         > query p1turn
         < response {true|false}
         ! close
         ! exit 0",
    );
}

#[cfg(unix)]
#[test]
fn an_error_is_stored_only_in_place_of_another() {
    let stranger = mock(&[">nonsense", "say Unknown command: nonsense"]);
    for (transcript, flags) in [
        ("! forbid info string error: ...\n> query nonsense\n", &[][..]),
        ("# A slip:\n> moves 19\n< info string fine\n", &[]),
        ("> isready\n> go depth three\n", &[]),
        ("> isready\n> nonsense\n", &["--engine", &stranger]),
    ] {
        let (ran, text) = bless(transcript, flags);
        ran.assert(1, &["t.ugi:2: not blessed, since the engine answered with an error"]);
        assert_eq!(text, transcript);
    }
    let (ran, text) = bless("> moves 19\n< info string error: old words\n", &[]);
    ran.assert(0, &["1 blessed"]);
    assert!(text.ends_with("found '19'\n"), "{text}");
}

#[cfg(unix)]
#[test]
fn figures_that_vary_become_wildcards_or_are_not_blessed() {
    assert_blessed(
        "> start alternating
         > go depth 1 searchmoves 2
         -< info depth 7 ... nps 1 time 99999 ... pv 3
         +< info depth 1 ... nps * time * ... pv 2
         < bestmove 2
         > go movetime 5 searchmoves 2
         -< info depth 999 ... nodes 0 ... pv 3
         +< info depth * ... nodes * ... pv ...
         < bestmove 2",
    );
    // Its first three runs agree.
    let folder = tempfile::tempdir().unwrap();
    let runs = folder.path().join("runs");
    let action = format!("echo >> {runs:?}; say info nodes $(($(wc -l < {runs:?}) / 4)); pass");
    let transcript = "> go depth 1\n< info nodes 9\n< bestmove *\n";
    let (ran, text) = bless(transcript, &["--engine", &mock(&[">go*", &action])]);
    ran.assert(1, &["not blessed, since it would still fail"]);
    assert_eq!(text, transcript);
}

#[test]
fn line_endings_are_kept_and_a_passing_file_is_not_touched() {
    assert_eq!(bless("> isready\r\n", &[]).1, "> isready\r\n< readyok\r\n");
    let (ran, text) = bless("\u{feff}> isready\n<readyok", &[]);
    ran.assert(0, &["1 passed, 0 blessed"]);
    assert_eq!(text, "\u{feff}> isready\n<readyok");
}

#[cfg(unix)]
#[test]
fn a_crash_a_hang_or_a_varying_answer_is_never_blessed() {
    let transcript = "> query fen\n< response old\n";
    for (action, timeout) in
        [("exit 3", "60000"), ("sleep 600", "100"), ("say response $$", "60000")]
    {
        let flags = ["--engine", &mock(&[">query*", action]), "--timeout", timeout];
        let (ran, text) = bless(transcript, &flags);
        ran.assert(1, &["0 blessed, 1 failed"]);
        assert_eq!(text, transcript);
    }
}

#[cfg(unix)]
#[test]
fn an_engine_that_ends_early_or_owes_an_answer_is_never_blessed() {
    for (transcript, tampering) in [
        ("> query gameover\n< response false\n", [">query*", "exit 0"]),
        ("> isready\n< readyok\n", [">isready", "exit 0"]),
        ("> go infinite\n> quit\n< bestmove *\n", ["<bestmove*", ""]),
    ] {
        let transcript = format!("> ugi\n< ugiok\n{transcript}");
        let (ran, text) = bless(&transcript, &["--engine", &mock(&tampering)]);
        ran.assert(1, &["the engine had ended", "0 blessed, 1 failed"]);
        assert_eq!(text, transcript);
    }
    let mute = ["--engine", &mock(&[">query*", ""]), "--timeout", "100"];
    let (ran, _) = bless("> query fen\n< response old\n! close\n! exit 0\n", &mute);
    ran.assert(1, &["with a response still owed"]);
    let (ran, text) = bless("> x\n! exit 3\n", &["--engine", &mock(&[">x", "say bye; exit 3"])]);
    assert_eq!(text, "> x\n< bye\n! exit 3\n", "{ran:?}");
}

#[test]
fn a_search_that_quit_ends_is_not_waited_for() {
    assert_blessed(
        "> start alternating
         > go movetime 3600000 searchmoves 4 5
         > query p1turn
         > quit
         > query gameover
         < bestmove {4|5}
         -< response false
         +< response true",
    );
}

#[test]
fn every_byte_that_is_not_an_expectation_is_kept() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>();
    let folder = tempfile::tempdir().unwrap();
    for (name, old, new) in [
        (
            "t.ugi",
            &b"# caf\xE9\r\n> query p1turn\n\t< response * # \xE0 voir\n> isready"[..],
            &b"# caf\xE9\r\n> query p1turn\n\t# \xE0 voir\n\t< response *\n> isready\n< readyok\n"[..],
        ),
        (
            "t.md",
            b"1. item\r\n   ```ugi\n   > isready\n   > query p1turn\n   < response no\n   ```",
            b"1. item\r\n   ```ugi\n   > isready\n   < readyok\n   > query p1turn\n   < response true\n   ```",
        ),
        ("t.ugi", b"\xEF\xBB\xBF> isready\r", b"\xEF\xBB\xBF> isready\r< readyok\r"),
        ("t.ugi", &utf16("\u{feff}# é\n> isready\n"), &utf16("\u{feff}# é\n> isready\n< readyok\n")),
    ] {
        fs::write(folder.path().join(name), old).unwrap();
        check_in(folder.path(), &[name, "--bless"]).assert(0, &["1 blessed"]);
        let blessed = fs::read(folder.path().join(name)).unwrap();
        assert_eq!(blessed.escape_ascii().to_string(), new.escape_ascii().to_string());
    }
}

/// An engine that says these lines, and then `bestmove 4`, to each `go`.
fn searcher(lines: &[&str]) -> String {
    let said: String = lines.iter().map(|line| format!("say {line}; ")).collect();
    mock(&[">go*", &format!("{said}say bestmove 4")])
}

#[cfg(unix)]
#[test]
fn a_search_that_ends_by_a_count_keeps_the_last_score_of_each_rank() {
    let old = searcher(&[
        "info depth 1 multipv 1 score cp 1 nodes 5",
        "info depth 2 multipv 1 score cp 7 nodes 9 time $$",
        "info depth 2 multipv 2 score cp 3 nodes 9",
        "info string no score",
    ]);
    let summary = "< info depth 2 multipv 1 score cp 7 nodes 9 time *\n\
                   < info depth 2 multipv 2 score cp 3 nodes 9\n< bestmove 4\n";
    let (_, text) = bless("> go depth 2\n> go nodes 9\n< bestmove 0\n", &["--engine", &old]);
    assert_eq!(text, format!("> go depth 2\n{summary}> go nodes 9\n{summary}"));

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("t.ugi"), text).unwrap();
    let new = old.replace("cp 7", "cp 8");
    check_in(folder.path(), &["t.ugi", "--engine", &old]).assert(0, &[]);
    check_in(folder.path(), &["t.ugi", "--engine", &new]).assert(1, &["score cp 7"]);
}

#[cfg(unix)]
#[test]
fn what_varies_in_a_search_is_left_out() {
    for (info, kept) in [
        ("info score cp 7 nodes $$", "< info ... score cp 7 ...\n"),
        ("info score cp $$ nodes 9", ""),
    ] {
        let (ran, text) = bless("> go depth 2\n", &["--engine", &searcher(&[info])]);
        ran.assert(0, &["1 blessed"]);
        assert_eq!(text, format!("> go depth 2\n{kept}< bestmove 4\n"));
    }
}

#[test]
fn our_own_search_is_blessed_whole() {
    let (ran, text) = bless("> start alternating\n> go nodes 500\n", &[]);
    ran.assert(0, &["1 blessed"]);
    assert!(text.contains(" multipv 1 score cp ") && text.contains(" nps * time * "), "{text}");
}
