//! The option `Skill`.

use std::collections::HashSet;

use crate::common::{Engine, pipe};

/// The last `info` line and the move of each `go depth 9`, under seeds from 1 to `seeds`.
fn searches(skill: u32, position: &str, seeds: u32) -> Vec<(String, String)> {
    let go = |seed| format!("setoption name Seed value {seed}\ngo depth 9\n");
    let script: String = (1..=seeds).map(go).collect();
    let lines = pipe(format!("setoption name Skill value {skill}\n{position}\n{script}"));
    let ends = lines.windows(2).filter(|pair| pair[1].starts_with("bestmove"));
    ends.map(|pair| (pair[0].split(" nps").next().unwrap().into(), pair[1].clone())).collect()
}

#[test]
fn a_lower_level_overlooks_more_moves_and_looks_less_far() {
    let mut kinds = Vec::new();
    for (skill, depth) in [(0, 1), (10, 1), (15, 2), (19, 6)] {
        let searches = searches(skill, "start alternating", 60);
        let wanted = format!("info depth {depth} ");
        assert!(searches.iter().all(|(info, _)| info.starts_with(&wanted)), "{searches:?}");
        kinds.push(searches.iter().map(|(_, best)| best).collect::<HashSet<_>>().len());
    }
    assert!(kinds[0] == 9 && (2..7).contains(&kinds[1]) && kinds[2] == 1, "{kinds:?}");
}

#[test]
fn a_seed_repeats_the_play_and_the_second_pick_ignores_the_first() {
    let after = |pick| searches(4, &format!("position startpos moves {pick}"), 10);
    assert_eq!(after("1"), after("?"));
    assert_eq!(after("1"), after("9"));
}

#[test]
fn a_lower_level_keeps_to_searchmoves_and_holds_an_infinite_search() {
    let mut engine = Engine::start();
    engine.send("setoption name Skill value 0\nstart alternating\ngo infinite searchmoves 4\n");
    assert!(engine.line().unwrap().starts_with("info depth 1 "));
    engine.send("isready\n");
    assert_eq!(engine.answer().unwrap(), "readyok");
    engine.send("stop\n");
    assert_eq!(engine.answer().unwrap(), "bestmove 4");
}
