//! Fitted ratings, tie-breaks, and the files in which `match` and `report` publish them.

use serde_json::json;

use super::*;

/// Reports on meetings, each two names and the first's results as the letters W, D and L.
fn report(place: &Place, meetings: &[(&str, &str, &str)], flags: &str) -> Ran {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join(SAMPLE).join("games.jsonl");
    let sample = fs::read_to_string(sample).unwrap();
    let mut record: Value = serde_json::from_str(sample.lines().next().unwrap()).unwrap();
    let games = meetings.iter().flat_map(|&(a, b, all)| all.chars().map(move |it| (a, b, it)));
    let mut lines = String::new();
    for (game, (a, b, letter)) in (1..).zip(games) {
        let (p1, p2, p1_won) = if game % 2 == 1 { (a, b, 'W') } else { (b, a, 'L') };
        let result = if letter == p1_won {
            "p1win"
        } else if letter == 'D' {
            "draw"
        } else {
            "p2win"
        };
        (record["game"], record["p1"], record["p2"]) = (json!(game), json!(p1), json!(p2));
        record["result"] = result.into();
        lines += &format!("{record}\n");
    }
    fs::write(place.path("games"), lines).unwrap();
    run(&format!("report {} {flags}", place.word("games")))
}

/// One field of each row of the standings, by the engine's name.
fn field(summary: &Value, pointer: &str) -> Value {
    let rows = summary["standings"].as_array().unwrap().iter();
    let value = |row: &Value| match row.pointer(pointer).unwrap() {
        number if number.is_f64() => json!(number.as_f64().unwrap().round() as i64),
        other => other.clone(),
    };
    rows.map(|row| (row["name"].as_str().unwrap(), value(row))).collect()
}

/// `new` has the best score, but `strong` beat it. Odds of 3 are 190.8 Elo, and odds of 7 are 338.0.
const GAUNTLET: [(&str, &str, &str); 4] = [
    ("new", "strong", "WLLDLWDW"),
    ("new", "fair", "WWLW"),
    ("new", "weak", "WWWWWLWW"),
    ("new", "strong", "LL"),
];

#[test]
fn a_gauntlet_is_rated_through_the_engine_that_met_all() {
    let place = Place::new();
    let summary = json(&report(&place, &GAUNTLET, "--json --anchor new=1500"));
    let ratings = json!({ "strong": 1570, "new": 1500, "fair": 1309, "weak": 1162 });
    assert_eq!(field(&summary, "/fitted/elo"), ratings);
    assert_eq!(field(&summary, "/fitted/elo_margin")["new"], 0);
    assert_eq!(field(&summary, "/rank"), json!({ "strong": 1, "new": 2, "fair": 3, "weak": 4 }));
    // The old fields keep their meaning and their order.
    assert_eq!(summary["standings"][0]["name"], "new");
    assert_eq!(field(&summary, "/rating/elo")["strong"], 70);
    assert!(summary["pairings"][0].get("fitted").or(summary["pairings"][0].get("rank")).is_none());
    report(&place, &GAUNTLET, "")
        .assert(0, &["Fitted Elo", "1  strong", "+185.0 +/- ", "average 0"]);
    report(&place, &GAUNTLET, "--anchor old=0").assert(2, &["'old'", "new, strong, fair, weak"]);
    for wrong in ["new", "new=nan", "new=1e9"] {
        report(&place, &GAUNTLET, &format!("--anchor {wrong}")).assert(2, &["such as old=1500"]);
    }
}

#[test]
fn a_prior_gives_everyone_who_is_linked_a_finite_rating() {
    let place = Place::new();
    let games = [("a", "b", "WWWL"), ("top", "mid", "WW"), ("mid", "b", "WW"), ("low", "a", "LL")];
    let summary = json(&report(&place, &games, "--json"));
    let elo = |name: &str| field(&summary, "/fitted/elo")[name].as_i64().unwrap();
    assert!(elo("top") > elo("mid") && elo("mid") > elo("b") && elo("a") > elo("low"));
    assert!(elo("top") < 1000 && summary["fit"]["prior"].is_f64());
    let texts = ["Only the prior limits a rating: top won every game.", "low lost every game"];
    report(&place, &games, "").assert(0, &texts);
    report(&place, &games, "--anchor top=9").assert(0, &["9.0 (anchor)"]);
}

#[test]
fn several_anchors_all_hold_and_join_their_groups() {
    let place = Place::new();
    let games = [("mid", "low", "WWWL"), ("mid", "top", "WLLL"), ("c", "d", "WWWL")];
    let flags = "--anchor low=0 --anchor top=2000 --anchor d=0 --anchor low=1000 --json";
    let summary = json(&report(&place, &games, flags));
    let ratings = json!({ "top": 2000, "mid": 1500, "low": 1000, "c": 191, "d": 0 });
    assert_eq!(field(&summary, "/fitted/elo"), ratings);
    assert_eq!(field(&summary, "/rank"), json!({ "top": 1, "mid": 2, "low": 3, "c": 4, "d": 5 }));
}

#[test]
fn groups_that_cannot_be_compared_get_a_scale_each() {
    let place = Place::new();
    let games = [("a", "b", "WWWL"), ("c", "d", "WL"), ("a", "c", "WW")];
    let summary = json(&report(&place, &games[..2], "--json --anchor b=100"));
    assert_eq!(field(&summary, "/fitted/elo"), json!({ "a": 291, "b": 100, "c": 0, "d": 0 }));
    assert_eq!(field(&summary, "/fitted/group"), json!({ "a": 1, "b": 1, "c": 2, "d": 2 }));
    let texts = ["never met, even through others: a and b; c and d.", "Ranked by score"];
    report(&place, &games[..2], "").assert(0, &texts);
    let linked = report(&place, &games, "");
    linked.assert(0, &["a weak prior", "Ranked by rating"]);
    assert!(!linked.stdout.contains("never met"));
}

