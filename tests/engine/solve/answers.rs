//! Margins, results, lines, races, limits and bad input.

use gobeta::{Leftovers, Outcome, Player, Position};
use serde_json::{Value, json};

use super::{Folder, HUGE, MEDIUM, SMALL, answer, answers, known, solve};
use crate::common::{Ran, gobeta};

/// A race small enough for plain play to reach its ends, and in which the picks matter.
const RACE: &str = "0,0,0,0,0,0,1,1,1/0,0,0,0,0,0,0,1,1 race";

fn margin_at_end_of_line(answer: &Value) -> i64 {
    let start: Position = answer["position"].as_str().unwrap().parse().unwrap();
    let play = |position: Position, hole: &Value| position.play(hole.to_string().parse().unwrap());
    let end = answer["line"].as_array().unwrap().iter().try_fold(start, play).unwrap();
    assert!(end.is_over(), "{answer}");
    let [p1, p2] = end.score(answer["leftovers"].as_str().unwrap().parse::<Leftovers>().unwrap());
    i64::from(p1) - i64::from(p2)
}

fn result(margin: i64) -> String {
    let winner = if margin > 0 { Player::P1 } else { Player::P2 };
    if margin == 0 { Outcome::Draw } else { Outcome::Win(winner) }.to_string()
}

#[test]
fn every_known_margin_is_found_with_a_line_that_gets_it() {
    assert_eq!(solve_known(54, "1"), 20);
}

#[test]
fn two_threads_find_the_known_margins_too() {
    assert!(solve_known(16, "2") > 10);
}

/// Checks the answers for up to `most` live beans, and counts them.
fn solve_known(most: u32, threads: &str) -> usize {
    let (folder, (positions, margins)) = (Folder::new(), known(most));
    let file = folder.write("known.txt", positions.join("\n"));
    let found = Ran::of(gobeta().args(["solve", "--json", "--threads", threads, "--file", &file]));
    found.assert(0, &[]);
    assert_eq!(found.stdout.lines().count(), positions.len());
    for (line, margin) in found.stdout.lines().zip(margins) {
        let answer: Value = serde_json::from_str(line).unwrap();
        assert_eq!(
            (&answer["margin"], &answer["result"]),
            (&json!(margin), &json!(result(margin)))
        );
        assert_eq!((margin_at_end_of_line(&answer), &answer["best"]), (margin, &answer["line"][0]));
        assert!(answer["nodes"].is_u64() && answer["time"].is_u64());
    }
    positions.len()
}

#[test]
fn the_checker_confirms_margins_and_results_under_both_rules() {
    let (folder, (positions, _)) = (Folder::new(), known(12));
    let file = folder.write("known.txt", positions.join("\n"));
    for rule in ["uncounted", "owner"] {
        let args = ["--verify", "--leftovers", rule, "--file", &file, "--wdl"];
        for (exact, wdl) in answers(0, &args[..5]).iter().zip(answers(0, &args)) {
            let margin = margin_at_end_of_line(exact);
            assert_eq!(
                (&exact["margin"], &wdl["result"]),
                (&json!(margin), &json!(result(margin)))
            );
            assert!(exact["checked"].as_u64() > Some(1) && wdl["checked"].as_u64() > Some(0));
            let after = format!("{} moves {}", wdl["position"].as_str().unwrap(), wdl["best"]);
            assert_eq!(answer(0, &["--wdl", "--leftovers", rule, &after])["result"], wdl["result"]);
        }
    }
}

#[test]
fn the_text_gives_the_margin_and_a_finished_game_has_no_move() {
    solve(&[SMALL]).assert(0, &["result    p2win\n", "margin    -9 (p1 minus p2)\n", "\nbest "]);
    let over = "0,0,0,0,0,0,0,0,4*/3,0,0,0,0,0,0,0,7* p1";
    let [uncounted, owner] =
        ["uncounted", "owner"].map(|rule| answer(0, &[over, "--leftovers", rule]));
    assert_eq!((&uncounted["margin"], &uncounted["best"]), (&json!(3), &Value::Null));
    assert_eq!((&owner["margin"], &owner["result"]), (&json!(0), &json!("draw")));
}

