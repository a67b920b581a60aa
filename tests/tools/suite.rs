//! `gobeta suite` and `gobeta make-suite`.

use gobeta::{Leftovers, Outcome, Position, Rules};
use serde_json::json;

use super::*;

const SHIPPED: &str = "fixtures/suites/endings.tsv";
const HEADER: &str = "position\twins\tdraws\tlosses\n";
const BOARD: &str = "3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p1";

/// An engine that always plays `hole`.
fn stubborn(hole: u8) -> String {
    format!("--engine {} name=h{hole}", mock(&[">go*", &format!("say bestmove {hole}")]))
}

fn score(text: impl AsRef<[u8]>, words: &str) -> Ran {
    let place = Place::new();
    fs::write(place.path("s.tsv"), text).unwrap();
    run(&format!("suite {} --depth 1 {words}", place.word("s.tsv")))
}

/// Hole 1 keeps the best result in the first and the last row, and hole 2 in the last two.
fn table() -> String {
    format!("{HEADER}{BOARD}\t1 3\t2\t4\n{BOARD} 2\t\t2\t1\n{BOARD} 4\t\t\t1 2\n")
}

#[cfg(unix)]
#[test]
fn a_move_is_right_if_it_keeps_the_best_result_and_only_min_fails_the_run() {
    let miss = format!("MISS  line 3, {BOARD} 2, h1: played 1, a loss; to draw: 2");
    score(table(), &stubborn(1)).assert(0, &[&miss, "h1: 2 of 3 right (66.7%)"]);
    score(table(), &stubborn(9)).assert(0, &["played 9, not listed", "0 of 3"]);
    for (min, code) in [("2", 0), ("3", 1), ("66%", 0), ("67%", 1), ("0.5", 2), ("101%", 2)] {
        score(table(), &format!("--min {min} {}", stubborn(1))).assert(code, &[]);
    }
}

#[test]
fn the_score_comes_first_and_only_all_lists_every_miss() {
    let words = "suite --depth 1 --hash 1 --engine gobeta name=a --min 100%";
    let brief = run(words).stdout;
    assert!(brief.starts_with("a: ") && brief.contains("\nFAIL  a needs 247 right\n"), "{brief}");
    assert_eq!(brief.matches("MISS").count(), 5, "{brief}");
    let right: usize = brief.split(' ').nth(1).unwrap().parse().unwrap();
    assert_eq!(run(&format!("{words} --all")).stdout.matches("MISS").count(), 247 - right);

    let others: String = (0..7)
        .map(|skill| format!(" --engine gobeta name=s{skill} option.Skill={skill}"))
        .collect();
    let eight = run(&format!("{words}{others}")).stdout;
    assert!(eight.lines().count() <= 40 && eight.contains("--all"), "{eight}");
}

#[cfg(unix)]
#[test]
fn the_worst_miss_is_a_forfeit_and_then_a_lost_win_in_an_easy_position() {
    let mut text = "position\twins\tdraws\tlosses\tgrade\n".to_owned();
    text += &format!("{BOARD}\t2\t1\t\teasy\n").repeat(6);
    text += &format!("{BOARD}\t2\t\t1\thard\n{BOARD}\t2\t\t1\teasy\n{BOARD} 2\t1\t\t\texpert\n");
    let engine = mock(&[">*p1 2", "exit 3", ">go*", "say bestmove 1"]);
    let shown = score(text, &format!("--engine {engine}")).stdout;
    let misses =
        shown.lines().filter_map(|line| line.strip_prefix("MISS  line ")?.split(',').next());
    assert_eq!(Vec::from_iter(misses), ["10", "9", "8", "2", "3"], "{shown}");
}