#[test]
fn each_tie_break_applies_in_its_turn() {
    // The results of a-b, a-c, a-d, b-c, b-d and c-d. Each time, a is level with b.
    for (results, tie_break, ranks) in [
        (["L", "W", "W", "W", "L", "W"], "head_to_head", [2, 1]),
        (["D", "W", "D", "D", "W", "L"], "sonneborn_berger", [2, 1]),
        (["D", "DD", "W", "WL", "W", "D"], "wins", [2, 1]),
        (["D", "W", "D", "W", "D", "D"], "shared", [1, 1]),
    ] {
        let pairings = ["ab", "ac", "ad", "bc", "bd", "cd"];
        let games: Vec<_> =
            pairings.iter().zip(results).map(|(it, result)| (&it[..1], &it[1..], result)).collect();
        let summary = json(&report(&Place::new(), &games, "--json"));
        let found = field(&summary, "/rank");
        assert_eq!([&found["a"], &found["b"]], ranks, "{tie_break}");
        assert!(field(&summary, "/tie_break").to_string().contains(tie_break), "{summary}");
    }
}

#[test]
fn the_csv_is_that_of_the_samples() {
    let place = Place::new();
    let (standings, crosstable) = (place.word("standings.csv"), place.word("crosstable.csv"));
    for _ in 0..2 {
        run(&format!("report {SAMPLE} --csv {standings} --crosstable-csv {crosstable}"))
            .assert(0, &[]);
    }
    // The sample has the format's first margins, which took the pairs of a round as independent.
    let without_margins = |text: &str| {
        let cells = |row| Vec::from_iter(str::split(row, ','));
        Vec::from_iter(text.lines().map(cells).map(|row| [&row[..3], &row[4..]].concat().join(",")))
    };
    assert_eq!(
        without_margins(&place.read("standings.csv")),
        without_margins(include_str!("../../fixtures/reports/v1/standings.csv"))
    );
    assert_eq!(
        place.read("crosstable.csv"),
        include_str!("../../fixtures/reports/v1/crosstable.csv")
    );
    run(&format!("report {SAMPLE} --csv {crosstable}")).assert(2, &["would replace"]);
}

#[test]
fn a_name_stays_text_in_a_spreadsheet() {
    let place = Place::new();
    let flags = format!("--csv {} --crosstable-csv {}", place.word("1"), place.word("2"));
    let values = ["=1+1", "+a", "-a", "@a", " =a", "007", "1-2", "True", "Dec 5", "mar1"];
    let words = ["a,\"b\"", "Maryam2", "may", "ገበጣ"];
    let games: Vec<_> = values.iter().chain(&words).map(|&name| ("x", name, "D")).collect();
    report(&place, &games, &flags).assert(0, &[]);
    let marked = values.iter().map(|name| format!("'{name}"));
    let expected: Vec<_> =
        ["x".into()].into_iter().chain(marked).chain(words.map(String::from)).collect();
    for (file, column) in [("1", 1), ("2", 0)] {
        assert!(place.read(file).starts_with('\u{feff}'));
        let rows = csv::Reader::from_path(place.path(file)).unwrap().into_records();
        assert_eq!(rows.map(|row| row.unwrap()[column].to_owned()).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_match_publishes_what_a_report_would() {
    let place = Place::new();
    let words = format!("{PAIR} --engine gobeta name=c depth=2 --games 2");
    place.play(&format!("{words} --anchor z=0")).assert(2, &["no engine is called so"]);
    place
        .play(&format!("{words} --html {}", place.write("file", "") + "/page"))
        .assert(2, &["cannot write"]);
    assert!(!place.path("out/match.json").exists());
    let files = |name: &str| {
        let [page, csv] = ["html", "csv"].map(|kind| place.word(&format!("out/{name}.{kind}")));
        format!("--anchor a=1000 --html {page} --csv {csv}")
    };
    let played = place.play(&format!("{words} {}", files("match")));
    let reported = run(&format!("report {} {}", place.word("out"), files("report")));
    played.assert(0, &[&reported.stdout, "Games: 6 of 6"]);
    assert_eq!(place.read("out/match.csv"), place.read("out/report.csv"));
    let page = place.read("out/match.html");
    assert!(page.contains(&reported.stdout) && !page.contains("http-equiv=\"refresh\""));
}

#[test]
fn a_forfeit_that_was_set_aside_breaks_no_tie() {
    let place = Place::new();
    place.play(&format!("{PAIR} --games 2")).assert(0, &[]);
    // Each has won a game, b by a forfeit.
    let mut games = place.games();
    (games[0]["termination"], games[0]["result"]) = (json!("time"), json!("p2win"));
    let cause = json!({"kind": "closed_pipe"});
    games[0]["fault"] = json!({
        "player": "p1", "detail": "", "cause": cause, "traffic": [], "stderr": [], "ready": true
    });
    games[1]["result"] = json!("p2win");
    place.write("out/games.jsonl", format!("{}\n{}\n", games[0], games[1]));
    let ranks_after = |rulings: &[(u32, &str)]| {
        for (game, result) in rulings {
            let out = place.word("out");
            run(&format!("overrule {out} --game {game} --result {result} --why x")).assert(0, &[]);
        }
        field(&json(&place.report("--json")), "/rank")
    };
    assert_eq!(ranks_after(&[]), json!({ "a": 2, "b": 1 }));
    assert_eq!(ranks_after(&[(1, "draw"), (2, "draw")]), json!({ "a": 1, "b": 1 }));
    assert_eq!(ranks_after(&[(1, "p2win"), (2, "p2win")]), json!({ "a": 2, "b": 1 }));
}
