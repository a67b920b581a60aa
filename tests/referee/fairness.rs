//! An engine loses only for what it did, and the record says what that was.

use std::process::Stdio;
use std::time::Instant;

use serde_json::json;

use super::*;
use crate::common::exit_code;

#[cfg(unix)]
#[test]
fn no_engine_pays_for_a_pause_of_the_referee_even_if_it_is_left_stopped() {
    let place = Place::new();
    let (started, resume) = (place.word("started"), place.word("resume"));
    // Its first move waits, with its whole process group stopped, for the referee to wake it.
    let once = format!(
        "[ -e {resume} ] || {{ : > {started}; until [ -e {resume} ]; do sleep 0.01; done; kill -STOP 0; }}; pass"
    );
    let words = format!(
        "--engine {} --engine gobeta --depth 1 --timeout 60000 {MARKS}",
        mock(&[">go*", &once])
    );
    let mut command = place.command(&format!("{words} --games 1"));
    let began = Instant::now();
    let mut referee = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| place.path("started").exists());
    shell(&format!("kill -STOP {0}; : > {resume}; sleep 1.2; kill -CONT {0}", referee.id()));
    assert_eq!(exit_code(&mut referee), Some(0));
    let game = &place.games()[0];
    assert_eq!(game["termination"], "normal");
    // However slow the machine is, the moves fit into the run with the pause left over.
    let times = game["times"].as_array().unwrap();
    let charged: f64 = times.iter().map(|time| time.as_f64().unwrap()).sum();
    let whole_run = began.elapsed().as_secs_f64() * 1000.0;
    assert!(charged + 1200.0 < whole_run, "{charged} ms of {whole_run}");
}

#[cfg(unix)]
#[test]
fn a_bestmove_before_readyok_is_never_the_answer_to_the_next_go() {
    let play = |tampering: &[&str]| {
        let place = Place::new();
        let words = format!("--engine {} --engine gobeta --depth 1 --hash 1", mock(tampering));
        place.play(&format!("{words} --option Seed=1 --games 1")).assert(0, &["normal 1"]);
        place.games().remove(0)
    };
    let sound = play(&[]);
    for tampering in [
        // It comes late, with the next position.
        &["<readyok", "[ -z \"$old\" ] || echo $old; pass", "<bestmove*", "old=$line; pass"][..],
        // It has no newline, so that the next line is glued to it.
        &["<bestmove*", "printf '%s\\n%s' \"$line\" \"$line\""],
    ] {
        let game = play(tampering);
        assert_eq!(game["moves"], sound["moves"], "{tampering:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_missing_newline_is_named_as_the_fault() {
    for (action, termination, detail) in [
        ("echo \"thinking...$line\"", "hang", "glued to an unfinished line"),
        ("printf %s \"$line\"", "hang", "is unfinished, with no newline"),
        ("echo \"$line$line\"", "illegal_move", "two lines are glued"),
    ] {
        let place = Place::new();
        // It answers by itself, so that only the fault can make it late.
        let code = format!(
            "while read verb rest; do case $verb in ugi) echo ugiok;; isready) echo readyok;; \
             go) line='bestmove 1'; {action};; esac; done"
        );
        let words = format!("--engine {} timeout=300 --engine gobeta", place.script("bot", &code));
        place.play(&format!("{words} --depth 1 --games 1")).assert(2, &[detail]);
        assert_eq!(place.column("termination"), json!([termination]));
    }
}

#[cfg(unix)]
#[test]
fn what_an_offender_wrote_to_standard_error_is_kept_every_time() {
    let place = Place::new();
    let code = "while read verb rest; do case $verb in ugi) echo ugiok;; isready) echo readyok;; \
                go) echo why >&2; echo bestmove 0;; esac; done";
    let words =
        format!("--engine {} --engine gobeta --depth 1 --hash 1", place.script("bot", code));
    place.play(&format!("{words} --games 10")).assert(2, &["illegal_move 10"]);
    assert!(place.games().iter().all(|game| game["fault"]["stderr"] == json!(["why"])));
}

#[cfg(unix)]
#[test]
fn an_engine_has_time_to_save_after_quit_and_a_kill_is_not_silent() {
    let place = Place::new();
    let saver = mock(&[">quit", &format!("sleep 0.3; : > {}; exit", place.word("saved"))]);
    let ran = place
        .play(&format!("--engine {saver} grace=60000 --engine gobeta --depth 1 --games 1 {MARKS}"));
    assert!(place.path("saved").exists() && !ran.stderr.contains("killed"), "{ran:?}");

    let (place, idler) = (Place::new(), mock(&[">quit", "sleep 600"]));
    let words =
        format!("--engine {idler} name=slow --engine gobeta --depth 1 --games 1 --grace 20");
    place.play(&words).assert(0, &["slow was killed 20 ms after quit", "--grace"]);
}

#[cfg(unix)]
#[test]
fn an_engine_that_exits_after_a_game_does_not_lose_the_next() {
    let place = Place::new();
    let single = mock(&[">uginewgame", "[ -z $played ] || exit 0; played=1; pass"]);
    let ran =
        place.play(&format!("--engine {single} --engine gobeta --depth 1 --hash 1 --games 2"));
    ran.assert(0, &["normal 2", "failed between games"]);
}

#[cfg(unix)]
#[test]
fn each_position_is_followed_by_isready() {
    let place = Place::new();
    place.play(&format!("--engine {} --engine gobeta --depth 1 --games 1", place.spy("told")));
    let told = place.read("told");
    let verbs = Vec::from_iter(told.lines().filter_map(|line| line.split(' ').next()));
    let turns = verbs.windows(3).filter(|verbs| *verbs == ["position", "isready", "go"]).count();
    assert!(turns > 1 && turns == told.matches("position").count(), "{told}");
}

/// An engine that knows no rules. `answer` sees its legal holes as `$@`, and its turn as `$turn`.
fn simple(place: &Place, answer: &str) -> String {
    let code = format!(
        "turn=0; while read verb rest; do case $verb in ugi) echo ugiok;; \
         isready) [ -z $late ] || echo bestmove $late; late=; echo readyok;; \
         go) set -- ${{rest#*searchmoves}}; turn=$((turn + 1)); {answer};; esac; done"
    );
    format!("--engine {} simple --engine gobeta --depth 1 --hash 1", place.script("bot", &code))
}

#[cfg(unix)]
#[test]
fn a_late_bestmove_does_not_put_the_game_a_move_behind() {
    let place = Place::new();
    let answer = "case $turn in 1) echo bestmove 1; late=18;; *) echo bestmove $1;; esac";
    let words = format!("{} --start alternating --games 1", simple(&place, answer));
    place.play(&words).assert(0, &["normal 1"]);
}

#[cfg(unix)]
#[test]
fn the_first_bestmove_after_go_is_the_move() {
    let place = Place::new();
    let answer =
        "case $turn in 1) echo bestmove 1;; *) printf 'bestmove 18\\nbestmove %s\\n' $1;; esac";
    let words = format!("{} --start alternating --games 1", simple(&place, answer));
    place.play(&words).assert(0, &["forfeits (illegal_move): played 18"]);
}
