//! Swiss, knockout, ladder and stages, with budgets and `stop`, through the real binary.

use std::collections::BTreeSet;
use std::process::{Child, Stdio};

use rand::{Rng, SeedableRng};
use serde_json::json;

use super::*;

/// So many quick engines, e0, e1 and so on, that always play alike. The later are the stronger.
fn field(engines: impl IntoIterator<Item = usize>) -> String {
    let engine = |it| format!("--engine gobeta name=e{it} depth={} ", 1 + it % 3);
    String::from_iter(engines.into_iter().map(engine)) + "--hash 1 --option Seed=1 " + BOOK
}

const STAGES: &str = "games = 2\n[[stage]]\nformat = 'swiss'\nrounds = 2\n\
    [[stage]]\nformat = 'knockout'\nbest = 3\ngames = 4\ntiebreak-pairs = 1\n";

fn start(place: &Place, words: &str) -> Child {
    place.command(words).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn stored(place: &Place) -> usize {
    place.read("out/games.jsonl").matches('\n').count()
}

fn row<'a>(summary: &'a Value, name: &str) -> &'a Value {
    summary["standings"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

/// Each game's number, players and result.
fn outline(place: &Place) -> Vec<Value> {
    let keys = ["game", "p1", "p2", "result"];
    place.games().iter().map(|game| json!(keys.map(|key| &game[key]))).collect()
}

/// `GOBETA_KILLS=50` makes it the full trial.
#[test]
fn kills_lose_and_double_no_game_and_change_no_pairing() {
    let kills = std::env::var("GOBETA_KILLS").map_or(2, |kills| kills.parse().unwrap());
    let (engines, settings) = (field(0..5 + kills / 2), Place::new());
    let stages = format!("--config {}", settings.write("stages.toml", STAGES));
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    for (format, at_once) in [
        ("--format swiss --games 2", 2),
        ("--format knockout --games 4", 2),
        (&stages, 2),
        ("--format gauntlet --heads 2 --games 2", 2),
        // Its pairings follow from the order in which games end.
        ("--format ladder --games 6", 1),
    ] {
        let (unbroken, broken, words) = (Place::new(), Place::new(), format!("{engines} {format}"));
        unbroken.play(&words).assert(0, &[]);
        let words = format!("{words} --concurrency {at_once}");
        let mut moments =
            Vec::from_iter((0..kills).map(|_| random.random_range(0..stored(&unbroken))));
        moments.sort_unstable();
        for games in moments {
            let mut child = start(&broken, &words);
            wait_until(|| stored(&broken) >= games);
            std::thread::sleep(Duration::from_micros(random.random_range(0..10_000)));
            child.kill().and_then(|()| child.wait()).unwrap();
        }
        broken.play(&words).assert(0, &[]);
        assert_eq!(outline(&broken), outline(&unbroken), "{format}");
        assert_eq!(broken.report("--verdict").code, Some(0), "{format}");
    }
}

#[test]
fn stages_are_read_from_a_file_and_published() {
    let place = Place::new();
    let words = format!("{} --config {}", field(0..5), place.write("stages.toml", STAGES));
    let played = place.play(&words);
    let texts = ["about 16 games", "Stage 2, round 2", "Reached", "winner", "Buchholz"];
    played.assert(0, &texts);
    place.report("--crosstable").assert(0, &["has a bye"]);
    let csv = format!("--verdict --csv {}", place.word("1.csv"));
    (0..2).for_each(|_| assert_eq!(place.report(&csv).stdout, played.stdout));
    assert!(place.read("1.csv").lines().nth(1).unwrap().contains(",winner,"));
    let before = place.read("out/match.json");
    assert_eq!(place.play(&words).stdout, played.stdout);
    assert_eq!(place.read("out/match.json"), before);
    place.write("stages.toml", STAGES.replace("best = 3", "best = 4"));
    place.play(&words).assert(2, &["stage 2 best is 3 there, and 4 here"]);
}

#[test]
fn the_stored_sample_still_opens() {
    let summary = json(&run("report fixtures/matches/stages --json"));
    assert_eq!((&summary["missing"], &summary["format"]), (&Value::Null, &json!("knockout")));
    assert_eq!(summary["stages"][1]["rounds"].as_array().unwrap().len(), 2);
}

#[test]
fn settings_that_make_no_sense_for_a_format_are_refused() {
    let place = Place::new();
    let file = |name, text| format!("--config {}", place.write(name, text));
    for (flags, why) in [
        ("--format swiss --shard 1/2", "pairs by the results so far"),
        ("--format ladder --shard 1/2", "pairs by the results so far"),
        ("--budget 1h --shard 1/2", "each shard would end at another round"),
        ("--budget 90", "such as 90s"),
        ("--format knockout --games 3", "an even --games"),
        ("--format swiss --gauntlet", "expected one format"),
        ("--format swiss --sprt 0,5", "--sprt needs"),
        ("--rounds 3", "--rounds needs --format swiss"),
        ("--gauntlet --heads 2", "fewer --heads"),
        (&file("a", "format = 'elimination'"), "ladder, round-robin, swiss"),
        (&file("b", "[[stage]]\nformat = 'ladder'"), "found ladder"),
        (&file("c", "[[stage]]\nbest = 2"), "needs a stage before it"),
        (&file("d", "[[stage]]\nclock = '1+0'"), "stage 1: expected one of"),
        (&format!("{} --format swiss", file("e", STAGES)), "its own format"),
    ] {
        place.play(&format!("{PAIR} {flags}")).assert(2, &[why]);
    }
    assert!(!place.path("out").exists());
}

#[test]
fn a_swiss_takes_changes_of_roster_from_the_next_round() {
    let place = Place::new();
    let swiss = |engines: &str, rounds| {
        place.play(&format!("{engines} --format swiss --games 2 --rounds {rounds} --extend --json"))
    };
    swiss(&field(0..6), 1).assert(0, &[]);
    // As if it had been killed before its last game.
    let mut games = place.games();
    let lost = games.pop().unwrap();
    place.write("out/games.jsonl", String::from_iter(games.iter().map(|it| format!("{it}\n"))));
    place.report("--verdict").assert(3, &["are missing"]);
    let [leaver, stayer] = ["p1", "p2"].map(|side| lost[side].as_str().unwrap());
    let engines = field((0..7).filter(|it| format!("e{it}") != leaver));
    let engines = engines.replace(&format!("name={stayer} "), &format!("name={stayer} margin=9 "));
    let ran = swiss(&engines, 2);
    ran.assert(0, &["e6 enters", "its games still count", "with a rating of its own"]);
    let summary = json(&ran);
    let rounds = &summary["stages"][0]["rounds"];
    assert_eq!(rounds[0][2]["decided_by"], "walkover");
    assert!(rounds[1].to_string().contains("e6") && !rounds[1].to_string().contains(leaver));
    assert_eq!(row(&summary, leaver)["games"], 1);
    assert_eq!(row(&summary, stayer)["games"], 3);
    assert_eq!(row(&summary, stayer)["versions"][0]["games"], 1);
    place.report("").assert(0, &["Games: 11 of 11", "Entered late: e6"]);
}

#[test]
fn a_ruling_changes_the_standings_and_no_pairing() {
    let place = Place::new();
    let words = format!("{} --format knockout --games 2 --tiebreak-pairs 0 --json", field(0..4));
    let before = json(&place.play(&words));
    let (games, tie) = (outline(&place), &before["stages"][0]["rounds"][0][0]);
    let overrule = |game: usize, result| {
        run(&format!("overrule {} --game {game} --result {result} --why x", place.word("out")))
    };
    let reverse = |tie: &Value, first: usize| {
        let results = if tie["winner"] == tie["engine"] { ["0-1", "1-0"] } else { ["1-0", "0-1"] };
        [0, 1].map(|leg| overrule(first + leg, results[leg]))
    };
    reverse(tie, 1)[0].assert(0, &["Later pairings rest on this game"]);
    let last = &before["stages"][0]["rounds"][1][0];
    assert!(!reverse(last, 5)[0].stdout.contains("Later pairings"));
    let after = json(&place.play(&words));
    assert_eq!(outline(&place), games);
    let now = &after["stages"][0]["rounds"][0][0];
    assert_eq!(
        [&now["winner"], &now["decided_by"]],
        [&tie["winner"], &json!("result_before_ruling")]
    );
    assert_eq!(row(&after, last["winner"].as_str().unwrap())["rank"], 2);
}

#[test]
fn a_ladder_rates_each_version() {
    let place = Place::new();
    let words =
        format!("{} --format ladder --games 4 --concurrency 3 --extend --json", field(0..4));
    let before = json(&place.play(&words));
    let after = json(&place.play(&words.replace("name=e0 depth=1", "name=e0 depth=4")));
    let versions = &row(&after, "e0")["versions"];
    assert_eq!(
        [&versions[0]["games"], &versions[1]["games"]],
        [&row(&before, "e0")["games"], &json!(4)]
    );
    assert!(
        versions[0]["fitted"]["elo"].is_f64() && after["standings"].as_array().unwrap().len() == 4
    );
}

#[test]
fn several_heads_meet_the_others_and_a_large_field_gets_only_its_standings() {
    let place = Place::new();
    let played = place.play(&format!("{} --gauntlet --heads 2 --games 1", field(0..11)));
    played.assert(0, &["Games: 18 of 18", "--crosstable adds"]);
    let is_head = |name: &Value| name == "e0" || name == "e1";
    assert!(place.games().iter().all(|game| is_head(&game["p1"]) && !is_head(&game["p2"])));
    assert!(!played.stdout.contains("W-D-L") && !played.stdout.contains("e0 vs e2"));
    place.report("--crosstable").assert(0, &["W-D-L", "e0 vs e2"]);
}

#[test]
fn a_budget_ends_a_whole_match_with_nobody_short() {
    for format in ["round-robin", "swiss"] {
        let place = Place::new();
        let words = format!("{} --format {format} --budget 300ms --json", field(0..4));
        let summary = json(&place.play(&words));
        let games = BTreeSet::from_iter(
            (0..4).map(|it| row(&summary, &format!("e{it}"))["games"].as_u64()),
        );
        assert!(games.len() == 1 && summary["games"] == summary["planned"], "{summary}");
        assert_eq!(place.report("--verdict").code, Some(0));
        assert_eq!(json(&place.play(&words))["games"], summary["games"]);
    }
}

#[cfg(unix)]
#[test]
fn stop_lets_the_game_in_progress_finish() {
    let place = Place::new();
    let [begun, gate] = ["begun", "gate"].map(|name| place.word(name));
    let slow =
        mock(&[">go*", &format!("touch {begun}; until [ -e {gate} ]; do sleep 0.01; done; pass")]);
    let words = format!(
        "--engine {slow} name=a --engine gobeta --hash 1 --movetime 1 --margin 99000 --games 4 {MARKS}"
    );
    run(&format!("stop {}", place.word("out"))).assert(2, &["give the --out folder"]);
    let mut running = start(&place, &words);
    wait_until(|| place.path("begun").exists());
    let stop = format!("stop {}", place.word("out"));
    let mut stopping = command(&stop).stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| place.path("out/.stop").exists());
    place.write("gate", "");
    assert_eq!([&mut running, &mut stopping].map(common::exit_code), [Some(130), Some(0)]);
    assert_eq!(place.column("termination"), json!(["normal"]));
    run(&stop).assert(0, &["No match is running"]);
    place.play(&words).assert(0, &["Games: 4 of 4", "To play: 3 games, 1 at a time, in about"]);
}

