//! Engines enter late, withdraw and come in new versions, and no game is lost or played twice.

use std::collections::BTreeSet;
use std::process::Stdio;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use serde_json::json;

use super::*;

/// A letter is an engine. In upper case it is that engine's second version.
fn roster(letters: &str, games: u64) -> String {
    let engine = |letter: char| {
        let (name, depth) = (letter.to_ascii_lowercase(), 1 + u8::from(letter.is_uppercase()));
        format!("--engine gobeta name={name} depth={depth} ")
    };
    let engines = String::from_iter(letters.chars().map(engine));
    format!("{engines} --hash 1 --option Seed=1 {BOOK} --games {games}")
}

fn standings(ran: &Ran) -> BTreeSet<String> {
    let row = |row: &Value| json!([row["name"], row["games"], row["pentanomial"]]).to_string();
    json(ran)["standings"].as_array().unwrap().iter().map(row).collect()
}

/// What a match that began with this roster comes to.
fn afresh(letters: &str, games: u64) -> BTreeSet<String> {
    standings(&Place::new().play(&format!("{} --json", roster(letters, games))))
}

#[test]
fn each_change_plays_only_the_games_that_it_needs() {
    let place = Place::new();
    place.play(&roster("abc", 2)).assert(0, &[]);
    place.play(&roster("abcd", 2)).assert(2, &["add --extend if d enters"]);
    for (letters, games, stored, news) in [
        ("dabc", 2, 12, "d enters"),
        ("acd", 2, 12, "Withdrawn, and not counted: b"),
        ("aCd", 2, 16, "c is a new version"),
        ("abCd", 2, 18, "b returns"),
        ("abcd", 2, 18, "c returns"),
        ("ba", 4, 20, "d is withdrawn"),
    ] {
        let (before, words) = (place.read("out/games.jsonl"), roster(letters, games));
        place.play(&format!("{words} --extend")).assert(0, &[news]);
        let resumed = place.play(&format!("{words} --json"));
        assert!(place.read("out/games.jsonl").starts_with(&before));
        assert_eq!(place.games().len(), stored, "{letters}");
        assert_eq!(standings(&resumed), afresh(letters, games));
        assert_eq!(place.report("--json --verdict").stdout, resumed.stdout);
        assert_eq!(
            json(&resumed)["games"],
            place.read("out/games.pgn").matches("[Result ").count()
        );
    }
    let copy = place.write("copy", place.read("out/games.jsonl"));
    run(&format!("report {copy}")).assert(2, &["roster changed", "give the folder"]);
}

#[cfg(unix)]
#[test]
fn a_rebuilt_program_is_a_new_version_and_a_change_for_all_is_refused() {
    let place = Place::new();
    let words = format!("{PAIR} --engine {} --games 1", place.script("bot", "exec gobeta"));
    place.play(&words).assert(0, &[]);
    place.script("bot", "exec gobeta # mended");
    place.play(&format!("{words} --extend")).assert(0, &["bot is a new version", "3 of 3"]);
    assert_eq!(place.games().len(), 5);
    place.play(&format!("{words} --extend --nodes 5")).assert(2, &["different settings"]);
}

#[cfg(unix)]
#[test]
fn an_update_of_a_file_that_all_share_does_not_replay_the_event() {
    let place = Place::new();
    let engine = format!("--engine {} ", place.script("wrapper", "exec gobeta"));
    let words = engine.repeat(3) + "--engine gobeta --depth 1 --hash 1 --games 1 --extend";
    place.play(&words).assert(0, &[]);
    place.script("wrapper", "exec gobeta # updated");
    place.play(&words).assert(2, &["wrapper is different for every engine", "--same-engines"]);
    place.play(&format!("{words} --same-engines")).assert(0, &["Resuming after 6 of 6"]);
}

#[test]
fn a_shard_may_miss_changes_that_add_up_to_one_for_every_engine() {
    let place = Place::new();
    let words = |a: &str, b: &str| {
        let engines = format!("--engine gobeta name=a {a} --engine gobeta name=b {b}");
        format!("{engines} --depth 1 --hash 1 --games 4 --shard 2/2 --extend")
    };
    place.play(&words("", "")).assert(0, &[]);
    let alike = place.play(&words("option.Seed=2", "option.Seed=2"));
    alike.assert(2, &["options Seed is not set there", "changed for every engine"]);
    let apart = place.play(&words("option.Seed=2", "option.Seed=3"));
    apart.assert(0, &["a is a new version", "b is a new version"]);
}

#[test]
fn a_folder_has_a_roster_from_its_first_run_and_a_newer_one_is_refused() {
    let place = Place::new();
    place.play(&roster("ab", 1)).assert(0, &[]);
    let mut manifest: Value = serde_json::from_str(&place.read("out/match.json")).unwrap();
    assert_eq!(json!([manifest["version"], manifest["roster"]["playing"]]), json!([5, [0, 1]]));
    manifest["version"] = json!(6);
    place.write("out/match.json", manifest.to_string());
    place.report("").assert(2, &["found 6; update gobeta"]);
}

