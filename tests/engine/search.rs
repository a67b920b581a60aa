use std::collections::{BTreeMap, BTreeSet};

use gobeta::{Engine, Game, Limits, Position, Rules, Start, Stop};
use rand::{Rng, SeedableRng};

use crate::common::{Ran, gobeta, pipe};
use crate::{field, last_info, pv};

#[test]
fn multipv_ranks_different_moves_each_with_a_legal_line() {
    let lines = pipe("start alternating\nsetoption name MultiPV value 4\ngo depth 7\n");
    let deepest: Vec<&String> =
        lines.iter().filter(|line| line.starts_with("info depth 7")).take(4).collect();
    assert!(deepest.iter().map(|line| field::<u32>(line, "multipv")).eq(1..=4));
    assert!(deepest.is_sorted_by_key(|line| -field::<i32>(line, "cp")));
    assert_eq!(BTreeSet::from_iter(deepest.iter().map(|line| field::<u8>(line, "pv"))).len(), 4);
    for line in deepest {
        let start = Position::start(Start::Alternating);
        assert!(pv(line).into_iter().try_fold(start, |at, step| at.play(step)).is_ok(), "{line}");
    }
}

#[test]
#[cfg(feature = "train")]
fn the_constants_of_the_search_are_options_for_tuning() {
    let search = |value: &str| {
        let lines = pipe(format!(
            "setoption name PolicyReduction value {value}\nstart alternating\ngo depth 18\n"
        ));
        (field::<u64>(last_info(&lines), "nodes"), lines[0].contains("from 0 to 200"))
    };
    let (none, most, refused) = (search("0"), search("200"), search("-1"));
    assert!(none.0 > most.0 && ![none.0, most.0].contains(&refused.0));
    assert_eq!([none.1, most.1, refused.1], [false, false, true]);
}

#[test]
fn a_claim_that_decides_the_game_is_found_with_any_number_of_threads() {
    // Every other first move is some twenty beans worse.
    for threads in [1, 4] {
        let lines = pipe(format!(
            "start alternating\nsetoption name Threads value {threads}\ngo depth 14\n"
        ));
        assert_eq!(lines.last().unwrap(), "bestmove 1");
        assert!(field::<i32>(last_info(&lines), "cp") > 1000);
    }
}

#[test]
fn a_new_game_repeats_a_search_node_for_node() {
    let ending = "0,2,14*,1,0,3,1,2,0/2,1,0,3,16*,1,4,2,2 p1 22";
    let game = format!("start alternating\ngo depth 9\nposition fen {ending}\ngo nodes 60000\n");
    let timeless = |line: String| match line.split_once(" nps ") {
        Some((start, rest)) => format!("{start}{}", &rest[rest.find(" hashfull").unwrap()..]),
        None => line,
    };
    let lines: Vec<String> = pipe(game.repeat(2)).into_iter().map(timeless).collect();
    let (first, second) = lines.split_at(lines.len() / 2);
    assert_eq!(first, second);
}

#[test]
fn the_net_benchmark_runs_both_paths() {
    Ran::of(gobeta().args(["bench", "--net"])).assert(0, &["scalar", "evaluations a second"]);
}

#[test]
fn helper_threads_keep_to_the_depth() {
    let lines = pipe("start alternating\nsetoption name Threads value 256\ngo depth 2\n");
    assert_eq!(field::<u32>(last_info(&lines), "depth"), 2);
    // Two turns hold 81 positions, which each thread may search a few times.
    assert!(field::<u32>(last_info(&lines), "nodes") < 256 * 300);
}

