//! A verdict rests on real games, between the engines that it names.

use serde_json::json;

use super::*;

const MISSING_LIBRARY: &str = "echo 'libnet.so: not found' >&2; exit 127";

#[cfg(unix)]
#[test]
fn an_engine_that_never_gets_ready_gives_no_result_and_leaves_the_folder_clean() {
    let place = Place::new();
    let dead = place.script("dead", MISSING_LIBRARY);
    let words = format!("--engine gobeta --engine {dead} --depth 1 --hash 1");
    for flags in [
        format!("{words} --sprt 0,10"),
        format!("{words} --sprt 0,10 --games 2"),
        format!("{words} --games 1"),
        format!("{words} --concurrency 2"),
        format!("--engine {dead} --engine gobeta --engine gobeta --gauntlet --depth 1"),
    ] {
        let ran = place.play(&flags);
        ran.assert(2, &["dead did not get ready", "status: 127", "libnet.so: not found"]);
        assert_eq!((ran.stdout.as_str(), place.games().len()), ("", 0));
    }
    place.script("dead", "exec gobeta");
    place.play(&format!("{words} --games 2")).assert(0, &["normal 2"]);
}

#[cfg(unix)]
#[test]
fn an_engine_that_stops_getting_ready_gives_no_result_either() {
    let place = Place::new();
    let code = format!("mkdir {0}1 || mkdir {0}2 || exit 1; exec gobeta", place.word("ran"));
    let frail = place.script("frail", &code);
    let words = format!("--engine gobeta --engine {frail} restart --depth 1 --hash 1 --sprt 0,10");
    place.play(&words).assert(2, &["frail did not get ready"]);
    assert_eq!(place.column("termination"), json!(["normal"]));
}

#[cfg(unix)]
#[test]
fn in_a_tournament_the_others_play_on() {
    let place = Place::new();
    let (dead, odd) = (place.script("dead", MISSING_LIBRARY), place.write("odd", "#!/no/such\n"));
    shell(&format!("chmod +x {odd}"));
    let ran = place.play(&format!("{PAIR} --engine {dead} --engine {odd} --games 4"));
    ran.assert(
        0,
        &["24 of 24", "normal 4, crash 20", "libnet.so", "interpreter on its first line"],
    );
    let rows = json(&place.report("--json"))["standings"].clone();
    for row in [&rows[2], &rows[3]] {
        assert_eq!(json!([row["wins"], row["draws"], row["forfeits"]]), json!([0, 4, 12]));
    }
}

#[test]
fn a_test_that_only_repeats_ends_by_itself() {
    let place = Place::new();
    let book = place.write("book", "0,0,0,0,0,0,0,0,1/20*,0,0,0,0,0,0,0,0 p1 40");
    let ran = place.play(&format!("{PAIR} --openings {book} --sprt 0,10"));
    ran.assert(3, &["Games: 62 of 1000000", "30 repeated pairs", "played alike"]);
}

#[test]
fn a_missing_shard_is_named_whether_folders_or_files_are_given() {
    let shards = [(); 3].map(|()| Place::new());
    for (number, shard) in (1..).zip(&shards) {
        shard.play(&format!("{PAIR} {BOOK} --games 6 --shard {number}/3")).assert(0, &[]);
        shard.write("copy", shard.read("out/games.jsonl"));
        shard.write("old", shard.read("copy").replace(&format!(",\"shard\":\"{number}/3\""), ""));
    }
    for name in ["out", "out/games.jsonl", "copy"] {
        let [one, two, three] = shards.each_ref().map(|shard| shard.word(name));
        run(&format!("report {one} {two} {three} --verdict")).assert(0, &[]);
        run(&format!("report {one} {two} --verdict")).assert(3, &["missing: shard 3/3"]);
        run(&format!("report {one} {three} --verdict")).assert(3, &["shard 2/3", "game 3-4"]);
        run(&format!("report {one} {three}")).assert(0, &[]);
    }
    let [one, _, three] = shards.each_ref().map(|shard| shard.word("old"));
    run(&format!("report {one} {three} --verdict")).assert(3, &["; game 3-4"]);
}

#[test]
fn a_shard_that_has_no_games_to_play_is_not_missed() {
    let place = Place::new();
    place.play(&format!("{PAIR} --games 2 --shard 1/2")).assert(0, &[]);
    place.report("--verdict").assert(0, &["2 of 2"]);
}

#[test]
fn files_of_different_matches_are_told_apart() {
    let (one, two) = (Place::new(), Place::new());
    one.play(&format!("{PAIR} --games 1")).assert(0, &[]);
    two.play(&format!("{} --games 1", PAIR.replace("name=b", "name=c"))).assert(0, &[]);
    let [a, b] = [&one, &two].map(|place| place.word("out/games.jsonl"));
    run(&format!("report {a} {b}")).assert(2, &["engine 2 name is \"b\" there, and \"c\" here"]);
    let [a, b] = [&one, &two].map(|place| place.write("copy", place.read("out/games.jsonl")));
    run(&format!("report {a} {b}")).assert(2, &["a and b play there, and a and c here"]);
}

