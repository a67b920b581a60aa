//! `gobeta check`: what passes, what fails, and what it says of a failure.

use std::fs;
use std::path::Path;

use tempfile::tempdir;

use crate::common::{Ran, gobeta, mock};

pub fn check_in(folder: &Path, arguments: &[&str]) -> Ran {
    Ran::of(gobeta().current_dir(folder).arg("check").args(arguments))
}

fn check(transcript: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("t.ugi"), transcript).unwrap();
    check_in(folder.path(), &[&["t.ugi"], flags].concat())
}

#[test]
fn a_mismatch_names_the_line_both_sides_and_the_traffic() {
    let ran =
        check("# who moves?\n> position startpos moves 4 18\n> query p1turn\n< response true", &[]);
    let report = "\
FAIL    t.ugi:4: expected 'response true', found 'response false'
  traffic:
    > position startpos moves 4 18
    > query p1turn
    < response false
0 passed, 1 failed
";
    ran.assert(1, &[report]);
}

#[test]
fn each_kind_of_failure_gives_its_cause() {
    for (transcript, cause) in [
        ("", "t.ugi: the transcript expects nothing"),
        ("> isready", "t.ugi:1: the transcript expects nothing"),
        ("> isready\n> query p1turn\n< readyok", "no more answers, found 'response true'"),
        ("> query p1turn\n> isready\n< readyok\n< response true", "found 'response true'"),
        ("> go infinite\n> isready\n> stop\n< bestmove *", "no more answers, found 'readyok'"),
        ("> go depth 1\n< info string nothing", "found 'bestmove "),
        ("> go infinite\n! within 1\n< bestmove *", "no such answer in 1 ms"),
        ("> isready\n! silence 60000", "60000 ms of silence, found 'readyok'"),
        ("> quit\n! silence 60000", "the engine had ended (exit status: 0)"),
        ("> quit\n! exit 3", "exit with 3, found exit status: 0"),
        ("! within 1\n! exit 0", "still running after 1 ms"),
        ("! forbid info string ...\n> x\n> isready\n< readyok", "found 'info string error:"),
        ("isready", "t.ugi:1: expected a line that starts with >, <, ! or #, found 'isready'"),
        ("\n<", "t.ugi:2: expected a line, found nothing"),
        ("< {a|b", "found '{a|b'"),
        ("! sleep 1", "found 'sleep'"),
        ("! within 1s", "found '1s'"),
        ("! close\n> isready", "t.ugi:2: expected no more input"),
        ("! version 2\n> isready\n< readyok", "needs a newer gobeta"),
        (">\0 \0", "found NUL bytes"),
    ] {
        let cause = if cfg!(windows) { &cause.replace("exit status", "exit code") } else { cause };
        check(transcript, &["--margin", "0"]).assert(1, &[cause]);
    }
}

#[cfg(unix)]
#[test]
fn an_error_fails_a_transcript_that_does_not_expect_it_by_name() {
    let ugi = mock(&[">positon*", "say info string position error no such word"]);
    let others = mock(&[">positon*", "say info string Unknown command: positon"]);
    let named = "info string ... {error|error:|Unknown} ...";
    for flags in [&[][..], &["--engine", &ugi], &["--engine", &others]] {
        for transcript in [
            "> positon x\n> isready\n< readyok",
            "> isready\n< readyok\n> positon x",
            "> positon x\n> go depth 1\n< info ...\n< bestmove *",
            "! skip info string ...\n> positon x\n> isready\n< readyok",
        ] {
            check(transcript, flags).assert(1, &["found 'info string ", "mend the command"]);
        }
        check(format!("> positon x\n< {named}"), flags).assert(0, &[]);
        check(format!("! skip {named}\n> positon x\n> isready\n< readyok"), flags).assert(0, &[]);
    }
    check("> setoption name Hash value 0\n> isready\n< readyok", &[]).assert(1, &["option Hash"]);
    let chatty = mock(&[">isready", "say info string there was no error; pass"]);
    check("> isready\n< readyok", &["--engine", &chatty]).assert(0, &[]);
}

#[cfg(unix)]
#[test]
fn a_readyok_may_come_before_or_after_a_search_whichever_is_written() {
    let early = mock(&[">go*", "held=$line", ">isready", "pass; echo \"$held\""]);
    let late = mock(&["<readyok", "", "<bestmove*", "pass; echo readyok"]);
    for engine in [early, late] {
        for order in ["< readyok\n< info ...\n< bestmove *", "< info ...\n< bestmove *\n< readyok"]
        {
            let transcript = format!("> go depth 1\n> isready\n{order}");
            check(transcript, &["--engine", &engine]).assert(0, &["1 passed"]);
        }
    }
}

#[test]
fn a_transcript_reads_the_same_however_it_was_saved() {
    let typed =
        "\u{feff}# é\r\n\r\n\t>\tquery p1turn \r\n<response \t true\r\n ! CLOSE\r\n!exit\t0";
    check(typed, &[]).assert(0, &["1 passed"]);
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        check(typed.encode_utf16().flat_map(bytes).collect::<Vec<u8>>(), &[])
            .assert(0, &["1 passed"]);
    }
}

#[cfg(unix)]
#[test]
fn a_wrong_call_exits_with_2_and_an_empty_folder_with_1() {
    let folder = tempdir().unwrap();
    check_in(folder.path(), &["."]).assert(1, &["expected .ugi files in this folder"]);
    check_in(folder.path(), &[]).assert(2, &["<PATH>"]);
    check_in(folder.path(), &["none.ugi"]).assert(2, &["cannot find none.ugi"]);
    check("< x", &["--jobs", "0"]).assert(2, &["--jobs"]);
    check("< x", &["--engine", "./none"]).assert(2, &["cannot start './none'"]);
    check("< x", &["--engine", "sh none.sh"]).assert(2, &["did not get ready", "none.sh"]);
    check("< x", &["--timeout", "1", "--junit", "t.ugi/out.xml"])
        .assert(2, &["cannot write t.ugi/out.xml"]);
}

