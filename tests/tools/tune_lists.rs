//! What `gobeta tune` is told to tune, and the test that it ends with.

use serde_json::json;

use super::*;

/// A bot that knows no rules, lists what `options` prints, and notes each value in `sent`.
fn bot(place: &Place, options: &str) -> String {
    let code = format!(
        "spin() {{ echo \"option name $1 type spin default $2 min $3 max $4\"; }}\n\
         while read -r line; do case $line in isready) echo readyok;; ugi) {options}; echo ugiok;; \
         setoption*) echo \"${{line#*name }}\" >> {};; \
         go*) set -- ${{line#*searchmoves}}; echo bestmove $1;; esac; done",
        place.word("sent")
    );
    let (bot, out) = (place.script("bot", &code), place.word("out"));
    format!("tune --engine {bot} simple --depth 1 --games 2 --out {out}")
}

fn parameters(place: &Place) -> Value {
    serde_json::from_str::<Value>(&place.read("out/tune.json")).unwrap()["parameters"].take()
}

#[cfg(unix)]
#[test]
fn the_list_of_each_tuner_is_read_as_people_save_it() {
    for name in ["openbench.txt", "fishtest.txt", "spsa.var", "weather-factory.json"] {
        let (place, text) =
            (Place::new(), fs::read_to_string(format!("fixtures/tune/lists/{name}")));
        let list =
            place.write("list", format!("\u{feff}\n{}\n", text.unwrap()).replace('\n', "\r\n"));
        run(&format!("{} --params {list}", bot(&place, "spin Skill 20 0 20")))
            .assert(0, &["Skill=4\n"]);
        let read = &parameters(&place)[0];
        assert_eq!(json!([read["start"], read["min"], read["max"]]), json!([4.0, 0.0, 15.0]));
        assert!(name.ends_with("json") || read["c_end"] == 4.0 && read["r_end"] == 0.02, "{read}");
    }
}

