//! `gobeta compliance` passes our engine, and each of its checks catches a faulty one.

use crate::common::{Ran, gobeta, mock};

/// Wide enough that only a fault can miss a time limit.
const RELAXED: [&str; 4] = ["--margin", "60000", "--timeout", "60000"];
const LATE: &str = "no such answer";

/// Each check, a fault as `mock.sh` takes it, and what must be said of the fault.
const FAULTS: &[(&str, &[&str], &str)] = &[
    ("handshake", &["<ugiok", "echo readyok"], "expected 'ugiok'"),
    ("identity", &["<id name*", ""], "expected 'id name"),
    ("isready", &["<readyok", "echo ugiok"], "expected 'readyok'"),
    ("unknown", &[">*NoSuchOption*", "exit 1"], "the engine had ended"),
    ("queries", &["<response true", "echo response True"], "found 'response True'"),
    ("position", &[">position fen*", ""], "expected 'response true'"),
    ("spacing", &["<ugiok", "echo 'ugiok '"], "stray spaces"),
    ("depth", &["<bestmove*", "echo bestmove 0"], "found 'bestmove 0'"),
    ("nodes", &[">go nodes 1", "say bestmove none"], "found 'bestmove none'"),
    ("movetime", &[">go movetime*", "echo go movetime 60000"], LATE),
    ("clock", &[">go p1time 300 *", "echo go p1time 3600000"], LATE),
    ("increment", &[">go*p1inc*", "echo go movetime 30000"], LATE),
    ("infinite", &[">go infinite", "echo go depth 1"], "of silence, found 'bestmove"),
    ("stop", &[">stop", ""], LATE),
    ("idle-stop", &[">stop", "stale=1", ">go*", "pass; [ -z $stale ] || echo stop"], "of silence"),
    ("busy-isready", &[">go*", "pass; sleep 600"], LATE),
    ("quit", &[">quit", "exit 1"], "exit status: 1"),
    ("end-of-input", &[">EOF", "sleep 600"], "still running"),
    ("games", &["<response p1win", "echo response p2win"], "'response p1win'"),
    ("race", &[">uginewgame", "echo start alternating"], "expected 'response"),
    ("lap-limit", &[">position*moves 9", "exit 1"], "the engine had ended"),
    ("turn-limit", &[">*199*", "echo \"$line\" | sed s/199/0/"], "expected 'response true'"),
    ("sealed-pick", &[">*\\?", "echo position startpos"], "expected 'response false'"),
    ("start", &[">start*", ""], "expected 'response true'"),
    ("moves", &[">moves*", ""], "expected 'response false'"),
    ("query-fen", &["<response*\\**", "echo \"$line\" | tr -d '*'"], "expected 'response"),
    ("query-moves", &[">query moves", ""], "found 'readyok'"),
    ("query-score", &[">query score", "echo query result"], "found 'response none'"),
    ("leftovers", &[">*Leftovers*", ""], "found 'response draw'"),
    ("perft", &[">perft*", "echo perft 4"], "found 'response 3001'"),
    ("searchmoves", &[">go*", "echo go depth 2 searchmoves 1"], "found 'bestmove 1'"),
    ("info", &["<info*", ""], "expected 'info"),
    ("game-over", &["<bestmove none", "echo bestmove 1"], "found 'bestmove 1'"),
    ("forfeit", &[">*moves 10", "echo \"${line% moves*}\""], "expected 'response true'"),
    ("bad-input", &[">query nonsense", ""], "expected 'response none'"),
    ("script", &[">go*", "pass; echo quit"], "expected 'response false'"),
];

#[test]
fn our_engine_passes_every_check_and_every_check_has_a_fault() {
    let ran = Ran::of(gobeta().args(["compliance", "--for", "ugi", "--strict"]).args(RELAXED));
    ran.assert(0, &["0 failed, 0 optional lacking: it speaks all of plain UGI"]);
    let passed =
        ran.stdout.lines().filter_map(|line| line.strip_prefix("  ok")?.split_whitespace().next());
    assert!(passed.eq(FAULTS.iter().map(|(name, ..)| *name)), "{}", ran.stdout);
}