#[test]
fn engines_without_names_keep_theirs_when_their_places_change() {
    let place = Place::new();
    let engines = |depths: &[u8]| {
        let engines = depths.iter().map(|depth| format!("--engine gobeta depth={depth} "));
        String::from_iter(engines) + "--hash 1 --games 1 --extend"
    };
    place.play(&engines(&[1, 2, 3])).assert(0, &[]);
    let texts = ["gobeta depth=1 is withdrawn", "Resuming after 1 of 1"];
    place.play(&engines(&[3, 2])).assert(0, &texts);
    let anchored = |name| place.play(&format!("{} --anchor '{name}=1500'", engines(&[3, 2])));
    anchored("gobeta depth=3").assert(0, &[]);
    anchored("gobeta depth=1").assert(2, &["they are: gobeta depth=3, gobeta depth=2"]);
}

#[test]
fn a_gauntlet_counts_only_the_games_of_its_first_engine() {
    let place = Place::new();
    for (letters, stored) in [("abc", 4), ("abcd", 6), ("bac", 8)] {
        let games = 2 * (letters.len() - 1);
        let ran = place.play(&format!("{} --gauntlet --extend", roster(letters, 2)));
        ran.assert(0, &[&format!("Games: {games} of {games}")]);
        assert_eq!(place.games().len(), stored);
    }
}

#[cfg(unix)]
#[test]
fn a_folder_from_the_release_takes_a_late_entrant() {
    let place = Place::new();
    place.copy_sample();
    let (before, sample) =
        (place.read("out/games.jsonl"), include_str!("../../fixtures/matches/sample.toml"));
    let file = place
        .write("more.toml", format!("{sample}\n[[engine]]\ncommand = 'gobeta'\nname = 'late'"));
    place.play(&format!("--config {file} --extend")).assert(0, &["after 12 of 24", "24 of 24"]);
    assert!(place.read("out/games.jsonl").starts_with(&before));
    place.play("--config fixtures/matches/sample.toml --extend").assert(0, &["after 12 of 12"]);
    assert_eq!(
        standings(&place.report("--json")),
        standings(&run(&format!("report {SAMPLE} --json")))
    );
}

/// Runs two shards under rosters drawn at random, and kills each run after up to `longest` ms.
fn survives_kills(kills: u32, longest: u64, games: u64) {
    const ROSTERS: [&str; 5] = ["abc", "abcd", "acd", "daC", "ebC"];
    let (shards, mut random) = ([(); 2].map(|()| Place::new()), rand_pcg::Pcg64::seed_from_u64(1));
    let words = |letters: &str, shard: usize, games| {
        format!("{} --extend --concurrency 2 --shard {}/2", roster(letters, games), shard + 1)
    };
    (0..2).for_each(|shard| shards[shard].play(&words("abc", shard, 1)).assert(0, &[]));
    let (mut kept, mut cut_short) = ([(); 2].map(|()| String::new()), 0);
    for _ in 0..kills {
        let (shard, mut letters) =
            (random.random_range(0..2), Vec::from_iter(ROSTERS[random.random_range(0..5)].chars()));
        letters.shuffle(&mut random);
        let mut command = shards[shard].command(&words(&String::from_iter(letters), shard, games));
        let mut referee = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // Half are killed as they start, and half once they are storing games.
        if random.random() {
            let has_grown = || shards[shard].read("out/games.jsonl").len() > kept[shard].len();
            wait_until(|| has_grown() || referee.try_wait().unwrap().is_some());
        }
        std::thread::sleep(Duration::from_micros(random.random_range(0..1000 * longest)));
        referee.kill().unwrap();
        let code = referee.wait().unwrap().code();
        let was_killed = code == if cfg!(windows) { Some(1) } else { None };
        assert!(was_killed || code == Some(0));
        cut_short += u32::from(was_killed);
        let now = shards[shard].read("out/games.jsonl");
        assert!(now.starts_with(&kept[shard]), "a stored game was lost");
        kept[shard] = now[..now.rfind('\n').map_or(0, |end| end + 1)].to_owned();
    }
    eprintln!(
        "{cut_short} runs were cut short, with {} games stored",
        kept.concat().lines().count()
    );
    for letters in ROSTERS {
        (0..2).for_each(|shard| shards[shard].play(&words(letters, shard, games)).assert(0, &[]));
        let merged = shards[0].report(&format!("{} --json --verdict", shards[1].word("out")));
        merged.assert(0, &[]);
        if letters == "daC" {
            assert_eq!(standings(&merged), afresh(letters, games));
        }
    }
    // The rosters have eleven different pairings between them.
    let all = shards.each_ref().map(Place::games).concat();
    let numbers = BTreeSet::from_iter(all.iter().map(|game| game["game"].as_u64()));
    assert_eq!([all.len(), numbers.len()], [11 * games as usize; 2]);
    assert!(
        shards
            .iter()
            .zip(kept)
            .all(|(shard, kept)| shard.read("out/games.jsonl").starts_with(&kept))
    );
}

#[test]
fn shards_that_are_killed_during_changes_play_each_game_once() {
    survives_kills(12, 30, 4);
}

#[test]
#[ignore = "takes a minute"]
fn after_a_hundred_kills_during_changes_each_game_is_there_once() {
    survives_kills(100, 100, 200);
}
