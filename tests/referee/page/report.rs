//! `gobeta report --html`, as far as it can be checked without a browser.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::samples::{page_of, run, sample_games, word};

/// The numbers of the games that a page can replay.
fn replayed(page: &Path) -> Vec<u64> {
    let html = fs::read_to_string(page).unwrap();
    let data = html.split_once("id=\"data\">").unwrap().1.split_once("</script>").unwrap().0;
    let data: Value = serde_json::from_str(data).unwrap();
    data["games"].as_array().unwrap().iter().map(|row| row[0].as_u64().unwrap()).collect()
}

#[test]
fn a_flag_picks_the_replays() {
    let folder = tempfile::tempdir().unwrap();
    for (picked, games) in
        [("none", &[][..]), ("1, 7-8", &[1, 7, 8]), ("Forfeits,2", &[2, 3, 4, 6])]
    {
        let (page, ran) = page_of(&sample_games()[..8], folder.path(), &["--replays", picked]);
        ran.assert(0, &[&format!("replays {} of 8 games", games.len())]);
        assert_eq!(replayed(&page), games);
    }
    for wrong in ["0", "9-3", "some"] {
        page_of(&[], folder.path(), &["--replays", wrong]).1.assert(2, &["7,100-200,forfeits"]);
    }
}

#[test]
fn a_large_match_keeps_its_forfeits_and_its_first_games() {
    let folder = tempfile::tempdir().unwrap();
    let forfeit = sample_games().swap_remove(10);
    let mut quiet = forfeit.clone();
    quiet["termination"] = "adjudicated".into();
    quiet["proof"] = serde_json::json!([1, 54]);
    quiet["fault"] = Value::Null;
    let mut games = vec![quiet; 10_005];
    games.push(forfeit);
    (1..).zip(&mut games).for_each(|(number, game)| game["game"] = number.into());
    let (page, ran) = page_of(&games, folder.path(), &[]);
    ran.assert(0, &["replays 10000 of 10006 games", "--replays"]);
    assert_eq!(replayed(&page), Vec::from_iter((1..10_000).chain([10_006])));
}

#[test]
fn the_page_reads_without_scripts_and_never_replaces_the_games() {
    let folder = tempfile::tempdir().unwrap();
    let (page, ran) = page_of(&sample_games(), folder.path(), &[]);
    assert!(fs::read_to_string(page).unwrap().contains(&ran.stdout));
    let games = folder.path().join("games.jsonl");
    run(&["report", word(&games), "--html", word(&games)]).assert(2, &["would replace"]);
    assert_eq!(fs::read_to_string(games).unwrap().lines().count(), 12);
}