#[cfg(unix)]
#[test]
fn a_float_is_sent_with_its_fraction_and_a_bad_list_names_its_line() {
    let place = Place::new();
    let words = bot(&place, "spin A 5 0 9; echo option name F type string default 0.5");
    let tune = |text: &str| run(&format!("{words} --params {}", place.write("list", text)));
    tune("\nF, float, 0.5, 0, 1, 0.1, 0.002\nA, int, 15, 0, 9, 1, 0.002")
        .assert(2, &["list:3: ", "START between them"]);
    tune("A, float, 5, 0, 9, 1, 0.002").assert(2, &["takes only whole numbers"]);
    tune(r#"{"a": 1.0, "c": 1.0}"#).assert(2, &["weather-factory's keys"]);
    tune("# none\n").assert(2, &["found none"]);
    tune("F, float, 0.5, 0.25, 1, 0.1, 0.002").assert(0, &["F=0.5\n"]);
    let sent = place.read("sent");
    assert!(
        ["0.25", "0.4", "0.6"].iter().all(|it| sent.contains(&format!("F value {it}\n"))),
        "{sent}"
    );
}

#[cfg(unix)]
#[test]
fn a_row_that_its_own_tuner_takes_is_tuned() {
    for (row, value) in [
        ("A, int, 4, 0, 8, 0.4, 0.002", "A=4\n"),
        ("A, int, 4, 0, 8, 0, 0.002", "A=4\n"),
        ("A, int, 4, 4, 4, 1, 0.002", "A=4\n"),
        ("A, int, 4.2, 0.5, 9.5, 1, 0.002", "A=4\n"),
        ("F, float, 0.5, 0.5, 0.5, 1, 0.002", "F=0.5\n"),
        ("A,4,0,9,4,0", "A=4\n"),
        ("A,12,0,9,0.1,0.002", "A=9\n"),
        ("F,0.25,0,1,0.1,0.002,0", "F=0.25\n"),
        (r#"{"A": {"value": 4, "min_value": 0, "max_value": 9, "step": 0.2}}"#, "A=4\n"),
    ] {
        let place = Place::new();
        let words = bot(&place, "spin A 5 0 9; echo option name F type string default 0.5");
        run(&format!("{words} --params {}", place.write("list", row))).assert(0, &[value]);
        assert!(!place.read("out/tune.svg").contains("NaN"), "{row}");
    }
}

#[cfg(unix)]
#[test]
fn a_decimal_in_param_is_sent_as_a_decimal_but_not_to_a_spin() {
    let place = Place::new();
    let words = bot(&place, "spin A 5 0 9; echo option name F type string default 0.5");
    run(&format!("{words} --param F=0.5,0,1 --param A=4.2,0.5,9")).assert(0, &["F=0.5\nA=4\n"]);
    let sent = place.read("sent");
    assert!(sent.contains("F value 0.45\n") && sent.contains("F value 0.55\n"), "{sent}");
    assert!(!sent.lines().any(|line| line.starts_with('A') && line.contains('.')), "{sent}");
}

#[cfg(unix)]
#[test]
fn a_pattern_tunes_the_spins_that_nothing_else_has_set() {
    let place = Place::new();
    let words = bot(
        &place,
        "spin 'w[0]' 5 0 40; spin 'w[1]' 6 -9 9; spin W2 1 0 3; spin One 1 1 1; spin Hash 1 1 9; spin Set 1 0 3",
    );
    run(&format!("{words} --param 'x*'")).assert(2, &["names no spin option", "w[0]"]);
    let all = run(&format!("{words} --param '*' --param w2=2,0,3 --option Set=2"));
    assert_eq!(all.stdout, "w2=2\nw[0]=5\nw[1]=6\n", "{all:?}");
    let first = json!({"name": "w[0]", "start": 5.0, "min": 0.0, "max": 40.0, "c_end": 2.0, "r_end": 0.002});
    assert_eq!(parameters(&place)[1], first);
    fs::remove_dir_all(place.path("out")).unwrap();
    assert_eq!(run(&format!("{words} --param 'W[?]'")).stdout, "w[0]=5\nw[1]=6\n");
}

#[cfg(unix)]
#[test]
fn a_table_of_hundreds_of_weights_is_tuned() {
    let place = Place::new();
    let words = bot(&place, "for i in $(seq 324); do spin W$i 5 0 10; done");
    run(&format!("{words} --param 'W*'")).assert(0, &["W1=5\n", "W324=5\n"]);
    assert_eq!(place.read("out/tune.svg").matches("<polyline").count(), 324);
}

#[cfg(unix)]
#[test]
fn tune_and_suite_wait_for_an_engine_as_long_as_they_are_told() {
    let place = Place::new();
    let tune = bot(&place, "sleep 0.3; spin A 5 0 9") + " --param A";
    let suite = place.write(
        "suite",
        "position\twins\tdraws\tlosses\n3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p1\t1\n",
    );
    for words in [tune, format!("suite {suite} --engine {} simple --depth 1", place.word("bot"))] {
        run(&format!("{words} --handshake 50")).assert(2, &["did not get ready"]);
        run(&format!("{words} --handshake 60000")).assert(0, &[]);
    }
}

#[cfg(unix)]
#[test]
fn the_confirming_test_runs_as_printed_with_the_settings_of_the_run() {
    let place = Place::new();
    let words = bot(&place, "spin \"it's a\" 5 0 9; spin B 1 0 3")
        .replace(" simple", " simple name=mine option.B=2 'env.X=$y z'");
    let words = format!("{words} --param 'it*' --restart --seed 7 --passing");
    run(&words).assert(0, &["No value changed"]);
    let mut state: Value = serde_json::from_str(&place.read("out/tune.json")).unwrap();
    state["values"][0] = json!(6.0);
    place.write("out/tune.json", state.to_string());
    let ran = run(&words);
    let test = ran.stderr.lines().last().unwrap().replacen("gobeta", GOBETA, 1);
    shell(&format!("{test} --games 2")).assert(3, &["tuned vs start", "SPRT of 0 against 10"]);
    let stored: Value = serde_json::from_str(&place.read("out/confirm/match.json")).unwrap();
    let (settings, engine) = (&stored["settings"], &stored["settings"]["engines"][1]);
    assert_eq!(
        json!([settings["seed"], settings["passing"], engine["restart"]]),
        json!([8, true, true])
    );
    assert_eq!(
        json!([engine["options"], engine["env"]]),
        json!([{"B": "2", "it's a": "5"}, {"X": "$y z"}])
    );
}