#[test]
fn a_race_is_a_table_of_its_outcomes_with_an_equilibrium() {
    let race = &answer(0, &[RACE, "--leftovers", "owner", "--verify"])["race"];
    let numbers = |list: &Value| serde_json::from_value::<Vec<f64>>(list.clone()).unwrap();
    let (rows, columns) = (numbers(&race["rows"]), numbers(&race["columns"]));
    assert_eq!((&rows[..], &columns[..]), (&[7.0, 8.0, 9.0][..], &[17.0, 18.0][..]));
    let cell = |row: usize, column: usize| race["cells"][row][column]["margin"].as_f64().unwrap();
    for (row, column) in (0..3).flat_map(|row| [(row, 0), (row, 1)]) {
        let after = format!("{RACE} moves {} {}", rows[row], columns[column]);
        assert_eq!(answer(0, &[&after, "--leftovers", "owner"])["margin"], cell(row, column));
    }
    let (p1, p2, value) =
        (numbers(&race["p1"]), numbers(&race["p2"]), race["lower"].as_f64().unwrap());
    assert_eq!(race["lower"], race["upper"]);
    assert!((0..2).all(|c| (0..3).map(|r| p1[r] * cell(r, c)).sum::<f64>() >= value - 1e-6));
    assert!((0..3).all(|r| (0..2).map(|c| p2[c] * cell(r, c)).sum::<f64>() <= value + 1e-6));
    // p2's pick must not depend on p1's.
    for shown in [":7", ":?"] {
        assert_eq!(&answer(0, &[&format!("{RACE}{shown}"), "--leftovers", "owner"])["race"], race);
    }
}

#[test]
fn a_race_is_solved_without_the_cells_that_cannot_change_its_value() {
    // Picking 2 wins at once, and what follows 9 is far out of reach.
    let race = [
        "0,1,0,0,0,0,0,0,26/0,0,0,0,0,0,0,0,1 race",
        "--wdl",
        "--leftovers",
        "owner",
        "--nodes",
        "4200000",
    ];
    let found = &answer(0, &[&race[..], &["--verify"]].concat())["race"];
    assert_eq!(
        (&found["lower"], &found["upper"], &found["cells"][1][0]["result"]),
        (&json!(1.0), &json!(1.0), &Value::Null)
    );
    solve(&[&race[..4], &["--all-cells", "--nodes", "100000"]].concat()).assert(3, &["UNSOLVED"]);
}

#[test]
fn the_standard_race_has_nine_rows_of_nine_and_is_marked_unsolved() {
    let ran = solve(&["startpos", "--wdl", "--nodes", "1000"]);
    ran.assert(3, &["UNSOLVED", "10 11 12 13 14 15 16 17 18\n", "-1.000..+1.000"]);
    assert_eq!(ran.stdout.matches('?').count(), 81);
}

/// A search that keeps leaving its line and walking back to it takes many times this limit.
#[test]
fn a_lopsided_outcome_of_the_race_is_proved_within_two_million_nodes() {
    for pick in ["2", "4"] {
        let answer = answer(0, &["--wdl", "--nodes", "2000000", "startpos", "moves", pick, "18"]);
        assert_eq!(answer["result"], "p2win");
    }
}

#[test]
fn a_limit_gives_true_bounds_marked_unsolved_and_its_own_exit_code() {
    for limit in [["--nodes", "0"], ["--nodes", "3000"], ["--movetime", "0"]] {
        let answer = answer(3, &[MEDIUM, limit[0], limit[1]]);
        assert_eq!((&answer["solved"], &answer["margin"]), (&json!(false), &Value::Null));
        assert!(answer["lower"].as_i64() <= Some(1) && answer["upper"].as_i64() >= Some(1));
    }
    solve(&[HUGE, "--movetime", "30", "--threads", "3"]).assert(3, &["UNSOLVED"]);
}