#[cfg(unix)]
#[test]
fn each_check_catches_its_fault() {
    for (name, fault, said) in FAULTS {
        // A check that waits for silence would pass a faulty engine that the machine held up.
        let tries = if said.contains("of silence") { 10 } else { 1 };
        let margin = if [LATE, "still running"].contains(said) { "0" } else { "60000" };
        let flags =
            ["--only", name, "--engine", &mock(fault), "--margin", margin, "--timeout", "60000"];
        let mut runs = (0..tries).map(|_| Ran::of(gobeta().arg("compliance").args(flags)));
        let ran = runs.find(|ran| ran.code != Some(0)).unwrap_or_else(|| panic!("{name} passed"));
        ran.assert(1, &[&format!("FAIL  {name} "), said, "to mend: "]);
    }
}

#[cfg(unix)]
#[test]
fn an_engine_that_lacks_only_additions_is_fit_to_enter() {
    let engine = mock(&[">ugi", "say Welcome!; pass", ">query score", ""]);
    let ran = Ran::of(gobeta().args(["compliance", "--engine", &engine]).args(RELAXED));
    ran.assert(0, &["lacks query-score", "0 failed, 1 optional lacking: fit to enter"]);
}

#[cfg(unix)]
#[test]
fn a_program_that_is_no_engine_is_given_up_on() {
    let ran = Ran::of(gobeta().args(["compliance", "--engine", "true"]));
    ran.assert(1, &["FAIL  handshake", "were not run", "0 passed, 1 failed"]);
}

#[cfg(unix)]
#[test]
fn an_infinite_search_may_end_by_itself_once_the_game_is_solved() {
    let go = "if [ $solved ]; then echo go depth 9; else pass; fi";
    let engine = mock(&[">position*20\\**", "solved=1; pass", ">go infinite", go]);
    let flags = ["compliance", "--only", "infinite", "--engine", &engine];
    Ran::of(gobeta().args(flags).args(RELAXED)).assert(0, &["ok    infinite"]);
}

#[test]
fn the_engine_takes_the_argument_that_cutergames_passes() {
    let engine = shell_words::join([crate::common::GOBETA, "--game", "ataxx"]);
    let flags = ["compliance", "--only", "handshake", "--engine", &engine];
    Ran::of(gobeta().args(flags).args(RELAXED)).assert(0, &["ok    handshake"]);
}

const LATE_MOVE: &str = " ms; the position was";

/// A runner, a check, a fault that only it need catch, and what must be said of the fault.
const RUNNERS_FAULTS: &[(&str, &str, &[&str], &str)] = &[
    ("match", "handshake", &[">uginewgame", "exit 1"], "> uginewgame"),
    ("match", "depth", &["<bestmove*", "echo bestmove 1"], "not on p2's side"),
    ("match", "nodes", &[">go nodes 1", "say bestmove none"], "found 'none'"),
    ("match", "options", &[">setoption*Hash*", "exit 1"], "exit status: 1"),
    ("match", "movetime", &[">go movetime*", "echo go movetime 60000"], LATE_MOVE),
    ("match", "clock", &[">go p1time 3600000 *", "echo go movetime 60000"], LATE_MOVE),
    ("match", "increment", &[">go*p1inc 60000*", "echo go movetime 30000"], LATE_MOVE),
    ("match", "movestogo", &[">go*movestogo 1", "echo go movetime 30000"], LATE_MOVE),
    ("match", "sealed-pick", &[">*moves \\?", "echo position startpos"], "race 0 moves ?"),
    ("match", "sealed-pick", &[">*race:\\?*", "echo position startpos"], "race:? 0"),
    ("match", "games", &[">position*", "echo \"${line% moves*}\""], "the position was"),
    ("match", "openings", &[">position*\\**", "echo \"$line\" | tr -d '*'"], "the position was"),
    ("match", "race", &[">position*", "echo \"$line\" | sed 's/race /p1 /'"], "the position was"),
    ("match", "lap-limit", &[">position*moves 9*", "exit 1"], "exit status: 1"),
    ("match", "fast-games", &[">go*", "echo go infinite"], LATE_MOVE),
    ("match", "clock-games", &[">go*", "echo go movetime 200"], LATE_MOVE),
    ("match", "quit", &[">quit", "exit 1"], "exit status: 1"),
    ("cutegames", "handshake", &["<readyok", "echo 'readyok '"], "stray spaces"),
    ("cutegames", "options", &[">*ownbook*", "exit 1"], "the engine had ended"),
    ("cutegames", "two-words", &["<bestmove*", "echo $line ponder 10"], "ponder 10'"),
    ("cutegames", "second-pick", &[">*moves 4", "echo position startpos"], "{10..18}"),
    ("cutegames", "move-openings", &[">*fen startpos*", ""], "found 'response true'"),
];

