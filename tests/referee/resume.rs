//! A match's folder survives kills, torn lines and full disks, and is never shared by two matches.

use std::process::Stdio;

use rand::{Rng, SeedableRng};
use serde_json::json;

use super::*;

#[track_caller]
fn assert_each_game_once(place: &Place, count: u64) {
    assert_eq!(place.column("game"), json!((1..=count).collect::<Vec<_>>()));
    assert_eq!(place.read("out/games.pgn").matches("[Result ").count() as u64, count);
}

/// Kills the match up to `longest` ms after its start, `kills` times, and then lets it end.
fn survives_kills(kills: u32, longest: u64, games: u64) {
    let (place, mut random) = (Place::new(), rand_pcg::Pcg64::seed_from_u64(1));
    let words = format!("{PAIR} --games {games} --concurrency 2");
    let (mut kept, mut cut_short) = (String::new(), 0);
    for _ in 0..kills {
        let mut command = place.command(&words);
        let mut referee = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_micros(random.random_range(0..1000 * longest)));
        referee.kill().unwrap();
        cut_short += u32::from(referee.wait().unwrap().code().is_none());
        let now = place.read("out/games.jsonl");
        assert!(now.starts_with(&kept), "a stored game was lost");
        kept = now[..now.rfind('\n').map_or(0, |end| end + 1)].to_owned();
    }
    eprintln!("{cut_short} runs were cut short, with {} games stored", kept.lines().count());
    place.play(&words).assert(0, &[&format!("normal {games}")]);
    assert!(place.read("out/games.jsonl").starts_with(&kept));
    assert_each_game_once(&place, games);
}

#[test]
fn after_kills_at_random_moments_every_game_is_there_once() {
    survives_kills(10, 60, 100);
}

#[test]
#[ignore = "takes half a minute"]
fn after_a_hundred_kills_every_game_is_there_once() {
    survives_kills(100, 200, 6000);
}

#[test]
fn a_torn_or_resaved_file_is_fixed_and_played_on() {
    let (place, words) = (Place::new(), format!("{PAIR} --games 3"));
    place.play(&words).assert(0, &[]);
    let whole = place.read("out/games.jsonl");
    let two = &whole[..=whole.trim_end().rfind('\n').unwrap()];
    let utf16 = format!("\u{feff}{two}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for damaged in [
        whole[..whole.len() - 40].into(),
        format!("{two}{{").into(),
        format!("{two}\0\0\0").into(),
        two.trim_end().into(),
        utf16,
    ] {
        fs::write::<_, Vec<u8>>(place.path("out/games.jsonl"), damaged).unwrap();
        run(&format!("report {}", place.word("out"))).assert(0, &["Games: 2 of 3"]);
        place.play(&words).assert(0, &["Resuming after 2 of 3"]);
        assert!(place.read("out/games.jsonl").starts_with(two));
        assert_each_game_once(&place, 3);
    }
}

#[test]
fn damage_before_the_last_line_is_refused_and_left_as_it_is() {
    let (place, words) = (Place::new(), format!("{PAIR} --games 2"));
    place.play(&words).assert(0, &[]);
    let damaged = format!("{{\"version\":1,\n{}", place.read("out/games.jsonl"));
    fs::write(place.path("out/games.jsonl"), &damaged).unwrap();
    place.play(&words).assert(2, &["games.jsonl:1: cannot read this game"]);
    assert_eq!(place.read("out/games.jsonl"), damaged);
}

#[test]
fn other_settings_are_refused_with_the_difference() {
    let place = Place::new();
    place.play(&format!("{PAIR} --games 2")).assert(0, &[]);
    let before = place.read("out/games.jsonl");
    for (change, cause) in [
        ("--games 2 --nodes 9", "limit nodes is not set there, and 9 here"),
        ("--games 2 --leftovers owner", "leftovers is \"uncounted\" there, and \"owner\" here"),
        ("--games 2 --engine gobeta", "2 engines there, and 3 here"),
        ("--games 2 --openings fixtures/matches/openings.txt", "openings is not set there"),
        ("--games 2 --shard 1/2", "shard is 1/1 there, and 1/2 here"),
        ("--games 4", "add --extend"),
        ("--games 1 --extend", "games is 2 there, and 1 here"),
    ] {
        place.play(&format!("{PAIR} {change}")).assert(2, &["different settings", cause]);
    }
    assert_eq!(place.read("out/games.jsonl"), before);
    place.play(&format!("{PAIR} --games 4 --extend --concurrency 2")).assert(0, &["4 of 4"]);
    assert_each_game_once(&place, 4);
}

#[test]
fn files_that_are_not_ours_are_not_overwritten() {
    for name in ["games.pgn", "games.jsonl", "match.json"] {
        let (place, path) = (Place::new(), format!("out/{name}"));
        fs::create_dir(place.path("out")).unwrap();
        fs::write(place.path(&path), "precious").unwrap();
        place.play(PAIR).assert(2, &[]);
        assert_eq!(place.read(&path), "precious");
    }
}