#[cfg(unix)]
#[test]
fn a_crash_a_hang_or_a_flood_fails_its_file_alone_and_leaves_no_process() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("deep")).unwrap();
    for (name, transcript) in [
        ("crash.ugi", "> crash\n< readyok"),
        ("deep/sound.UGI", "> isready\n< readyok"),
        ("flood.ugi", "> flood\n! within 50\n< readyok"),
        ("hang.ugi", "> hang\n< hanging\n! within 1\n< readyok"),
        ("notes.txt", "no transcript"),
    ] {
        fs::write(folder.path().join(name), transcript).unwrap();
    }
    let engine = mock(&[
        ">crash",
        "echo 'out of <beans>' >&2; exit 3",
        ">flood",
        "yes info string flood >&3",
        ">hang",
        "sleep 600 & echo $! >sleeper; say hanging; wait",
    ]);
    let flags = [".", "deep", "--engine", &engine, "--jobs=3", "--margin=0", "--junit", "out.xml"];
    let expected =
        ["exit status: 3", "out of <beans>", "ok      ./deep/sound.UGI", "1 passed, 3 failed"];
    check_in(folder.path(), &flags).assert(1, &expected);

    let junit = fs::read_to_string(folder.path().join("out.xml")).unwrap();
    assert!(junit.contains(r#"tests="4" failures="3""#) && junit.contains("out of &lt;beans&gt;"));
    let sleeper = fs::read_to_string(folder.path().join("sleeper")).unwrap();
    let is_alive = || {
        let state = fs::read_to_string(format!("/proc/{}/stat", sleeper.trim()));
        state.is_ok_and(|state| !state.contains(") Z"))
    };
    let started = std::time::Instant::now();
    while is_alive() {
        assert!(started.elapsed() < crate::common::PATIENCE);
        std::thread::yield_now();
    }
}

#[cfg(unix)]
#[test]
fn an_engine_cannot_steer_the_terminal() {
    let engine = mock(&["<readyok", r"printf 'a\033[2Jb\n'"]);
    let ran = check("> isready\n< readyok", &["--engine", &engine]);
    ran.assert(1, &["found 'a\u{fffd}[2Jb'"]);
    assert!(!ran.stdout.contains('\x1b'));
}

#[test]
fn each_block_of_a_markdown_page_gets_a_fresh_engine() {
    let folder = tempdir().unwrap();
    let page = "> a quote\n```ugi\n> moves 1\n> query p1turn\n< response false\n```\n\
        ````text\n```ugi\nno transcript\n```\n````\n```ugi\n> query p1turn\n< response false\n```\n";
    fs::write(folder.path().join("page.md"), page).unwrap();
    fs::write(folder.path().join("plain.md"), "text").unwrap();
    let ran = check_in(folder.path(), &["page.md", "plain.md"]);
    ran.assert(1, &["page.md:14: expected 'response false'", "plain.md: expected a block"]);
}

#[test]
fn no_form_of_fence_is_passed_over() {
    let folder = tempdir().unwrap();
    let block = |[open, close]: [&str; 2]| format!("{open}\n> isready\n< no\n{close}\n");
    for (page, cause) in [
        (block(["~~~ugi", "~~~~"]), "page.md:3: expected 'no'"),
        (block(["``` UGI title", "```"]), "page.md:3: expected 'no'"),
        (block(["- ```{.ugi}", "  ```"]), "page.md:3: expected 'no'"),
        (block(["> ```ugi", "> ```"]), "page.md:1: a ugi block cannot be read inside a quotation"),
        (format!("~~~\n{}~~~", block(["```ugi", "```"])), "expected a block"),
    ] {
        fs::write(folder.path().join("page.md"), page).unwrap();
        check_in(folder.path(), &["page.md"]).assert(1, &[cause]);
    }
}

#[test]
fn each_readyok_of_a_pipelined_script_is_paired_with_its_own_isready() {
    let sent = "> isready\n> go infinite searchmoves 1\n> isready\n> stop\n";
    for order in ["< readyok\n< bestmove *\n< readyok", "< readyok\n< readyok\n< bestmove *"] {
        check(format!("{sent}{order}\n> isready\n< readyok"), &[]).assert(0, &["1 passed"]);
    }
    check(format!("{sent}< bestmove *\n< readyok\n< readyok"), &[]).assert(1, &["found 'readyok'"]);
    check(format!("{sent}< readyok\n< bestmove *"), &[]).assert(1, &["found 'readyok'"]);
}

#[test]
fn junit_replaces_its_own_output_and_never_a_transcript() {
    let (folder, transcript) = (tempdir().unwrap(), "> isready\n< readyok\n");
    for name in ["a.ugi", "b.ugi"] {
        fs::write(folder.path().join(name), transcript).unwrap();
    }
    let ran = check_in(folder.path(), &["--junit", "a.ugi", "b.ugi"]);
    ran.assert(2, &["--junit would replace a.ugi"]);
    assert_eq!(fs::read_to_string(folder.path().join("a.ugi")).unwrap(), transcript);
    for _ in 0..2 {
        check_in(folder.path(), &["--junit", "out.xml", "b.ugi"]).assert(0, &[]);
    }
}