#[test]
fn the_exit_code_tells_of_the_answer_though_nobody_reads_it() {
    let folder = Folder::new();
    let shard = [HUGE, "--nodes", "0", "--shard", "1/1", "--checkpoint", &folder.path("work")];
    let two = folder.write("two.txt", format!("{HUGE}\n{HUGE}"));
    for (args, code) in [
        (&[HUGE, "--nodes", "0"][..], 3),
        (&[&["--file", &two], &shard[1..]].concat(), 3),
        (&[SMALL], 0),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        Ran::of(gobeta().args(["solve", "--hash", "1"]).args(args).stdout(closed))
            .assert(code, &[]);
    }
}

#[test]
fn one_thread_gives_an_answer_that_does_not_depend_on_the_positions_before() {
    let folder = Folder::new();
    let [alone, after] = [MEDIUM.to_owned(), format!("{SMALL}\n{MEDIUM}")].map(|text| {
        let last = answers(0, &["--file", &folder.write("file.txt", text)]).pop().unwrap();
        (last["nodes"].clone(), last["line"].clone())
    });
    assert_eq!(alone, after);
}

#[test]
fn a_file_is_read_as_people_save_it_and_a_bad_line_is_named_before_any_work() {
    let folder = Folder::new();
    let text = format!("\u{feff}# a comment\r\n\r\n  {}  \r\n\"{SMALL}\"", SMALL.to_uppercase());
    let found = answers(0, &["--file", &folder.write("saved.txt", text)]);
    assert_eq!(found.iter().map(|answer| &answer["margin"]).collect::<Vec<_>>(), [-9, -9]);
    let bad = solve(&["--file", &folder.write("bad.txt", format!("{SMALL}\n1,2/3 p1"))]);
    bad.assert(2, &["bad.txt:2", "nine counts"]);
    assert_eq!(bad.stdout, "");
    solve(&["--file", &folder.write("empty.txt", "")]).assert(2, &["found none"]);
    solve(&[""]).assert(2, &["expected a position"]);
    solve(&[SMALL, "--shard", "1/2"]).assert(2, &["--checkpoint"]);
    Ran::of(gobeta().args(["solve", HUGE, "--hash", "16777216"]))
        .assert(2, &["16777216 MiB", "smaller --hash"]);
}

#[test]
fn a_given_margin_is_proved_or_refuted_from_either_side_and_for_either_mover() {
    for (position, margin) in [(SMALL, -9), (MEDIUM, 1)] {
        for (flag, step) in [("--at-least", 1), ("--at-most", -1)] {
            for (asked, holds) in
                [(margin - 3 * step, true), (margin, true), (margin + step, false)]
            {
                let found = answer(0, &[position, flag, &asked.to_string(), "--verify"]);
                let [lower, upper] = ["lower", "upper"].map(|it| found[it].as_i64().unwrap());
                assert!(found["holds"] == holds && (lower..=upper).contains(&margin), "{found}");
                assert_eq!(holds, if step == 1 { lower >= asked } else { upper <= asked });
            }
        }
    }
    solve(&[SMALL, "--at-most", "0"]).assert(0, &["holds     yes\n"]);
    assert_eq!(answer(3, &[HUGE, "--at-least", "24", "--nodes", "99"])["holds"], Value::Null);
    solve(&["startpos", "--at-least", "0"]).assert(2, &["add the two picks"]);
    solve(&[SMALL, "--at-least", "55"]).assert(2, &["-54..=54"]);
}

#[test]
fn a_result_that_is_out_of_reach_still_gets_a_bound_by_climbing() {
    let found = answer(3, &["--wdl", "--nodes", "4250000", "startpos", "moves", "9", "18"]);
    assert!((-40..0).contains(&found["lower"].as_i64().unwrap()), "{found}");
}