#[cfg(unix)]
#[test]
fn two_engines_are_compared_in_text_json_and_junit() {
    let (place, both) = (Place::new(), format!("{} {}", stubborn(1), stubborn(2)));
    score(table(), &both)
        .assert(0, &["differ on 2 of 3", "p1 0: right only for h1", "p1 2: right only for h2"]);
    let results = json(&score(table(), &format!("--json --junit {} {both}", place.word("j.xml"))));
    assert_eq!(results["differences"], json!([2, 3]));
    assert_eq!(results["engines"][1], json!({"name": "h2", "right": 2, "total": 3, "grades": []}));
    let answer = json!({"move": 2, "result": "draw", "right": false, "fault": null});
    assert_eq!(results["positions"][0]["answers"][1], answer);
    assert!(place.read("j.xml").contains(r#"<testsuites tests="6" failures="2""#));
}

#[cfg(unix)]
#[test]
fn a_fault_costs_one_position_and_a_program_that_is_no_engine_is_an_error() {
    let engine = mock(&[">*p1 2", "exit 3", ">go*", "say bestmove 1"]);
    score(table(), &format!("--engine {engine}")).assert(0, &["exit status: 3", "2 of 3"]);
    score(table(), &stubborn(10)).assert(2, &["never made a legal move", "not on p1's side"]);
    score(table(), "--engine true").assert(2, &["true did not get ready"]);
    for setting in ["option.Skil=3", "option.Skill=21", "option.EvalFile=none", "--option No=1"] {
        score(table(), &format!("--engine gobeta {setting}")).assert(2, &["option"]);
    }
}

#[cfg(unix)]
#[test]
fn a_file_reads_the_same_as_people_save_it() {
    let quoted = table().replace(BOARD, &format!("\"{BOARD}")).replace("p1\t", "p1\"\t");
    let quoted = quoted.replace("p1 2\t", "p1 2\"\t").replace("p1 4\t", "p1 4\"\t");
    for text in [
        format!("\u{feff}{}\r\n\t\t\t\r\n", table().to_uppercase().replace('\n', " \r\n")),
        format!("My suite\n# A note\n\n{}{HEADER}", table().replace("1 3", " 1,  3")),
        table().replace("\t2\t4", "").replace("\t\t2\t1", "\t\t2\t1\ta note"),
        quoted.replace('\t', ","),
        table().replace("\t2\t", "\t2.0\t").replace('\t', ";"),
        format!(
            "losses\tid\tposition\tdraws\twins\n\ta\t{BOARD}\t\t1\n1\tb\t{BOARD}\t2\n1\tc\t{BOARD}"
        ),
    ] {
        score(text, &stubborn(1)).assert(0, &["2 of 3 right"]);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_the_cause() {
    for (rows, cause) in [
        (format!("{BOARD}\t10"), "s.tsv:2: expected a legal move, found 10"),
        (format!("{BOARD}\t1\t\t1"), "found 1 twice"),
        (format!("{BOARD}\t\tx"), "draws: expected"),
        (format!("{BOARD}\t\t\t"), "expected a hole under wins"),
        (format!("{BOARD} 200\t1"), "one that is over"),
        (format!("{BOARD}\t1\nrules passing"), "s.tsv:3: expected the rules of the positions"),
        ("3,3/3 p1\t1".into(), "nine counts"),
        (String::new(), "found only the header"),
    ] {
        score(format!("{HEADER}{rows}"), "").assert(2, &[cause]);
    }
    score(format!("{BOARD}\t1"), "").assert(2, &["s.tsv:1: expected the header"]);
    score(table(), "--passing").assert(2, &["is for other rules"]);
    score(table(), "--leftovers owner").assert(2, &["is for other rules"]);
}

/// The result under best play, by plain minimax. `None` if that takes more than `nodes`.
fn minimax(position: Position, rules: Rules, nodes: &mut u32) -> Option<Outcome> {
    *nodes = nodes.checked_sub(1)?;
    let mut best = rules.outcome(&position).unwrap_or(Outcome::Win(position.mover().opponent()));
    for hole in position.moves() {
        match minimax(rules.play(&position, hole.into()).unwrap(), rules, nodes)? {
            Outcome::Win(winner) if winner == position.mover() => {
                return Some(Outcome::Win(winner));
            }
            Outcome::Draw => best = Outcome::Draw,
            Outcome::Win(_) => {}
        }
    }
    Some(best)
}

/// Checks that each row lists every legal move, and returns how many results minimax confirmed.
fn confirmed(text: &str, rules: Rules) -> usize {
    let mut count = 0;
    for row in text.lines().filter(|line| line.contains('/')) {
        let cells: Vec<&str> = row.split('\t').collect();
        let position: Position = cells[0].parse().unwrap();
        let [mover, other] = [position.mover(), position.mover().opponent()].map(Outcome::Win);
        assert!(cells[1..4].iter().filter(|cell| !cell.is_empty()).count() > 1, "{row}");
        for hole in position.moves() {
            let lists = |cell: &&str| cell.split(' ').any(|word| word == hole.to_string());
            let listed = [mover, Outcome::Draw, other][cells[1..4].iter().position(lists).unwrap()];
            let found = minimax(rules.play(&position, hole.into()).unwrap(), rules, &mut 10_000);
            assert!(found.is_none_or(|found| found == listed), "{row}: {hole}");
            count += usize::from(found.is_some());
        }
    }
    count
}

#[test]
fn a_suite_made_from_a_match_agrees_with_minimax_and_names_its_rules() {
    for (flags, rules, first_line) in [
        ("", Rules::default(), "position\t"),
        (
            "--leftovers owner",
            Rules::default().with_leftovers(Leftovers::Owner),
            "rules leftovers-owner\n",
        ),
        ("--passing", Rules::default().with_passing(true), "rules passing\n"),
    ] {
        let place = Place::new();
        let (book, games, file) = (place.word("book"), place.word("out"), place.word("s.tsv"));
        run(&format!("openings 18 --depth 6 --out {book} {flags}")).assert(0, &[]);
        let engines = "--engine gobeta nodes=200 --engine gobeta nodes=300 --hash 1";
        place.play(&format!("{engines} --games 36 --openings {book} {flags}")).assert(0, &[]);
        let make = format!("make-suite {games} --nodes 10000");
        run(&format!("{make} --out {file}")).assert(0, &["the games gave only"]);
        let text = place.read("s.tsv");
        assert!(text.starts_with(first_line) && confirmed(&text, rules) > 0, "{text}");
        assert_eq!(run(&format!("{make} {flags}")).stdout, text);
        run(&format!("suite {file} --nodes 100000 --min 100%")).assert(0, &["easy "]);
        run(&format!("{make} --no-first-turn-claims")).assert(2, &["is for other rules"]);
        run(&format!("{make} --out {book}")).assert(2, &["would replace"]);
    }
}

#[test]
fn the_shipped_suite_is_sound_and_its_grades_get_harder() {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(SHIPPED)).unwrap();
    assert!(confirmed(&text, Rules::default()) > 10);
    let results = json(&run(&format!("suite {SHIPPED} --nodes 1000 --hash 1 --json")));
    let grades = results["engines"][0]["grades"].as_array().unwrap();
    let share =
        |at: usize| grades[at]["right"].as_f64().unwrap() / grades[at]["total"].as_f64().unwrap();
    assert!(grades.len() == 4 && share(0) > share(2).max(share(3)), "{grades:?}");
}