#[cfg(unix)]
#[test]
fn a_forfeit_stays_the_offenders_whatever_the_result_is_changed_to() {
    let place = Place::new();
    let bad = mock(&[">*moves * * * *", "exit 3"]);
    place
        .play(&format!("--engine {bad} name=bad --engine gobeta --depth 1 --games 1"))
        .assert(0, &[]);
    let played = place.read("out/games.jsonl");
    for result in ["p1win", "draw"] {
        place.write("out/games.jsonl", played.replace("p2win", result));
        let row = &json(&place.report("--json"))["pairings"][0];
        assert_eq!(json!([row["name"], row["forfeits"], row["losses"]]), json!(["bad", 1, 0]));
    }
}

#[test]
fn chances_are_recorded_only_for_an_engine_that_gives_them() {
    let place = Place::new();
    let engines = "--engine gobeta name=a option.ShowWDL=true --engine gobeta name=b";
    place.play(&format!("{engines} --depth 2 --games 1")).assert(0, &["normal 1"]);
    let game = &place.games()[0];
    let wdl: Vec<Option<[u32; 3]>> = serde_json::from_value(game["wdl"].clone()).unwrap();
    assert_eq!(wdl.len(), game["moves"].as_array().unwrap().len());
    assert_eq!([wdl[0], wdl[1]].map(|it| Some(it?.iter().sum::<u32>())), [Some(1000), None]);
}

#[cfg(unix)]
#[test]
fn a_score_and_its_depth_come_from_one_line() {
    for (lines, recorded) in [
        ("depth 7 score cp 11|depth 8 score cp 999 lowerbound", json!([7, 11, null])),
        ("depth 7 score cp 11|depth 8 score upperbound cp -9|depth 9", json!([7, 11, null])),
        ("depth 7 score cp 11|depth 9 score mate -3", json!([9, null, -3])),
        ("depth 7 score mate 5|score cp +12.4", json!([null, 12, null])),
        ("depth 7 score 11|depth 7 multipv 2 score cp 3", json!([7, 11, null])),
        ("depth 7 score cp 11 lowerbound|depth 8", json!([8, null, null])),
    ] {
        let place = Place::new();
        let say = format!("echo 'info {}'; pass", lines.replace('|', "'; echo 'info "));
        let talker = mock(&["<info*", "", "<bestmove*", &say]);
        let book = place.write("book", "0,0,0,0,0,0,0,0,1/20*,0,0,0,0,0,0,0,0 p1 40");
        let words = format!("--engine {talker} --engine gobeta --depth 1 --openings {book}");
        place.play(&format!("{words} --games 2")).assert(0, &["normal 2"]);
        let game = &place.games()[0];
        assert_eq!(
            json!([game["depths"][0], game["evals"][0], game["mates"][0]]),
            recorded,
            "{lines}"
        );
    }
}

#[test]
fn a_copy_of_the_games_is_judged_by_their_test_and_has_their_rulings() {
    let place = Place::new();
    place.play(&format!("{PAIR} {BOOK} --games 4 --sprt 0,5")).assert(3, &[]);
    let copy = place.write("copy", place.read("out/games.jsonl"));
    run(&format!("report {copy} --verdict")).assert(3, &["LLR"]);
    run(&format!("overrule {} --game 1 --result draw --why fair", place.word("out")))
        .assert(0, &[]);
    let both = json(&run(&format!("report {copy} {} --json", place.word("out"))));
    assert_eq!(both["standings"], json(&place.report("--json"))["standings"]);
}

#[test]
fn two_runs_of_one_match_are_not_taken_for_the_same_games() {
    let runs = [Place::new(), Place::new()];
    let words = "--engine gobeta --engine gobeta --option Skill=0 --depth 1 --hash 1 --games 2";
    runs.iter().for_each(|place| place.play(words).assert(0, &[]));
    runs[0].report(&runs[1].word("out")).assert(2, &["game 1 went one way", "different runs"]);
}

#[cfg(unix)]
#[test]
fn games_that_were_all_forfeited_give_points_and_no_rating() {
    let place = Place::new();
    let once = mock(&[">go*", "[ $((n += 1)) = 1 ] || exit 3; pass"]);
    let ran = place.play(&format!("--engine {once} --engine gobeta --depth 1 --games 2"));
    ran.assert(0, &["Every game was forfeited, so nobody is rated"]);
    let first = &json(&place.report("--json"))["standings"][0];
    assert!(first["points"] == 2.0 && first["rating"].is_null(), "{first}");
    assert_eq!(first["fitted"]["unrated"], "forfeits");
}