#[cfg(unix)]
#[test]
fn a_second_run_in_the_same_folder_is_refused() {
    let place = Place::new();
    let hanger = mock(&[">go*", &format!(": > {}; sleep 600", place.word("started"))]);
    let words = format!("--engine {hanger} --engine gobeta --depth 1 {MARKS}");
    let mut first = place.command(&words).stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| place.path("started").exists());
    let (second, report) = (place.play(&words), run(&format!("report {}", place.word("out"))));
    first.kill().unwrap();
    first.wait().unwrap();
    second.assert(2, &["another match is running"]);
    report.assert(0, &["Games: 0 of 100"]);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_is_an_error_and_loses_nothing() {
    let (place, words) = (Place::new(), format!("{PAIR} --games 40"));
    let referee = place.command(&words);
    // A limit on the size of files makes writes fail as a full disk does.
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$@\"", "sh", GOBETA]);
    limited.args(referee.get_args());
    limited.envs(referee.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Ran::of(&mut limited).assert(2, &["cannot write", "games.jsonl"]);
    assert!(place.games().len() < 40);
    place.play(&words).assert(0, &[]);
    assert_each_game_once(&place, 40);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_named_as_the_cause() {
    let place = Place::new();
    fs::create_dir(place.path("out")).unwrap();
    std::os::unix::fs::symlink("/dev/full", place.path("out/games.jsonl")).unwrap();
    place.play(PAIR).assert(2, &["games.jsonl", "No space left"]);
}

#[cfg(unix)]
#[test]
fn a_match_stored_in_the_first_format_resumes() {
    let place = Place::new();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join(SAMPLE);
    place.copy_sample();
    let words = "--config fixtures/matches/sample.toml";
    place.play(words).assert(0, &["Resuming after 12 of 12"]);
    assert_eq!(place.read("out/games.pgn").matches("[Result ").count(), 12);
    assert_eq!(
        place.read("out/games.jsonl"),
        fs::read_to_string(sample.join("games.jsonl")).unwrap()
    );
    place.play(&format!("{words} --games 5 --extend")).assert(0, &["Games: 15 of 15"]);
}

#[test]
fn a_folder_whose_games_were_packed_or_moved_away_is_not_empty() {
    let (place, words) = (Place::new(), format!("{PAIR} --games 2"));
    place.play(&words).assert(0, &[]);
    let kept = ["out/games.pgn", "out/match.json"].map(|name| place.read(name));
    let rename = |from, to| fs::rename(place.path(from), place.path(to)).unwrap();
    rename("out/games.jsonl", "moved");
    place.play(&words).assert(2, &["has games.pgn but no games"]);
    assert_eq!(["out/games.pgn", "out/match.json"].map(|name| place.read(name)), kept);
    rename("out/games.pgn", "moved.pgn");
    place.play(&format!("{words} --nodes 9")).assert(2, &["different settings"]);
    rename("moved", "out/games.jsonl.gz");
    place.play(&words).assert(2, &["has games.jsonl.gz but no games"]);
    assert_eq!(place.read("out/match.json"), kept[1]);
}

#[test]
fn the_temporary_files_of_a_killed_run_are_cleared_by_the_next() {
    let place = Place::new();
    fs::create_dir(place.path("out")).unwrap();
    let names = ["out/.gobeta-a1B2c3.tmp", ".gobeta-a1B2c3.tmp", "out/mine.tmp"];
    names.iter().for_each(|name| _ = place.write(name, "half"));
    place.play(&format!("{PAIR} --games 1")).assert(0, &[]);
    place.report(&format!("--pgn {}", place.word("all.pgn"))).assert(0, &[]);
    assert_eq!(names.map(|name| place.path(name).exists()), [false, false, true]);
}

#[cfg(unix)]
#[test]
fn running_out_of_file_descriptors_names_ulimit_and_is_nobodys_loss() {
    let place = Place::new();
    let (engine, out) = (format!("--engine {}", quoted(GOBETA)), place.word("out"));
    let words = format!("match {engine} {engine} {engine} --depth 1 --concurrency 8 --out {out}");
    shell(&format!("ulimit -n 16; exec {} {words}", quoted(GOBETA))).assert(2, &["ulimit -n"]);
    assert!(place.games().iter().all(|game| game["termination"] == "normal"));
}

#[cfg(unix)]
#[test]
fn the_samples_of_every_later_format_resume_with_their_counts() {
    let pair = "--engine gobeta name=a depth=3 --engine gobeta name=b depth=1 --games 4";
    let event = "--games 2 --depth 1 --engine gobeta name=a --engine gobeta name=c memory=8";
    for (sample, words) in [
        ("v2", format!("{pair} --start alternating --passing --no-first-turn-claims")),
        ("event", format!("{event} --same-engines")),
        ("v4", format!("{pair} --same-engines")),
    ] {
        let (place, sample) = (Place::new(), format!("fixtures/matches/{sample}"));
        shell(&format!("cp -r {sample} {}", place.word("out"))).assert(0, &[]);
        let stored = place.read("out/games.jsonl");
        let before = run(&format!("report {sample}")).stdout;
        place.play(&words);
        assert_eq!(place.report("").stdout, before);
        assert_eq!(place.read("out/games.jsonl"), stored);
    }
}

/// Each sample was stopped after five games. `ended.txt` has the games with which 0.1.0 ended it.
#[cfg(unix)]
#[test]
fn a_folder_of_each_format_that_the_first_release_began_ends_with_the_same_games() {
    let samples = "fixtures/matches/begun";
    for format in ["round-robin", "gauntlet", "swiss", "knockout", "ladder"] {
        let place = Place::new();
        shell(&format!("cp -r {samples}/{format} {}", place.word("out"))).assert(0, &[]);
        let stored = place.read("out/games.jsonl");
        place.report("--verdict").assert(3, &["Games: 5 of"]);
        place
            .play(&format!("--config {samples}/field.toml --format {format} --same-engines"))
            .assert(0, &[]);
        assert!(place.read("out/games.jsonl").starts_with(&stored));
        let line = |game: &Value| {
            format!("{} {} {} {}\n", game["game"], game["p1"], game["p2"], game["result"])
        };
        let games = String::from_iter(place.games().iter().map(line)).replace('"', "");
        // Its ladder ended in two parts, which one more pair now links.
        let more = if format == "ladder" { "7 e0 e4 p2win\n8 e4 e0 p2win\n" } else { "" };
        assert_eq!(games, place.read("out/ended.txt") + more, "{format}");
    }
}
