//! Flags and settings files: they mean the same, and a wrong one is named before any game.

use super::*;

#[cfg(unix)]
#[test]
fn a_file_gives_the_same_match_as_flags_and_a_flag_overrides_it() {
    let (flags, file) = (Place::new(), Place::new());
    let toml = "\u{feff}games = 50\r\nstart = 'Alternating'\r\nsprt = [0, 7.5]\r\nalpha = 0.1\r\n\
        depth = 1\r\nhash = 1\r\n[[engine]]\r\ncommand = 'gobeta'\r\nname = 'a b'\r\n\
        [[engine]]\r\ncommand = 'env'\r\nargs = ['gobeta']\r\nclock = '60+1'\r\nnodes = 9\r\n\
        options = { OwnBook = false }\r\n";
    fs::write(file.path("match.toml"), toml).unwrap();
    file.play(&format!("--config {} --games 1", file.word("match.toml"))).assert(3, &[]);
    let words = "--engine gobeta 'name=a b' --engine 'env gobeta' clock=60+1 nodes=9 \
        option.OwnBook=false --games 1 --start alternating --sprt 0,7.5 --alpha 0.1 --depth 1 --hash 1";
    flags.play(words).assert(3, &[]);
    assert_eq!(file.read("out/match.json"), flags.read("out/match.json"));
}

#[test]
fn a_wrong_call_names_its_cause_and_makes_no_folder() {
    let place = Place::new();
    fs::write(place.path("typo.toml"), "movetim = 5").unwrap();
    let typo = format!("--config {}", place.word("typo.toml"));
    for (more, cause) in [
        ("--engine ./no-such-engine", "cannot start './no-such-engine': not found"),
        ("--engine ./Cargo.toml", "not an executable file"),
        ("--engine python3 bot.py", "quote a command with its arguments"),
        ("--engine gobeta speed=9", "found 'speed'"),
        ("--engine gobeta movetime=fast", "cannot read 'movetime=fast'"),
        ("--engine gobeta name=a", "two engines are called 'a'"),
        ("--engine gobeta 'name=two\nlines'", "printable characters"),
        ("--engine gobeta --sprt 0,5", "compares two engines"),
        ("--option 'Hash=1\nquit'", "on one line"),
        ("--option leftovers=owner", "set it with --leftovers"),
        ("--movetime 18446744073709551615", "is not in 1..=1000000000"),
        ("--clock 40/", "such as 10+0.1"),
        ("--games 0", "0 is not in 1.."),
        ("--concurrency 0", "0 is not in 1..=1024"),
        ("--shard 0/2", "I from 1 to N"),
        ("--sprt 5,0", "ELO0 below ELO1"),
        ("--sprt 0,nan", "ELO0 below ELO1"),
        ("--alpha 0.1", "add --sprt"),
        (&typo, "did you mean movetime?"),
    ] {
        place.play(&format!("{PAIR} {more}")).assert(2, &[cause]);
    }
    place.play("--engine gobeta --depth 1").assert(2, &["found 1; give --engine"]);
    place.play("--engine gobeta depth=1 --engine gobeta").assert(2, &["engine 2: it has no limit"]);
    run(&format!("match {PAIR}")).assert(2, &["give --out DIR"]);
    assert!(!place.path("out").exists());
}

#[test]
fn a_mistyped_key_or_option_gets_the_likely_one() {
    let play = |keys: &str| {
        Place::new().play(&format!("--engine gobeta {keys} --engine gobeta --depth 1 --games 1"))
    };
    play("simpel").assert(2, &["did you mean simple?"]);
    play("Skill=5").assert(2, &["write option.Skill=VALUE"]);
    play("option.Skil=5").assert(2, &["did you mean Skill?"]);
}

#[test]
fn an_engines_own_switch_holds_against_the_shared_one() {
    let place = Place::new();
    let toml = "show-pick = true\n[[engine]]\ncmd = 'gobeta'\n[[engine]]\ncmd = 'gobeta'\nshow-pick = false";
    place
        .play(&format!("--config {} --depth 1 --games 2", place.write("toml", toml)))
        .assert(0, &[]);
    assert_eq!(place.column("pick_shown"), serde_json::json!([false, true]));
}

#[test]
fn a_file_is_held_to_the_same_keys_and_ranges_as_the_flags() {
    let place = Place::new();
    for (toml, cause) in [
        ("concurrency = 0", "cannot read 'concurrency=0': 0 is not in 1..=1024"),
        ("games = [2, 4]", "cannot read 'games=2,4'"),
        ("restart = 'maybe'", "expected true or false"),
        ("dir = 'here'", "found 'dir'"),
        ("[engine]\ncommand = 'gobeta'", "expected [[engine]]"),
    ] {
        place.play(&format!("{PAIR} --config {}", place.write("toml", toml))).assert(2, &[cause]);
    }
}

#[test]
fn each_help_has_only_what_applies_and_the_short_one_fits_two_screens() {
    let contest = run("contest --help").stdout;
    assert!(!contest.contains("--sprt") && contest.contains("--handshake"), "{contest}");
    assert!(contest.contains("10+0.1]") && !contest.contains("1000000"), "{contest}");
    for name in ["match", "contest", "report", "tune", "suite", "solve", "analyse", "check", "play"]
    {
        let help = run(&format!("{name} -h")).stdout;
        assert!((10..=72).contains(&help.lines().count()), "{help}");
    }
}
