//! What an author's CI needs: Markdown, JUnit, the built-in files, and the positions of a match.

use super::*;

fn files(place: &Place) -> String {
    format!("--markdown {} --junit {}", place.word("r.md"), place.word("r.xml"))
}

#[track_caller]
fn assert_files(place: &Place, verdict: &str, failures: usize) {
    let (markdown, xml) = (place.read("r.md"), place.read("r.xml"));
    assert!(markdown.starts_with(&format!("### {verdict}")), "{markdown}");
    assert_eq!(xml.matches("<failure ").count(), failures, "{xml}");
}

#[test]
fn the_files_of_a_test_agree_with_its_exit_code_and_names_stay_text() {
    let place = Place::new();
    let engines = "--engine gobeta 'name=<b>`@a' --engine gobeta name=weak option.Skill=0";
    let words = format!(
        "{engines} --depth 1 --hash 1 --option Seed=1 --openings builtin {}",
        files(&place)
    );
    place.play(&format!("{words} --sprt 0,200")).assert(0, &[]);
    assert_files(&place, "Passed: H1 accepted for `` <b>`@a `` against `weak`\n", 0);
    let first = place.read("r.md");
    assert!(first.split("<details>").next().unwrap().lines().count() < 8, "{first}");
    place.report(&files(&place)).assert(0, &[]);
    assert_eq!(
        place.read("r.md").lines().take(4).collect::<String>(),
        first.lines().take(4).collect::<String>()
    );

    place.report(&format!("{} --verdict --sprt 0,1", files(&place))).assert(3, &[]);
    assert_files(&place, "Failed: The test is undecided", 1);
    assert!(place.read("r.xml").contains("&lt;b&gt;`@a against weak"));
    place.write("r.md", "### Mine\n");
    place.report(&files(&place)).assert(2, &["--markdown would replace"]);
}

#[test]
fn a_forfeit_is_always_named_and_fails_only_when_asked_to() {
    let place = Place::new();
    place.copy_sample();
    place.report(&files(&place)).assert(0, &[]);
    assert_files(&place, "`deep` won, rated +149.7", 0);
    assert!(place.read("r.md").contains("- Forfeits by `"));
    place.report(&format!("{} --fail-on-forfeit", files(&place))).assert(4, &[]);
    assert_files(&place, "Failed: games were forfeited", 1);
}

#[test]
fn the_suite_is_built_in_and_it_and_compliance_give_their_verdicts() {
    let place = Place::new();
    let elsewhere = |words: &str| {
        Ran::of(command(&format!("{words} {}", files(&place))).current_dir(place.path("")))
    };
    let ran = elsewhere("suite --depth 1 --hash 1 --min 100% --all");
    ran.assert(1, &[" of 247 right"]);
    assert_files(
        &place,
        "Failed: the suite, which needs 247 right",
        ran.stdout.matches("MISS").count(),
    );
    elsewhere("suite --depth 1 --passing").assert(2, &["the built-in suite is for other rules"]);
    assert_files(&place, "Failed: suite has no result", 1);
    fs::remove_file(place.path("r.md")).unwrap();
    elsewhere("compliance --only handshake").assert(0, &[]);
    assert_files(&place, "Passed: compliance, 1 passed", 0);
    elsewhere("compliance --only handshake --engine 'gobeta --version'").assert(1, &[]);
    assert_files(&place, "Failed: compliance, 0 passed, 1 failed", 1);
}

#[cfg(unix)]
#[test]
fn a_suite_restarts_an_engine_that_asks_for_it() {
    let place = Place::new();
    let row = "3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p1\t1\n";
    let suite = place.write("s.tsv", format!("position\twins\tdraws\tlosses\n{}", row.repeat(3)));
    run(&format!("suite {suite} --depth 1 --hash 1 --restart --engine {}", place.spy("heard")))
        .assert(0, &[]);
    assert_eq!(place.read("heard").lines().filter(|line| *line == "ugi").count(), 1 + 3);
}