#[cfg(unix)]
#[test]
fn each_check_for_a_runner_catches_its_fault() {
    for (runner, name, fault, said) in RUNNERS_FAULTS {
        let margin = if *said == LATE_MOVE { "0" } else { "60000" };
        let flags = ["--for", runner, "--only", name, "--margin", margin, "--timeout", "60000"];
        let ran = Ran::of(gobeta().arg("compliance").args(flags).args(["--engine", &mock(fault)]));
        ran.assert(1, &[&format!("FAIL  {name} "), said, "traffic:", "to mend: "]);
    }
}

#[cfg(unix)]
#[test]
fn a_bot_that_is_late_in_proportion_to_its_movetime_is_not_fit_for_a_match() {
    // It is within the margin at this movetime, and would forfeit at three times as much.
    let engine = mock(&[">go movetime 1000", "sleep 1.24; say bestmove ${second:-1}; second=10"]);
    let flags = ["compliance", "--for=match", "--only=long-movetime", "--engine", &engine];
    Ran::of(gobeta().args(flags)).assert(1, &["FAIL  long-movetime"]);
}

#[cfg(unix)]
#[test]
fn a_runner_asks_only_for_what_it_sends() {
    let check = |runner: &str, fault: &[&str]| {
        let flags = ["compliance", "--engine", &mock(fault), "--for"];
        Ran::of(gobeta().args(flags).args(runner.split(' ')).args(RELAXED))
    };
    let never_sent = [">stop", "exit 1", ">*infinite*", "exit 1", "<id *", ""];
    let no_queries = [&never_sent[..], &[">query*", "exit 1", ">*startpos*", "exit 1"]].concat();
    check("match", &no_queries).assert(0, &["0 failed, 0 optional lacking: fit to enter"]);
    check("cutegames --only queries", &no_queries)
        .assert(1, &["FAIL  queries", "not fit to enter"]);
    let no_seal = [&never_sent[..], &[">*\\?*", "exit 1"]].concat();
    check("cutegames", &no_seal).assert(0, &["0 failed, 0 optional lacking: fit to enter"]);
    check("match --only sealed-pick", &no_seal)
        .assert(1, &["FAIL  sealed-pick", "not fit to enter"]);

    let wrong = |flags: &[&str]| Ran::of(gobeta().arg("compliance").args(flags));
    wrong(&["--for", "match", "--only", "stop"]).assert(2, &["found 'stop'"]);
    wrong(&["--engine", "./none"]).assert(2, &["cannot start"]);
    wrong(&["--for", "match", "--engine", "./none"]).assert(2, &["cannot start"]);
    wrong(&["simple"]).assert(2, &["need --for match"]);
}

#[cfg(unix)]
#[test]
fn keys_follow_the_engine_as_in_a_match() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a=b.ugi");
    std::fs::write(&file, "> ugi\n< ugiok\n> go depth 1\n< bestmove 7\n").unwrap();
    let file = file.to_str().unwrap();
    let engine = mock(&[">*Skill*", "hole=${line##* }", ">go*", "say bestmove $hole"]);
    let check = |words: &[&str]| {
        Ran::of(gobeta().args(["check", "--engine", &engine]).args(words).args(RELAXED))
    };
    check(&["option.Skill=7", "name=mine", "restart", file]).assert(0, &["1 passed"]);
    check(&[file, "option.Skill=8"]).assert(1, &["found 'bestmove 8'"]);
    check(&["option.Skil=7", file]).assert(2, &["did you mean Skill?"]);
    check(&["option.Skill=7"]).assert(2, &["expected a transcript"]);
    for target in ["match", "ugi"] {
        let comply = |key: &str| {
            let words =
                ["compliance", "--for", target, "--only", "depth", "--engine", &engine, key];
            Ran::of(gobeta().args(words).args(RELAXED))
        };
        comply("option.Skill=0").assert(1, &["bestmove 0"]);
        comply("option.Skill=99").assert(2, &["from 0 to 20"]);
    }
}
