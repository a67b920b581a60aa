//! Engines that misbehave lose their games, and leave nothing running.

use std::process::Stdio;

use serde_json::json;

use super::*;
use crate::common::exit_code;

/// Plays a pair, which `bad` must lose from both sides for `reason`. Returns the first fault.
#[track_caller]
fn loses_both(bad: &str, reason: &str) -> Value {
    let place = Place::new();
    let words = format!("--engine {bad} name=bad --engine gobeta --depth 1 --games 2");
    // It never moves, so the games are stored but give no result.
    place.play(&words).assert(2, &[&format!("bad forfeits ({reason})"), "Games: 2 of 2"]);
    assert_eq!(place.column("result"), json!(["p2win", "p1win"]));
    assert_eq!(place.column("termination"), json!([reason, reason]));
    place.games()[0]["fault"].clone()
}

#[cfg(unix)]
#[test]
fn a_crash_loses_with_the_exit_code_and_the_last_words() {
    let fault = loses_both(&mock(&[">go*", "printf 'bad \\033[2J luck\\n' >&2; exit 3"]), "crash");
    assert_eq!(fault["player"], "p1");
    assert_eq!(fault["detail"], "ended with exit status: 3");
    assert_eq!(fault["stderr"], json!(["bad \u{fffd}[2J luck"]));
    assert_eq!(fault["traffic"].as_array().unwrap().last().unwrap(), "> go depth 1");
    assert_eq!(fault["cause"], json!({ "kind": "exit", "code": 3 }));
}

#[cfg(unix)]
#[test]
fn a_crash_is_known_for_one_though_a_helper_keeps_the_pipes_open() {
    let place = Place::new();
    let orphaner = quoted("sh -c 'exec 3<&0; sleep 600 <&3 2>&- & exit 1'");
    let words = format!("--engine {orphaner} --engine gobeta --depth 1 --games 1 --handshake 500");
    place.play(&words).assert(2, &["no result: ended with exit status: 1"]);
}

#[cfg(unix)]
#[test]
fn an_illegal_move_loses() {
    for word in ["99", "none", "?", "e2e4", ""] {
        loses_both(&mock(&["<bestmove*", &format!("echo 'bestmove {word}'")]), "illegal_move");
    }
    let other_side = mock(&["<bestmove ?", "echo bestmove 10", "<bestmove*", "echo bestmove 1"]);
    assert_eq!(
        loses_both(&other_side, "illegal_move")["detail"],
        "played 10, but the hole is not on p1's side"
    );
}

#[cfg(unix)]
#[test]
fn a_hang_loses_under_every_kind_of_limit() {
    let sleeper = mock(&[">go*", "sleep 600"]);
    for (limit, reason) in [
        ("movetime=30 margin=20", "time"),
        ("clock=0.03+60 margin=20", "time"),
        ("depth=1 timeout=50", "hang"),
    ] {
        let fault = loses_both(&format!("{sleeper} {limit}"), reason);
        assert_eq!(fault["detail"], "no bestmove in 50 ms");
    }
}

#[cfg(unix)]
#[test]
fn a_flood_loses_and_leaves_a_short_record() {
    for flood in ["yes info depth 1 >&3", "yes | tr -d '\\n' >&3", "yes >&2"] {
        let fault = loses_both(&format!("{} movetime=1 margin=50", mock(&[">go*", flood])), "time");
        assert!(fault.to_string().len() < 20_000);
    }
}

#[cfg(unix)]
#[test]
fn a_stalled_handshake_loses_in_a_tournament() {
    for bad in [mock(&["<readyok", ""]), "yes".into(), "'sleep 600'".into()] {
        let place = Place::new();
        let words =
            format!("--engine {bad} handshake=100 --engine gobeta {THIRD} --depth 1 --games 1");
        place.play(&words).assert(0, &["forfeits (handshake)"]);
        assert_eq!(place.column("termination"), json!(["handshake", "handshake", "normal"]));
        assert_eq!(place.games()[0]["result"], "p2win");
    }
}

#[cfg(unix)]
#[test]
fn much_chatter_on_either_stream_is_no_offence() {
    let chatter =
        "[ $done ] || { yes | head -c 300000 >&2; yes | head -n 50000 >&3; }; done=1; pass";
    let place = Place::new();
    let words =
        format!("--engine {} --engine gobeta --depth 1 --games 1", mock(&[">go*", chatter]));
    place.play(&words).assert(0, &["normal 1"]);
}

#[cfg(unix)]
#[test]
fn a_doubled_bestmove_is_not_taken_for_the_next_move() {
    let place = Place::new();
    let doubler = mock(&["<bestmove*", r#"printf '%s\nbestmove 99\n' "$line""#]);
    let words = format!("--engine {doubler} --engine gobeta --depth 1 --hash 1 --games 1");
    place.play(&words).assert(0, &["normal 1"]);
}

#[cfg(unix)]
#[test]
fn an_engine_is_restarted_after_a_forfeit() {
    let place = Place::new();
    let once = format!("[ -e {0} ] || {{ : > {0}; exit 1; }}; pass", place.word("crashed"));
    let words =
        format!("--engine {} --engine gobeta --depth 1 --games 3 {MARKS}", mock(&[">go*", &once]));
    place.play(&words).assert(0, &[]);
    place.play(&format!("{words} --fail-on-forfeit")).assert(4, &[]);
    assert_eq!(place.column("termination"), json!(["crash", "normal", "normal"]));
}

#[cfg(unix)]
#[test]
fn no_process_outlives_the_referee_and_no_game_is_lost_by_its_death() {
    for signal in ["INT", "TERM", "KILL"] {
        let place = Place::new();
        let hang =
            format!("trap '' INT TERM HUP; sleep 600 & echo $! > {}; wait", place.word("pid"));
        let hanger = mock(&[">go*", &hang]);
        let mut command = place.command(&format!("--engine {hanger} --engine gobeta --depth 1"));
        let mut referee = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| place.read("pid").ends_with('\n'));
        let grandchild = place.read("pid");
        assert!(is_running(grandchild.trim()));
        // A test that was started in the background inherits an ignored SIGINT. TERM then ends it.
        shell(&format!("kill -s {signal} {0}; sleep 0.1; kill {0}", referee.id()));
        assert_eq!(exit_code(&mut referee), (signal != "KILL").then_some(130));
        wait_until(|| !is_running(grandchild.trim()));
        assert_eq!(place.games().len(), 0);
    }
}
