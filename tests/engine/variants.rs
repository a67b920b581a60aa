//! The engine under the other rules, and with another net.

use gobeta::{Game, Position, Rules, Start};

use crate::common::pipe;
use crate::{field, last_info, pv};

const PASSING: &str = "setoption name Passing value true\n";

#[test]
fn counts_and_exact_scores_follow_the_option_as_it_is_turned_on_and_off() {
    for row in include_str!("../../fixtures/rules/passing-solved.tsv").lines().skip(1) {
        let [position, _, paths, with, without] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let go = format!("position fen {position}\ngo depth 100 nodes 5000000\n");
        let lines =
            pipe(format!("{go}{PASSING}{go}perft 8\nsetoption name Passing value false\n{go}"));
        assert!(lines.contains(&format!("response {paths}")), "{lines:?}");
        let sign = if position.contains("p1") { 100 } else { -100 };
        let exact = lines
            .iter()
            .filter(|line| line.contains("exact"))
            .map(|line| field::<i32>(line, "cp") / sign);
        assert!(
            exact.eq([without, with, without].map(|margin| margin.parse::<i32>().unwrap())),
            "{lines:?}"
        );
    }
}

#[test]
fn every_line_of_a_search_is_legal_where_a_player_must_pass() {
    let position = "1,19*,0,0,0,0,1,3,1/9*,11*,0,0,9*,0,0,0,0 p1 41";
    let lines = pipe(format!(
        "{PASSING}position fen {position}\nsetoption name MultiPV value 4\ngo depth 6\n"
    ));
    let lines: Vec<_> =
        lines.iter().filter(|line| line.contains(" pv ")).map(|line| pv(line)).collect();
    assert!(lines.iter().any(|line| line.len() > 3));
    for line in lines {
        let mut game = Game::new(Rules::default().with_passing(true), position.parse().unwrap());
        line.into_iter().for_each(|step| game.play(step).unwrap());
    }
}

#[test]
fn without_a_first_claim_the_alternating_start_is_about_level() {
    let rules = Rules::default().with_first_turn_claims(false);
    let lines = pipe(
        "setoption name FirstTurnClaims value false\nstart alternating\nperft 3\ngo depth 14\n",
    );
    assert!(field::<i32>(last_info(&lines), "cp").abs() < 500, "{lines:?}");
    let next = |at: Position| at.moves().map(move |hole| rules.play(&at, hole.into()).unwrap());
    let paths = next(Position::start(Start::Alternating)).flat_map(next).flat_map(next).count();
    assert!(lines.contains(&format!("response {paths}")));
}

#[test]
fn a_net_is_taken_from_a_file_and_a_bad_one_changes_nothing() {
    let score = |files: &[&str]| {
        let set =
            |file| format!("setoption name EvalFile value {file}\nsetoption name Hash value 2\n");
        let options: String = files.iter().map(set).collect();
        let lines = pipe(format!(
            "start alternating\nmoves 3\ngo depth 6\n{options}setoption name Clear Hash\ngo depth 6\n"
        ));
        let errors = lines.iter().filter(|line| line.contains("error: option EvalFile")).count();
        (field::<i32>(last_info(&lines), "cp"), errors)
    };
    let (own, other) = (score(&[]).0, score(&["fixtures/training/01.net"]).0);
    assert_ne!(own, other);
    assert_eq!(
        score(&["fixtures/training/01.net", "README.md", "no such file", "src"]),
        (other, 3)
    );
    assert_eq!(score(&["fixtures/training/01.net", "<empty>"]), (own, 0));
}

#[test]
fn a_net_of_each_version_plays() {
    let scores = ["v1", "v2", "v3", "v4"].map(|name| {
        let lines = pipe(format!(
            "setoption name EvalFile value fixtures/nets/{name}.net\nstart alternating\ngo depth 1\n"
        ));
        assert!(!lines.iter().any(|line| line.contains("error")), "{lines:?}");
        assert_eq!(lines.last().unwrap(), "bestmove 1");
        field::<i32>(last_info(&lines), "cp")
    });
    // At depth 1 a score is the net's alone, so no change to the search may move it.
    assert_eq!(scores, [2313, 2341, 2493, 2167]);
}
