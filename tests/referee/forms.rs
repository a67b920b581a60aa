//! What managers type: clocks, commands, options, openings, and other runners' words.

use serde_json::json;

use super::*;

/// Its one move ends the game.
const LAST_MOVE: &str = "0,0,0,0,0,0,0,0,1/20*,0,0,0,0,0,0,0,0 p1 40";

fn lines_told(place: &Place, start: &str) -> Vec<String> {
    let told = place.read("told");
    told.lines().filter_map(|line| line.strip_prefix(start)).map(Into::into).collect()
}

#[cfg(unix)]
#[test]
fn clocks_are_read_in_the_forms_of_cutechess_and_fastchess() {
    for (clock, time, increment, rest) in [
        ("1:30+1", 90_000, 1000, ""),
        ("40/2:0.5", 120_500, 0, " movestogo 40"),
        ("10/60+0.05", 60_000, 50, " movestogo 10"),
        ("inf/60s+1s", 60_000, 1000, ""),
        ("hg60", 60_000, 0, ""),
        ("0+60", 60_000, 60_000, ""),
        ("inf", 0, 0, ""),
    ] {
        let place = Place::new();
        let (spy, book) = (place.spy("told"), place.write("book", LAST_MOVE));
        let words = format!("--engine {spy} tc={clock} depth=1 --engine gobeta depth=1 --games 2");
        for _ in 0..2 {
            place.play(&format!("{words} --openings {book}")).assert(0, &["normal 2"]);
        }
        let clocks =
            format!("p1time {time} p2time {time} p1inc {increment} p2inc {increment}{rest} ");
        assert_eq!(
            lines_told(&place, "go "),
            [format!("{}depth 1", if time > 0 { &clocks } else { "" })]
        );
    }
}

#[cfg(unix)]
#[test]
fn movestogo_counts_down_and_starts_again() {
    let place = Place::new();
    let words = format!("--engine {} tc=3/100 depth=1 --engine gobeta depth=1", place.spy("told"));
    place.play(&format!("{words} --games 1 --option Seed=1")).assert(0, &["normal 1"]);
    let told = lines_told(&place, "go ");
    let field =
        |turn: usize, place| told[turn].split(' ').nth(place).unwrap().parse::<u64>().unwrap();
    assert_eq!([0, 1, 2, 3].map(|turn| field(turn, 9)), [3, 2, 1, 3]);
    assert!(field(2, 1) <= 100_000 && field(3, 1) > 100_000);
}

#[cfg(unix)]
#[test]
fn options_go_out_in_order_and_in_the_form_of_their_types() {
    let place = Place::new();
    let listed = "say option name Wipe type button; say option name Spare type button; \
        say option name Path type string default x; say option name Style type combo default Calm var Calm var Very Wild; pass";
    let spy = mock(&[">ugi", listed, ">setoption*", &format!("pass >> {}", place.word("told"))]);
    let own = "option.Wipe=true option.Spare=false option.Path= 'option.Style=very wild' \
        option.OwnBook=On option.multipv=9.0";
    let words = format!("--engine {spy} {own} --engine gobeta --depth 1 --games 1 {MARKS}");
    let ran = place.play(&format!("{words} --option Seed=1 --threads 1 --hash 1"));
    ran.assert(0, &[]);
    let sent = "Seed value 1|Threads value 1|Hash value 1|Wipe|Path value <empty>|\
        Style value Very Wild|OwnBook value true|MultiPV value 9|Leftovers value uncounted";
    assert_eq!(lines_told(&place, "setoption name ")[..9].join("|"), sent);

    let place = Place::new();
    let file = place.write("match.toml", "[options]\nThreads = 1\nSeed = 2\nHash = 1");
    place.play(&format!(
        "--config {file} --engine {} --engine gobeta --depth 1 --games 1",
        place.spy("told")
    ));
    assert_eq!(
        lines_told(&place, "setoption name ")[..3],
        ["Threads value 1", "Seed value 2", "Hash value 1"]
    );
}

#[cfg(unix)]
#[test]
fn a_command_is_split_as_a_shell_would_and_starts_in_its_folder() {
    let place = Place::new();
    fs::create_dir(place.path("my bot")).unwrap();
    place.script("my bot/run", "printf '%s|' \"$A\" \"$B\" \"$@\" > told; exec gobeta");
    let command = quoted(r#"A=1 ./run ~/x "$HOME/y z" '$HOME' $TWO"#);
    let words = format!(
        "--engine name=bot cmd={command} 'dir=~/my bot' env.B=2 writes=told --engine gobeta --depth 1 --games 1"
    );
    let home = place.0.path().to_str().unwrap();
    for _ in 0..2 {
        Ran::of(place.command(&words).env("HOME", home).env("TWO", "a b")).assert(0, &["normal 1"]);
    }
    assert_eq!(place.read("my bot/told"), format!("1|2|{home}/x|{home}/y z|$HOME|a|b|"));
}

#[test]
fn the_words_of_other_runners_are_answered_with_ours() {
    let place = Place::new();
    for (theirs, ours) in [
        ("-engine cmd=gobeta", "for -engine, write --engine CMD"),
        ("--rounds 10", "for the games of a meeting, write --games N"),
        ("-each tc=1+1", "--clock"),
        ("--sprt elo0=0 elo1=5", "for elo0=, write --sprt ELO0,ELO1"),
        ("--engine gobeta st=1", "for st=, write movetime=MS"),
        ("--engine gobeta timemargin=9", "write margin=MS"),
        ("--openings file=book.epd", "--openings FILE"),
        ("--engine 'gobeta 2>log'", "' needs a shell"),
        ("--engine gobeta dir=nowhere", "there is no folder nowhere"),
    ] {
        place.play(&format!("{PAIR} {theirs}")).assert(2, &[ours]);
    }
}

#[test]
fn an_opening_loses_no_move_and_may_be_a_line_of_epd() {
    const FEN: &str = "0,6,6,1,1,5,5,0,1/6,6,0,0,1,1,1,7,7 p1";
    let play = |line: &str| {
        let place = Place::new();
        let ran = place.play(&format!("{PAIR} --games 1 --openings {}", place.write("book", line)));
        (ran, place.column("fen"))
    };
    assert_eq!(play(&format!("{FEN} id \"one\"; c0 \"level\";")).1, json!([format!("{FEN} 0")]));
    assert_eq!(play(&format!("{FEN} 4 id \"no #1\";")).1, json!([format!("{FEN} 4")]));
    assert_eq!(play("1. 4 18 2... 12").1, play("4 18 12").1);
    for line in ["4 18 12.", "4. 18. 12.", "1. 4 18 12. 3", "12.", &format!("{FEN} 4 move 2")] {
        play(line).0.assert(2, &["book:1: expected"]);
    }
}

#[test]
fn a_settings_file_that_is_not_utf_8_is_refused_unless_only_a_comment_suffers() {
    let place = Place::new();
    let file = place.write("match.toml", b"games = 1\n[[engine]]\nname = 'Ren\xe9e'");
    place.play(&format!("--config {file}")).assert(2, &["match.toml: expected UTF-8", "name = "]);
    place.write("match.toml", b"games = 1 # Ren\xe9e");
    place.play(&format!("{PAIR} --config {file}")).assert(0, &["1 of 1"]);
}

#[cfg(unix)]
#[test]
fn engines_that_share_a_program_are_numbered() {
    let place = Place::new();
    let ran = place.play("--engine 'env gobeta' --engine 'env A=1 gobeta' --depth 1 --games 1");
    ran.assert(0, &["env-1 vs env-2"]);
}