#[test]
fn every_instruction_set_searches_and_counts_alike() {
    let run = |set: &str, args: &[&str]| {
        let output = gobeta().env("GOBETA_SIMD", set).args(args).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let sets = ["scalar", "neon", "avx2", "avx512"];
    for (place, cap) in sets.into_iter().enumerate() {
        let text = run(cap, &["bench"]);
        let taken = text.lines().find_map(|line| line.strip_prefix("simd ")).unwrap();
        assert!(sets[..=place].contains(&taken), "{cap} took {taken}");
        assert!(text.lines().last().unwrap().starts_with("301125 nodes"), "{text}");
        assert!(run(cap, &["perft", "5"]).starts_with("19670 nodes"));
    }
    Ran::of(gobeta().env("GOBETA_SIMD", "sse").arg("bench"))
        .assert(2, &["GOBETA_SIMD", "found 'sse'"]);
}

#[test]
fn chances_are_shown_when_asked_for_and_are_certain_once_proved() {
    let wdl = |script: &str| {
        let lines = pipe(format!("setoption name ShowWDL value true\n{script}\n"));
        let after = last_info(&lines).split(" wdl ").nth(1).unwrap();
        after.split(' ').take(3).map(|share| share.parse().unwrap()).collect::<Vec<u32>>()
    };
    assert!(wdl("start alternating\ngo depth 14")[0] > 950);
    assert!(wdl("start alternating\nmoves 1\ngo depth 14")[2] > 950);
    let race = wdl("go depth 1");
    assert!(race.iter().sum::<u32>() == 1000 && race[0] > 300 && race[2] > 300, "{race:?}");
    assert_eq!(
        wdl("position fen 20*,0,0,1,0,0,0,0,2/1,0,9*,17*,1,0,0,2,1 p2 37\ngo depth 100"),
        [0, 0, 1000]
    );
    assert!(!pipe("go depth 1\n").concat().contains("wdl"));
}

#[test]
fn the_last_lines_of_a_search_that_is_cut_short_name_each_move_once() {
    let mut dice = rand_pcg::Pcg64::seed_from_u64(1);
    let mut script = String::new();
    let mut counts = Vec::new();
    let mut position = Position::start(Start::Simultaneous);
    for _ in 0..600 {
        if position.is_over() {
            position = Position::start(Start::Simultaneous);
        }
        let moves = Vec::from_iter(position.moves());
        let wanted = dice.random_range(2..=9);
        let nodes = dice.random_range(20..3000);
        script += &format!("setoption name MultiPV value {wanted}\nposition fen {position}\n");
        script += &format!("go nodes {nodes}\n");
        counts.push(moves.len().min(wanted));
        position = position.play(moves[dice.random_range(0..moves.len())].into()).unwrap();
    }
    let lines = pipe(script);
    let searches = Vec::from_iter(lines.split_inclusive(|line| line.starts_with("bestmove")));
    assert_eq!(searches.len(), counts.len());
    for (search, count) in searches.into_iter().zip(counts) {
        let mut by_rank = BTreeMap::new();
        for line in search.iter().filter(|line| line.starts_with("info depth")) {
            by_rank.insert(field::<usize>(line, "multipv"), field::<u8>(line, "pv"));
        }
        assert_eq!(BTreeSet::from_iter(by_rank.values()).len(), count, "{search:#?}");
        let best: u8 = field(&search[search.len() - 1], "bestmove");
        assert_eq!(by_rank[&1], best, "{search:#?}");
        assert_eq!(field::<u8>(last_info(search), "pv"), best, "{search:#?}");
    }
}

#[test]
fn the_library_scores_every_move_once_in_every_position_of_a_game() {
    let engine = Engine::new(1).unwrap().with_seed(1);
    let mut game = Game::new(Rules::default(), Position::start(Start::Simultaneous));
    loop {
        let reports = engine.all_moves(&game, Limits::nodes(700), &Stop::default());
        let mut holes = Vec::from_iter(reports.iter().map(|report| report.line[0]));
        holes.sort();
        assert_eq!(holes, Vec::from_iter(game.position().moves()), "{}", game.position());
        let Some(best) = reports.first() else { break };
        game.play(best.line[0].into()).unwrap();
    }
    assert!(game.outcome().is_some());
}