/// A match that was stored with them could not be resumed if they changed.
#[test]
fn the_built_in_openings_stay_as_they_are() {
    let place = Place::new();
    place.play(&format!("{PAIR} --games 2 --openings builtin")).assert(0, &[]);
    let stored: Value = serde_json::from_str(&place.read("out/match.json")).unwrap();
    assert_eq!(stored["settings"]["openings"], "2119167aebff6ed3");
    place
        .play(&format!("{PAIR} --games 2 --openings src/referee/openings/level.txt"))
        .assert(0, &[]);
}

#[test]
fn each_position_is_written_with_its_move_and_the_mover_s_score_and_result() {
    let place = Place::new();
    place.copy_sample();
    place.report(&format!("--positions {}", place.word("p.csv"))).assert(0, &[]);
    let text = place.read("p.csv");
    assert!(text.starts_with(&fs::read_to_string("fixtures/reports/v1/positions.csv").unwrap()));
    let rows = csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap);
    let (mut rows, games) = (Vec::from_iter(rows), place.games());
    rows.sort_by_key(|row| row[0].parse::<u64>().unwrap());
    let mut rows = rows.into_iter();
    // Game 10 repeats game 8.
    for game in games.iter().filter(|game| game["game"] != 10) {
        let mut position: gobeta::Position = game["fen"].as_str().unwrap().parse().unwrap();
        for (hole, score) in
            game["moves"].as_array().unwrap().iter().zip(game["evals"].as_array().unwrap())
        {
            let (row, mover) = (rows.next().unwrap(), position.mover().to_string());
            let result = if game["result"] == "draw" {
                "0.5"
            } else {
                ["0", "1"][usize::from(game["result"] == format!("{mover}win"))]
            };
            let score = score.as_i64().map_or(String::new(), |it| it.to_string());
            let mut as_sent = position.to_string();
            if game["pick_shown"] == false
                && let Some(start) = as_sent.find("race:")
            {
                as_sent.replace_range(start + 5..start + 6, "?");
            }
            assert_eq!(
                [&row[2], &row[5], &row[6], &row[8]],
                [&as_sent, &hole.to_string(), &score, result]
            );
            assert_eq!(row[9].is_empty(), game["termination"] != "normal");
            assert!(row[9].is_empty() || row[9].starts_with('-') == (result == "0"));
            position = position.play(row[5].parse().unwrap()).unwrap();
        }
    }
    assert!(rows.next().is_none());
}

#[test]
fn the_files_describe_this_run_however_it_ends() {
    let place = Place::new();
    let passes = || place.play(&format!("{PAIR} --games 2 {}", files(&place))).assert(0, &[]);
    for (words, cause) in [
        ("--engine 'gobeta --version' --engine gobeta --depth 1", "different settings"),
        ("--engine ./absent --engine gobeta --depth 1", "absent"),
        ("--gmaes 2", "--gmaes"),
    ] {
        passes();
        assert_eq!(place.read("r.xml").matches("<failure ").count(), 0);
        place.play(&format!("{words} {}", files(&place))).assert(2, &[]);
        assert_files(&place, "Failed: match has no result", 1);
        assert!(place.read("r.xml").contains(cause) && place.read("r.md").contains(cause));
    }
    passes();
    let words =
        format!("match {PAIR} --games 1000000 --out {} {}", place.word("long"), files(&place));
    let mut long = command(&words).stderr(std::process::Stdio::null()).spawn().unwrap();
    wait_until(|| place.path("long/games.jsonl").exists());
    long.kill().unwrap();
    long.wait().unwrap();
    assert_files(&place, "Failed: match has no result", 1);
}

#[test]
fn commands_share_a_summary_and_make_its_folder() {
    let place = Place::new();
    place.copy_sample();
    let flag = format!("--markdown {}", place.word("new/folder/r.md"));
    for _ in 0..2 {
        run(&format!("compliance --only handshake {flag}")).assert(0, &[]);
        place.report(&flag).assert(0, &[]);
    }
    assert_eq!(place.read("new/folder/r.md").matches("### ").count(), 2);

    let summary = place.write("job", "Another tool's words");
    for _ in 0..2 {
        let mut report = command(&format!("report {} --markdown {summary}", place.word("out")));
        Ran::of(report.env("GITHUB_STEP_SUMMARY", place.path("job"))).assert(0, &[]);
    }
    assert!(place.read("job").starts_with("Another tool's words\n### "));
    assert_eq!(place.read("job").matches("### ").count(), 2);
}