#[test]
fn the_time_is_told_before_the_first_game() {
    let place = Place::new();
    let words = "--engine gobeta --engine gobeta --hash 1 --clock 50+1 --depth 1 --games 4";
    place.play(words).assert(0, &["To play: 4 games, 1 at a time, in up to about 12m 0s"]);
}

#[test]
fn a_head_may_leave_a_gauntlet_and_nobody_takes_its_side() {
    let place = Place::new();
    let play = |first, heads| {
        place.play(&format!("{} --gauntlet --heads {heads} --games 2 --extend", field(first..4)))
    };
    play(0, 2).assert(0, &["Games: 8 of 8"]);
    play(1, 2).assert(2, &["e2 would change sides"]);
    play(1, 1).assert(0, &["e0 is withdrawn", "Games: 4 of 4"]);
}

#[cfg(unix)]
#[test]
fn an_earlier_versions_forfeits_are_its_own_and_still_fail_the_run() {
    let (place, bad) = (Place::new(), mock(&[">go*", "exit 3"]));
    let words = format!("{} --format ladder --games 2 --extend --depth 1 --engine", field(0..2));
    place.play(&format!("{words} {bad} name=b")).assert(0, &["b forfeits"]);
    let flags = format!("--fail-on-forfeit --junit {}", place.word("xml"));
    place.play(&format!("{words} gobeta name=b {flags}")).assert(4, &[]);
    assert!(place.read("xml").contains("Forfeits in games that no row"));
    let analyse = |name| {
        let words = format!("analyse {} --engine '{name}' --depth 1 --json", place.word("out"));
        json(&run(&words))["engines"][0].clone()
    };
    let (now, shown) = (analyse("b"), json(&place.report("--json")));
    assert_eq!([&now["wins"], &now["losses"]], ["wins", "losses"].map(|it| &row(&shown, "b")[it]));
    assert_eq!(analyse("b (v1)")["wins"], 0);
}
